"""Times and endings in words."""

import math

from clew.result import Status
from clew.search.goals import Goal

_UNITS = (("years", 365.25 * 86400), ("days", 86400), ("h", 3600), ("min", 60), ("s", 1), ("ms", 0.001))
_CAUSES = {
    Status.TIME_LIMIT: "reached its time limit",
    Status.NODE_LIMIT: "reached its node limit",
    Status.MEMORY_LIMIT: "reached its memory limit",
    Status.INTERRUPTED: "was interrupted",
}


def duration(seconds: float) -> str:
    """Write a time in the largest unit that suits it.

    >>> duration(0.0421), duration(200), duration(4e9)
    ('42.1 ms', '3.33 min', '127 years')
    """
    if math.isinf(seconds):
        return "unknown"
    name, length = next((unit for unit in _UNITS if seconds >= unit[1]), _UNITS[-1])
    return f"{seconds / length:.3g} {name}"


def cut_short(goal: Goal, status: Status, reason: str | None) -> str:
    """Say why a search stopped, and what its result therefore does not prove."""
    because = f" ({reason})" if reason else ""
    return f"the search {_CAUSES[status]}{because}, so {goal.caveat}"
