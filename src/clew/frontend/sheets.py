"""What the commands that read spreadsheets share: columns of text, and CSV that is safe to open."""

import csv
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from clew.errors import InputError
from clew.formats.amounts import Amount, written
from clew.formats.tables import Table
from clew.formats.text import inert
from clew.view.text import printable

Cell = str | Amount


def aligned(rows: Sequence[Sequence[Cell]], indent: str = "") -> str:
    """Lay out a header and its rows. A column that holds numbers is set flush right."""
    texts = [[printable(cell) if isinstance(cell, str) else written(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*texts, strict=True)]
    numeric = [not all(isinstance(cell, str) for cell in column) for column in zip(*rows, strict=True)]

    def padded(text: str, width: int, right: bool) -> str:
        gap = " " * (width - _width(text))
        return gap + text if right else text + gap

    return "\n".join(indent + "  ".join(map(padded, row, widths, numeric)).rstrip() for row in texts)


@contextmanager
def csv_output(
    path: str | None, header: Sequence[str], table: Table | None, ids: Iterable[object], mark: str | None
) -> Iterator[Callable[[Sequence[Cell]], object]]:
    """Give a function that writes a row to `path`, if there is one, in the style of `table` and its decimal `mark`."""
    if path is None:
        yield lambda row: None
        return
    if path.lower().endswith((".xlsx", ".xls", ".ods")) or path == "-":
        raise InputError(f"--output writes a CSV file: give a name that ends in .csv, not {path}")
    if table and os.path.exists(path) and os.path.exists(table.name) and os.path.samefile(path, table.name):
        raise InputError(f"--output would overwrite the input, {table.name}")
    separator, mark = (";", mark or ",") if table and table.separator == ";" else (",", ".")

    def text(cell: Cell) -> str:
        if not isinstance(cell, str):
            return written(cell).replace(".", mark)
        return inert(printable(cell))

    # Excel takes a file for UTF-8 only if it has a byte-order mark, which other programs dislike.
    encoding = "utf-8" if all(str(each).isascii() for each in ids) else "utf-8-sig"
    # A file that cannot be written is refused before the search, but a search that is refused must not empty it.
    open(path, "ab").close()
    with ExitStack() as files:

        @cache
        def begun() -> Any:
            file = files.enter_context(open(path, "w", encoding=encoding, newline=""))
            writer = csv.writer(file, delimiter=separator)
            writer.writerow(header)
            return writer

        yield lambda row: begun().writerow(map(text, row))
        begun()


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
