"""`clew queens`"""

import re
import sys
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from clew.errors import InputError
from clew.formats.amounts import quoted
from clew.formats.squares import Square, named_square, square_name
from clew.formats.text import read_text
from clew.frontend.options import Options, searching
from clew.frontend.perform import Display, perform, plain_line
from clew.problems.queens.model import Queens
from clew.result import Result

if TYPE_CHECKING:
    from rich.console import RenderableType

LARGEST_DRAWN = 64


@searching(Queens)
def command(
    options: Options,
    n: Annotated[str | None, typer.Argument(help="The size of the board. Default: read from standard input.")] = None,
    fixed: Annotated[
        list[str] | None,
        typer.Option(metavar="SQUARES", help="Queens that stand already, such as a1,c4, or ROW:COL counted from 0."),
    ] = None,
) -> int:
    """Place N queens on an N x N board so that none attacks another."""
    size = Queens(_size(n)).n
    problem = Queens(size, fixed=_fixed(" ".join(fixed or []), size))
    return perform(problem, options, Display(picture=partial(_picture, problem)))


def _size(given: str | None) -> int:
    missing = InputError("give the size of the board, as in `clew queens 8`")
    if given is None and (sys.stdin is None or sys.stdin.isatty()):
        raise missing
    text = (read_text("-") if given is None or given == "-" else given).strip()
    if not text:
        raise missing
    if not re.fullmatch(r"[+-]?([0-9]{1,30}|[0-9]{1,3}([,_][0-9]{3}){1,9})", text):
        raise InputError(f"the size of the board must be one whole number, not {quoted(text)}")
    return int(text.replace(",", ""))


def _fixed(text: str, n: int) -> dict[int, int]:
    fixed: dict[int, int] = {}
    for word in re.findall(r"[^\s,;]+", text):
        row, col = _square(word, n)
        if fixed.setdefault(row, col) != col:
            names = " and ".join(square_name((row, each), n) for each in (fixed[row], col))
            raise InputError(f"--fixed puts two queens in row {row}: {names}")
    return fixed


def _square(word: str, n: int) -> Square:
    if pair := re.fullmatch(r"([0-9]{1,12}):([0-9]{1,12})", word):
        return int(pair[1]), int(pair[2])
    if (square := named_square(word, n)) is None:
        raise InputError(f"--fixed takes squares such as a1, or ROW:COL such as 7:0, not {quoted(word)}")
    if not (0 <= square[0] < n and square[1] < n):
        raise InputError(f"--fixed {word} is off the {n} x {n} board")
    return square


def _picture(problem: Queens, result: Result) -> "RenderableType":
    line = plain_line(result.solution)
    if not 0 < problem.n <= LARGEST_DRAWN:
        return line
    from rich.console import Group

    from clew.frontend.chessboard import QUEEN, Chessboard

    marks = dict.fromkeys(enumerate(result.solution), QUEEN)
    return Group(Chessboard(problem.n, problem.n, marks, problem.fixed.items()), line)
