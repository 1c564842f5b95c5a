"""Strings, each operation against CPython."""

import itertools
import random

import pytest
from support.native import verdicts

ASCII = ["", "a", "ab", "aba", " a b  c ", "-12", "a\0", "abababab", "abababab.", "Hello, wORLD 9x", "ab" * 20 + "c"]
WIDE = [
    "é",
    "a€b",
    "\ud83d\ude00",
    "😀",
    "\u2003é\x85a\r\n\nb\x1c",
    "██ █.█ ██ █é█ ██ a█",
    "\x7f\x80\u07ff\u0800\uffff",
]
STRINGS = ASCII + WIDE
PAIRS = list(itertools.product(STRINGS, [*STRINGS, " ", "b", "█", "ba", "ab" * 20 + "d"]))
BOUNDS = [-100, -3, -1, 0, 1, 2, 9, 15, 100]


def sample(*choices, size=400):
    rng = random.Random(1)
    return [tuple(map(rng.choice, choices)) for _ in range(size)]


def operators(one, other):
    order = one == other, one != other, one < other, one <= other, one > other, one >= other
    chars = [(char == other, other == char, char < other, char in other, char + other, ord(char)) for char in one]
    return one + other, len(one + other), order, other in one, bool(one), chars, list(reversed(one)), one == (other,)


def subscripts(text, start, stop):
    try:
        char = text[start]
    except IndexError:
        char = "?"
    pieces = text[start:stop], text[start:], text[:stop], text[start:stop:2], text[start::-1], char[stop:], char * 2
    return char, pieces, [len(piece) for piece in pieces], text * (stop % 4 - 1), chr(ord(char) + 1), char < "b"


def searches(text, part, start, stop):
    try:
        place = text.index(part), text.rindex(part, start)
    except ValueError:
        place = None
    ends = text.startswith(part, start), text.endswith(part, start, stop), text.startswith(("x", part, "-1"))
    return (
        text.find(part, start, stop),
        text.rfind(part, start),
        text.count(part, start, stop),
        text.count("a"),
        ends,
        place,
    )


def pieces(text, part, most):
    stripped = text.strip(), text.lstrip(part), text.rstrip(part), text.removeprefix(part), text.removesuffix(part)
    found = [text.split(), text.split(None, most), text.rsplit(maxsplit=most), text.splitlines(most > 0)]
    try:
        found += [text.split(part, most), text.rsplit(part, most), [*text.partition(part), *text.rpartition(part)]]
    except ValueError:
        found.append([])
    return stripped, found, [len(piece) for each in found for piece in each]


def wholes(text, part, width):
    joined = part.join(text), "".join([part, "x", text]), ", ".join(char * 2 for char in text), "-".join(())
    padded = text.ljust(width), text.rjust(width, "é"), text.center(width, "*"), text.zfill(width)
    replaced = text.replace(part, "€"), text.replace(part, "", width), text.replace("a", part, 1)
    return joined, padded, replaced, [len(each) for each in joined + padded + replaced]


def kinds(text):
    cases = text.lower(), text.upper(), text.swapcase(), text.capitalize(), text.title(), [c.upper() for c in text]
    letters = text.isalpha(), text.isupper(), text.islower(), text.istitle(), [c.isupper() for c in text]
    return cases, letters, text.isalnum(), text.isdigit(), text.isspace(), text.isascii(), text.isprintable()


SEARCHED = sample(STRINGS, ["", "a", "ab", "aba", "█", " ", "é", "b."], BOUNDS, BOUNDS, size=1500)


@pytest.mark.parametrize(
    ("function", "inputs"),
    [
        (operators, PAIRS),
        (subscripts, list(itertools.product(STRINGS, BOUNDS, BOUNDS))),
        (searches, SEARCHED),
        (pieces, [each[:3] for each in SEARCHED]),
        (wholes, [each[:3] for each in SEARCHED]),
        (kinds, [(text,) for text in [*ASCII, "Ab Cd", "AB1", *map(chr, range(128))]]),
    ],
)
def test_strings_work_as_in_python(function, inputs):
    assert set(verdicts(function, inputs)) == {"same"}


def test_case_beyond_ascii_is_left_to_the_interpreter():
    assert verdicts(lambda text: text.upper(), [("ß",), ("ab",)]) == ["bails", "same"]


def test_a_table_for_translate_is_made():
    def spelt(letters, digits):
        tables = str.maketrans(letters, digits, "!"), str.maketrans(dict(zip(letters, digits, strict=False)))
        return ["SEND!".translate(table) for table in tables]

    assert verdicts(spelt, [("SEN", "956"), ("DD", "12"), ("S", "")]) == ["same", "same", "raises"]
