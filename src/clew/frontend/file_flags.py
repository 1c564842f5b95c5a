"""The flags that say how to read a file."""

import functools
import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any

import typer

from clew.errors import InputError

Command = Callable[..., int]
# The keywords of a reader that the user gave as flags.
Reading = dict[str, Any]


def file_flag(name: str, text: str, metavar: str | None = None, hidden: bool = False) -> Any:
    return typer.Option(name, help=text, metavar=metavar, hidden=hidden, rich_help_panel="Reading the file")


def format_flag(formats: Iterable[str]) -> Any:
    return file_flag("--format", f"{', '.join(formats)}. Default: as it looks.", "NAME")


Encoding = Annotated[str | None, file_flag("--encoding", "Such as utf-8 or cp1252. Default: as it looks.", "NAME")]
Output = Annotated[
    str | None,
    typer.Option("--output", help="Also write a CSV or xlsx file.", metavar="FILE", rich_help_panel="Output"),
]

_ONE, _MANY, _SWITCH = str | None, list[str] | None, bool | None
_FLAGS: dict[str, tuple[Any, str, str | None]] = {
    "where": (_MANY, "Read only the rows with this value, or with != any other.", "COLUMN=VALUE"),
    "ignore": (_MANY, "A column that does not bear on the answer.", "COLUMN"),
    "fill_down": (_MANY, "A column in which a blank stands for the cell above.", "COLUMN"),
    "skip_rows": (_MANY, "Rows to leave out, such as 4,7 or 20-24.", "ROWS"),
    "hidden_rows": (_SWITCH, "Whether to read the rows that a workbook hides.", None),
    "header": (_SWITCH, "Whether the first row names the columns.", None),
    "sheet": (_ONE, "The workbook's sheet, by name or number.", "SHEET"),
    "separator": (_ONE, "A character, or tab, space or none.", "TEXT"),
    "encoding": (_ONE, "Such as utf-8 or cp1252. Default: as it looks.", "NAME"),
    "decimal": (_ONE, "The decimal mark: point or comma.", "MARK"),
    "column": (_ONE, "The amounts: a header or letter.", "COLUMN"),
    "minus_column": (_ONE, "Credits to subtract.", "COLUMN"),
    "minus_where": (_MANY, "The rows whose amounts are negative.", "COLUMN=VALUE"),
    "negate": (_SWITCH, "Whether to change the sign of every amount.", None),
    "customer_column": (_ONE, "Whose each entry is.", "COLUMN"),
    "date_column": (_ONE, "The date of each entry.", "COLUMN"),
    "date_order": (_ONE, "For dates such as 03/04/26: dmy, mdy or ymd.", "ORDER"),
    "id_column": (_ONE, "The column that names the rows.", "COLUMN"),
    "keep_rows": (_MANY, "Rows to read, though they look like totals or notes.", "ROWS"),
    "keep_totals": (bool, "Take every row of totals for an item.", None),
    "columns": (_ONE, "The two ends of an edge, or the student and the exams.", "A,B"),
    "ignore_case": (_SWITCH, "Whether names that differ only in case are one.", None),
    "as_is": (bool, "Read a file that seems to be cut short.", None),
}
_ROWS = ("where", "ignore", "fill_down", "skip_rows", "keep_rows", "hidden_rows", "header")
TABLE = (*_ROWS, "sheet", "separator", "encoding", "as_is")
ITEMS = ("id_column", *TABLE, "decimal", "keep_totals")
GRAPH = ("columns", *TABLE, "ignore_case")
LEDGER = ("column", "minus_column", "minus_where", *ITEMS)


def reading(*names: str, files: Sequence[str] = ()) -> Callable[[Command], Command]:
    """Give a command these flags. It receives those that the user gave as its argument `layout`.

    For each of several `files`, such as "payments", a flag has a twin that the help leaves out: --payments-sheet.
    """
    keywords = {prefix + name: name for prefix in ("", *(f"{file}_" for file in files)) for name in names}

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_layout(**given: Any) -> int:
            flags = {each.name: value for each in parameters if (value := given.pop(each.name)) is not each.default}
            return command(**given, layout={key: _keyword(keywords[key], value) for key, value in flags.items()})

        own = [each for each in inspect.signature(command, eval_str=True).parameters.values() if each.name != "layout"]
        parameters = [_parameter(keyword, name) for keyword, name in keywords.items()]
        vars(with_layout)["__signature__"] = inspect.Signature([*own, *parameters])
        return with_layout

    return decorate


def refuse_file_flags(layout: Reading) -> None:
    """Refuse flags about a file when the numbers are on the command line."""
    for name, value in layout.items():
        if value and name != "decimal":
            raise InputError(f"--{name.replace('_', '-')} applies to a file, not to numbers on the command line")


def _parameter(keyword: str, name: str) -> inspect.Parameter:
    (kind, text, metavar), flag = _FLAGS[name], keyword.replace("_", "-")
    option = file_flag(f"--{flag}/--no-{flag}" if kind is _SWITCH else f"--{flag}", text, metavar, keyword != name)
    default, annotation = False if kind is bool else None, Annotated[kind, option]
    return inspect.Parameter(keyword, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _keyword(name: str, value: Any) -> Any:
    if name == "columns" and "," not in value:
        raise InputError(f"--columns takes two columns with a comma between them, not {value!r}")
    if name in ("skip_rows", "keep_rows"):
        return [row for text in ",".join(value).split(",") for row in _rows(text, name.replace("_", "-"))]
    return value.split(",") if name == "columns" else value


def _rows(text: str, flag: str) -> range:
    if not (match := re.fullmatch(r" *([0-9]{1,7})(?:-([0-9]{1,7}))? *", text)):
        raise InputError(f"--{flag} takes the numbers of rows, such as 4,7 or 20-24, not {text!r}")
    return range(int(match[1]), int(match[2] or match[1]) + 1)
