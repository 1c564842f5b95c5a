"""The packed engine as the policy for compiling sees it: what it costs, and how much of a search is left for it."""

from collections.abc import Iterator

from clew.problem import Problem
from clew.search.graph.progress import Progress
from clew.search.graph.space import Space
from clew.search.tiering import Tier, rehearsal, tier_of_class


class _Doubling(Problem[int, int]):
    """A search that calls every kernel: its states outgrow their fields, and its layers need sorting."""

    graded = True

    def root(self) -> int:
        return 1

    def children(self, number: int) -> Iterator[tuple[int, int]]:
        yield 0, 2 * number
        yield 1, 2 * number + 1

    def is_solution(self, number: int) -> bool:
        return number == 1 << 18


def packed_tier(space: Space) -> Tier:
    return tier_of_class(space.problem, "breadth", _rehearse, 6.0)


def _rehearse() -> None:
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:  # A search that may spill is packed from the start.
        rehearsal("shortest", _Doubling(), engine="compiled", spill=folder)()


class Growth:
    """Guesses the share of a breadth-first search that is done.

    The search ends when it has expanded all the states that it has met. In most graphs the ratio of the second number
    to the first falls to 1 about linearly in the states met, so a line through two moments says how many there are.
    """

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._moments: list[tuple[int, int]] = []

    def fraction(self) -> float | None:
        expanded, met = self._progress.expanded, self._progress.tally.nodes
        guesses = [self._progress.fraction() or 0]
        if expanded:
            self._moments.append((expanded, met))
            expanded_before, met_before = max(
                [self._moments[0], *(at for at in self._moments if 2 * at[0] <= expanded)]
            )
            if (fall := met_before / expanded_before - met / expanded) > 0:
                guesses.append(expanded / (met + (met / expanded - 1) * (met - met_before) / fall))
        return max(guesses) or None
