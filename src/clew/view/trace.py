"""The public `trace`: run a verb on a spy, or a program under a recorder, and keep what was seen."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from clew.brief import shortened
from clew.errors import InputError, warn
from clew.problem import Problem, validate
from clew.result import Status
from clew.run.runner import Run
from clew.search.goals import BEST, COUNT, FIRST, GOALS, GRAPH_GOALS, LAYERS, SOLUTIONS, Goal
from clew.search.plain import plain_search
from clew.search.request import Keywords, Request, make_request
from clew.search.slips.members import vet_hook
from clew.search.trace.graph import GraphSpy
from clew.search.trace.record import Event, Node, Step
from clew.search.trace.tree import TreeSpy
from clew.verbs import default_goal, model_of
from clew.view.calls.program import identify, recording_of
from clew.view.calls.recorder import Recorder, described
from clew.view.recording import Recording
from clew.view.scene import scene_of
from clew.view.text import counted, printable

TRACED = (FIRST, SOLUTIONS, COUNT, BEST, *GRAPH_GOALS)
SUFFIXES = (".svg", ".dot", ".gv", ".html", ".htm", ".json")
NODE_LIMIT = 40_000


class Trace(Recording):
    """A recording that can be saved. Jupyter shows it as a player."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the tree as `.svg` or `.dot`, the player as one `.html` file, or the recording as `.json`."""
        from clew.view import dot, page, svg

        writers = {".svg": svg.tree_svg, ".dot": dot.tree_dot, ".gv": dot.tree_dot, ".json": Trace._json}
        text = writers.get(checked_suffix(path), page.player_html)(self)
        Path(path).write_text(text, encoding="utf-8")

    def __repr__(self) -> str:
        return f"<Trace of {self.title}: {self.summary}>"

    def _repr_html_(self) -> str:
        from clew.view.notebook import trace_html

        return trace_html(self)

    def _repr_svg_(self) -> str:
        from clew.view.svg import tree_svg

        return tree_svg(self)


def checked_suffix(path: str | os.PathLike[str]) -> str:
    """Return the suffix that chooses a file's format, or refuse it."""
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{os.fspath(path)}: a trace is saved as .svg, .dot, .html or .json")
    return suffix


def trace(
    problem: Problem[Any, Any] | Callable[[], object],
    verb: str | None = None,
    *,
    max_depth: int | None = None,
    **keywords: Unpack[Keywords],
) -> Trace:
    """Record the search that `verb` makes, or the calls that a function makes, to draw, animate or save.

    Without a verb, a problem with a `value` is searched by `best`, a graph by `shortest`, and most others by `first`.
    The recording is of the problem's plain model, in the interpreter, on one core. It is cut at `node_limit`,
    which is 40,000 unless you give another.

    >>> from clew.problems import Queens
    >>> trace(Queens(4))
    <Trace of Queens(4): Found a solution after 27 nodes.>

    A function is called with no arguments, and the calls of your own functions are the tree. An exception ends it,
    and comes back as a warning.

    >>> def fib(n):
    ...     return n if n < 2 else fib(n - 1) + fib(n - 2)
    >>> trace(lambda: fib(5))
    <Trace of fib(5): Returned 5 after 15 calls.>
    """
    if not isinstance(problem, Problem):
        if isinstance(problem, type) and issubclass(problem, Problem):
            validate(problem)  # It says that an instance is wanted.
        if not callable(problem):
            given = f"expected a clew.Problem, not {type(problem).__name__}"
            raise InputError(f"{given}; to record the calls of a function, write clew.trace(lambda: function(...))")
        if verb is not None or max_depth is not None:
            raise InputError("a function takes no verb or max_depth; for its arguments, write lambda: function(...)")
        return _trace_function(problem, keywords)
    goal = default_goal(problem) if verb is None else GOALS.get(verb)
    if goal is None or goal not in TRACED:
        raise InputError(f"a trace records one of {', '.join(map(str, TRACED))}, not {verb!r}")
    if max_depth is not None and goal is not LAYERS:
        raise InputError(f"max_depth goes with `layers`, not `{goal}`")
    recording = record(problem, make_request(goal, keywords, max_depth=max_depth))
    _warn_if_cut(recording)
    return recording


def _warn_if_cut(recording: Recording) -> None:
    if recording.cut:
        limit = recording.status.value
        warn(f"the trace was cut at {counted(len(recording.nodes), 'node')}: raise {limit} to see more")


def _trace_function(function: Callable[[], object], keywords: Keywords) -> Trace:
    recording, error = record_calls(function, *identify(function), keywords)
    if error is not None and not isinstance(error, Exception | SystemExit):
        raise error
    if isinstance(error, Exception):
        warn(f"the trace ends where the function raised {described(error)}")
    elif not recording.scene["source"] and not recording.cut:
        warn("no function of your own was run; a generator runs only when it is read, as by list(...)")
    return recording


def record_calls(
    program: Callable[[], object], name: str, file: str | None, keywords: Keywords, *, titled: bool = False
) -> tuple[Trace, BaseException | None]:
    """Return the trace of a program, and what it raised. The trace is `titled` by `name`, or else by its root."""
    limits = make_request(LAYERS, keywords)
    recorder = Recorder(name, file, NODE_LIMIT if limits.node_limit is None else limits.node_limit, limits.time_limit)
    recorder.run(program)
    recording = Trace(**vars(recording_of(recorder, name if titled else None)))
    if recorder.lost:
        warn("calls are missing from the trace: the program took over sys.settrace, or ran out of stack")
    if recording.status is not Status.INTERRUPTED:
        _warn_if_cut(recording)
    return recording, recorder.error


def record(problem: Problem[Any, Any], request: Request) -> Trace:
    """Trace without a warning. Of the request's limits and keywords, only those that shape the search count."""
    limit = NODE_LIMIT if request.node_limit is None else request.node_limit
    request = replace(request, engine="python", workers=1, progress=False, node_limit=limit)
    request = replace(request, checkpoint=None, executor=None, spill=None)
    model = model_of(problem, request)
    vet_hook(model, "why", "trace")
    scene = scene_of(problem, model)
    spy: TreeSpy | GraphSpy
    if request.goal.in_graph:
        spy = GraphSpy(model, request, scene)
        order = "depth" if request.goal.lists else "cost" if spy.by_cost else "breadth"
    else:
        spy, order = TreeSpy(model, request.goal, scene), "tree"
    result = Run(plain_search(spy, request), request, model, quiet=True).complete()
    exhausted = result.status is Status.COMPLETE and not (request.goal.ends_at_solution and result.count)
    steps = spy.story(exhausted) or [Step(Event.START, 0)]
    nodes = spy.nodes or [Node(-1, 0, *scene.look(model.root(), None, 0))]
    board = scene.board()
    return Trace(
        title=_title(problem),
        verb=request.goal.name,
        order=order,
        reversible=bool(model.reversible),
        status=result.status,
        summary=printable(
            _summary(request, result.status, nodes, steps) + _arrival(request.goal, result.status, nodes, board)
        ),
        nodes=nodes,
        steps=steps,
        levels=scene.levels()[: max(node.depth for node in nodes)] if order == "tree" else [],
        key=_cost_key(nodes[0]) if order == "cost" else scene.key(),
        scene=board,
    )


def _cost_key(root: Node) -> str:
    return f"Last line: the cost so far{' plus the heuristic' if root.bound else ''}."


def _title(problem: Problem[Any, Any]) -> str:
    has_repr = type(problem).__repr__ is not object.__repr__
    name = type(problem).__name__
    return printable(shortened(repr(problem).replace(type(problem).__qualname__, name, 1), 90)) if has_repr else name


def _summary(request: Request, status: Status, nodes: list[Node], steps: list[Step]) -> str:
    goal, solutions = request.goal, [nodes[node] for event, node in steps if event is Event.SOLUTION]
    size = counted(len(nodes), "node")
    if status is not Status.COMPLETE:
        found = f", with {counted(len(solutions), 'solution')} so far" if solutions else ""
        return f"Cut at the {status.value.replace('_', ' ')} after {size}{found}: the search goes on."
    if goal.in_graph and goal.lists:
        return f"Reached {counted(len(nodes), 'state')}."
    if goal.in_graph and goal.counts:
        layers = nodes[-1].depth + 1
        first = "the first " if request.max_depth == layers - 1 else ""
        return f"Reached {counted(len(nodes), 'state')} in {first}{counted(layers, 'layer')}."
    if not solutions:
        return f"There is no solution, as {size} prove{'s' * (len(nodes) == 1)}."
    last = solutions[-1]
    if goal.in_graph:
        length = f"costs {last.value}" if last.value else f"takes {counted(last.depth, 'move')}"
        return f"The shortest solution {length}, found after {size}."
    if goal.optimises:
        return f"The best value is {last.value}, proved after {size}."
    if goal.ends_at_solution:
        return f"Found a solution after {size}."
    return f"Found {counted(len(solutions), 'solution')} in {size}."


def _arrival(goal: Goal, status: Status, nodes: list[Node], board: dict[str, Any]) -> str:
    """Say how a search that seeks nothing came to the mark that the board calls its `target`."""
    if goal.seeks or board.get("target") is None:
        return ""
    if node := next((node for node in nodes if node.mark == board["target"]), None):
        return f" The path that it found to the goal takes {counted(node.depth, 'step')}."
    return " The goal was not reached." if status is Status.COMPLETE else ""
