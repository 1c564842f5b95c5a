"""Files and standard input as text, in whatever encoding they were saved."""

import codecs
import os
import re
import sys
from collections.abc import Sequence
from typing import BinaryIO

from clew.errors import InputError, warn

Source = str | os.PathLike[str]

MOST_BYTES = 250_000_000

# UTF-32 comes first, since its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32"),
    (codecs.BOM_UTF32_BE, "UTF-32"),
    (codecs.BOM_UTF16_LE, "UTF-16"),
    (codecs.BOM_UTF16_BE, "UTF-16"),
    (codecs.BOM_UTF8, "UTF-8"),
)
_NOT_TEXT = {
    b"\x1f\x8b": "a gzip file: unpack it first",
    b"PK\x03\x04": "a zip archive or a workbook, not text",
    b"\xd0\xcf\x11\xe0": "an Office document, not text",
    b"%PDF-": "a PDF, not text",
}
_LATIN_ENCODINGS = ("cp1252", "cp1250", "mac_roman", "cp850")
_OTHER_ENCODINGS = ("cp1251", "koi8_r", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "gb18030", "cp949", "cp950")
_SAMPLE_BYTES = 100_000
# What a Latin code page makes of text that was written in another: a long run of accents, a capital or a sign
# within a word, or a character that hardly anyone types.
_GARBLED = re.compile(
    r"[^\x00-\x7f\xa0]{4}|[a-z][À-ÖØ-ÞŠŽŸŒ]|[A-Za-z][^\x00-\x7f\w\xa0’´–—…·][a-z]|[A-Za-z][¹²³¼½¾ºªµ][^\W\d]"
    r"|[a-z]{3}[¹³]|[\x80-\x9f¤¦¨¬¯¸¶ƒ†‡ˆ‰˜‚‹›ˇ˘˙˛˝\u2200-\u25ff\ufffd]"
)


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


def decode(data: bytes, name: str) -> str:
    r"""Turn the bytes of the file `name` into text whose lines end in a line feed.

    >>> decode("Zürich;5 €\r\n".encode("cp1252"), "towns.csv")
    'Zürich;5 €\n'
    """
    for start, kind in _NOT_TEXT.items():
        if data.startswith(start):
            raise InputError(f"{name}: this is {kind}")
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None) or _unmarked(data)
    try:
        text = data.decode(encoding or "UTF-8")
    except UnicodeDecodeError as error:
        if encoding or _is_mostly_utf8(data):
            line = data[: error.start].decode(encoding or "UTF-8", "replace").count("\n") + 1
            raise InputError(f"{name}, line {line}: this is not {encoding or 'UTF-8'}, as the rest is") from None
        text = _decode_legacy(data, name) if b"\0" not in data else "\0"
    # Joined files carry a byte-order mark each, and DOS ends a file with Ctrl-Z.
    text = text.replace("\ufeff", "").rstrip("\x1a\0") if text.strip("\0") else text
    if "\0" in text:
        raise InputError(f"{name}: this is not a text file")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def read_text(source: Source) -> str:
    """Read and decode a file, or standard input for "-"."""
    return decode(read_bytes(source), name_of(source))


def _read_within_limit(file: BinaryIO) -> bytes | None:
    chunks, size = [], 0
    while size <= MOST_BYTES and (chunk := file.read(1 << 20)):
        chunks.append(chunk)
        size += len(chunk)
    return b"".join(chunks) if size <= MOST_BYTES else None


def _unmarked(data: bytes) -> str | None:
    """Recognise UTF-16 with no byte-order mark, by the zero half of each digit and separator."""
    even, odd = data[0:2000:2], data[1:2000:2]
    for zeros, others, encoding in ((odd, even, "UTF-16-LE"), (even, odd, "UTF-16-BE")):
        if 3 * zeros.count(0) > len(zeros) and 10 * others.count(0) < len(others):
            return encoding
    return None


def _is_mostly_utf8(data: bytes) -> bool:
    text = data.decode("UTF-8", "replace")
    damaged = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - damaged > 2 * damaged


def _decode_legacy(data: bytes, name: str) -> str:
    """Decode a code page. Western Windows is the usual one; any other is a guess, and is announced."""
    sample = b"\n".join(line for line in data.splitlines() if not line.isascii())[:_SAMPLE_BYTES]
    faults = {each: len(_GARBLED.findall(sample.decode(each, "replace"))) for each in _LATIN_ENCODINGS}
    encoding = min(faults, key=faults.__getitem__)
    if faults["cp1252"] and re.search(rb"[\x80-\xff]{4}|(?:[\x81-\x9f][\x40-\xfc]){2}", sample):
        from charset_normalizer import from_bytes

        guess = from_bytes(sample.rpartition(b"\n")[0] or sample, cp_isolation=list(_OTHER_ENCODINGS)).best()
        encoding = guess.encoding if guess else encoding
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}: the encoding is unknown; save the file as UTF-8") from None
    if encoding != "cp1252" or faults[encoding]:
        warn(f"{name} is not UTF-8, and was read as {encoding}; if names look wrong, save it as UTF-8")
    return text
