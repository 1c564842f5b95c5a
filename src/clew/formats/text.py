"""Files and standard input as text, in whatever encoding they were saved."""

import os
import re
import sys
from collections.abc import Sequence
from typing import BinaryIO

from clew.errors import InputError
from clew.formats.questions import Answer, Question

Source = str | os.PathLike[str]

MOST_BYTES = 250_000_000

# Where a cell may begin, whichever separator a spreadsheet splits the line at, and a formula with it.
_FORMULA = re.compile(r"""((?:^|[,;|:\t])[\s"]*)(?=[-=+@])|(\s"*)(?=[-=+@]\S)""")


def name_of(source: Source) -> str:
    """Return what messages call `source`."""
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"expected the path of a file, not {source!r}")
    return "standard input" if source == "-" else os.fspath(source)


def some(things: Sequence[object]) -> str:
    """List the first few of `things` for a message.

    >>> some(range(1, 9))
    '1, 2, 3, 4, 5 and 3 more'
    """
    return ", ".join(map(str, things[:5])) + (f" and {len(things) - 5:,} more" if len(things) > 5 else "")


def read_bytes(source: Source) -> bytes:
    """Read a file, or standard input for "-". More than `MOST_BYTES` is refused."""
    name = name_of(source)
    try:
        if source == "-":
            data = _read_within_limit(sys.stdin.buffer) if sys.stdin else b""
        else:
            with open(source, "rb") as file:
                data = _read_within_limit(file) if os.fstat(file.fileno()).st_size <= MOST_BYTES else None
    except (OSError, ValueError) as error:
        raise InputError(f"{name}: {getattr(error, 'strerror', None) or error}") from None
    if data is None:
        raise InputError(f"{name}: larger than the limit of {MOST_BYTES // 10**6} MB")
    return data


def decode(data: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    r"""Turn the bytes of the file `name` into text whose lines end in a line feed. Return its encoding too.

    >>> decode("Zürich;5 €\r\n".encode("cp1252"), "towns.csv")
    ('Zürich;5 €\n', 'Windows-1252')
    """
    if encoding is None:
        import chardet

        # On a few accented names, the code pages of DOS and of mainframes would often win by chance.
        eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
        found = chardet.detect(data, encoding_era=eras, max_bytes=len(data) + 1, prefer_superset=True)
        # A control character is enough for a short text to pass for mere bytes.
        if found["encoding"] is None and found["mime_type"] != "application/octet-stream":
            raise InputError(f"{name}: this is not a text file, but {found['mime_type']}")
        encoding = "ASCII" if found["encoding"] == "Windows-1252" and data.isascii() else found["encoding"] or "UTF-8"
        _ask_if_damaged(data, name, encoding)
    try:
        text = data.decode(encoding).rstrip("\x1a\0")  # DOS ends a file with Ctrl-Z.
    except LookupError:
        raise InputError(f"there is no encoding called {encoding!r}; try utf-8, cp1252 or shift-jis") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"{name}, line {line}: this is not a text file in {encoding}") from None
    if "\0" in text:
        raise InputError(f"{name}: this is not a text file in {encoding}")
    # Joined files carry a byte-order mark each.
    return text.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n"), encoding


def read_text(source: Source, encoding: str | None = None) -> str:
    """Read and decode a file, or standard input for "-"."""
    return decode(read_bytes(source), name_of(source), encoding)[0]


def inert(text: str) -> str:
    """Return text for a cell of a CSV file, with an apostrophe wherever a spreadsheet could find a formula in it.

    >>> inert("=1+1"), inert("x;=4+4"), inert("INV-7 - paid")
    ("'=1+1", "x;'=4+4", 'INV-7 - paid')
    """
    return _FORMULA.sub(r"\g<0>'", text)


def _ask_if_damaged(data: bytes, name: str, encoding: str) -> None:
    """UTF-8 with a stray byte would pass for a code page, in which each of its accents is garbled."""
    text = "" if encoding.upper().startswith(("UTF", "ASCII")) else data.decode("utf-8", "replace")
    if 0 < 2 * text.count("\ufffd") <= len(text) - len(text.encode("ascii", "ignore")):
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        doubt = f"{name}, line {line}: a character here is damaged, or the file is not the UTF-8 that it seems to be"
        raise Question(doubt, Answer("read it so, though accents may be garbled", encoding=encoding))


def _read_within_limit(file: BinaryIO) -> bytes | None:
    chunks, size = [], 0
    while size <= MOST_BYTES and (chunk := file.read(1 << 20)):
        chunks.append(chunk)
        size += len(chunk)
    return b"".join(chunks) if size <= MOST_BYTES else None
