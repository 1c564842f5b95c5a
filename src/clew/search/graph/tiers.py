"""The packed engine as the policy for compiling sees it: what it costs, and how much of a search is left for it."""

from collections.abc import Iterator

from clew.problem import Problem
from clew.search.graph.progress import Progress
from clew.search.graph.space import Space
from clew.search.tiering import Tier, rehearsal

# What a layer's growth is taken to be, as a share of the growth of the one before.
SLOWING = 0.6


class _Doubling(Problem[int, int]):
    """A search that calls every kernel: its states outgrow their fields, and its layers need sorting."""

    def root(self) -> int:
        return 1

    def children(self, number: int) -> Iterator[tuple[int, int]]:
        yield 0, 2 * number
        yield 1, 2 * number + 1

    def is_solution(self, number: int) -> bool:
        return number == 1 << 18


class _Graded(_Doubling):
    graded = True


class _Weighted(_Doubling):
    def cost(self, number: int, child: int) -> int:
        return 1


def _tier(verb: str, problem: _Doubling, compile_seconds: float, **keywords: int) -> Tier:
    job = rehearsal(verb, problem, engine="compiled", **keywords)
    name = f"{verb} of {type(problem).__name__}"
    return Tier(name, job, compile_seconds=compile_seconds, import_seconds=0.2, search_seconds=0.05)


_LAYERS = _tier("layers", _Graded(), 6.0, max_depth=18)
_FEWEST_MOVES = _tier("shortest", _Graded(), 7.0)
_CHEAPEST = _tier("shortest", _Weighted(), 3.0)


def tier_of(space: Space) -> Tier:
    return _CHEAPEST if space.weighted else _FEWEST_MOVES if space.seeks else _LAYERS


class Growth:
    """Guesses the share of a breadth-first search that is done, from how many new states an expansion has yielded."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._expanded, self._met = progress, 0, 0

    def fraction(self) -> float | None:
        expanded, met = self._progress.expanded, self._progress.tally.nodes
        if expanded <= self._expanded:
            return None
        growth = (met - self._met) / (expanded - self._expanded)
        self._expanded, self._met = expanded, met
        # A search that still grows is likely to last as long again, however slowly it grows.
        least, left, layer = expanded * (growth >= 1), 0.0, float(met - expanded)
        while layer >= 1:
            growth *= SLOWING
            left, layer = left + layer, layer * growth
        return max(expanded / (expanded + max(left, least)), self._progress.fraction() or 0)
