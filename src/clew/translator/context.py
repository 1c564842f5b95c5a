"""How compiled code and its caller talk: through a *context* of named words, and a status on return."""

from enum import IntEnum

from clew.translator.ir import INTEGER, POINTER

CONTEXT = {
    "image": POINTER,
    "status": INTEGER,
    "calls": INTEGER,  # How deep the recursion of helpers is.
    **dict.fromkeys(["laps", "patience"], INTEGER),  # As `laps` explains them.
    # The arena, as `memory` explains it.
    **dict.fromkeys(["top", "end", "guard", "pinned"], POINTER),
    # The walk, as `walker` explains it.
    **dict.fromkeys(["path", "route", "frame"], POINTER),
    **dict.fromkeys(["depth", "deepest", "floor", "goal", "reached", "fuel", "promising", "count"], INTEGER),
    **dict.fromkeys(["incumbency", "digest"], INTEGER),
}


class Status(IntEnum):
    """Why compiled code returned. Numbers below these stand for the program's `faults`."""

    SOLUTION = 2
    PAUSED = 1
    DONE = 0
    OUTPUT_FULL = -1
    ARENA_FULL = -2
    STACK_FULL = -3
    PYTHON_RAISES = -4
