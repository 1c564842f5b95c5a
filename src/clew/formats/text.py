"""Files and standard input as text."""

import os
import sys
from pathlib import Path

from clew.errors import InputError

Source = str | os.PathLike[str]


def name_of(source: Source) -> str:
    """Return what messages call `source`."""
    return "standard input" if source == "-" else os.fspath(source)


def read_bytes(source: Source) -> bytes:
    """Read a file, or standard input for "-"."""
    try:
        return sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
    except OSError as error:
        raise InputError(f"{name_of(source)}: {error.strerror}") from None


def decode(data: bytes, name: str) -> str:
    """Turn the bytes of the file `name` into text whose lines end in a line feed."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}: this is not UTF-8 text") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(source: Source) -> str:
    """Read and decode a file, or standard input for "-"."""
    return decode(read_bytes(source), name_of(source))
