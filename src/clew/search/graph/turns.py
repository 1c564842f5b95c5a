"""When A* hands over to iterative deepening, and when that hands back.

    A*          until it has no room, or has met many states and few repeats
    deepening   until that stops paying
    A*          from the root, if it had room, until it has none
    deepening   until it stalls

Importing this imports nothing of `deepening`.
"""

from collections.abc import Generator
from contextlib import closing
from typing import TYPE_CHECKING, Any, Protocol

from clew.kernels.patience import load
from clew.result import Status
from clew.search.graph.progress import Progress
from clew.search.graph.space import Space
from clew.search.protocol import Stop

if TYPE_CHECKING:
    from clew.search.graph.deepening.schedule import Deepening

STALLED = "iterative deepening only meets the same states again and again"


class SuitsDeepening(Exception):
    """A* gives way, though it has room."""


class AStar(Protocol):
    """The engines of A*. `may_give_way` allows them to raise `SuitsDeepening`."""

    space: Space
    progress: Progress
    may_give_way: bool
    may_compile: bool

    def steps(self) -> Generator[Any, None, None]:
        """Search from the root."""

    def abandon(self) -> Generator[Any, None, str | None]:
        """Let go of all states. If no search in another order may follow, say why."""


def in_turns(astar: AStar) -> Generator[Any, None, None]:
    """Search for `shortest` with a heuristic."""
    control, deepening = astar.progress.control, None
    if control.saved:
        (deepening := _deepening(astar)).resume(control.saved.state)
        if (yield from _deepen(astar, deepening)):
            return
    while True:
        astar.may_give_way, has_outgrown = not deepening and not astar.space.has_dominance, False
        try:
            return (yield from _while_there_is_room(astar))
        except SuitsDeepening:
            pass
        except Stop as stop:
            if stop.status is not Status.MEMORY_LIMIT:
                raise
            has_outgrown = True
        control.make_room = lambda: True
        if (cause := (yield from astar.abandon())) and has_outgrown:
            raise _out_of_memory(astar, f"iterative deepening cannot go on instead, since {cause}")
        deepening = deepening or _deepening(astar)
        deepening.take_over(has_outgrown=has_outgrown, may_compile=astar.may_compile)
        if not cause and (yield from _deepen(astar, deepening)):
            return


def _while_there_is_room(astar: AStar) -> Generator[Any, None, None]:
    is_full = False

    def make_room() -> bool:
        nonlocal is_full
        return (is_full := True)

    astar.progress.control.make_room = make_room
    with closing(astar.steps()) as steps:
        for _ in steps:
            yield ()
            if is_full:
                raise Stop(Status.MEMORY_LIMIT)


def _deepening(astar: AStar) -> "Deepening":
    deepening: Deepening = load("clew.search.graph.deepening.schedule").Deepening(astar.space, astar.progress)
    return deepening


def _deepen(astar: AStar, deepening: "Deepening") -> Generator[Any, None, bool]:
    progress, history = astar.progress, astar.space.history
    progress.control.make_room, bound = lambda: True, progress.tally.bound
    is_over = yield from deepening.steps()
    if cause := history.cause:  # It has shown only now, so all that was found since is void.
        history.restore()
        is_over, progress.path, progress.tally.bound, progress.tally.reason = False, None, bound, None
        progress.control.snapshot = None
    if not is_over and deepening.has_outgrown:
        raise _out_of_memory(astar, cause or STALLED)
    progress.count_afresh()
    return is_over


def _out_of_memory(astar: AStar, advice: str) -> Stop:
    control = astar.progress.control
    try:
        control.require(2 * control.memory_limit, advice)
    except Stop as stop:
        return stop
    return Stop(Status.MEMORY_LIMIT, advice)
