"""A problem's moves as a C function, for graph search's kernels. `clew.translator.expansion` has its contract."""

from clew.compiler.refusal import Ground, Refusal, place_of
from clew.search.graph.space import Space
from clew.translator import machine
from clew.translator.context import Status
from clew.translator.expansion import translate_expansion
from clew.translator.program import ENTRY_POINT
from clew.translator.workspace import GROWTH, TOO_MUCH_MEMORY, Workspace, is_affordable


class Expander:
    """`address` is the function's. Any number of threads may call it, each with a workspace of its own."""

    def __init__(self, space: Space) -> None:
        """Compile those of the methods that the search calls."""
        expansion = translate_expansion(
            space.problem, space.root, canonical=bool(space.canonical), goals=space.seeks, weighted=space.weighted
        )
        self.shape, self._program = expansion.shape, expansion.program
        self.float_cost, self.float_heuristic = expansion.float_cost, expansion.float_heuristic
        self.address, self._place = (
            machine.load(self._program.assembly, ENTRY_POINT),
            place_of(space.problem, "children"),
        )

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
