"""The arguments of the commands that read a graph file."""

from typing import Annotated

import typer

from clew.errors import InputError
from clew.formats.graph_files import FORMATS

_PANEL = "Reading the file"

FormatFlag = Annotated[
    str | None,
    typer.Option(
        "--format", help=f"{', '.join(FORMATS)}. Default: as it looks.", metavar="NAME", rich_help_panel=_PANEL
    ),
]
SheetFlag = Annotated[
    str | None,
    typer.Option("--sheet", help="A workbook's sheet, by name or number.", metavar="NAME", rich_help_panel=_PANEL),
]
SeparatorFlag = Annotated[
    str | None, typer.Option("--separator", help="What parts a table's cells.", metavar="CHAR", rich_help_panel=_PANEL)
]
HeaderFlag = Annotated[
    bool | None,
    typer.Option("--header/--no-header", help="Whether a table's first row names its columns.", rich_help_panel=_PANEL),
]
ColumnsFlag = Annotated[
    str | None,
    typer.Option(
        "--columns", help="The two columns to read, by name or number.", metavar="A,B", rich_help_panel=_PANEL
    ),
]


def column_pair(text: str | None) -> list[str] | None:
    """Read the value of `--columns`."""
    if text is not None and text.count(",") != 1:
        raise InputError(f"--columns takes two columns with a comma between them, not {text!r}")
    return None if text is None else text.split(",")
