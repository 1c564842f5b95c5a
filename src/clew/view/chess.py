"""What the scenes on a chessboard share. A square is `[row, col]`."""

from clew.formats.squares import file_name

LONGEST_SIDE = 50


def notation(rows: int, cols: int) -> dict[str, list[str]]:
    """Return the captions of a board in chess notation."""
    return {"files": [file_name(col) for col in range(cols)], "ranks": [str(rows - row) for row in range(rows)]}
