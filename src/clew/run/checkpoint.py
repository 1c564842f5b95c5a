"""A search's checkpoint: whose it is, who may use it, and what goes in it."""

import contextlib
import os
from collections.abc import Callable
from time import perf_counter
from typing import Any

from clew.errors import InputError, warn
from clew.problem import Problem
from clew.run import archive
from clew.run.identity import Identity
from clew.search.protocol import Search, Snapshot, StepSearch, Unsavable
from clew.search.request import Request

SAVE_SECONDS = 30.0
# Saving a large layer takes long. It is put off so that it takes no more than this share of the time.
SAVING_SHARE = 0.1

PLAIN_KINDS = ("tree", "graph")

# The nodes, the promising nodes and the solutions that lie behind a snapshot.
Numbers = tuple[int, int, int]


def saved_by_specialist(path: str) -> bool | None:
    """Say which sort of engine saved the checkpoint at `path`, or `None` if there is none yet."""
    if not os.path.exists(path):
        return None
    with contextlib.closing(archive.Archive(path)) as saved:
        return saved.record.get("kind") not in PLAIN_KINDS


class Checkpoint:
    """The file that one run owns from `open` to `close`."""

    def __init__(self, path: str, problem: Problem[Any, Any], request: Request, search: Search) -> None:
        self._name, self._path = path, os.path.realpath(path)
        self._identity = Identity(problem, self._path)
        self._subject: dict[str, Any] = {
            "verb": request.goal.name,
            "unique": request.unique,
            "kind": _kind(search),
        }
        if isinstance(search, StepSearch) and request.goal.lists:
            self._subject["seed"] = request.seed
        self._held = contextlib.ExitStack()
        self._interval = _save_seconds()
        self._next_save = perf_counter() + self._interval
        self._written: Snapshot | None = None
        self._failed = False

    def open(self) -> tuple[Numbers, Snapshot | None]:
        """Take the lock, and return what was saved, if anything. Refuse a file that is not this search's."""
        self._lock()
        if not os.path.exists(self._path):
            self._subject |= self._identity.describe()
            return (0, 0, 0), None
        saved = self._held.enter_context(contextlib.closing(archive.Archive(self._name)))
        record = saved.record
        self._subject |= self._identity.describe(record)
        if cause := self._difference(record):
            raise InputError(f"{self._name} {cause}; it was left as it is, so name another file or delete it")
        saved.verify()
        saved.let_go()
        state = record["state"]
        return (record["nodes"], record["promising"], record["count"]), None if state is None else Snapshot(
            state, saved
        )

    @property
    def due(self) -> bool:
        return perf_counter() >= self._next_save

    def save(self, numbers: Numbers, take_snapshot: Callable[[], Snapshot]) -> None:
        """Write the file. If the search or the disk cannot, warn once, keep the last good file, and go on."""
        started = perf_counter()
        try:
            if (snapshot := take_snapshot()) is not self._written:
                record = self._subject | dict(zip(("nodes", "promising", "count"), numbers, strict=True))
                record |= {"state": snapshot.state, "arrays": list(snapshot.arrays)}
                archive.write(self._path, record, snapshot.arrays)
                self._written, self._failed = snapshot, False
        except OSError as error:
            self._warn(f"{self._name} could not be saved ({error.strerror}); the last good checkpoint is kept")
        except Unsavable as cause:
            start = "the last good checkpoint" if os.path.exists(self._path) else "the root"
            if cause.args:
                self._warn(f"{cause}; a resume will start from {start}")
        self._next_save = perf_counter() + max(self._interval, (perf_counter() - started) / SAVING_SHARE)

    def _warn(self, message: str) -> None:
        if not self._failed:
            warn(message)
        self._failed = True

    def close(self) -> None:
        self._held.close()
        self._identity.close()

    def _lock(self) -> None:
        import filelock

        if not os.path.isdir(os.path.dirname(self._path)):
            raise InputError(f"{self._name}: no such folder")
        try:
            self._held.enter_context(filelock.FileLock(f"{self._path}.lock", thread_local=False).acquire(timeout=0))
        except filelock.Timeout:
            raise InputError(f"{self._name} is in use by another run; it was left as it is") from None
        except OSError as error:
            raise InputError(f"{self._name} cannot be written: {error.strerror}") from None
        self._held.callback(self._remove_lock_file)

    def _remove_lock_file(self) -> None:
        # This happens while the lock is still held. A run that has the removed file open notices, and tries anew.
        with contextlib.suppress(OSError):
            os.remove(f"{self._path}.lock")

    def _difference(self, record: dict[str, Any]) -> str | None:
        name = record.get("problem")
        causes = {
            "problem": f"belongs to another problem, {name}",
            "data": f"belongs to another problem: {name} with other arguments",
            "verb": f"belongs to `{record.get('verb')}`, not `{self._subject['verb']}`",
            "unique": f"was saved {'with' if record.get('unique') else 'without'} `unique`",
            "python": f"was saved under Python {record.get('python')}, and only that can tell if the code was edited",
            "code": f"was saved before an edit to the code of {name}, or to a helper or constant that it uses",
            "root": f"was saved when {name}.root gave another state, as it does if a file that it reads has changed",
            "kind": "was saved by another engine, which engine auto would follow",
            "seed": f"was saved with seed {record.get('seed')}",
        }
        if "root" not in record:  # The first release did not note it.
            del causes["root"]
        return next((cause for key, cause in causes.items() if record.get(key) != self._subject.get(key)), None)


def _save_seconds() -> float:
    text = os.environ.get("CLEW_SAVE_SECONDS") or SAVE_SECONDS
    try:
        return float(text)
    except ValueError:
        raise InputError(f"CLEW_SAVE_SECONDS must be a number, not {text!r}") from None


def _kind(search: Search) -> str:
    if isinstance(search, StepSearch):
        return "specialist" if search.engine == "specialist" else "graph"
    return search.kind
