"""The first pass as a kernel, and the arrays that it works in. Importing this module imports Numba."""

from collections.abc import Sequence
from struct import Struct, error

import numpy as np
from numba import uintp

from clew.kernels.tiers import unsigned
from clew.kernels.twins import compiled_twin
from clew.kernels.wide import product_is_less
from clew.problems.knapsack.solver import core, first_pass
from clew.problems.knapsack.solver.compiled_core import compiled_expand
from clew.problems.knapsack.solver.first_pass import CHOSEN, ORDER, ROWS, TOO_LARGE, Pass, scratch_words

LARGEST_WORD = (1 << 63) - 1

_solve = compiled_twin(
    first_pass.solve, {core.expand: compiled_expand, core.product_is_less: product_is_less, unsigned: uintp}
)
# Scratch that no pass is using. It is large, but only the pages that a pass has touched take memory.
_spare: list[np.ndarray] = []


def run(profits: Sequence[int], weights: Sequence[int], capacity: int, most_nodes: int) -> Pass | None:
    """Spend this many nodes, or finish. Return `None` if the numbers outgrow machine words."""
    table, row = np.empty((ROWS, len(profits) + 1), np.int64), Struct(f"{len(profits)}q")
    try:
        row.pack_into(table.data, 0, *profits)
        row.pack_into(table.data, row.size + 8, *weights)
    except error:
        return None
    scratch = _borrow(scratch_words(most_nodes))
    nodes, profit, proved, chosen, useful = _solve(table, scratch, min(capacity, LARGEST_WORD), most_nodes)
    _spare.append(scratch)
    if nodes == TOO_LARGE:
        return None
    return Pass(nodes, table[CHOSEN, :chosen].tolist(), profit, None if proved else table[ORDER, :useful].tolist())


def _borrow(words: int) -> np.ndarray:
    try:
        scratch = _spare.pop()
    except IndexError:
        return np.empty(words, np.int64)
    return scratch if len(scratch) >= words else np.empty(words, np.int64)
