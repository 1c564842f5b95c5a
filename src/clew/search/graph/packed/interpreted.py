"""An expander that calls the user's methods in the interpreter, so that a problem that does not compile can spill."""

import ctypes
from types import SimpleNamespace
from typing import Any

from clew.search.graph.packed.expansion import NO_ROOM
from clew.search.graph.records import Flattener, Shape, restore
from clew.search.graph.space import CostOnMove, Space

_SIGNATURE = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 6)
_RAISED = -2


class InterpretedExpander:
    """An `Expander` for one worker. It must not run on the main thread, where Ctrl-C could strike outside its `try`."""

    def __init__(self, space: Space, shape: Shape) -> None:
        self._space, self._flattener = space, Flattener(shape, exact=True)
        self._error: BaseException | None = None
        self._callback = _SIGNATURE(self._guarded)
        self.address = ctypes.cast(self._callback, ctypes.c_void_p).value or 0

    @property
    def shape(self) -> Shape:
        return self._flattener.shape

    def workspace(self) -> Any:
        return SimpleNamespace(address=0)

    def why(self, status: int) -> BaseException:
        assert self._error
        return self._error

    def _guarded(self, context: int, parents: int, count: int, out: int, room: int) -> int:
        try:
            return self._expand(ctypes.cast(parents, ctypes.POINTER(ctypes.c_int64)), count, out, room)
        except BaseException as error:  # Nothing can be raised through the kernel.
            self._error = error
            return _RAISED

    def _expand(self, parents: Any, count: int, out: int, room: int) -> int:
        space, start = self._space, 0
        entries: list[Any] = []
        space.history.changed(if_cheap=True)  # The data may be as it was by the end of the step.
        for parent in range(count):
            row = parents[start : start + 1 + parents[start]]
            start += len(row)
            for place, _, child, key, own_cost in space.edges(restore(self.shape, row)):
                if own_cost and space.seeks:
                    raise CostOnMove
                entries.append(parent << 32 | place << 1 | bool(space.seeks and space.problem.is_solution(child)))
                entries += self._flattener.row(key)
                if len(entries) > room:
                    return NO_ROOM
        (ctypes.c_int64 * len(entries)).from_address(out)[:] = entries
        return len(entries)
