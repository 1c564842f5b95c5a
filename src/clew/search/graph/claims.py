"""What `reversible` and `graded` promise, and the errors that show a promise broken."""

from collections.abc import Hashable, Iterable
from typing import Any

from clew.errors import InputError
from clew.search.graph.space import Edge, Space
from clew.search.graph.values import show

# How many states of a layer have their moves tried backwards, and how many moves of each.
STATES_SAMPLED = 3
MOVES_SAMPLED = 32
# Under a claim, this many of the first states are kept, to see whether one comes again.
LANDMARKS = 10_000


def is_milestone(depth: int) -> bool:
    """Say whether to keep a state of this layer for good.

    The layers of a finite graph with a cycle repeat, so a state kept from ever rarer depths comes again.
    """
    return depth & (depth - 1) == 0


def is_sampled(depth: int, size: int) -> bool:
    """Say whether a layer is worth a spot check. In a long run of thin layers, few are."""
    return depth < 8 or is_milestone(depth) or size >= 10_000


def spot_check(space: Space, states: Iterable[Any]) -> None:
    """Refuse the claim `reversible` if a move from one of these states cannot be undone."""
    for state in states:
        for edge in space.inspect(state)[:MOVES_SAMPLED]:
            if not has_way_back(space, state, edge):
                raise InputError(one_way(space, state, edge))


def has_way_back(space: Space, state: Any, edge: Edge) -> bool:
    """Say whether one move leads back from the end of `edge` to `state`."""
    key = space.key(state)
    return edge.key == key or any(back.key == key for back in space.edges(edge.child))


def no_way_back(space: Space, parents: Iterable[Any], key: Hashable) -> InputError:
    """Show a move from one of `parents` to the state with this key, which has a move to none of them."""
    for state in parents:
        for edge in space.edges(state):
            if edge.key == key:
                return InputError(one_way(space, state, edge))
    return space.unsteady()


def one_way(space: Space, state: Any, edge: Edge) -> str:
    """Show a move that cannot be undone."""
    return (
        f"{space.name} claims reversible = True, but the move {show(edge.move)} from {show(state)} to "
        f"{show(edge.child)} has no way back in one move: remove the claim, or add the move that undoes it"
    )


def ungraded(space: Space, state: Any, edge: Edge, depths: tuple[int, int]) -> str:
    """Show a move to a state that a shorter path reaches too."""
    return (
        f"{space.name} claims graded = True, but the move {show(edge.move)} from {show(state)} reaches "
        f"{show(edge.child)} at depth {depths[1]}, but it lies at depth {depths[0]} too: remove the claim"
    )
