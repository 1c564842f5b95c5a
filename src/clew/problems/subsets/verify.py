"""Check a subset against the items."""

from collections.abc import Iterable
from typing import Any

from clew.problems.subsets.model import Subsets


def verify(problem: Subsets, chosen: Iterable[Any], value: None = None) -> bool:
    """Say whether `chosen` is some of the items, in their order."""
    remaining = iter(problem.items)
    return all(item in remaining for item in chosen)
