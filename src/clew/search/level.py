"""A loop over states in compiled code, which has one copy of its body for the root and for all the others."""

from collections.abc import Iterator
from typing import Any

from clew.compiler.runtime.primitives import in_any_order
from clew.compiler.runtime.table import unchecked


@unchecked
def level(problem: Any, root: Any, state: Any, is_first: bool, may_reorder: bool) -> Iterator[Any]:
    """Yield the root alone, or else the children of `state`. Moves are dropped, so most are never made."""
    if is_first:
        yield root
    else:
        for step in in_any_order(problem.children(state)) if may_reorder else problem.children(state):
            yield child_of(step)


@unchecked
def child_of(step: Any) -> Any:
    if len(step) == 3:
        _, child, _ = step
    else:
        _, child = step
    return child
