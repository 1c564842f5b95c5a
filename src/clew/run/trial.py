"""How large a count would be, from probes, and how long it would take, from running it for a moment."""

import gc
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple, replace
from statistics import fmean
from time import perf_counter
from typing import Any

from clew.errors import InputError
from clew.problem import Problem
from clew.result import Estimate, Interval, Status
from clew.run.runner import Run, steps_of
from clew.search.builtin import Builtin, is_unchanged
from clew.search.goals import COUNT
from clew.search.history.snapshot import DataSnapshot
from clew.search.protocol import Control, Search, Steps, StepSearch, Stop
from clew.search.request import Request
from clew.search.tree.estimate import Survey

TRIAL_SECONDS = 0.25
LONG_SECONDS = 1.5
GUESSES = 25
# A stall is most likely a kernel being compiled, so the timing starts again after it.
STALL_SECONDS = 0.15
MOST_RESTARTS = 3
# A quarter of a second near the root is only a rough sample of the cost of a node.
SLACK = 1.5


def estimate_count(
    problem: Problem[Any, Any], model: Problem[Any, Any], request: Request, choose: Callable[[Request], Search]
) -> Estimate:
    """Probe the `model` of a problem, and time the search that `choose` gives. The user's data is left as it was."""
    data = None if isinstance(problem, Builtin) and is_unchanged(problem) else DataSnapshot(model)
    survey = Survey(model, data)
    with _sparing(data):
        probed = Run(StepSearch(survey.steps, "python"), replace(request, checkpoint=None), model).complete()
    nodes, solutions, reason = survey.findings()
    deadline = perf_counter() - probed.seconds + (math.inf if request.time_limit is None else request.time_limit)
    counting = replace(request, goal=COUNT, merge=False, node_limit=None)
    may_merge = data is not None and data.is_restorable and request.merge is None and request.engine == "auto"
    merged = _time_by_merging(choose, _until(deadline, counting), data) if may_merge else None
    seconds, engine = merged or Interval(math.inf, 0.0, math.inf), "python"
    if seconds.mean == math.inf and (data is None or data.is_restorable):
        seconds, engine = _time_by_trial(choose, _until(deadline, counting), nodes, data)
        if merged:  # Merging may save nearly all of that, or little.
            seconds = replace(seconds, low=min(seconds.low, merged.low))
    return Estimate(
        status=probed.status,
        nodes=nodes,
        solutions=solutions,
        seconds=seconds,
        probes=survey.nodes.size,
        engine=engine,
        reason=reason,
        merges=merged is not None,
    )


def _until(deadline: float, request: Request) -> Request:
    return request if deadline == math.inf else replace(request, time_limit=max(0.0, deadline - perf_counter()))


@contextmanager
def _sparing(data: DataSnapshot | None) -> Iterator[None]:
    try:
        yield
    finally:
        if data and data.changed():
            gc.collect()  # A suspended `children` may undo its mark as it is closed, which must come first.
        if data:
            data.restore()


def _time_by_merging(
    choose: Callable[[Request], Search], request: Request, data: DataSnapshot | None
) -> Interval | None:
    """Return the seconds of a count that gains by merging. They go by its states, of which probes tell nothing."""
    limit = TRIAL_SECONDS if request.time_limit is None else min(TRIAL_SECONDS, request.time_limit / 2)
    request = replace(request, merge=True, engine="python", workers=1, time_limit=limit)
    request = replace(request, progress=False, checkpoint=None, executor=None)
    with _sparing(data), suppress(InputError):  # The class cannot be merged.
        run = Run(choose(request), request, quiet=True)
        is_over = run.complete().status is Status.COMPLETE
        if run.tally.merged > run.tally.nodes:
            return _roughly(run.seconds) if is_over else Interval(math.inf, run.seconds, math.inf)
    return None


def _roughly(seconds: float) -> Interval:
    return Interval(seconds, seconds / SLACK, seconds * SLACK)


def _time_by_trial(
    choose: Callable[[Request], Search], request: Request, model_nodes: Interval, data: DataSnapshot | None
) -> tuple[Interval, str]:
    """Return the seconds that a count would take, and its engine. A plain engine checks `model_nodes` nodes."""
    with _sparing(data):
        seconds, engine = _trial(choose(request), request, model_nodes)
        has_history = data is not None and data.changed()
    if engine != "python" or seconds.mean < LONG_SECONDS or isinstance(search := choose(request), StepSearch):
        return seconds, engine
    # A count this long would not stay as it began: it would be compiled, or else spread over processes.
    with _sparing(data):
        search.settle()
        if search.worker.threaded:
            return _trial(search, request, model_nodes)
    cores = request.workers if request.executor is None and not has_history else 1
    return Interval(
        *(min(each, LONG_SECONDS) + max(0, each - LONG_SECONDS) / cores for each in astuple(seconds))
    ), engine


def _trial(search: Search, request: Request, model_nodes: Interval) -> tuple[Interval, str]:
    marks: list[tuple[float, int]] = []

    def steps(control: Control) -> Steps:
        restarts = MOST_RESTARTS
        for batch in steps_of(search, control):
            now, nodes = run.seconds, control.tally.nodes
            if nodes > (marks[-1][1] if marks else 0) or isinstance(search, StepSearch):
                if marks and restarts and now - marks[-1][0] > STALL_SECONDS:
                    marks.clear()
                    restarts -= 1
                marks.append((now, nodes))
                if now - marks[0][0] > TRIAL_SECONDS:
                    raise Stop(Status.TIME_LIMIT)
            yield batch

    run = Run(StepSearch(steps, search.engine), replace(request, progress=False, checkpoint=None), quiet=True)
    result = run.complete()
    if result.status is Status.COMPLETE:
        return _roughly(result.seconds), result.engine
    nodes = model_nodes if result.engine != "specialist" else _own_nodes(run)
    if nodes is None or len(marks) < 2 or marks[-1][1] == marks[0][1]:
        return Interval(math.inf, result.seconds, math.inf), result.engine
    each = (marks[-1][0] - marks[0][0]) / (marks[-1][1] - marks[0][1])
    return Interval(nodes.mean * each, nodes.low * each / SLACK, nodes.high * each * SLACK), result.engine


def _own_nodes(run: Run) -> Interval | None:
    """Judge a specialist's nodes from the share of its work that it says is done."""
    fractions = [run.fraction() for _ in range(GUESSES)] if run.fraction else []
    totals = [run.tally.nodes / fraction for fraction in fractions[GUESSES // 2 :] if fraction]
    return Interval(fmean(totals), min(totals), max(totals)) if totals else None
