"""The lazy iterator that `solutions` and `reachable` return."""

from collections.abc import Iterator
from typing import Any

from clew.result import Result
from clew.run.runner import Run


class Stream(Iterator[Any]):
    """Answers, found as they are asked for."""

    def __init__(self, run: Run) -> None:
        self._run, self._answers = run, run.answers()

    def __next__(self) -> Any:
        return next(self._answers)

    def close(self) -> None:
        """End the search early. Dropping the iterator does the same."""
        self._answers.close()

    @property
    def result(self) -> Result:
        """How the search ended; `count` is the answers delivered. Before the end, the status is `interrupted`."""
        return self._run.result()
