"""`clew knight`"""

import re
from functools import partial
from typing import Annotated

import typer

from clew.errors import InputError
from clew.formats.amounts import quoted
from clew.formats.text import read_text
from clew.frontend.options import Options, searching
from clew.frontend.perform import Display, perform
from clew.problems.knight.model import KnightsTour
from clew.problems.knight.terminal import moves, numbered


@searching(KnightsTour)
def command(
    options: Options,
    size: Annotated[list[str], typer.Argument(help="The board: 8, or rows and columns as 5x6 or 5 6.")],
    start: Annotated[
        str | None,
        typer.Option(
            metavar="SQUARE",
            help="Such as a1, or ROW:COL counted from 0 at the top left. Default: a1 for one tour, else every square.",
        ),
    ] = None,
    closed: Annotated[bool, typer.Option("--closed", help="End a knight's jump from the start.")] = False,
) -> int:
    """Take a knight to every square of a board once."""
    pair = re.fullmatch(r"\s*([0-9]{1,12})\s*[:,]\s*([0-9]{1,12})\s*", start or "")
    problem = KnightsTour(*_sides(size), start=(int(pair[1]), int(pair[2])) if pair else start, closed=closed)
    display = Display(
        line=partial(moves, rows=problem.rows),
        picture=lambda result: numbered(result.solution, problem.rows, problem.cols),
        nothing="No closed tour" if closed else "No tour",
    )
    return perform(problem, options, display)


def _sides(words: list[str]) -> list[int]:
    text = read_text("-") if words == ["-"] else " ".join(words)
    if not (sides := re.fullmatch(r"([0-9]{1,30})(?:(?:\s*[xX×*]\s*|\s+)([0-9]{1,30}))?", text.strip())):
        raise InputError(f"the board must be one size such as 8, or rows and columns such as 5x6, not {quoted(text)}")
    return [int(side) for side in sides.groups() if side]
