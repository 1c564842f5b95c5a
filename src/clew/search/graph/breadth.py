"""Breadth-first search in the interpreter: the reference for the packed engine.

Of all shortest paths it finds the first in the order of `children`.
"""

from array import array
from collections.abc import Generator, Hashable, Iterable, Iterator
from functools import partial
from itertools import islice
from time import perf_counter
from typing import Any

from clew.errors import InputError
from clew.search.children import open_children, unpack
from clew.search.graph import claims
from clew.search.graph.progress import Progress
from clew.search.graph.records import in_order
from clew.search.graph.saving import Saved, plain_snapshot
from clew.search.graph.space import Edge, Space
from clew.search.graph.values import is_immutable
from clew.search.protocol import STEP_SECONDS, Steps

Layer = dict[Hashable, Any]


def breadth_first(space: Space, progress: Progress, saved: Saved | None) -> Steps:
    """Search layer by layer, from `saved` or else from the root."""
    return _Search(space, progress).steps(saved)


class _Search:
    """`earlier` holds the layer before `current` if moves are reversible, nothing if graded, and otherwise all."""

    def __init__(self, space: Space, progress: Progress) -> None:
        self.space, self.progress = space, progress
        self.earlier: Layer = {}
        self.current: Layer = {}
        self.sizes: list[int] = []
        self.nodes, self.plain = 0, True
        self.landmarks: dict[Hashable, int] = {}
        # For `shortest`, by the order in which states were met: each one's parent, and its place among the children.
        self.parents, self.places = array("q", [-1]), array("q", [-1])
        self.pause = perf_counter() + STEP_SECONDS

    def steps(self, saved: Saved | None) -> Steps:
        space, progress = self.space, self.progress
        if saved:
            self.sizes, self.nodes = saved.sizes[:-1], sum(saved.sizes[:-1])
            self.earlier = yield from self._gather(saved.keys("earlier"))
            new = yield from self._gather(saved.keys("last"))
        else:
            new = space.start()
            if space.seeks and any(map(space.problem.is_solution, new.values())):
                return progress.solve((), 1)
        self.plain = all(map(is_immutable, islice(new.values(), 1)))
        while new:
            self._accept(new)
            if not progress.goes_deeper(self.sizes):
                return progress.cut_off()
            new = yield from self._expand()
            if progress.tally.found:
                return None
            if not space.reversible and not space.graded:
                self.earlier.update(self.current)
            elif space.reversible:
                self.earlier = self.current
        return progress.exhaust(self.nodes)

    def _gather(self, keys: Iterable[Hashable]) -> Generator[Any, None, Layer]:
        layer: Layer = {}
        source = iter(keys)
        while batch := list(islice(source, 10_000)):
            layer.update(zip(batch, batch, strict=True))
            yield ()
        return layer

    def _accept(self, layer: Layer) -> None:
        depth = len(self.sizes)
        self.progress.visit(self.nodes + len(layer))
        self.current, self.nodes = layer, self.nodes + len(layer)
        self.sizes.append(len(layer))
        save = partial(plain_snapshot, earlier=self.earlier, last=layer)
        self.progress.add_layer(self.sizes, self.nodes, partial(in_order, layer), save)
        if self.space.graded or self.space.reversible:
            room = max(claims.LANDMARKS - len(self.landmarks), int(claims.is_milestone(depth)))
            self.landmarks.update(dict.fromkeys(layer if self.space.doubted else islice(layer, room), depth))
        if self.space.reversible and claims.is_sampled(depth, len(layer)):
            claims.spot_check(self.space, islice(layer.values(), claims.STATES_SAMPLED))

    def _expand(self) -> Generator[Any, None, Layer]:
        """Return the next layer, unless a solution turns up in it."""
        space, earlier, current, landmarks = self.space, self.earlier, self.current, self.landmarks
        problem, promising, canonical = space.problem, space.problem.promising, space.canonical
        room, new = self.progress.most_nodes - self.nodes, Layer()
        for parent, (own_key, state) in enumerate(current.items(), self.nodes - len(current)):
            if not self.plain and space.key(state) not in current:
                raise space.changed()
            # The first state to be counted twice would have no move into the layer before it, so this check is exact.
            leads_back = not space.reversible or not earlier
            for place, step in enumerate(open_children(problem, state)):
                child = unpack(problem, step)[1]
                if place & 63 == 63:
                    yield from self._rest(len(new))
                if not promising(child):
                    continue
                key = canonical(child) if canonical else child
                try:
                    is_earlier = key in earlier
                except TypeError:
                    space.key(child)
                    raise
                if is_earlier:
                    leads_back = True
                elif key in new:
                    continue
                elif space.graded if key in current else key in landmarks:
                    raise self._repeated(state, Edge(place, step[0], child, key))
                elif key not in current:
                    new[key] = child
                    if len(new) > room:
                        self.progress.visit(self.nodes + len(new))
                    if space.seeks and self._solves(child, parent, place):
                        return new
            if not leads_back:
                raise claims.no_way_back(space, earlier.values(), own_key)
            if perf_counter() > self.pause:
                self.progress.expanded = parent
                yield from self._rest(len(new))
        return new

    def _rest(self, new: int) -> Iterator[tuple[()]]:
        if perf_counter() > self.pause:
            self.progress.visit(self.nodes + new)
            yield ()
            self.pause = perf_counter() + STEP_SECONDS

    def _solves(self, child: Any, parent: int, place: int) -> bool:
        self.parents.append(parent)
        self.places.append(place)
        if not self.space.problem.is_solution(child):
            return False
        self.progress.solve(path_to(len(self.parents) - 1, self.parents, self.places), self.nodes + 1)
        return True

    def _repeated(self, state: Any, edge: Edge) -> InputError:
        if self.space.reversible:
            return InputError(claims.one_way(self.space, state, edge))
        depths = self.landmarks.get(edge.key, len(self.sizes) - 1), len(self.sizes)
        return InputError(claims.ungraded(self.space, state, edge, depths))


def path_to(node: int, parents: Any, places: Any) -> list[int]:
    """Return the places that lead from node 0 to `node`."""
    path = []
    while node:
        path.append(int(places[node]))
        node = parents[node]
    return path[::-1]
