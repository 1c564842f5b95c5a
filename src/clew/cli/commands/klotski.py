"""`clew klotski`"""

from typing import Annotated

import typer

from clew.cli.jsontext import to_json
from clew.cli.options import Options, searching
from clew.cli.output import COMPLETE, say
from clew.cli.perform import perform
from clew.cli.puzzles import BoardsFlag, moves_display, names_a_file
from clew.problems.sliding.classics import CLASSICS
from clew.problems.sliding.model import SlidingBlocks


@searching("shortest", "layers")
def command(
    options: Options,
    layout: Annotated[
        list[str] | None,
        typer.Argument(help="A classic's name, rows such as AAB/AA./..., a file, or -. Default: Heng Dao Li Ma."),
    ] = None,
    goal: Annotated[
        str | None,
        typer.Option(help="Rows that show where pieces must go. Default: the largest, bottom centre.", metavar="ROWS"),
    ] = None,
    metric: Annotated[
        str,
        typer.Option(help="What to count: moves of a piece, straight slides, or steps of one cell.", metavar="UNIT"),
    ] = "moves",
    boards: BoardsFlag = False,
    names: Annotated[bool, typer.Option("--list", help="List the classic layouts.")] = False,
) -> int:
    """Solve Klotski, or any puzzle of sliding blocks, in the fewest moves."""
    if names:
        for classic in CLASSICS:
            row = {name: getattr(classic, name) for name in ("layout", "simplified", "traditional", "pinyin")}
            say(to_json(row) if options.json else "  ".join(row.values()))
        return COMPLETE
    given = " ".join(layout or [CLASSICS[0].pinyin])
    build = SlidingBlocks.from_file if names_a_file(given) else SlidingBlocks
    problem = build(given, goal=goal, metric=metric)
    return perform(problem, options, moves_display(problem, metric.removesuffix("s"), boards))
