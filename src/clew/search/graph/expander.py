"""A problem's moves as a C function, for graph search's kernels. `clew.compiler.expansion` has its contract."""

from typing import Any

from clew.compiler import machine
from clew.compiler.context import Status
from clew.compiler.expansion import Expansion, translate_expansion
from clew.compiler.program import ENTRY_POINT
from clew.compiler.refusal import Ground, Refusal, place_of
from clew.compiler.workspace import GROWTH, TOO_MUCH_MEMORY, Workspace, is_affordable
from clew.problem import Problem


class Expander:
    """`address` is the function's. Any number of threads may call it, each with a workspace of its own."""

    def __init__(self, expansion: Expansion, place: str) -> None:
        self.shape, self.float_cost, self.float_heuristic = (
            expansion.shape,
            expansion.float_cost,
            expansion.float_heuristic,
        )
        self.address = machine.load(expansion.program.assembly, ENTRY_POINT)
        self._program, self._place = expansion.program, place

    def workspace(self) -> Workspace:
        return Workspace(self._program.image)

    def recover(self, workspace: Workspace, status: int) -> bool:
        """After a call that failed, make room for it to be repeated, or raise the `Refusal` that explains it."""
        if status != Status.ARENA_FULL:
            raise self._program.refusal(status)
        if not is_affordable(GROWTH * workspace.arena_words, None):
            raise Refusal(TOO_MUCH_MEMORY, self._place, Ground.LIMIT)
        workspace.resize(GROWTH * workspace.arena_words)
        return True


def compile_expander(problem: Problem[Any, Any], *, canonical: bool, goals: bool, weighted: bool) -> Expander:
    """Compile `children` and `promising`, and on request `canonical`, `is_solution`, and `cost` with `heuristic`."""
    expansion = translate_expansion(problem, canonical=canonical, goals=goals, weighted=weighted)
    return Expander(expansion, place_of(problem, "children"))
