"""The public `trace`: run a verb on a spy, and keep what the spy saw."""

from dataclasses import replace
from typing import Any, Unpack

from clew.errors import InputError, warn
from clew.problem import Problem, validate
from clew.result import Status
from clew.run.runner import Run
from clew.search.goals import FIRST, GOALS, REACHABLE
from clew.search.plain import plain_search
from clew.search.request import Keywords, Request, make_request
from clew.search.trace.graph import GraphSpy
from clew.search.trace.record import Event, Node, Step, shortened
from clew.search.trace.tree import TreeSpy
from clew.verbs import accepts, model_of
from clew.view.recording import Trace
from clew.view.scenes import scene_of, scene_type
from clew.view.text import counted, printable

VERBS = ("first", "solutions", "count", "best", "shortest", "layers", "reachable")
NODE_LIMIT = 40_000


def trace(
    problem: Problem[Any, Any], verb: str | None = None, *, max_depth: int | None = None, **keywords: Unpack[Keywords]
) -> Trace:
    """Record the search that `verb` makes, to draw, animate or save.

    Without a verb, a problem with a `value` is searched by `best`, a graph by `shortest`, and most others by `first`.
    The recording is of the problem's plain model, in the interpreter, on one core. It is cut at `node_limit`,
    which is 40,000 unless you give another.

    >>> from clew.problems import Queens
    >>> trace(Queens(4))
    <Trace of Queens(4): Found a solution after 27 nodes.>
    """
    verb = suitable_verbs(problem)[0] if verb is None else verb
    if verb not in VERBS:
        raise InputError(f"a trace records one of {', '.join(VERBS)}, not {verb!r}")
    if max_depth is not None and verb != "layers":
        raise InputError(f"max_depth goes with `layers`, not `{verb}`")
    recording = record(problem, make_request(GOALS[verb], keywords, max_depth=max_depth))
    if recording.cut:
        limit = recording.status.value
        warn(f"the trace was cut at {counted(len(recording.nodes), 'node')}: raise {limit} to see more")
    return recording


def suitable_verbs(problem: Problem[Any, Any]) -> list[str]:
    """Return the verbs that can trace this problem, the most telling first."""
    validate(problem)
    usual = scene_type(problem).usual_verb(problem)
    verbs = [verb for verb in VERBS if verb != "count" and accepts(problem, GOALS[verb])]
    return sorted(verbs, key=lambda verb: verb != usual)


def record(problem: Problem[Any, Any], request: Request) -> Trace:
    """Trace without a warning. Of the request's limits and keywords, only those that shape the search count."""
    limit = NODE_LIMIT if request.node_limit is None else request.node_limit
    request = replace(request, engine="python", workers=1, progress=False, node_limit=limit)
    request = replace(request, checkpoint=None, executor=None, spill=None)
    model = model_of(problem, request)
    scene = scene_of(problem, model)
    spy: TreeSpy | GraphSpy
    if request.goal.in_graph:
        spy = GraphSpy(model, request, scene.look)
        order = "depth" if request.goal is REACHABLE else "cost" if spy.by_cost else "breadth"
    else:
        spy, order = TreeSpy(model, request.goal.name, scene.look), "tree"
    result = Run(plain_search(spy, request), request, quiet=True).complete()
    exhausted = result.status is Status.COMPLETE and not (request.goal is FIRST and result.count)
    steps = spy.story(exhausted) or [Step(Event.START, 0)]
    nodes = spy.nodes or [Node(-1, 0, *scene.look(model.root(), None, 0))]
    return Trace(
        title=_title(problem),
        verb=request.goal.name,
        order=order,
        reversible=bool(model.reversible),
        status=result.status,
        summary=printable(_summary(request, result.status, nodes, steps)),
        nodes=nodes,
        steps=steps,
        levels=scene.levels()[: max(node.depth for node in nodes)] if order == "tree" else [],
        key=_cost_key(nodes[0]) if order == "cost" else scene.key(),
        scene=scene.board(),
    )


def _cost_key(root: Node) -> str:
    return f"Last line: the cost so far{' plus the heuristic' if root.bound else ''}."


def _title(problem: Problem[Any, Any]) -> str:
    has_repr = type(problem).__repr__ is not object.__repr__
    name = type(problem).__name__
    return printable(shortened(repr(problem).replace(type(problem).__qualname__, name, 1), 90)) if has_repr else name


def _summary(request: Request, status: Status, nodes: list[Node], steps: list[Step]) -> str:
    verb, solutions = request.goal.name, [nodes[node] for event, node in steps if event is Event.SOLUTION]
    size = counted(len(nodes), "node")
    if status is not Status.COMPLETE:
        found = f", with {counted(len(solutions), 'solution')} so far" if solutions else ""
        return f"Cut at the {status.value.replace('_', ' ')} after {size}{found}: the search goes on."
    if verb == "reachable":
        return f"Reached {counted(len(nodes), 'state')}."
    if verb == "layers":
        layers = nodes[-1].depth + 1
        first = "the first " if request.max_depth == layers - 1 else ""
        return f"Reached {counted(len(nodes), 'state')} in {first}{counted(layers, 'layer')}."
    if not solutions:
        return f"There is no solution, as {size} prove{'s' * (len(nodes) == 1)}."
    last = solutions[-1]
    if verb == "shortest":
        length = f"costs {last.value}" if last.value else f"takes {counted(last.depth, 'move')}"
        return f"The shortest solution {length}, found after {size}."
    if verb == "best":
        return f"The best value is {last.value}, proved after {size}."
    if verb == "first":
        return f"Found a solution after {size}."
    return f"Found {counted(len(solutions), 'solution')} in {size}."
