"""Whether a puzzle of tiles is settled at a glance, searched by IDA*, or left to breadth-first search."""

from functools import partial

from clew.problems.sliding.model import SlidingBlocks
from clew.problems.sliding.solver.tiles.blocks import Blocks
from clew.problems.sliding.solver.tiles.puzzle import Puzzle
from clew.problems.sliding.solver.tiles.search import TileSearch
from clew.search.protocol import Control, Snapshot, Steps, StepSearch

# Breadth-first search looks at each tile of each position. It keeps the puzzles where that makes at most so many,
# such as the 8-puzzle.
MOST_LOOKS = 2_000_000


def tile_search(problem: SlidingBlocks, *, is_required: bool) -> StepSearch | None:
    """Return the search, or `None` if breadth-first search is better and will do.

    A small puzzle whose goal leaves some tile free is left to that search even if it has no solution.
    """
    puzzle = Puzzle(problem)
    blocks = Blocks(puzzle)
    is_small = not (is_required or puzzle.stranded) and blocks.positions() * puzzle.size <= MOST_LOOKS
    if is_small and len(puzzle.starts) < puzzle.size - 1:
        return None
    if obstacle := blocks.obstacle():
        return StepSearch(partial(_refute, obstacle))
    if is_small or not puzzle.starts:
        return None
    return StepSearch(lambda control: TileSearch(puzzle, control).steps())


def _refute(obstacle: str, control: Control) -> Steps:
    control.tally.reason, control.snapshot = obstacle, lambda: Snapshot(None)
    yield from ()
