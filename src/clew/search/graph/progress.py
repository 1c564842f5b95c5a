"""What a graph search has established, kept in the runner's tally and snapshot."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from time import thread_time
from typing import Any

from clew.errors import InputError, warn
from clew.result import Status
from clew.search.graph.history import LOOKING_SHARE
from clew.search.graph.literals import encode
from clew.search.graph.saving import Save, Saved
from clew.search.graph.space import Path, Space
from clew.search.history.stored import NotPlain
from clew.search.protocol import Control, Snapshot, Stop

LAYERS_FORESEEN = 10
# What storing a problem's data may take in any case.
STORING_SECONDS = 0.1


class Lazily:
    """States that are produced anew each time they are iterated over."""

    def __init__(self, produce: Callable[[], Iterable[Any]]) -> None:
        self._produce = produce

    def __iter__(self) -> Iterator[Any]:
        return iter(self._produce())

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class Progress:
    """The tally only ever advances, so an engine that takes over may start again without losing what is known.

    Attributes:
        saved: Where an earlier run left off.
        path: The solution, which is not yet in the tally.
        depth: The number of whole layers.
        expanded: The states whose children have been made, for the ETA.
        mean_heuristic: That of the states that compiled A* has expanded.
    """

    def __init__(self, space: Space, control: Control) -> None:
        self.space, self.control, self.tally = space, control, control.tally
        # A layer that an earlier run left unfinished is made again, but its states do not count against this run.
        self.most_nodes = self.tally.nodes + control.nodes_left
        self.saved: Saved | None = None
        self.path: Path | None = None
        self.depth = self.expanded = self._earlier = 0
        self.mean_heuristic = 0.0
        self._keeps_saved = self._has_warned = False
        # The latest place that is stored with the problem's data, and why no later one can be.
        self._stored: Callable[[], Snapshot] | None = None
        self._not_plain = ""
        self._started, self._storing_seconds = thread_time(), 0.0
        self._snapshot: Callable[[], Snapshot] | None = None
        if control.request.checkpoint and not space.seeks and space.history.can_undo:
            self._check_savable()
        if not space.seeks:
            self._resume(control.saved)

    def visit(self, nodes: int) -> None:
        """Note that the search has met this many states in all, and stop it if the node limit forbids that."""
        self.tally.nodes = self.tally.promising = max(self.tally.nodes, self._earlier + min(nodes, self.most_nodes))
        if nodes > self.most_nodes:
            raise Stop(Status.NODE_LIMIT)

    @property
    def expansions(self) -> int:
        """In a search by cost, the states that it has expanded."""
        return self.tally.nodes - self._earlier

    def count_afresh(self) -> None:
        """Add the nodes of a new pass to those so far, since it does not merely repeat them."""
        self._earlier, self.most_nodes = self.tally.nodes, self.control.nodes_left

    def add_layer(self, sizes: list[int], nodes: int, forgot: int | None, last: Callable[[], Iterable[Any]]) -> None:
        """Record that the last of `sizes` is whole. `nodes` is their sum, and `last` gives its states in order."""
        self.visit(nodes)
        if len(sizes) < self.depth:
            return
        self.depth, self.tally.reason = len(sizes), None
        if self.space.graded and forgot is not None and forgot < self.depth:
            self.tally.reason = f"graded = True is unchecked from depth {forgot}, since older layers were not kept"
        if self.space.seeks:
            self.rule_out(self.depth)
        else:
            self.tally.layers += sizes[len(self.tally.layers) :]
            self.tally.count, self.tally.last = nodes, Lazily(last)

    def keep_place(self, sizes: list[int], forgot: int | None, save: Save) -> None:
        """Record how to go on after the last of `sizes`."""
        if (depth := len(sizes)) < self.depth or self.space.seeks:
            return

        def snapshot() -> Snapshot:
            state, arrays = save()
            return Snapshot({**state, "sizes": sizes[:depth], "forgot": forgot}, arrays)

        self._snapshot = cache(snapshot)
        self._stored = self._stored if self.space.history.has_shown else None
        if self.control.request.checkpoint and not self._keeps_saved:
            self.control.snapshot = self._save

    def keep_history(self, *, is_plain_pass: bool) -> None:
        """Between two layers, look for history, and store the place with the data, if that takes little time.

        Only the plain pass can go on from such a place, and not from canonical forms.
        """
        history = self.space.history
        if not self.control.request.checkpoint or not self._snapshot or not history.can_undo:
            return
        if self._storing_seconds < STORING_SECONDS + LOOKING_SHARE * ((started := thread_time()) - self._started):
            has_changed = history.changed()
            if is_plain_pass and not self.space.canonical and not self._not_plain:
                try:
                    self._stored = partial(_with_changes, self._snapshot, history.changes() if has_changed else [])
                    if has_changed:  # The layers that a snapshot reads will move on, and the next may not be stored.
                        self._snapshot()
                except (NotPlain, RecursionError) as error:
                    self._not_plain = f"it changes data that is not plain ({error})"
            self._storing_seconds += thread_time() - started

    def retract(self) -> None:
        """Withdraw all that was found, since the problem's history may have made it false."""
        tally = self.tally
        tally.layers, tally.last, tally.bound, tally.reason, tally.exhausted = [], (), None, None, False
        self.depth = tally.count = tally.nodes = tally.promising = 0
        self.saved = self.path = self._snapshot = None

    def latest(self) -> Saved | None:
        """Return the furthest place that another engine can go on from."""
        return Saved(self._snapshot(), self.space) if self._snapshot else self.saved

    def rule_out(self, bound: Any) -> None:
        """Record that no solution costs less than `bound`."""
        if self.tally.bound is None or bound > self.tally.bound:
            self.tally.bound = bound

    def goes_deeper(self, sizes: list[int]) -> bool:
        """Say whether `max_depth` allows another layer."""
        most = self.control.request.max_depth
        return most is None or len(sizes) <= most

    def cut_off(self) -> None:
        """Record that the search ends at `max_depth`."""
        self.tally.nodes = self.tally.promising = self.tally.count

    def solve(self, path: Path, nodes: int) -> None:
        """Record the solution."""
        self.visit(nodes)
        self.tally.nodes = self.tally.promising = self._earlier + nodes
        self.path = path

    def exhaust(self, states: int) -> None:
        """Record that these are all the states there are."""
        self.tally.exhausted = True
        if self.space.seeks:
            symmetry = ", up to symmetry" if self.space.is_symmetric else ""
            which = "states that `dominance` leaves" if self.space.has_dominance else "reachable states"
            many = f"no solution lies among all {states:,} {which}{symmetry}"
            few = ("the start is not promising", "the start is no solution, and no move leads anywhere else")
            self.tally.reason = "; ".join(filter(None, [many if states > 1 else few[states], self.tally.reason]))

    def fraction(self) -> float | None:
        """Guess the share that is done, if `max_depth` ends the search, as though layers went on growing as now."""
        sizes, most = self.tally.layers, self.control.request.max_depth
        if most is None or not 3 <= len(sizes) <= most <= len(sizes) + LAYERS_FORESEEN:
            return None
        growth = (sizes[-1] / sizes[-3]) ** 0.5
        ahead = sum(sizes[-1] * growth**step for step in range(1, most - len(sizes) + 1))
        return float(self.expanded / (self.tally.count + ahead))

    def _save(self) -> Snapshot:
        cause = self._not_plain or self.space.history.cause
        if self._snapshot and not cause:
            return self._snapshot()
        if cause and (self._not_plain or not self._stored) and not self._has_warned:
            self._has_warned, start = True, "an earlier layer" if self._stored else "the root"
            warn(f"a resume of {self.space.name} will start from {start}: {cause}")
        return self._stored() if self._stored else Snapshot(None)

    def _resume(self, snapshot: Snapshot | None) -> None:
        self.tally.count = 0
        if snapshot is None or snapshot.state is None or not self.space.history.can_undo:
            return
        saved = Saved(snapshot, self.space)
        # A checkpoint that lies past `max_depth` has forgotten the layer that is asked for, and is too dear to lose.
        self._keeps_saved = not self.goes_deeper(saved.sizes[:-1])
        if not self._keeps_saved:
            self.saved, self.depth = saved, len(saved.sizes)
            self.control.snapshot = lambda: snapshot
            self._stored = None if saved.changes is None else self.control.snapshot

    def _check_savable(self) -> None:
        with self.space.history.aside():
            if not self.space.keys_are_states() and not self.space.history.changed():
                raise InputError(
                    f"a checkpoint holds canonical forms, so {self.space.name}.canonical must return a state"
                )
        for key, root in self.space.start.items():
            encode(key if self.space.is_symmetric else root)


def _with_changes(snapshot: Callable[[], Snapshot], changes: list[Any]) -> Snapshot:
    state, arrays = snapshot()
    return Snapshot({**state, "changes": changes}, arrays)
