"""What the commands for boards, mazes and routes share: drawing moves, and files of many instances."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Annotated, Any

import typer

from clew.cli.options import Options
from clew.cli.output import COMPLETE, INTERRUPTED, exit_status, say
from clew.cli.perform import Display, report, search
from clew.errors import InputError
from clew.problem import Problem
from clew.problems.sliding.pieces import Pieces
from clew.result import Result, Status
from clew.view.text import counted

if TYPE_CHECKING:
    from rich.text import Text

BoardsFlag = Annotated[
    bool, typer.Option("--boards", help="Draw the board after every move.", rich_help_panel="Output")
]


def terminal_width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else 120


def names_a_file(argument: str) -> bool:
    """Tell a path from a board. A path that leads nowhere is known by its suffix, so that the error says so."""
    stem, _, suffix = argument.rpartition(".")
    has_suffix = suffix in ("txt", "csv", "tsv", "map") and stem[-1:].isalnum()
    return argument == "-" or has_suffix or os.path.isfile(argument)


def moves_display(problem: Pieces, unit: str, every_board: bool) -> Display:
    """Show the first and last boards and the moves between, or else every board."""

    def picture(result: Result) -> "Text":
        from rich.text import Text

        from clew.view.blocks import in_columns, numbered, outlined, side_by_side

        boards, moves = [problem._board, *problem._boards(result.solution)], numbered(result.solution)
        heroes, width = {boards[-1][row][col] for row, col in problem._goal_cells()}, terminal_width()
        heroes = heroes if len(heroes) < len(problem._names) else set()
        shown = zip([Text("Start"), *moves], boards, strict=True)
        if not every_board and moves:
            shown = zip([Text("Start"), Text("End")], [boards[0], boards[-1]], strict=True)
        parts = [side_by_side([[title, *outlined(board, heroes)] for title, board in shown], width)]
        if not every_board and moves:
            parts.append(in_columns(moves, width if sys.stdout.isatty() else 0))
        return Text("\n").join([*parts, Text(f"Solved in {counted(result.value, unit)}, the fewest possible.")])

    return Display(picture=picture, nothing="Unsolvable")


def perform_each(
    instances: Iterable[tuple[Problem[Any, Any], Mapping[str, Any]]],
    options: Options,
    inspect: Callable[[Mapping[str, Any], Result], None] = lambda about, result: None,
) -> int:
    """Search each instance, and print a line: what it is about, and its length or its number of states."""
    if options.verb == "check" or options.trace or options.keywords.get("checkpoint"):
        raise InputError("--check, --trace and --checkpoint take one instance, and this file holds several")
    status = COMPLETE
    for problem, about in instances:
        result = search(problem, options)
        if options.json:
            report(result, options, Display(about=about))
        else:
            say("\t".join([*map(_plain, about.values()), _outcome(result, options.verb)]))
        inspect(about, result)
        if (status := max(status, exit_status(result.status))) == INTERRUPTED:
            break
    return status


def length_text(length: float) -> str:
    return f"{length:.8f}".rstrip("0").rstrip(".")


def _plain(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value)


def _outcome(result: Result, verb: str) -> str:
    if result.status is not Status.COMPLETE:
        return f">={result.count if verb == 'layers' else length_text(result.bound or 0)}"
    return str(result.count) if verb == "layers" else length_text(result.value) if result.count else "none"
