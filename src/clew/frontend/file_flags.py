"""The flags that say how to read a file."""

from collections.abc import Iterable
from typing import Annotated, Any

import typer

from clew.errors import InputError


def file_flag(name: str, text: str, metavar: str | None = None) -> Any:
    return typer.Option(name, help=text, metavar=metavar, rich_help_panel="Reading the file")


IdColumn = Annotated[str | None, file_flag("--id-column", "The column that names the rows.", "COLUMN")]
Sheet = Annotated[str | None, file_flag("--sheet", "The workbook's sheet, by name or number.", "SHEET")]
Separator = Annotated[str | None, file_flag("--separator", "A character, or tab, space or none.", "TEXT")]
DecimalMark = Annotated[str | None, file_flag("--decimal", "The decimal mark: point or comma.", "MARK")]
Header = Annotated[bool | None, file_flag("--header/--no-header", "Whether a table's first row names its columns.")]
Columns = Annotated[str | None, file_flag("--columns", "The two columns to read, by name or number.", "A,B")]
KeepTotals = Annotated[bool, file_flag("--keep-totals", "Take a row of totals for an item like any other.")]
Output = Annotated[
    str | None, typer.Option("--output", help="Also write the items as CSV.", metavar="FILE", rich_help_panel="Output")
]


def format_flag(formats: Iterable[str]) -> Any:
    return file_flag("--format", f"{', '.join(formats)}. Default: as it looks.", "NAME")


def refuse_file_flags(layout: dict[str, Any]) -> None:
    """Refuse flags about a file when the numbers are on the command line."""
    for name, value in layout.items():
        if value and name != "decimal":
            raise InputError(f"--{name.replace('_', '-')} applies to a file, not to numbers on the command line")


def column_pair(text: str | None) -> list[str] | None:
    """Read the value of `--columns`."""
    if text is not None and text.count(",") != 1:
        raise InputError(f"--columns takes two columns with a comma between them, not {text!r}")
    return None if text is None else text.split(",")
