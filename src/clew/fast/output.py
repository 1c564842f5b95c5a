"""What compiled code prints: taking it from its buffer, and leaving it out when the work is done again."""

import codecs
import ctypes
import re
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from clew.compiler.runtime.context import Context
from clew.compiler.runtime.script import FLUSH, STDERR, STDOUT
from clew.run.signals import Signals

_NAMES = {STDOUT: "stdout", STDERR: "stderr"}
_MARKS = re.compile(b"([%c-%c])" % (FLUSH, STDOUT))


class Unwritten(Exception):
    """A stream has raised an error, which the interpreter is to meet at the line that prints."""


class Output:
    """Counts the characters that each stream has been given, over all the attempts at one call."""

    def __init__(self) -> None:
        self._given = dict.fromkeys(_NAMES.values(), 0)
        self.begin()

    @property
    def has_written(self) -> bool:
        return any(self._given.values())

    def begin(self) -> None:
        self._made, self._name = dict.fromkeys(self._given, 0), "stdout"
        self._text = codecs.getincrementaldecoder("utf-8")("surrogatepass")

    def drain(self, context: Context) -> None:
        """Write out what is in the buffer. Ctrl-C waits for that, since the work that made it will be kept."""
        if context.written:
            with (signals := Signals()).deferred((signal.SIGINT,)):
                taken, context.written = ctypes.string_at(context.text, context.written), 0
                self._write_all(taken)
            if signals.received:
                raise KeyboardInterrupt

    def _write_all(self, taken: bytes) -> None:
        try:
            for piece in filter(None, _MARKS.split(taken)):
                if piece[0] in _NAMES:
                    self._name = _NAMES[piece[0]]
                elif (stream := getattr(sys, self._name)) is not None:
                    stream.flush() if piece[0] == FLUSH else self._write(stream, self._text.decode(piece))
        except Exception as error:
            raise Unwritten from error

    def _write(self, stream: Any, text: str) -> None:
        name = self._name
        if new := text[max(0, self._given[name] - self._made[name]) :]:
            stream.write(new)
        self._made[name] += len(text)
        self._given[name] += len(new)

    @contextmanager
    def repeated(self) -> Iterator[None]:
        """Leave out of what this thread prints as much as has been written."""
        filters = [_Filter(name, count) for name, count in self._given.items() if count]
        try:
            yield
        finally:
            for each in filters:
                each.remove()


class _Filter:
    """Stands in for one of the streams, until it has dropped so many characters."""

    def __init__(self, name: str, count: int) -> None:
        self._name, self._left, self._stream, self._thread = name, count, getattr(sys, name), threading.get_ident()
        setattr(sys, name, self)
        # `print` goes on using a stream without a reference of its own, even once that has been replaced.
        _latest[name] = self

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        dropped = min(self._left, len(text)) if threading.get_ident() == self._thread else 0
        self._left -= dropped
        if not self._left:
            self.remove()
        if dropped < len(text):
            self._stream.write(text[dropped:])
        return len(text)

    def remove(self) -> None:
        self._left = 0
        if getattr(sys, self._name) is self:
            setattr(sys, self._name, self._stream)


_latest: dict[str, _Filter] = {}
