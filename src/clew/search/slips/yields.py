"""Finding the `yield` that lacks its move, once a search has failed.

Where a state is itself a pair or a triple, such a `yield` unpacks well, and it is the user's own code that fails on
part of a state. No search can afford to look at each child's shape, so the top of the tree is walked again afterwards.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import islice
from numbers import Number
from typing import Any

from clew.errors import InputError
from clew.problem import Problem
from clew.search.bytecode import code_of, constant_results, place
from clew.search.children import NotAPair, unpack
from clew.search.history.snapshot import DataSnapshot
from clew.search.tree.branch import Descent, Path

MOST_NODES = 300
MOST_CHILDREN = 100
# What half a state does to code that expects a whole one. A refusal to compile is a `ValueError` too.
_SYMPTOMS = (TypeError, ValueError, LookupError, AttributeError)


def blame_yield(problem: object, error: Exception) -> None:
    """Raise an `InputError` if a `yield` without its move, or a silent `root`, can be shown to lie behind `error`."""
    if not isinstance(problem, Problem) or not isinstance(error, _SYMPTOMS):
        return
    slip = None
    # Whatever else goes wrong, the search's own error is the one to report.
    with suppress(Exception), ExitStack() as aside:
        if not (data := DataSnapshot(problem)).is_restorable:
            return
        aside.enter_context(data.undoing())
        root, code = problem.root(), code_of(problem.root)
        if root is None and code and constant_results(code) == frozenset({None}) and "NoneType" in str(error):
            slip = InputError(f"{place(code)}{type(problem).__name__}.root returns nothing: is a `return` missing?")
        elif isinstance(error, NotAPair) or (isinstance(root, tuple | list | str) and len(root) in (2, 3)):
            slip = next(_slips(problem), None)
    if slip:
        raise slip from (None if isinstance(error, InputError) else error)


def _slips(problem: Problem[Any, Any]) -> Iterator[InputError]:
    paths: deque[Path] = deque([()])
    for _ in range(MOST_NODES):
        descent = Descent(problem, paths.popleft())
        try:
            children, shape = iter(problem.children(descent.state)), _shape(descent.state)
            for index, step in enumerate(islice(children, MOST_CHILDREN)):
                try:
                    child = unpack(problem, step)[1]
                except NotAPair:
                    yield NotAPair.of(problem, f"it gave {step!r}", _place_of_yield(children))
                looks_whole = _shape(step) == shape != _shape(child)
                if looks_whole and _fails_on(problem, child) and not _fails_on(problem, step):
                    cause = f"it gave {step!r}, which is a state without its move"
                    yield NotAPair.of(problem, cause, _place_of_yield(children))
                if problem.promising(child):
                    paths.append((*descent.path, index))
        finally:
            descent.unwind()


def _shape(state: Any) -> Any:
    parts = state if isinstance(state, tuple | list) else ()
    size = len(state) if isinstance(state, str) else len(parts)
    return type(state), size, [Number if isinstance(part, Number) else type(part) for part in parts]


def _fails_on(problem: Problem[Any, Any], state: Any) -> bool:
    try:
        if problem.promising(state):
            problem.is_solution(state)
            deque(islice(problem.children(state), MOST_CHILDREN), maxlen=0)
    except _SYMPTOMS:
        return True
    return False


def _place_of_yield(children: Any) -> str:
    """Say where a generator is suspended, or the one that it delegates to."""
    while hasattr(getattr(children, "gi_yieldfrom", None), "gi_frame"):
        children = children.gi_yieldfrom
    frame = getattr(children, "gi_frame", None)
    return place(frame.f_code, frame.f_lineno) if frame else ""
