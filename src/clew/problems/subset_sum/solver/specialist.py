"""The verbs of subset sum, in terms of its methods."""

from clew.problems.preparation import prepare
from clew.problems.subset_sum.model import SubsetSum
from clew.problems.subset_sum.solver.counts import count
from clew.problems.subset_sum.solver.instance import Instance, Match, reduce
from clew.problems.subset_sum.solver.listing import SubsetSearch
from clew.search.builtin import stepwise
from clew.search.goals import BEST, COUNT, FIRST, SOLUTIONS, Found
from clew.search.protocol import Control, Snapshot, Steps, Working


def _instance(problem: SubsetSum, control: Control) -> Instance:
    instance = _within(problem, problem._low, problem._high)
    control.tally.reason = instance.reason
    return instance


def _within(problem: SubsetSum, low: int, high: int) -> Instance:
    return prepare(problem._n, lambda: reduce(problem._sorted, low, high, problem._most))


def _levels(instance: Instance, match: Match) -> list[int]:
    return [position + instance.skipped for position in match]


def _any_match(instance: Instance, control: Control) -> Working[list[int] | None]:
    search = SubsetSearch(instance, control)
    for _ in search.matches():
        if search.witness is not None:
            return _levels(instance, search.witness)
        yield ()
    return None


def _first(problem: SubsetSum, control: Control) -> Steps:
    levels = yield from _any_match(_instance(problem, control), control)
    control.tally.found = None if levels is None else Found(problem._solution(levels))


def _list(problem: SubsetSum, control: Control) -> Steps:
    instance = _instance(problem, control)
    for match in SubsetSearch(instance, control).matches():
        yield () if match is None else (problem._solution(_levels(instance, match)),)


def _best(problem: SubsetSum, control: Control) -> Steps:
    return _nearest(problem, control) if problem.nearest else _fewest(problem, control)


def _fewest(problem: SubsetSum, control: Control) -> Steps:
    """The first match in order of size is the best. One that is seen earlier stands in for it at a limit."""
    instance, tally = _instance(problem, control), control.tally
    search = SubsetSearch(instance, control)
    tally.bound, search.witness = control.saved.state if control.saved else (min(instance.sizes, default=None), None)
    search.sizes = [size for size in instance.sizes if size >= tally.bound]
    control.snapshot = lambda: Snapshot((tally.bound, search.witness))
    for match in search.matches():
        tally.bound = search.sizes[0]
        if (best := search.witness) is not None and (tally.found is None or len(best) < tally.found.value):
            tally.found = Found(problem._solution(_levels(instance, best)), len(best))
        if match is not None or (best is not None and len(best) <= tally.bound):
            return
        yield ()


def _nearest(problem: SubsetSum, control: Control) -> Steps:
    """Close in on the least distance, by asking for any match within some distance."""
    amounts, target, tally = problem._sorted, problem._target, control.tally
    out_of_range = max(0, problem._fall[0] - target, target - problem._rise[0])
    # No subset is nearer than `least`, and `levels` is the nearest that is known.
    least, levels, bisects = control.saved.state if control.saved else (out_of_range, (), False)
    control.snapshot = lambda: Snapshot((least, levels, bisects))
    while True:
        distance = abs(sum(amounts[level] for level in levels) - target)
        tally.found, tally.bound = Found(problem._solution(levels), distance * problem._unit), least * problem._unit
        if least >= distance:
            return
        yield ()
        # A failure costs far more than a success. So after the first, every other question is one that may be the last.
        share = 16 if least == out_of_range else 2 if bisects else 1
        reach = least + (distance - 1 - least) // share
        nearer = yield from _any_match(_within(problem, target - reach, target + reach), control)
        least, levels = (reach + 1, levels) if nearer is None else (least, nearer)
        bisects = share == 1


def _count(problem: SubsetSum, control: Control) -> Steps:
    yield from count(_instance(problem, control), control)


SPECIALISTS = {FIRST: stepwise(_first), SOLUTIONS: stepwise(_list), COUNT: stepwise(_count), BEST: stepwise(_best)}
