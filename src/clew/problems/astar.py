"""The notes and the heap of an A*, for tiered kernels. Mazes and routes share them.

A *node* is a number. It is open if it bears this search's mark, closed if it bears the next number, and otherwise
unseen. So a frontier serves one search after another, and is never cleared.
"""

from array import array
from collections.abc import Callable, Generator
from typing import Any, NamedTuple

from clew.kernels.heap import rise, sink
from clew.kernels.plain import Floats, Integers, unsigned
from clew.problems.preparation import zeros
from clew.result import Status
from clew.search.protocol import Control, Stop

# The cursor: the size of the heap, the nodes closed, and this search's mark.
SIZE, NODES, MARK = range(3)
PAUSED, ARRIVED, EXHAUSTED = range(3)
STALE = -2
BYTES_PER_NODE = 20


class Frontier(NamedTuple):
    """The first three are by node. `keys` and `nodes` are a binary heap, least key first."""

    marks: Integers
    lengths: Floats
    parents: Integers
    keys: Floats
    nodes: Integers
    cursor: Integers


def borrow(spare: list[Frontier], size: int, most_pushes: int) -> Frontier:
    """Take a frontier that no search is using, or make one. No expansion opens more nodes than `most_pushes`."""
    try:
        return spare.pop()
    except IndexError:
        heap_size = 2 * most_pushes + 4
        notes = zeros("q", size), zeros("d", size), zeros("i", size)
        return Frontier(*notes, zeros("d", heap_size), zeros("i", heap_size), array("q", [0, 0, 0]))


def begin(frontier: Frontier, start: int) -> None:
    """Start a new search. The first node is its own parent."""
    marks, lengths, parents, keys, nodes, cursor = frontier
    cursor[SIZE], cursor[NODES] = 1, 0
    marks[start] = cursor[MARK] = cursor[MARK] + 2
    lengths[start], parents[start], keys[0], nodes[0] = 0, start, 0, start


def drive(
    frontier: Frontier, control: Control, step: Callable[[int], int], as_cost: Callable[[float], Any]
) -> Generator[tuple[()], None, bool]:
    """Call `step` with the node limit until the search ends, and say whether it arrived."""
    tally, cursor, most_nodes = control.tally, frontier.cursor, control.nodes_left
    while True:
        outcome = step(most_nodes)
        tally.nodes = tally.promising = cursor[NODES]
        if outcome != PAUSED:
            return outcome == ARRIVED
        tally.bound = as_cost(frontier.keys[0])
        if cursor[NODES] >= most_nodes:
            raise Stop(Status.NODE_LIMIT)
        if 2 * cursor[SIZE] >= len(frontier.keys):
            frontier.keys.extend(frontier.keys)
            frontier.nodes.extend(frontier.nodes)
        yield ()


def way_back(frontier: Frontier, node: int) -> list[int]:
    """Return `node`, its parent, and so on to the start."""
    parents, way = frontier.parents, [node]
    while node != (node := parents[node]):
        way.append(node)
    return way


def must_pause(frontier: Frontier, most_nodes: int) -> bool:
    """Say whether the node limit is reached, or one more expansion might overflow the heap."""
    return frontier.cursor[NODES] >= most_nodes or 2 * frontier.cursor[SIZE] >= len(frontier.keys)


def improves(frontier: Frontier, node: int, length: float) -> bool:
    return (frontier.marks[unsigned(node)] < frontier.cursor[MARK]) | (length < frontier.lengths[unsigned(node)])


def open_node(frontier: Frontier, node: int, parent: int, length: float, key: float) -> None:
    """Note a better way to a node. An entry that it has in the heap already stays there, stale."""
    cursor, index = frontier.cursor, unsigned(node)
    frontier.marks[index], frontier.lengths[index], frontier.parents[index] = cursor[MARK], length, parent
    hole = rise(frontier, cursor[SIZE], key, _key_at, _move)
    frontier.keys[hole], frontier.nodes[hole] = key, node
    cursor[SIZE] += 1


def close_least(frontier: Frontier) -> int:
    """Take the first entry from the heap, and return its node or `STALE`."""
    cursor, node = frontier.cursor, frontier.nodes[0]
    last = cursor[SIZE] = cursor[SIZE] - 1
    _move(frontier, last, rise(frontier, sink(frontier, last, _key_at, _move), frontier.keys[last], _key_at, _move))
    if frontier.marks[node] != cursor[MARK]:
        return STALE
    frontier.marks[node] += 1
    cursor[NODES] += 1
    return node


def _key_at(frontier: Frontier, index: int) -> float:
    return frontier.keys[unsigned(index)]


def _move(frontier: Frontier, source: int, target: int) -> None:
    old, new = unsigned(source), unsigned(target)
    frontier.keys[new], frontier.nodes[new] = frontier.keys[old], frontier.nodes[old]
