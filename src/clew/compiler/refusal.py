"""Why a search cannot run, or go on, in compiled code."""

from collections.abc import Hashable
from enum import Enum
from typing import NamedTuple


class Ground(Enum):
    SUBSET = "the code is outside the subset"
    LIMIT = "a value is beyond what compiled code handles"
    ERROR = "the interpreter will raise an error of its own"


class Refusal(Exception):
    """`cause` says what is wrong and what to change. `place` is the user's file and line.

    Attributes:
        progress: The nodes that compiled code had visited in its task when it gave up.
    """

    progress = 0

    def __init__(self, cause: str, place: str = "", ground: Ground = Ground.SUBSET) -> None:
        super().__init__(cause)
        self.cause, self.place, self.ground = cause, place, ground

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}" if self.place else self.cause

    @property
    def python_raises(self) -> bool:
        return self.ground is Ground.ERROR


OUTSIDE = "this changes data that outlives the search; let `root` make a fresh copy, and keep that in the state"


class Refusals(Refusal):
    """All that keeps some code from compiling."""

    def __init__(self, refusals: list[Refusal]) -> None:
        super().__init__(refusals[0].cause, refusals[0].place)
        self.refusals = refusals

    def __str__(self) -> str:
        placed = {each.cause for each in self.refusals if each.place}
        lines = list(dict.fromkeys(str(each) for each in self.refusals if each.place or each.cause not in placed))
        return lines[0] if len(lines) == 1 else "\n  ".join([f"there are {len(lines)} causes:", *lines])


class Site(NamedTuple):
    """An operation that may overflow, and the bits that it is then to have.

    Attributes:
        in_vain: For code of `runtime`, the user's lines that have wider copies of it, none of which is this.
    """

    code: Hashable
    wider: int
    in_vain: frozenset[str] | None


class Overflow(Refusal):
    """An integer has outgrown its width. Compiling again makes it wider."""

    def __init__(self, cause: str, place: str, site: Site) -> None:
        super().__init__(cause, place, Ground.LIMIT)
        self.site = site


def place_of(problem: object, method: str) -> str:
    code = getattr(getattr(problem, method), "__code__", None)
    return f"{code.co_filename}, line {code.co_firstlineno}" if code else f"{type(problem).__name__}.{method}"
