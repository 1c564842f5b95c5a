"""A chessboard for the terminal: chequered where there is colour, and plain text where there is none."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions
from rich.text import Text

from clew.formats.squares import Square, file_name

QUEEN = "♛"
LIGHT, DARK = "on #f0d9b5", "on #b58863"
INK, ACCENT = "#000000", "bold #a00000"


@dataclass(frozen=True)
class Chessboard:
    """A board for Rich to draw, with ranks at the left and files below. If the terminal is too narrow, it is left out.

    Attributes:
        marks: The text on each square that has any. Without colour, `QUEEN` becomes Q.
        accented: Squares whose marks stand out in colour.
    """

    rows: int
    cols: int
    marks: Mapping[Square, str]
    accented: Collection[Square] = ()

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        margin, cell = len(str(self.rows)), max(map(len, [file_name(self.cols - 1), *self.marks.values()]))
        coloured = console.color_system in ("256", "truecolor") and not console.no_color and not options.ascii_only
        coloured = coloured and margin + 1 + self.cols * (cell + 2) <= options.max_width
        if not coloured and margin + self.cols * (cell + 1) > options.max_width:
            return
        for row in range(self.rows):
            squares = (
                self._coloured((row, col), cell) if coloured else self._plain((row, col), cell)
                for col in range(self.cols)
            )
            yield Text.assemble((f"{self.rows - row:>{margin}}" + " " * coloured, "dim"), *squares)
        files = (f" {file_name(col):>{cell}}" + " " * coloured for col in range(self.cols))
        yield Text((" " * (margin + coloured) + "".join(files)).rstrip(), "dim")

    def _coloured(self, square: Square, cell: int) -> tuple[str, str]:
        is_dark = (self.rows - square[0] + square[1]) % 2  # As a1 is.
        style = f"{ACCENT if square in self.accented else INK} {DARK if is_dark else LIGHT}"
        return f" {self.marks.get(square, ''):>{cell}} ", style

    def _plain(self, square: Square, cell: int) -> tuple[str, str]:
        return f" {self.marks.get(square, '.').replace(QUEEN, 'Q'):>{cell}}", ""
