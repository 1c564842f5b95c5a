"""What only a *script* does: a function of the user's that is run for its effects, and not as part of a search.

Its text goes in UTF-8 into a buffer, which its *host* in the interpreter empties now and then. A byte that no text has
names the stream, or asks for a flush.
"""

import sys
from operator import index
from typing import Any

from clew.compiler.runtime.context import HOST
from clew.compiler.runtime.primitives import context, copy, fence, give_up, indexes, is_script, machine, raw_at, refuse
from clew.compiler.runtime.table import Struct, cold, implements, unchecked
from clew.compiler.runtime.text import SIZE, as_text

TEXT_BYTES = 1 << 16
STDOUT, STDERR, FLUSH = 0xFF, 0xFE, 0xFD


class Stream(Struct):
    """`sys.stdout` or `sys.stderr`."""

    mark: int

    def write(self, text: Any) -> int:
        if not isinstance(text, str):
            give_up()
        _write(self.mark, as_text(text))
        return len(text)

    def flush(self) -> None:
        _put(self.mark)
        _put(FLUSH)


@implements(print)
def print_(*values: Any, sep: Any = None, end: Any = None, file: Any = None, flush: Any = False) -> None:
    if not is_script():
        refuse("print() does not compile; remove it, or watch the search with clew.trace")
    stream = Stream(STDOUT) if file is None else file
    if not isinstance(stream, Stream):
        refuse("print() compiles only with file=sys.stdout or file=sys.stderr, written out")
    sep, end = " " if sep is None else sep, "\n" if end is None else end
    if not isinstance(sep, str) or not isinstance(end, str):
        give_up()
    for place in indexes(len(values)):
        if place:
            stream.write(sep)
        stream.write(str(values[place]))
    stream.write(end)
    if flush:
        stream.flush()


@cold
@unchecked
def _write(mark: int, text: Any) -> None:
    thread, done, size = context(), 0, text.extent & SIZE
    if mark != thread.stream:
        _put(mark)
    while done < size:
        count = min(size - done, _room())
        copy(text.units, done, raw_at("B", thread.text), thread.written, count)
        thread.written += count
        done += count


@cold
@unchecked
def _put(mark: int) -> None:
    thread = context()
    _room()
    raw_at("B", thread.text)[thread.written] = thread.stream = mark
    thread.written += 1


@unchecked
def _room() -> int:
    thread = context()
    if thread.written == TEXT_BYTES:
        fence()
        machine(HOST, None, thread)
        fence()
    if thread.written == TEXT_BYTES:
        give_up()
    return TEXT_BYTES - thread.written  # type: ignore[no-any-return]


@implements(sys.setrecursionlimit)
def setrecursionlimit(limit: Any, /) -> None:
    thread = context()
    if not is_script():
        refuse("sys.setrecursionlimit() does not compile; call it before the search")
    depth = thread.recursion_limit - thread.most_calls + thread.calls
    if not min(thread.recursion_limit, 2 * depth + 100) <= limit < 2**31:  # Python refuses one that is too low.
        give_up()
    thread.most_calls += index(limit) - thread.recursion_limit
    thread.recursion_limit = index(limit)


@implements(sys.getrecursionlimit)
def getrecursionlimit() -> Any:
    if not is_script():
        refuse("sys.getrecursionlimit() does not compile; call it before the search")
    return context().recursion_limit
