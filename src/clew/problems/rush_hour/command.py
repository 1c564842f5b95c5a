"""`clew rush-hour`"""

from typing import Annotated

import typer

from clew.errors import InputError
from clew.formats.boards import board_text
from clew.frontend.instances import names_a_file, perform_each
from clew.frontend.options import Options, searching
from clew.frontend.perform import perform
from clew.problems.rush_hour.model import RushHour
from clew.problems.sliding.command import BoardsFlag, moves_display


@searching(RushHour)
def command(
    options: Options,
    board: Annotated[
        str, typer.Argument(help="36 characters (A the red car, o empty, x a wall), a file of boards, or -.")
    ],
    car: Annotated[str | None, typer.Option(help="The car to get out. Default: A or X.", metavar="NAME")] = None,
    boards: BoardsFlag = False,
) -> int:
    """Get the red car out of a Rush Hour jam in the fewest moves."""
    problems = RushHour._all_in(board, car) if names_a_file(board) else [RushHour(board, car=car)]
    if len(problems) == 1:
        return perform(problems[0], options, moves_display(problems[0], "move", boards))
    if boards:
        raise InputError("--boards takes one board, and this file holds several")
    return perform_each(((problem, {"board": board_text(problem._board)}) for problem in problems), options)
