"""The public verbs. Each checks its keywords, chooses an engine, and hands the search to the runner."""

from dataclasses import replace
from functools import partial
from typing import Any, Unpack, cast

from clew.errors import InputError, warn
from clew.problem import Problem, overrides, validate
from clew.result import Estimate, Layers, Result
from clew.run.runner import Run
from clew.run.stream import Stream
from clew.run.understudy import UnderstudiedRun, may_have_understudy
from clew.search.builtin import Builtin, is_unchanged
from clew.search.check.fault import Fault
from clew.search.children import is_graph
from clew.search.goals import BEST, CHECK, COUNT, ESTIMATE, FIRST, LAYERS, REACHABLE, SHORTEST, SOLUTIONS, Goal
from clew.search.plain import plain_search
from clew.search.protocol import Search, StepSearch
from clew.search.request import Keywords, Request, make_request
from clew.search.slips.members import refuse_slips

AnyProblem = Problem[Any, Any]


def first(problem: AnyProblem, **keywords: Unpack[Keywords]) -> Result:
    """Find one solution, or prove that there is none.

    >>> from clew.problems import Queens
    >>> first(Queens(4)).solution
    (1, 3, 0, 2)
    """
    return _prepare(problem, make_request(FIRST, keywords)).complete()


def solutions(problem: AnyProblem, **keywords: Unpack[Keywords]) -> Stream:
    """Iterate over the solutions, lazily. Afterwards the iterator's `result` says how the search ended.

    >>> from clew.problems import Queens
    >>> list(solutions(Queens(4)))
    [(1, 3, 0, 2), (2, 0, 3, 1)]
    """
    return Stream(_prepare(problem, make_request(SOLUTIONS, keywords)))


def count(problem: AnyProblem, **keywords: Unpack[Keywords]) -> Result:
    """Count the solutions.

    >>> from clew.problems import Queens
    >>> count(Queens(8)).count, count(Queens(8), unique=True).count
    (92, 12)
    """
    return _prepare(problem, make_request(COUNT, keywords)).complete()


def best(problem: AnyProblem, **keywords: Unpack[Keywords]) -> Result:
    """Find the solution of greatest `value`, or least with `minimize`, by branch and bound.

    >>> from clew.problems import Knapsack
    >>> best(Knapsack([40, 30, 50, 10], [2, 5, 10, 5], 16)).value
    90
    """
    return _prepare(problem, make_request(BEST, keywords)).complete()


def reachable(problem: AnyProblem, **keywords: Unpack[Keywords]) -> Stream:
    """Iterate over the states of the graph, each once, lazily, depth first.

    >>> class Clock(Problem):
    ...     def root(self):
    ...         return 0
    ...     def children(self, hour):
    ...         yield "+9", (hour + 9) % 12
    >>> list(reachable(Clock()))
    [0, 9, 6, 3]
    """
    return Stream(_prepare(problem, make_request(REACHABLE, keywords)))


def layers(problem: AnyProblem, *, max_depth: int | None = None, **keywords: Unpack[Keywords]) -> Layers:
    """Count the states at each distance from the root, breadth first, up to `max_depth` moves.

    >>> from clew.problems import Queens
    >>> layers(Queens(8)).layers
    [1, 8, 42, 140, 344, 568, 550, 312, 92]
    """
    return cast(Layers, _prepare(problem, make_request(LAYERS, keywords, max_depth=max_depth)).complete())


def shortest(problem: AnyProblem, **keywords: Unpack[Keywords]) -> Result:
    """Find the solution of fewest moves or least `cost`, or prove that there is none.

    >>> from clew.problems import Route
    >>> shortest(Route([("a", "b", 1), ("b", "c", 2), ("a", "c", 5)], "a", "c")).value
    3
    """
    return _prepare(problem, make_request(SHORTEST, keywords)).complete()


def estimate(problem: AnyProblem, *, probes: int | None = None, **keywords: Unpack[Keywords]) -> Estimate:
    """Estimate the nodes, solutions and seconds of `count` from random probes, after Knuth.

    >>> from clew.problems import Queens
    >>> nodes = estimate(Queens(8)).nodes
    >>> nodes.low < 15_721 < nodes.high
    True
    """
    from clew.run.trial import estimate_count

    request = make_request(ESTIMATE, keywords, probes=probes)
    return estimate_count(problem, model_of(problem, request), request, partial(choose, problem))


def check(problem: AnyProblem, **keywords: Unpack[Keywords]) -> list[Fault]:
    """Look for the classic mistakes in a small instance, and return each with the path to it.

    >>> from clew.problems import Queens
    >>> check(Queens(5))
    []
    """
    return audit_of(problem, keywords)[0]


def audit_of(problem: AnyProblem, keywords: Keywords) -> tuple[list[Fault], Result]:
    """As `check`, and also say how the check ended."""
    from clew.search.check.audit import audit

    faults: list[Fault] = []
    request = make_request(CHECK, keywords)
    is_builtin = isinstance(problem, Builtin) and is_unchanged(problem)
    model = model_of(problem, replace(request, goal=default_goal(problem)) if is_builtin else request)
    return faults, Run(StepSearch(partial(audit, model, faults), "python"), request, model).complete()


def default_goal(problem: AnyProblem) -> Goal:
    """Return what a user who names no verb most likely wants of a problem, to judge by what it defines."""
    validate(problem)
    if isinstance(problem, Builtin) and is_unchanged(problem):
        return next((goal for goal in problem._goals if accepts(problem, goal)), problem._goals[0])
    if overrides(problem, "value"):
        return BEST
    if is_graph(problem):
        return SHORTEST if overrides(problem, "is_solution") else LAYERS
    return FIRST


def accepts(problem: AnyProblem, goal: Goal) -> bool:
    """Say whether a goal suits a problem. A slip in a user's class is left for the verb itself to report."""
    if not (isinstance(problem, Builtin) and is_unchanged(problem)):
        return goal is not BEST or overrides(problem, "value")
    try:
        model_of(problem, Request(goal, engine="python"))
    except InputError:
        return False
    return True


def model_of(problem: AnyProblem, request: Request) -> AnyProblem:
    """Return what the plain engines search for this request, or refuse a request that does not suit the problem."""
    builtin = _vet(problem, request)
    return problem if builtin is None else builtin._model(request)


def _prepare(problem: AnyProblem, request: Request) -> Run:
    may_deepen = request.goal is SHORTEST and isinstance(problem, Problem) and overrides(problem, "heuristic")
    if request.executor is not None and request.goal.in_graph and (isinstance(problem, Builtin) or not may_deepen):
        warn(f"`{request.goal}` does not split into tasks, so it runs in this process and not on the executor")
    if request.checkpoint is None:
        search = choose(problem, request)
        return (UnderstudiedRun if may_have_understudy(search, request) else Run)(search, request, problem)
    from clew.run.checkpoint import saved_by_specialist
    from clew.run.resumable import ResumableRun

    if request.goal is REACHABLE:
        raise InputError("`reachable` cannot be resumed, so it takes no checkpoint: `layers` can")
    # Only the sort of engine that saved a search can read its tasks, whatever auto would choose today.
    specialist = saved_by_specialist(request.checkpoint) if request.engine == "auto" else None
    saver = plain_search(model_of(problem, request), request) if specialist is False else None
    if specialist and (builtin := _vet(problem, request)) is not None:
        saver = builtin._specialist(replace(request, engine="specialist"))
    return ResumableRun(saver or choose(problem, request), request, problem, request.checkpoint)


def choose(problem: AnyProblem, request: Request) -> Search:
    """Return the search that serves this request: a specialist, or a plain engine on the model."""
    builtin = _vet(problem, request)
    if builtin is not None and request.engine in ("auto", "specialist") and (search := builtin._specialist(request)):
        return search
    if request.engine == "specialist":
        raise InputError(f"{type(problem).__name__} has no specialist for `{request.goal}`: use engine auto")
    return plain_search(problem if builtin is None else builtin._model(request), request)


def _vet(problem: AnyProblem, request: Request) -> Builtin[Any, Any] | None:
    """Refuse a request that does not suit the problem. Return the problem if it is a built-in as Clew wrote it."""
    validate(problem)
    builtin = problem if isinstance(problem, Builtin) and is_unchanged(problem) else None
    name = type(problem).__name__
    if builtin is not None:
        builtin._check(request)
    else:
        refuse_slips(problem, request.goal)
    if request.unique and not request.goal.in_graph and (builtin is None or not builtin._has_symmetry()):
        raise InputError(f"`unique` does not apply to `{request.goal}` on {name}, which has no symmetry to divide by")
    return builtin
