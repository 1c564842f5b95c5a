"""`clew klotski`"""

from functools import partial
from typing import Annotated, Any

import typer

from clew.frontend.file_flags import Encoding
from clew.frontend.instances import names_a_file
from clew.frontend.jsontext import to_json
from clew.frontend.options import Options, searching
from clew.frontend.output import COMPLETE, say
from clew.frontend.perform import Display, perform
from clew.problems.sliding.classics import CLASSICS
from clew.problems.sliding.model import SlidingBlocks
from clew.problems.sliding.pieces import Pieces
from clew.result import Result

BoardsFlag = Annotated[
    bool, typer.Option("--boards", help="Draw the board after every move.", rich_help_panel="Output")
]


@searching(SlidingBlocks)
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
    encoding: Encoding = None,
) -> int:
    """Solve Klotski, or any puzzle of sliding blocks, in the fewest moves."""
    if names:
        for classic in CLASSICS:
            row = {name: getattr(classic, name) for name in ("layout", "simplified", "traditional", "pinyin")}
            say(to_json(row) if options.json else "  ".join(row.values()))
        return COMPLETE
    given = " ".join(layout or [CLASSICS[0].pinyin])
    build: Any = partial(SlidingBlocks.from_file, encoding=encoding) if names_a_file(given) else SlidingBlocks
    problem = build(given, goal=goal, metric=metric)
    return perform(problem, options, moves_display(problem, metric.removesuffix("s"), boards))


def moves_display(problem: Pieces, unit: str, every_board: bool) -> Display:
    def picture(result: Result) -> Any:
        from clew.problems.sliding.terminal import moves_picture

        return moves_picture(problem, unit, every_board, result)

    return Display(picture=picture, nothing="Unsolvable")
