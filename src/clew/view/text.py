"""Text for people to read: users' own, made safe to show, and numbers of things."""

import re

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str, keep: str = "") -> str:
    r"""Spell out the characters that could steer a terminal or break XML, except those in `keep`.

    >>> print(printable("red\x1b[31m"))
    red\x1b[31m
    """
    return _CONTROLS.sub(lambda match: match[0] if match[0] in keep else ascii(match[0])[1:-1], text)


def counted(number: int, noun: str) -> str:
    """Write a number with a noun whose plural ends in s.

    >>> counted(1, "move"), counted(2057, "node")
    ('1 move', '2,057 nodes')
    """
    return f"{number:,} {noun}{'s' * (number != 1)}"
