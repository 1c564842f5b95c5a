"""Breadth-first search in the interpreter: the reference for the packed engine.

From the root it is one plain pass, which calls each method once for a state or a move. Of all shortest paths it finds
the first in the order of `children`.
"""

from array import array
from bisect import bisect
from collections.abc import Hashable
from functools import partial
from itertools import accumulate, islice
from time import perf_counter
from typing import Any

from clew.errors import InputError
from clew.search.children import open_children, unpack
from clew.search.graph import claims
from clew.search.graph.progress import Progress
from clew.search.graph.records import in_order
from clew.search.graph.saving import GROUPS, Saved, plain_snapshot
from clew.search.graph.space import Path, Space
from clew.search.graph.values import bytes_of, is_immutable
from clew.search.protocol import STEP_SECONDS, Steps, Stop, Working

Layer = dict[Hashable, Any]

# What a state takes in a dict, beside itself, while the dict grows.
BYTES_PER_ENTRY = 100


def breadth_first(space: Space, progress: Progress, saved: Saved | None) -> Steps:
    """Search layer by layer, from `saved` or else from the root."""
    return _Search(space, progress).steps(saved)


class _Search:
    """`old`, `earlier` and `last` are the groups of a snapshot, and `forgot` is as there; see `saving`."""

    def __init__(self, space: Space, progress: Progress) -> None:
        self.space, self.progress = space, progress
        self.old, self.earlier, self.last = Layer(), Layer(), Layer()
        self.sizes: list[int] = []
        self.forgot: int | None = None
        self.nodes, self.plain, self.is_plain_pass = 0, True, True
        # For `shortest`, by the order in which states were met: each one's parent, and the move from there.
        self.parents, self.moves = array("q", [-1]), list[Any]([None])
        self.pause = perf_counter() + STEP_SECONDS

    def steps(self, saved: Saved | None) -> Steps:
        space, progress = self.space, self.progress
        if saved:
            yield from self._resume(saved)
        elif not space.start:
            return progress.exhaust(0)
        elif space.seeks and space.problem.is_solution(space.root):
            return progress.solve(Path(space.root, (), 0), 1)
        else:
            self._accept(space.start)
        self.plain = is_immutable(next(iter(self.last.values())))
        while progress.goes_deeper(self.sizes):
            try:
                new = yield from self._expand()
            except Stop:
                yield from self._prove()
                raise
            if progress.path:
                return None
            if self._is_unproven:
                self._report()
            if not new:
                return progress.exhaust(self.nodes)
            self._accept(new)
        yield from self._prove()
        return progress.cut_off()

    @property
    def _is_unproven(self) -> bool:
        """Say whether the last layer may hold a repeat, until its moves have been seen. That spoils no path."""
        return self.forgot is not None and self.space.reversible and not self.space.seeks

    def _resume(self, saved: Saved) -> Working[None]:
        self.sizes, self.nodes, self.forgot = list(saved.sizes), sum(saved.sizes), saved.forgot
        for group in reversed(GROUPS):
            keys, layer = saved.keys(group), getattr(self, group)
            while batch := list(islice(keys, 10_000)):
                layer.update(zip(batch, batch, strict=True))
                self._make_room(0)
                if layer is self.old and self.forgot != saved.forgot:
                    break
                yield ()
        self.is_plain_pass = saved.changes is not None
        if not self.is_plain_pass:
            yield from self._prove()
        if not self.is_plain_pass or not self._is_unproven:
            self._report()

    def _accept(self, layer: Layer) -> None:
        space = self.space
        self.progress.visit(self.nodes + len(layer))
        if not space.reversible and not space.graded:
            self.earlier.update(self.last)
        elif self.forgot is None:
            self.old.update(self.earlier if space.reversible else self.last)
        elif space.graded and claims.is_milestone(len(self.sizes)):
            self.old.update(islice(self.last.items(), 1))
        if space.reversible:
            self.earlier = self.last
        self.last, self.nodes = layer, self.nodes + len(layer)
        self.sizes.append(len(layer))
        if self.forgot is None and space.reversible and claims.may_forget(self.sizes, self.nodes):
            self._forget()
        if self.progress.control.request.memory_limit:  # A low one could be passed within a step.
            self._make_room(0)
        self._keep_place()
        self.progress.keep_history(is_plain_pass=self.is_plain_pass)
        if not self._is_unproven:
            self._report()

    def _forget(self) -> None:
        self.old.clear()
        self.forgot = len(self.sizes)
        self._keep_place()

    def _keep_place(self) -> None:
        self.progress.keep_place(self.sizes, self.forgot, partial(plain_snapshot, self.old, self.earlier, self.last))

    def _report(self) -> None:
        self.progress.add_layer(self.sizes, self.nodes, self.forgot, partial(in_order, self.last))

    def _expand(self) -> Working[Layer]:
        """Return the next layer, unless a solution turns up in it."""
        space, old, earlier, last = self.space, self.old, self.earlier, self.last
        problem, promising, canonical = space.problem, space.problem.promising, space.canonical
        room, new, history = self.progress.most_nodes - self.nodes, Layer(), space.history
        for parent, (own_key, state) in enumerate(last.items(), self.nodes - len(last)):
            if parent >= history.milestone:
                history.pass_milestone(parent, partial(self._place, new))
            if not self.plain and space.key(state) not in last:
                raise space.changed()
            leads_back = not space.reversible or not earlier
            for place, step in enumerate(open_children(problem, state)):
                move, child = unpack(problem, step)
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
                elif space.graded if key in last else key in old:
                    raise self._repeated(state, key)
                elif key not in last:
                    new[key] = child
                    if len(new) > room:
                        self.progress.visit(self.nodes + len(new))
                    if space.seeks and self._solves(child, parent, move):
                        return new
            if not leads_back:
                raise claims.refute(space, earlier.values(), own_key)
            if perf_counter() > self.pause:
                self.progress.expanded = parent
                yield from self._rest(len(new))
        return new

    def _place(self, new: Layer) -> list[list[Any]]:
        layers = self.old, self.earlier, self.last, self.last.values(), new, new.values()
        return [list(part) for part in (*layers, self.sizes, self.parents, self.moves)]

    def _prove(self) -> Working[None]:
        """Try the moves of a last layer that is unproven and is not about to be expanded."""
        if self._is_unproven:
            for key, state in self.last.items() if self.earlier else ():
                if not any(edge.key in self.earlier for edge in self.space.edges(state)):
                    raise claims.refute(self.space, self.earlier.values(), key)
                yield from self._rest(0)
            self._report()

    def _rest(self, new: int) -> Working[None]:
        if perf_counter() > self.pause:
            self.progress.visit(self.nodes + new)
            self._make_room(new)
            yield ()
            self.pause = perf_counter() + STEP_SECONDS

    def _make_room(self, new: int) -> None:
        """Forget the old layers if all the states take half of the memory. The runner stops a search that fills it."""
        if self.old and self.forgot is None:
            size = BYTES_PER_ENTRY + bytes_of(next(reversed(self.last)))
            try:
                self.progress.control.require(2 * (self.nodes + new) * size)
            except Stop:
                self._forget()

    def _solves(self, child: Any, parent: int, move: Any) -> bool:
        self.parents.append(parent)
        self.moves.append(move)
        if not self.space.problem.is_solution(child):
            return False
        moves = path_to(len(self.parents) - 1, self.parents, self.moves)
        self.progress.solve(Path(child, moves, len(moves)), self.nodes + 1)
        return True

    def _repeated(self, state: Any, key: Hashable) -> InputError:
        lesser = len(self.sizes) - 1 if key in self.last else None
        if lesser is None and self.forgot is None and not self.progress.saved:
            lesser = bisect(list(accumulate(self.sizes)), list(self.old).index(key))
        return claims.refute(self.space, [state], key, (lesser, len(self.sizes)))


def path_to(node: int, parents: Any, steps: Any) -> list[Any]:
    """Return the steps that lead from node 0 to `node`."""
    path = []
    while node:
        path.append(steps[node])
        node = parents[node]
    return path[::-1]
