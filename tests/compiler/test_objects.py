"""Dataclasses, named tuples, enums, `match` and copies, each against CPython."""

import copy
import dataclasses
import enum
from argparse import Namespace
from types import SimpleNamespace
from typing import NamedTuple

import pytest
from support.native import verdicts


class Turn(enum.Enum):
    LEFT, RIGHT, BACK = (0, -1), (0, 1), (1, 0)

    def __init__(self, rows, cols):
        self.size = rows + 2 * cols

    def mirrored(self):
        return Turn((self.value[0], -self.value[1]))


class Rank(enum.IntEnum):
    LOW, HIGH = 0, 5

    def __call__(self, number):
        return number + (self == Rank.HIGH)


class Side(enum.Flag):
    NONE, TOP, LEFT, BOTTOM, UPRIGHT = 0, 1, 4, 2, 3


class Pair(NamedTuple):
    left: int
    right: object = None


@dataclasses.dataclass(frozen=True, order=True)
class Task:
    hours: int
    note: float = dataclasses.field(default=0.5, compare=False)


@dataclasses.dataclass
class Plan:
    start: int
    scale: dataclasses.InitVar[int] = 2
    tasks: list = dataclasses.field(default_factory=list, kw_only=True)
    end: int = dataclasses.field(init=False)

    def __post_init__(self, scale):
        self.end = self.start * scale


@dataclasses.dataclass(slots=True)
class Slotted:
    size: int

    def doubled(self):
        return 2 * self.size


class Countdown:
    def __init__(self, left):
        self.left = left

    def __iter__(self):
        return self

    def __next__(self):
        if self.left <= 0:
            raise StopIteration
        self.left -= 1
        return self.left


class Doubled(Countdown):
    def __init__(self, left):
        super().__init__(2 * left)

    def __next__(self):
        return super().__next__() + 100


OPTIONS, ARGUMENTS = SimpleNamespace(sizes=[2, 3]), Namespace(size=4)
ACTIONS = [(0,), (1, 2), (1, 2, 3.5), [4, 5], None, Pair(3, 4), Task(6), Turn.BACK]


def enums(n):
    turn = list(Turn)[n % 3]
    return turn, turn.mirrored(), turn is Turn.LEFT, turn == Turn.BACK, turn.size, len(Turn), Rank(n) + 1, not Rank(n)


def flags(n):
    sides = Side(abs(n))
    combined = sides | Side.LEFT, sides & Side.UPRIGHT, sides ^ Side.TOP, ~sides, {Side.UPRIGHT: 1}.get(sides)
    return combined, Side.TOP in sides, list(sides), len(sides), not sides, sides is Side.NONE, sides.name, str(sides)


def records(n):
    plan, task = Plan(n, tasks=[Task(1)]), Task(n, 2.5)
    plan.start += 1
    Plan(0).tasks.append(task)
    later = dataclasses.replace(task, hours=3)
    return (
        plan,
        Plan(n, 3).end,
        task == Task(2),
        task < later,
        task in plan.tasks,
        later.note,
        Pair(n)._replace(right=1),
    )


def conversions(n):
    return dataclasses.astuple(Task(n)), Pair(n)._asdict(), Task(1).__class__(n), Rank.HIGH(n)


def settings(n):
    return OPTIONS.sizes[n] + ARGUMENTS.size


def absences(n):
    counter = Countdown(n) if n else None
    if n > 2:
        counter.note = n
    return getattr(counter, "note", -1), hasattr(counter, "note"), hasattr(counter, "left"), hasattr(counter, "other")


def iterators(n):
    return list(Countdown(n)), [each for _, each in enumerate(Doubled(n))], next(Countdown(n), None)


def matches(n):
    match ACTIONS[n]:
        case Pair(left, right=4) if left > 2:
            return 0, left
        case (0,) | None:
            return 1, 0
        case (1, *rest):
            return 2, rest
        case [int() as first, last]:
            return first, last
        case Task(hours):
            return 3, hours
        case Turn.BACK as turn:
            return 4, turn


def copies(n):
    row = [n]
    plan = Plan(n, tasks=[row, row, [2]])
    deep, shallow = copy.deepcopy((plan, row)), copy.copy(plan)
    deep[1].append(7)
    shallow.start = 9
    shallow.tasks[2].append(8)
    slotted = Slotted(n)
    return plan, deep, shallow, slotted.doubled(), copy.copy(slotted).doubled()


@pytest.mark.parametrize(
    "function", [enums, flags, records, conversions, settings, absences, iterators, matches, copies]
)
def test_it_is_as_in_python(function):
    found = verdicts(function, [(n,) for n in range(-1, 7)])
    assert "bails" not in found and "same" in found
