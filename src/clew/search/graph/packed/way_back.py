"""The path to a solution, from layers that hold no links.

A backward pass finds in each layer the *way*: its states that lie on some shortest path. A forward walk from the real
root then takes, each time, the first move that stays on the way. That is the path the interpreter finds.
"""

from collections.abc import Generator, Hashable, Iterable
from typing import Any

import numpy as np

from clew.search.graph.packed.brood import Brood
from clew.search.graph.packed.expansion import mark
from clew.search.graph.packed.sieve import KEYS_PER_WORKER, KeySet, Layer, Sieve, size_of
from clew.search.graph.packed.store import Run
from clew.search.graph.packed.team import Worker
from clew.search.graph.packing import Keys, Packing
from clew.search.graph.records import row_of
from clew.search.graph.space import Doubt, Space
from clew.search.protocol import Steps

# The interpreter is about this much slower at making a state's children, and it makes at most so many in a step.
INTERPRETER_COST = 300
MOST_INTERPRETED = 256


def first_path(space: Space, layers: list[Layer], brood: Brood, sieve: Sieve) -> Generator[Any, None, list[int]]:
    """Return the places on the first shortest path. Some child of the last of `layers` is a solution."""
    ways: list[Layer] = []
    after: Layer = []
    for layer in reversed(layers[1:]):
        way: Layer = []
        if space.reversible and 0 < size_of(after) <= min(MOST_INTERPRETED, size_of(layer) // INTERPRETER_COST):
            yield from _undo_moves(space, after, layer, way, brood, sieve)
        if not way:
            yield from find_parents(after, layer, way, brood, sieve)
        ways.append(after := way)
        layer.clear()
    state, places = space.problem.root(), []
    for ahead in [*reversed(ways), None]:
        for edge in space.edges(state):
            if space.problem.is_solution(edge.child) if ahead is None else _is_among(edge.key, ahead, brood.packing):
                state = edge.child
                places.append(edge.place)
                break
        else:
            raise Doubt
        yield ()
    return places


def _undo_moves(space: Space, after: Layer, layer: Layer, way: Layer, brood: Brood, sieve: Sieve) -> Steps:
    """Add to `way` the states of `layer` that are children of those in `after`."""
    packing, store = brood.packing, sieve.store
    states = (state for run in after for state in packing.states(run.read(packing), brood.expander.shape))
    children = _packed((edge.key for state in states for edge in space.edges(state)), packing)
    wanted = KeySet(store, packing, 4 * len(children))
    wanted.admit(children)

    def scan(worker: Worker, run: Run) -> None:
        if len(keys := wanted.select(run.read(packing))):
            way.append(store.keep(keys, packing))

    return sieve.team.share(scan, layer, size_of(layer) // KEYS_PER_WORKER)


def find_parents(after: Layer, layer: Layer, way: Layer, brood: Brood, sieve: Sieve) -> Steps:
    """Add to `way` the states of `layer` with a child that is in `after` or is a solution."""
    packing, store = brood.packing, sieve.store
    wanted = KeySet(store, packing, 2 * size_of(after))
    for run in after:
        wanted.admit(run.read(packing))

    def try_moves(worker: Worker, job: tuple[Run, int]) -> None:
        run, start = job
        parents, caller = run.read(packing, start, start + stride), brood.caller(worker)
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

    stride = brood.stride
    jobs = [(run, start) for run in layer for start in range(0, run.size, stride)]
    return sieve.team.share(try_moves, jobs, size_of(layer) // stride, foreign=True)


def _is_among(key: Hashable, runs: Layer, packing: Packing) -> bool:
    return any((run.read(packing) == packed).all(axis=1).any() for packed in _packed([key], packing) for run in runs)


def _packed(keys: Iterable[Hashable], packing: Packing) -> Keys:
    """Pack those of `keys` that fit. No layer holds the others."""
    return packing.pack(list(filter(packing.fits, map(row_of, keys))))
