"""What `reversible` and `graded` promise, and the errors that show a promise broken.

A claim says that no child repeats a state of the *old* layers: those before the last two if moves are reversible, and
all if the graph is graded. While a search keeps them, it looks each new state up there.

Once it has forgotten them, `reversible` is still checked exactly, since the first state to be counted twice has no
move into the layer before it. `graded` is not, but one state of each *milestone* layer is kept, so that a cycle cannot
make the search endless.
"""

from collections.abc import Hashable, Iterable
from typing import Any

from clew.errors import InputError
from clew.search.graph.space import Edge, Space
from clew.search.graph.values import show

FEW_STATES = 10_000


def may_forget(sizes: list[int], nodes: int, allowance: int = 1) -> bool:
    """Say whether the old layers of a reversible search outweigh the live ones by enough to be worth forgetting.

    Looking states up in them costs far less than trying moves backwards, and while layers grow fast they are small.
    """
    return nodes - sum(sizes[-2:]) > max(FEW_STATES, allowance * sum(sizes[-3:]))


def is_milestone(depth: int) -> bool:
    """The layers of a finite graph with a cycle repeat, so a state kept from ever rarer depths comes again."""
    return depth & (depth - 1) == 0


def refute(
    space: Space, parents: Iterable[Any], key: Hashable, depths: tuple[int | None, int] = (None, 0)
) -> InputError:
    """Show the move from one of `parents` to the state with this key, which breaks the claim."""
    for state in parents:
        for edge in space.edges(state):
            if edge.key == key:
                return InputError(
                    one_way(space, state, edge) if space.reversible else ungraded(space, state, edge, depths)
                )
    claim = "reversible" if space.reversible else "graded"
    return InputError(
        f"{space.name} claims {claim} = True, but that fails at {show(key)}, and `children` differs between calls: "
        "remove the claim"
    )


def one_way(space: Space, state: Any, edge: Edge) -> str:
    """Show a move that cannot be undone."""
    return (
        f"{space.name} claims reversible = True, but the move {show(edge.move)} from {show(state)} to "
        f"{show(edge.child)} has no way back in one move: remove the claim, or add the move that undoes it"
    )


def ungraded(space: Space, state: Any, edge: Edge, depths: tuple[int | None, int]) -> str:
    """Show a move to a state that a shorter path reaches too."""
    lesser = "a lesser depth" if depths[0] is None else f"depth {depths[0]}"
    return (
        f"{space.name} claims graded = True, but the move {show(edge.move)} from {show(state)} reaches "
        f"{show(edge.child)} at depth {depths[1]}, but it lies at {lesser} too: remove the claim"
    )
