"""The limit of recursion, raised by as much as Clew's own frames take."""

import sys
from contextlib import suppress

# The levels that compiling may take.
HEADROOM = 1000
_MOST = 2**31 - 1


class Limit:
    """The user's own limit, and the levels that have been added to it. The user's code may set another at any time."""

    own = extra = last = 0

    @classmethod
    def change(cls, levels: int, own: int = 0) -> None:
        if own or sys.getrecursionlimit() != cls.last:
            cls.own = own or sys.getrecursionlimit()
        cls.extra += levels
        with suppress(RecursionError):  # The thread is deeper than that just now. The next change makes up for it.
            sys.setrecursionlimit(min(cls.own + cls.extra, _MOST))
        cls.last = sys.getrecursionlimit()


class Deeper:
    def __init__(self, levels: int = HEADROOM) -> None:
        self._levels = levels

    def __enter__(self) -> None:
        Limit.change(self._levels)

    def __exit__(self, *_: object) -> None:
        Limit.change(-self._levels)
