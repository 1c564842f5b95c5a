"""The path to a solution, from layers that hold no links.

A backward pass finds in each layer the *way*: its states that lie on some shortest path. A forward walk from the real
root then takes, each time, the first move that stays on the way. That is the path the interpreter finds.
"""

from collections.abc import Hashable

import numpy as np

from clew.search.graph.packed.children import ChildBuffer
from clew.search.graph.packed.expansion import mark
from clew.search.graph.packed.pool import Worker
from clew.search.graph.packed.sieve import KeySet, Layer, size_of
from clew.search.graph.packed.store import Chunk
from clew.search.graph.packing import Packing
from clew.search.graph.records import row_of
from clew.search.graph.space import Path, Space, UnexplainedFault
from clew.search.protocol import Working


def first_path(space: Space, buffer: ChildBuffer, layers: list[Layer]) -> Working[Path]:
    """Return the first shortest path. Some child of the last of `layers` is a solution."""
    ways: list[Layer] = [[]]
    for layer in reversed(layers[1:]):
        ways.append((yield from select_parents(buffer, layer, ways[-1])))
        layer.clear()
    state, moves = space.root, []
    for ahead in reversed(ways):
        for edge in space.edges(state):
            if _is_among(edge.key, ahead, buffer.packing) if ahead else space.problem.is_solution(edge.child):
                state = edge.child
                moves.append(edge.move)
                break
        else:
            raise UnexplainedFault
        yield ()
    return Path(state, moves, len(moves))


def select_parents(
    buffer: ChildBuffer, layer: Layer, children: Layer, part: slice = slice(None), *, having: bool = True
) -> Working[Layer]:
    """Return the states of `layer` with a child that is a solution or among `children`, or else all the others.

    Of each chunk of `children`, only this `part` counts.
    """
    packing, stride, selected = buffer.packing, buffer.stride, Layer()
    wanted = KeySet(buffer.store, packing, sum(len(range(chunk.size)[part]) for chunk in children))
    yield from buffer.pool.share(lambda _, chunk: wanted.admit(chunk.read(packing)[part].copy()), children, 1)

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
        if len(keys := parents[marks == having]):
            selected.append(buffer.store.keep(keys, packing))

    jobs = [(chunk, start) for chunk in layer for start in range(0, chunk.size, stride)]
    yield from buffer.pool.share(try_moves, jobs, size_of(layer) // stride, foreign=True)
    return selected


def _is_among(key: Hashable, chunks: Layer, packing: Packing) -> bool:
    row = row_of(key)
    return packing.fits(row) and any(chunk.holds(packing.pack([row]), packing) for chunk in chunks)
