"""The path to a solution, from layers that hold no links.

A backward pass finds in each layer the *way*: its states that lie on some shortest path. A forward walk from the real
root then takes, each time, the first move that stays on the way. That is the path the interpreter finds.
"""

from collections.abc import Generator, Hashable, Iterable
from typing import Any

import numpy as np

from clew.search.graph.packed.children import ChildBuffer
from clew.search.graph.packed.expansion import mark
from clew.search.graph.packed.pool import Worker
from clew.search.graph.packed.sieve import KEYS_PER_WORKER, KeySet, Layer, Sieve, size_of
from clew.search.graph.packed.store import Chunk
from clew.search.graph.packing import Keys, Packing
from clew.search.graph.records import row_of
from clew.search.graph.space import Space, UnexplainedFault
from clew.search.protocol import Steps

# The interpreter is about this much slower at making a state's children, and it makes at most so many in a step.
INTERPRETER_COST = 300
MOST_INTERPRETED = 256


def first_path(space: Space, layers: list[Layer], buffer: ChildBuffer, sieve: Sieve) -> Generator[Any, None, list[int]]:
    """Return the places on the first shortest path. Some child of the last of `layers` is a solution."""
    ways: list[Layer] = []
    after: Layer = []
    for layer in reversed(layers[1:]):
        way: Layer = []
        if space.reversible and 0 < size_of(after) <= min(MOST_INTERPRETED, size_of(layer) // INTERPRETER_COST):
            yield from _undo_moves(space, after, layer, way, buffer, sieve)
        if not way:
            yield from find_parents(after, layer, way, buffer, sieve)
        ways.append(after := way)
        layer.clear()
    state, places = space.problem.root(), []
    for ahead in [*reversed(ways), None]:
        for edge in space.edges(state):
            if space.problem.is_solution(edge.child) if ahead is None else _is_among(edge.key, ahead, buffer.packing):
                state = edge.child
                places.append(edge.place)
                break
        else:
            raise UnexplainedFault
        yield ()
    return places


def _undo_moves(space: Space, after: Layer, layer: Layer, way: Layer, buffer: ChildBuffer, sieve: Sieve) -> Steps:
    """Add to `way` the states of `layer` that are children of those in `after`."""
    packing, store = buffer.packing, sieve.store
    states = (state for chunk in after for state in packing.states(chunk.read(packing), buffer.expander.shape))
    children = _packed((edge.key for state in states for edge in space.edges(state)), packing)
    wanted = KeySet(store, packing, 4 * len(children))
    wanted.admit(children)

    def scan(worker: Worker, chunk: Chunk) -> None:
        if len(keys := wanted.select(chunk.read(packing))):
            way.append(store.keep(keys, packing))

    return sieve.pool.share(scan, layer, size_of(layer) // KEYS_PER_WORKER)


def find_parents(after: Layer, layer: Layer, way: Layer, buffer: ChildBuffer, sieve: Sieve) -> Steps:
    """Add to `way` the states of `layer` with a child that is in `after` or is a solution."""
    packing, store = buffer.packing, sieve.store
    wanted = KeySet(store, packing, 2 * size_of(after))
    for chunk in after:
        wanted.admit(chunk.read(packing))

    def try_moves(worker: Worker, job: tuple[Chunk, int]) -> None:
        chunk, start = job
        parents, caller = chunk.read(packing, start, start + stride), buffer.caller(worker)
        marks, key, done = np.zeros(len(parents), np.bool_), np.empty(packing.width, np.uint64), 0
        while done < len(parents):
            link = caller.link(packing)
            status, more = mark(
                link, caller.batch, parents[done:].ravel(), wanted.table, wanted.size, key, marks[done:]
            )
            done += more
            if status < 0:
                caller.recover(status)
        if marks.any():
            way.append(store.keep(parents[marks], packing))

    stride = buffer.stride
    jobs = [(chunk, start) for chunk in layer for start in range(0, chunk.size, stride)]
    return sieve.pool.share(try_moves, jobs, size_of(layer) // stride, foreign=True)


def _is_among(key: Hashable, chunks: Layer, packing: Packing) -> bool:
    return any(
        (chunk.read(packing) == packed).all(axis=1).any() for packed in _packed([key], packing) for chunk in chunks
    )


def _packed(keys: Iterable[Hashable], packing: Packing) -> Keys:
    """Pack those of `keys` that fit. No layer holds the others."""
    return packing.pack(list(filter(packing.fits, map(row_of, keys))))
