"""A tree search in a checkpoint. To the scheduler's keys it adds:

    tasks    each as [path, floor, digest of the children on the path]
    witness  the best solution, as a task of its own or as {"solution": ..., "value": ...}
    history  only if a replay does not lead to the walk's place: {"changes", "landmarks", "digest"}

With history there is one task, whose digest is null. Data that steers `children` shifts the indexes of a path, so
the way down is found by a *landmark* for each level: a digest of the suspended call, but for its mutable objects.
Then the `changes` go back into the user's data, and the place must have the saved `digest`.
"""

from contextlib import closing
from itertools import islice
from typing import Any

from clew.errors import warn
from clew.search.goals import Found
from clew.search.history.digest import Digester
from clew.search.history.snapshot import DataSnapshot
from clew.search.history.stored import Codec, NotPlain
from clew.search.protocol import Budget, Outcome, Unsavable
from clew.search.tree.branch import MOST_UNWOUND, Branch, Descent, Path
from clew.search.tree.live import LiveWalk
from clew.search.tree.places import OrderChanged
from clew.search.tree.walk import walk


class Saver:
    """Make this before the live walk visits a node."""

    def __init__(self, live: LiveWalk) -> None:
        self._live, self._problem, self._root = live, live.problem, live.descent.state
        self.places = live.places()
        self._start = None if self.places.is_trusted else DataSnapshot(live.problem, also=self._root)
        self._witnessed: tuple[Found | None, Any] = None, None

    def shared(self, tasks: list[Branch], found: Found | None) -> dict[str, Any]:
        """Return the state of a search whose tasks are known to replay."""
        return {"tasks": list(map(self._export, tasks)), "witness": self._witness(found) if found else None}

    def live(self, tasks: list[Branch], found: Found | None) -> dict[str, Any]:
        """Return the state of the live walk. If the reader has broken off, `tasks` are those before its solution."""
        live, places = self._live, self.places
        if live.to_skip or (tasks != live.left and not self._walks_here(tasks[0])):
            raise Unsavable
        if tasks != live.left:
            return self.shared(tasks, found)
        if not tasks or places.agree(live.descent, tasks[0].path):
            return self.shared(tasks, found) | ({} if tasks else self._last_changes())
        if not places.can_replay:
            raise self._unsavable(f"it draws on {places.data.obstacle}")
        history = self._history()
        return {**self.shared([], found), "tasks": [(tuple(live.descent.path), 0, None)], "history": history}

    def resume(self, state: dict[str, Any]) -> tuple[list[Branch], Found | None] | None:
        """Return the tasks and the solution of a saved search, or `None` if it must start again."""
        history, live = state.get("history"), self._live
        found = None if state["witness"] is None else self._recall(state["witness"])
        if history is None:
            tasks = list(map(self._adopt, state["tasks"]))
            if len(tasks) == 1 and not tasks[0].floor:
                live.descent, live.left = Descent(self._problem, tasks[0].path, self._root), tasks
            live.left = live.left if tasks else []
            return tasks, found
        if not state["tasks"]:
            self._codec().apply_changes(history["changes"])
            live.left = []
        elif descent := self._rebuild(state["tasks"][0][0], history):
            live.descent, live.left = descent, descent.rest(0)
        else:
            assert self._start
            self._start.restore()
            warn(f"{type(self._problem).__name__} cannot get back to its saved place, so it starts from the root")
            return None
        return live.left, found

    def _export(self, task: Branch) -> Any:
        return (*task, self.places.lasting_digest(task.path))

    def _adopt(self, data: Any) -> Branch:
        task = Branch(*data[:2])
        if self._export(task) != tuple(data):
            raise OrderChanged.of(self._problem)
        return task

    def _walks_here(self, task: Branch) -> bool:
        """Say whether a replay of `task`, walked to its first solution, comes to the live walk's place."""
        places = self.places
        if places.is_trusted or not places.can_replay:
            return places.is_trusted
        here = places.of(self._live.descent)
        with places.aside(), closing(Descent(self._problem, task.path)) as descent:
            next(walk(descent, 0, self._live.goal, Budget(1.0), None, Outcome(), lambda _: None), None)
            return places.of(descent) == here

    def _history(self) -> dict[str, Any]:
        descent, start = self._live.descent, self._start
        assert start
        try:
            history = {
                "changes": self._codec().write_changes(descent.state, descent.levels),
                "landmarks": [self._landmark(descent, depth) for depth in range(len(descent.levels))],
                "digest": self.places.of(descent).hex(),
            }
        except (NotPlain, RecursionError) as error:
            raise self._unsavable(f"it changes data that is not plain ({error})") from None
        with start.undoing():
            if not (trial := self._rebuild(tuple(descent.path), history)):
                raise self._unsavable("the order of its moves depends on the moves made before")
            trial.close()
        return history

    def _last_changes(self) -> dict[str, Any]:
        """A search that has ended leaves its results in the user's data, and so should its resume."""
        try:
            changes = self._start and self._codec().write_changes()
        except (NotPlain, RecursionError):
            return {}
        return {"history": {"changes": changes}} if changes else {}

    def _rebuild(self, path: Path, history: dict[str, Any]) -> Descent | None:
        descent = Descent(self._problem, root=self._root)
        try:
            for depth, (index, landmark) in enumerate(zip(path, history["landmarks"], strict=True)):
                descent.open()
                steps = islice(iter(descent.step, False), index + MOST_UNWOUND)
                if not any(descent.path[-1] >= index and self._landmark(descent, depth) == landmark for _ in steps):
                    break
                descent.path[-1] = index
            else:
                self._codec().apply_changes(history["changes"])
                if self.places.of(descent).hex() == history["digest"]:
                    return descent
        except Exception:  # The methods have been given data that no walk gave them, and may fail in any way.
            pass
        descent.close()
        return None

    def _landmark(self, descent: Descent, depth: int) -> str:
        digester = Digester(self.places.data.reach, in_outline=True)
        return digester.of((descent.moves[depth], descent.levels[depth]))[:8].hex()

    def _witness(self, found: Found) -> Any:
        if found is not self._witnessed[0]:
            self._witnessed = found, self._as_task(found) or self._as_data(found)
        return self._witnessed[1]

    def _as_task(self, found: Found) -> Any:
        if found.witness is None or not self.places.can_replay:
            return None
        try:
            task = self._export(Branch(found.witness, len(found.witness)))
            if self.places.is_trusted:
                return task
            digester = Digester(self.places.data.reach)
            return task if digester.of(self._recall(task)[:2]) == digester.of(found[:2]) else None
        except Exception:  # Under history, a replay may go anywhere.
            return None

    def _as_data(self, found: Found) -> dict[str, Any]:
        try:
            codec = self._codec()
            return {"solution": codec.write(found.solution), "value": codec.write(found.value)}
        except (NotPlain, RecursionError) as error:
            raise self._unsavable(f"its solution cannot be replayed, and is not plain ({error})") from None

    def _recall(self, witness: Any) -> Found:
        if isinstance(witness, dict):
            return Found(self._codec().read(witness["solution"]), self._codec().read(witness["value"]))
        path = self._adopt(witness).path
        with self.places.aside(), closing(Descent(self._problem, path)) as descent:
            value = self._problem.value(descent.state) if self._live.goal.optimises else None
            return Found(self._live.answer(descent), value, path)

    def _codec(self) -> Codec:
        assert self._start
        return Codec(self._start)

    def _unsavable(self, cause: str) -> Unsavable:
        return Unsavable(f"{type(self._problem).__name__} cannot save its place, since {cause}")
