"""While a specialist waits for the compiler, the plain model counts in its place, and may well finish first.

Only a count is the same from both. Which solution comes first is the specialist's own, and must not depend on a race.
"""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import replace
from time import perf_counter
from typing import Any

from clew.result import Status
from clew.run.runner import Run, steps_of
from clew.search.builtin import Builtin
from clew.search.plain import plain_search
from clew.search.protocol import Control, Search, Steps, StepSearch, Stop
from clew.search.request import Request

TURN_SECONDS = 0.2


def may_have_understudy(search: Search, request: Request) -> bool:
    """Say whether the model may stand in. A node limit is in the specialist's own terms."""
    is_free = request.engine == "auto" and request.node_limit is None and request.executor is None
    return request.goal.counts and not request.goal.in_graph and search.engine == "specialist" and is_free


class UnderstudiedRun(Run):
    """A specialist's count. The model's is a run of its own, which begins at the first wait."""

    problem: Builtin[Any, Any]

    def _take_steps(self, steps: Steps) -> Generator[Iterable[Any], None, None]:
        with closing(self._count_model()) as self._understudy:
            yield from super()._take_steps(steps)

    def _check(self, weigh: bool = True) -> None:
        super()._check(weigh)
        if self.awaited:
            deadline = perf_counter() + TURN_SECONDS
            while not self.awaited.done() and perf_counter() < deadline and next(self._understudy, None):
                pass

    def _count_model(self) -> Generator[Iterable[Any], None, None]:
        # The compiler needs a core too.
        workers = max(1, self.request.workers - 1)
        request = replace(self.request, workers=workers, time_limit=self.time_left, progress=False)
        search = plain_search(self.problem._model(request), request)

        def pausing(control: Control) -> Steps:
            return ([None] for _ in steps_of(search, control))

        run = Run(StepSearch(pausing, search.engine), request, quiet=True)
        yield from run.batches()
        if run.status is Status.COMPLETE:
            self.tally, self.engine = run.tally, run.engine
            raise Stop(Status.COMPLETE)
