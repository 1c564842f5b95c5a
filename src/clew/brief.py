"""Values and text of any size, abridged for a picture or a message."""

import reprlib
from typing import Any


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel = 3
        self.maxtuple = self.maxlist = self.maxset = self.maxfrozenset = self.maxdict = 32
        self.maxstring = self.maxother = 200

    def repr1(self, x: Any, level: int) -> str:
        if type(x) is int and x.bit_length() < 100:  # Most of any state, and reprlib's dispatch is slow.
            return repr(x)
        return super().repr1(x, level)

    def repr_int(self, x: int, level: int) -> str:
        return super().repr_int(x, level) if x.bit_length() < 4000 else f"<an integer of {x.bit_length():,} bits>"


_BRIEF = _Brief()


def brief(value: Any, most: int = 400) -> str:
    """Return `repr(value)`, abridged if it is long."""
    return shortened(_BRIEF.repr(value), most)


def grouped(number: int) -> str:
    """Return a count in groups of three digits, or rounded if it is vast. Python refuses to write the longest."""
    if number < 10**24:
        return f"{number:,}"
    from decimal import Decimal

    return f"{Decimal(number):.2e}"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
