"""Breadth-first search in the interpreter: the reference for the packed engine.

From the root it is one plain pass, which calls each method once for a state or a move. Of all shortest paths it finds
the first in the order of `children`.
"""

from array import array
from collections.abc import Hashable
from functools import partial
from itertools import chain, islice
from time import perf_counter
from typing import Any, NamedTuple

from clew.errors import InputError
from clew.problem import overrides
from clew.search.children import CHILDREN_PER_LOOK, opener, unpack
from clew.search.graph import claims
from clew.search.graph.history import TRIFLING_SECONDS
from clew.search.graph.progress import Progress
from clew.search.graph.records import in_order
from clew.search.graph.saving import Saved, plain_snapshot
from clew.search.graph.space import CostOnMove, Path, Space
from clew.search.graph.values import bytes_of, is_immutable
from clew.search.protocol import STEP_SECONDS, Snapshot, Steps, Stop, Working

# What a state takes in a dict, beside itself, while the dict grows.
BYTES_PER_ENTRY = 100


class Layer(NamedTuple):
    """States and their keys, in the order in which they were met. Without `canonical`, the two are one list."""

    keys: list[Hashable]
    states: list[Any]


def breadth_first(space: Space, progress: Progress, saved: Saved | None) -> Steps:
    """Search layer by layer, from `saved` or else from the root."""
    return _Search(space, progress).steps(saved)


class _Search:
    """One table holds the depth of each state that is remembered, so that a child is hashed once.

    `forgot` is as in a snapshot; see `saving`. Of the states in a snapshot, only the last two layers have true depths.
    """

    def __init__(self, space: Space, progress: Progress) -> None:
        self.space, self.progress = space, progress
        self.depths: dict[Hashable, int] = {}
        # The last whole layer, and if moves are reversible the one before it.
        self.earlier, self.last = self._layer(), self._layer()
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
            self.depths = dict.fromkeys(space.start, 0)
            self._accept(Layer(list(space.start), [space.root]))
        self.plain = is_immutable(self.last.states[0])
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
            if not new.keys:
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
        for age, (group, layer) in enumerate([("last", self.last), ("earlier", self.earlier), ("old", None)]):
            keys = saved.keys(group)
            while batch := list(islice(keys, 10_000)):
                self.depths.update(dict.fromkeys(batch, len(self.sizes) - 1 - age))
                if layer is self.last or (layer and self.space.reversible):
                    layer.keys.extend(batch)
                    layer.states.extend(batch if self.space.canonical else ())
                self._make_room(0)
                if not layer and self.forgot != saved.forgot:
                    break
                yield ()
        self.is_plain_pass = saved.changes is not None
        if not self.is_plain_pass:
            yield from self._prove()
        if not self.is_plain_pass or not self._is_unproven:
            self._report()

    def _accept(self, layer: Layer) -> None:
        space = self.space
        self.progress.visit(self.nodes + len(layer.keys))
        if self.forgot is not None and (space.reversible or space.graded):
            keeps_one = space.graded and claims.is_milestone(len(self.sizes))
            for key in islice((self.earlier if space.reversible else self.last).keys, keeps_one, None):
                self.depths.pop(key, None)
        if space.reversible:
            self.earlier = self.last
        self.last, self.nodes = layer, self.nodes + len(layer.keys)
        self.sizes.append(len(layer.keys))
        if self.forgot is None and space.reversible and claims.may_forget(self.sizes, self.nodes):
            self._forget()
        if self.progress.control.request.memory_limit:  # A low one could be passed within a step.
            self._make_room(0)
        self._keep_place()
        self.progress.keep_history(is_plain_pass=self.is_plain_pass)
        if not self._is_unproven:
            self._report()

    def _layer(self) -> Layer:
        keys: list[Hashable] = []
        return Layer(keys, [] if self.space.canonical else keys)

    @property
    def _least_depth(self) -> int:
        """Return the least depth at which a child of the last layer may lie, by the problem's claim."""
        space = self.space
        return len(self.sizes) - 2 * space.reversible if space.reversible or space.graded else -1

    def _forget(self) -> None:
        least = len(self.sizes) - 1 - self.space.reversible
        kept = {key: depth for key, depth in self.depths.items() if depth >= least}
        self.depths.clear()
        self.depths.update(kept)
        self.forgot = len(self.sizes)
        self._keep_place()

    def _keep_place(self) -> None:
        save = partial(_snapshot, self.depths, self._least_depth, len(self.sizes) - 1, self.last.keys)
        self.progress.keep_place(self.sizes, self.forgot, save)

    def _report(self) -> None:
        last = self.last.states if self.space.may_be_unhashable else self.last.keys
        self.progress.add_layer(self.sizes, self.nodes, self.forgot, partial(in_order, last))

    def _expand(self) -> Working[Layer]:
        """Return the next layer, unless a solution turns up in it."""
        space, depths, parents, moves = self.space, self.depths, self.parents, self.moves
        problem, canonical, history, plain = space.problem, space.canonical, space.history, self.plain
        children, is_solution = opener(problem), problem.is_solution if space.seeks else None
        promising = problem.promising if overrides(problem, "promising") else None
        depth, least, room = len(self.sizes), self._least_depth, self.progress.most_nodes - self.nodes
        keys, states = new = self._layer()
        first, fuel, needs_no_way_back = self.nodes - len(self.last.keys), CHILDREN_PER_LOOK, not self.earlier.keys
        for parent, state in enumerate(self.last.states, first):
            if parent >= history.milestone:
                history.pass_milestone(parent, partial(self._place, new))
            if not plain and depths.get(space.key(state)) != depth - 1:
                raise space.changed()
            leads_back = needs_no_way_back
            for step in (steps := children(state)):
                try:
                    move, child = step
                except (TypeError, ValueError):
                    move, child = unpack(problem, step)
                    if space.seeks:
                        space.opened = None if parent or fuel < CHILDREN_PER_LOOK else chain([step], steps)
                        raise CostOnMove from None
                if not (fuel := fuel - 1):
                    fuel = CHILDREN_PER_LOOK
                    if perf_counter() > self.pause:
                        yield from self._rest(len(keys))
                if promising is not None and not promising(child):
                    continue
                key = child if canonical is None else canonical(child)
                try:
                    met_at = depths.get(key)
                except TypeError:
                    space.key(child)
                    raise
                if met_at is None:
                    depths[key] = depth
                    keys.append(key)
                    if canonical is not None:
                        states.append(child)
                    if len(keys) > room:
                        self.progress.visit(self.nodes + len(keys))
                    if is_solution is not None:
                        parents.append(parent)
                        moves.append(move)
                        if is_solution(child):
                            if space.has_costs is None:
                                yield from self._rule_out_costs(self.last.states[parent - first :])
                            path = path_to(len(parents) - 1, parents, moves)
                            self.progress.solve(Path(child, path, len(path)), self.nodes + 1)
                            return new
                elif met_at <= least:
                    if met_at < least:
                        raise self._repeated(state, key)
                    leads_back = True
            if not leads_back:
                raise claims.refute(space, self.earlier.states, self.last.keys[parent - first])
            if perf_counter() > self.pause:
                self.progress.expanded = parent
                yield from self._rest(len(keys))
        return new

    def _rule_out_costs(self, states: list[Any]) -> Working[None]:
        """A move from the rest of the last layer could reach a solution for less, if it has a cost of its own."""
        from clew.search.graph.pairs import gives_only_pairs

        if gives_only_pairs(getattr(self.space.problem.children, "__func__", None)):
            return
        self.space.history.begin(TRIFLING_SECONDS)
        with self.space.history.aside():
            for state in states:
                if self.space.shows_cost(state):
                    raise CostOnMove
                yield from self._rest(0)

    def _place(self, new: Layer) -> list[list[Any]]:
        parts = self.depths.items(), self.last.states, new.states, self.sizes, self.parents, self.moves
        return [list(part) for part in parts]

    def _prove(self) -> Working[None]:
        """Try the moves of a last layer that is unproven and is not about to be expanded."""
        if self._is_unproven:
            for key, state in zip(*self.last, strict=True) if self.earlier.keys else ():
                if not any(self.depths.get(edge.key) == self._least_depth for edge in self.space.edges(state)):
                    raise claims.refute(self.space, self.earlier.states, key)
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
        space, has_old = self.space, len(self.depths) > len(self.earlier.keys) + len(self.last.keys) + new
        if (space.reversible or space.graded) and has_old and self.forgot is None:
            size = BYTES_PER_ENTRY + bytes_of(self.last.keys[-1])
            try:
                self.progress.control.require(2 * (self.nodes + new) * size)
            except Stop:
                self._forget()

    def _repeated(self, state: Any, key: Hashable) -> InputError:
        is_true = self.depths[key] == len(self.sizes) - 1 or not self.progress.saved
        lesser = self.depths[key] if is_true else None
        return claims.refute(self.space, [state], key, (lesser, len(self.sizes)))


def _snapshot(depths: dict[Hashable, int], least: int, last_depth: int, last: list[Hashable]) -> Snapshot:
    old = [key for key, depth in depths.items() if depth < least and depth < last_depth]
    return plain_snapshot(old, [key for key, depth in depths.items() if least <= depth < last_depth], last)


def path_to(node: int, parents: Any, steps: Any) -> list[Any]:
    """Return the steps that lead from node 0 to `node`."""
    path = []
    while node:
        path.append(steps[node])
        node = parents[node]
    return path[::-1]
