"""A run with a checkpoint: it starts where the file says, and saves as it goes and however it is stopped."""

from collections.abc import Generator, Iterable
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any

from clew.errors import warn
from clew.problem import Problem
from clew.result import Status
from clew.run.checkpoint import Checkpoint
from clew.run.runner import Run
from clew.run.signals import Signals
from clew.search.protocol import Search, Snapshot, Steps, Stop
from clew.search.request import Request


class ResumableRun(Run):
    """Saves only between steps or after a `Stop`, when the search's snapshot and its tally agree."""

    def __init__(self, search: Search, request: Request, problem: Problem[Any, Any], path: str) -> None:
        super().__init__(search, request, problem)
        self._checkpoint, self._signals = Checkpoint(path, problem, request, search), Signals()
        # A search with no snapshot lists its solutions again, and these many were delivered before.
        self._to_skip = 0
        self._before_batch = 0, 0, 0

    def _take_steps(self, steps: Steps) -> Generator[Iterable[Any], None, None]:
        with closing(self._checkpoint), ExitStack() as ending:
            ending.callback(self._end, steps)  # The checkpoint notes how the search leaves the user's data.
            self._restore()
            try:
                batches = super()._take_steps(steps)
                while batch := self._next_batch(batches):
                    try:
                        yield batch
                    except (GeneratorExit, KeyboardInterrupt):
                        self._save_as_before_batch()
                        raise
            except Stop:
                if not self._save() and self.saved is None and self.tally.nodes:
                    warn(f"this solver cannot save its place yet, so nothing was written to {self.request.checkpoint}")
                self._heed_signals()
                raise
            self._save()
            self._heed_signals()

    def _next_batch(self, batches: Steps) -> Iterable[Any] | None:
        with self._signals.deferred():
            return next(batches, None)

    def _restore(self) -> None:
        numbers, self.saved = self._checkpoint.open()
        self.tally.nodes, self.tally.promising, self.tally.count = numbers
        self._nodes_at_start = self.tally.nodes
        self._to_skip = 0 if self.saved else self.tally.count

    def _step(self, steps: Steps) -> Iterable[Any] | None:
        if self._checkpoint.due:
            self._save()
        self._before_batch = self.tally.nodes, self.tally.promising, self.tally.count
        batch = super()._step(steps)
        if batch and self._to_skip:
            batch = list(batch)
            skipped = min(self._to_skip, len(batch))
            self._to_skip -= skipped
            self._nodes_at_start = self.tally.nodes
            return batch[skipped:]
        return batch

    def _check(self, weigh: bool = True) -> None:
        self._heed_signals()
        super()._check(weigh)

    def _heed_signals(self) -> None:
        # Also after the last step and the last save: the program was told to stop, whatever became of the search.
        if self._signals.received:
            raise Stop(Status.INTERRUPTED)

    def _save(self) -> bool:
        """Save, and say whether there was anything to save."""
        tally = self.tally
        with self._signals.deferred():
            if self.snapshot:
                self._checkpoint.save((tally.nodes, tally.promising, tally.count), self.snapshot)
            elif self.request.goal.lists and self.saved is None:
                self._checkpoint.save((0, 0, tally.count), lambda: Snapshot(None))
            else:
                return False
        return True

    def _save_as_before_batch(self) -> None:
        # The reader left in the midst of a batch, perhaps before dealing with the last solution that it took.
        nodes, promising, count = self._before_batch
        tally, self.tally = self.tally, replace(self.tally, nodes=nodes, promising=promising, count=count)
        try:
            self._save()
        finally:
            self.tally = tally
