"""What a spy writes down. It is all text and plain data, so it outlives states that the search goes on to change."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import Any, NamedTuple, Protocol

from clew.brief import brief, shortened


class Event(StrEnum):
    """What one step does at one node."""

    START = "start"  # The root waits for its turn.
    ENTER = "enter"  # Its children are generated.
    PRUNE = "prune"  # It is not promising.
    BOUND = "bound"  # Its bound does not beat the best so far.
    SOLUTION = "solution"  # In `best`, only a solution that beats the best so far.
    WORSE = "worse"  # A solution that does not, and that ends its branch.
    BACK = "back"  # Its last child is done with.


class Step(NamedTuple):
    event: Event
    node: int


class Look(NamedTuple):
    """A node in pictures: its own text, the text on the edge above it, and what a board needs to draw it."""

    label: str
    edge: str = ""
    mark: Any = None


class Narrator(Protocol):
    """Puts a state into words, at the moment the search is there. A scene does."""

    def look(self, state: Any, move: Any, depth: int) -> Look: ...

    def judge(self, state: Any) -> tuple[bool, str]: ...

    def dead_end(self, state: Any) -> str: ...

    def exact_bound(self, state: Any) -> Any: ...


@dataclass(slots=True)
class Node:
    """A node as it was when the search came to it. Nodes are numbered in that order, so a parent precedes its child.

    Attributes:
        parent: The parent's number, or -1 for the root.
        step: The step at which the node appears.
        value: The value of a solution in `best`, or the cost of the path in `shortest`.
        bound: The bound in `best`, or the cost plus the heuristic in `shortest`.
        answer: A solution as the user gets it.
        why: Why it was pruned or bounded, or why it has no child and is no solution.
    """

    parent: int
    depth: int
    label: str
    edge: str = ""
    mark: Any = None
    step: int = 0
    value: str = ""
    bound: str = ""
    answer: str = ""
    why: str = ""


def figure(value: Any) -> str:
    """Write a value or a cost for a picture.

    >>> figure(115.0), figure(Fraction(1, 3)), figure(2**0.5), figure(10**20)
    ('115', '0.333333', '1.41421', '100000000000000000000')
    """
    if isinstance(value, float | Fraction) and -1e15 < value < 1e15:
        return f"{float(value):.6g}" if -1e4 < value < 1e4 else f"{float(value):.2f}".removesuffix(".00")
    return brief(value, 40) if isinstance(value, int) else shortened(str(value), 40)
