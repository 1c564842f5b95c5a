"""Exactly which boards and starts have no tour, and why."""

from clew.formats.squares import Square, square_name
from clew.problems.knight.model import KnightsTour
from clew.problems.knight.solver.blocks import small_tour

# Every larger board has an open tour from each square that colours and rows allow.
MOST_SQUARES_OF_AN_EXCEPTION = 24


def obstacle(problem: KnightsTour) -> str | None:
    """Return why there is no tour, or `None` if there is one."""
    rows, cols = problem.rows, problem.cols
    if rows == cols == 1:
        return "a knight has no jump on a single square" if problem.closed else None
    if min(rows, cols) < 3:
        return f"a knight cannot reach every square of a board that is only {min(rows, cols)} wide"
    if rows == cols == 3:
        return "a knight can neither reach nor leave the centre of a 3x3 board"
    return why_not_closed(rows, cols) if problem.closed else _why_not_open(rows, cols, problem.start)


def why_not_closed(rows: int, cols: int) -> str | None:
    """Apply Schwenk's theorem to a board with both sides 3 or more."""
    if rows * cols % 2:
        return "each jump changes colour, so a closed tour needs an even number of squares"
    if 4 in (rows, cols):
        return "a closed tour on a board 4 wide would alternate outer and inner lines, and so miss half of each colour"
    if sorted((rows, cols)) in ([3, 6], [3, 8]):
        return "3x6 and 3x8 are exceptions in Schwenk's theorem"
    return None


def _why_not_open(rows: int, cols: int, start: Square | None) -> str | None:
    if start is not None:
        name = square_name(start, rows)
        if rows * cols % 2 and sum(start) % 2:
            return f"each jump changes colour, so a tour must start on the corners' colour, and {name} has the other"
        for side, place, line in ((rows, start[0], "row"), (cols, start[1], "column")):
            if side == 4 and place in (1, 2):
                return f"with 4 {line}s a tour must start and end in the outer two, and {name} is in an inner {line}"
    if rows * cols > MOST_SQUARES_OF_AN_EXCEPTION:
        return None
    starts = [start] if start else [(row, col) for row in range((rows + 1) // 2) for col in range((cols + 1) // 2)]
    if any(small_tour(rows, cols, each) for each in starts):
        return None
    return f"a search of every path from {square_name(start, rows) if start else 'every square'} meets a dead end"
