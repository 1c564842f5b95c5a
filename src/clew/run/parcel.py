"""A search on its way to another process, and what comes back. `work` is all that a worker ever runs."""

import threading
import traceback
import uuid
import weakref
import zlib
from collections import OrderedDict
from dataclasses import replace
from typing import Any

from clew.errors import InputError, gathered_warnings, warn
from clew.search.protocol import Budget, History, Incumbent, Outcome, Worker
from clew.search.shipping import Classes, dumps, loads, pack, unpack
from clew.version import __version__

# How many searches a worker keeps ready, so that each is unpacked and compiled once.
KEPT_SEARCHES = 4

_sent: weakref.WeakValueDictionary[str, "Parcel"] = weakref.WeakValueDictionary()
_received: OrderedDict[str, tuple[Worker[Any], Classes]] = OrderedDict()
_receiving = threading.Lock()


class Parcel:
    """A search, packed once. The token tells a worker whether it has unpacked it already."""

    def __init__(self, worker: Worker[Any]) -> None:
        self.worker, self.token = worker, f"{__version__} {uuid.uuid4().hex}"
        try:
            content, self.classes = pack(worker, getattr(worker, "problem", None))
        except Exception as error:
            raise InputError(f"the problem cannot be sent to another process: {error}") from None
        self.content = zlib.compress(content, 1)
        self._warned: set[str] = set()
        _sent[self.token] = self

    def order(self, task: Any, budget: Budget, incumbent: Incumbent | None) -> tuple[Any, ...]:
        """Return the arguments of `work` for one task."""
        return self.token, self.content, dumps((self.worker.export(task), budget, incumbent), self.classes)

    def read(self, reply: bytes) -> tuple[Outcome[Any], str]:
        """Return the outcome and the engine in a worker's reply, or raise the error in it."""
        outcome, engine, warnings = loads(reply, self.classes)
        for message in warnings:
            if message not in self._warned:  # Every worker may have the same to say.
                self._warned.add(message)
                warn(message)
        if isinstance(outcome, BaseException):
            raise outcome
        return replace(outcome, left=[self.worker.adopt(task) for task in outcome.left]), engine


def work(token: str, content: bytes, order: bytes) -> bytes:
    """Run one task in a worker. It may run twice, or on several threads at once."""
    classes: Classes = []
    warnings: list[str] = []
    gathering = gathered_warnings.set(warnings)
    try:
        worker, classes = _receive(token, content)
        task, budget, incumbent = loads(order, classes)
        outcome = worker.run(worker.adopt(task), budget, incumbent)
        outcome = replace(outcome, left=[worker.export(task) for task in outcome.left])
        return dumps((outcome, worker.engine, warnings), classes)
    except Exception as error:
        return dumps((_portable(error, classes), "", warnings), classes)
    finally:
        gathered_warnings.reset(gathering)


def _receive(token: str, content: bytes) -> tuple[Worker[Any], Classes]:
    if parcel := _sent.get(token):
        return parcel.worker, parcel.classes
    if not token.startswith(f"{__version__} "):
        raise InputError(f"a worker has Clew {__version__}, but this search needs {token.split()[0]}")
    with _receiving:
        if token not in _received:
            try:
                _received[token] = unpack(zlib.decompress(content))
            except Exception as error:
                raise InputError(f"a worker cannot load the problem: {error}") from None
            if len(_received) > KEPT_SEARCHES:
                _received.popitem(last=False)
        _received.move_to_end(token)
        return _received[token]


def _portable(error: Exception, classes: Classes) -> Exception:
    frames = traceback.extract_tb(error.__traceback__)
    try:
        error = loads(dumps(error, classes), classes)
    except Exception:  # Not every exception survives pickling.
        error = RuntimeError(f"{type(error).__name__}: {error}")
    if not isinstance(error, InputError | History):
        error.add_note("In a worker:\n" + "".join(frames.format()).rstrip())
    vars(error)["frames_in_worker"] = [
        traceback.FrameSummary(frame.filename, frame.lineno, frame.name, line=frame.line) for frame in frames
    ]
    return error
