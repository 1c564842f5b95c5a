"""One call in compiled code.

It works on a copy of all the data that it reaches. Python's objects change only at the end, when the copy is written
back. If the code gives up or meets an error, the copy is dropped and the interpreter does the same work again.
"""

import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager
from time import thread_time
from types import FunctionType
from typing import Any, Protocol

from clew.compiler.codec.contents import put_all
from clew.compiler.codec.decoder import Decoder, Undecodable
from clew.compiler.front.leaving import has_objects
from clew.compiler.front.world import unset
from clew.compiler.ir.types import Origin
from clew.compiler.program import Exactly, compile_call, widen, without_collection
from clew.compiler.refusal import Ground, Overflow, Refusal
from clew.compiler.runtime.caches import Cached
from clew.compiler.runtime.context import RESULT
from clew.compiler.runtime.primitives import keywords
from clew.compiler.runtime.table import literal, unchecked
from clew.compiler.workspace import HEAP_BYTES, Workspace
from clew.fast.depth import Limit
from clew.fast.host import Host
from clew.fast.ledger import FREE_TRANSLATIONS, SPEED_UP, Ledger
from clew.fast.output import Output, Unwritten
from clew.machine import total_memory

# Work that ends with an exception of the user's own is repeated for its whole traceback, unless it took this long.
LONG_SECONDS = 0.02
# A heap that outgrows this mostly holds hash tables, which large pages make a quarter faster.
SMALL_HEAP_BYTES = 1 << 21
# The code may raise the limit of recursion as it runs, so its stack has room for this many levels.
MOST_CALLS = 1 << 19
# To fill a cache of Python's takes about as long as to work out its entries, and most functions are called only once.
# So one with more entries than this is at first left as it was, unless a hit in it might save an effect.
FEW_ENTRIES, CALLS_BEFORE_FILLING = 10_000, 2


class Door(Protocol):
    """What a call needs of its gate."""

    original: FunctionType
    ledger: Ledger

    def warn(self, how: str, causes: object) -> None: ...

    def interpreted(self) -> AbstractContextManager[None]: ...


@literal
@unchecked
def _call(function: Any, names: Any, values: Any, *given: Any) -> Any:
    return (function(*given, **keywords(names, values)),)


class Call:
    """
    Attributes:
        gain: The seconds that compiled code is taken to have saved.
        unexplained: What to say if it has given up for an error, which the interpreter then does not meet.
    """

    def __init__(self, gate: Door, given: tuple[Any, ...], named: dict[str, Any]) -> None:
        self._gate, self._ledger, self.output, self.gain = gate, gate.ledger, Output(), 0.0
        self._arguments = Exactly(gate.original), Exactly(tuple(named)), tuple(named.values()), *given
        self.unexplained = ""
        self._ending: Any = None
        self._interruption: BaseException | None = None
        self._saved, self._is_cache_lost = 0.0, False
        gate.ledger.native_calls += 1

    def run(self) -> tuple[Any] | None:
        """Return the result in a tuple, or `None` if the interpreter is to do the work."""

        def attempt() -> Any:
            self.load(_call)
            return self.finish(self.execute())

        return self.attempted(attempt, may_repeat=True)  # type: ignore[no-any-return]

    def attempted(self, attempt: Callable[[], Any], *, may_repeat: bool) -> Any:
        """Return what `attempt` does, or `None` where it gives up. Either way, note what that has gained."""
        started, self._saved = thread_time(), 0.0
        try:
            with _turn:
                while True:
                    try:
                        return attempt()
                    except Overflow as overflow:
                        widen(overflow)
                        if not may_repeat or self._interruption:
                            raise
        except Exception as error:
            if self._interruption:
                raise self._interruption from None
            if _is_from_signal(error):
                raise
            failure = error.with_traceback(None)  # Its frames hold views, which would keep a bytearray from growing.
        finally:
            gain = self._saved - (thread_time() - started)
            self.gain += gain
            self._ledger.note_gain(gain)
        self._explain(failure)
        return None

    def _explain(self, error: Exception) -> None:
        if isinstance(error, Refusal) and error.ground is not Ground.SUBSET:
            if error.python_raises:
                self.unexplained = f"{error.place}: compiled code cannot follow this line"
            elif not isinstance(error, Overflow):
                self._gate.warn("was run again in the slower interpreter", error)
        elif not isinstance(error, Unwritten):
            self._ledger.retire()
            causes = error if isinstance(error, Refusal) else f"compiling failed with {error!r}"
            self._gate.warn("runs in the slower interpreter", causes)

    def load(self, entry: Callable[..., Any], *first: Any) -> None:
        started, ledger = thread_time(), self._ledger
        try:
            program = compile_call(entry, *first, *self._arguments, is_script=True)
        except Refusal:
            self._saved += thread_time() - started
            raise
        self.workspace = workspace = Workspace(program, _HEAP_BYTES, most_calls=MOST_CALLS)
        workspace.heap.use_large_pages(SMALL_HEAP_BYTES)
        if program.faults is not ledger.faults and ledger.translations < FREE_TRANSLATIONS:
            ledger.faults, ledger.translations = program.faults, ledger.translations + 1
            self._saved += thread_time() - started
        own = {*map(id, first), *(id(box) for read, box in program.reads if read.fetch is unset)}
        self.given = [each for each in workspace.placed if id(each[2]) not in own]
        self._caches = [each for each in self.given if each[1].cls is Cached]
        self._host = Host(workspace, self.output)

    def execute(self) -> int:
        """Run the code until it ends or is interrupted, and return its status."""
        context = self.workspace.context
        context.recursion_limit, context.most_calls = Limit.own, Limit.own - _depth()
        status, self._seconds, self._interruption = self._host.run()
        if status < 0:
            fault = self.workspace.program.fault(status)
            is_ending = fault.kept and (fault.exception is SystemExit or self._seconds > LONG_SECONDS)
            if not is_ending and not (self._interruption and fault.exception is KeyboardInterrupt):
                raise self.workspace.program.why(status)
            self._ending = next((box for read, box in self.workspace.program.reads if read is fault.kept), None)
            self.given += [each for each in self.workspace.placed if each[2] is self._ending]
        return status

    def finish(self, status: int, check: Callable[[Decoder, int], None] = lambda *_: None) -> Any:
        """Write the copy back, and return the result. `check` is also told how many objects the changes have made."""
        try:
            decoder, result = self._decoded(status, check)
        except KeyboardInterrupt as error:
            self._interruption = error
            decoder, result = self._decoded(status, check)
        try:
            self._commit(decoder)
        except BaseException as error:
            self._interruption = error
            self._commit(decoder)
        self._saved += 0.0 if self._is_cache_lost else SPEED_UP * self._seconds
        if self._ending:
            self._interruption = _made(self._ending.value, self.workspace.program.why(status).place)
        if self._interruption:
            raise self._interruption
        return result

    @without_collection()
    def _decoded(self, status: int, check: Callable[[Decoder, int], None]) -> tuple[Decoder, Any]:
        workspace, decoder, result = self.workspace, self.workspace.decoder(), None
        workspace.note_changes(decoder, self.given)
        decoder.gather()
        stored, has_changes = decoder.made, bool(decoder.changes)
        if status >= 0:
            assert workspace.program.result
            result = decoder.at(workspace.program.result, workspace.address + RESULT)
            decoder.gather()
            if result:
                check(decoder, stored)
        self._note_caches(decoder, has_changes=has_changes)
        return decoder, result

    def _note_caches(self, decoder: Decoder, *, has_changes: bool) -> None:
        """Calls that each began with an empty cache might take far longer than Python's, which share one."""
        is_repeated = self._ledger.native_calls > CALLS_BEFORE_FILLING
        is_needed = is_repeated or has_changes or self.output.has_written
        for address, type, cached in self._caches:
            if cached.cache_parameters()["maxsize"] is not None or has_objects(type.cell.root.fields["_values"]):
                self._is_cache_lost = is_repeated
            elif is_needed or decoder.field(type, [address], "_size")[0] <= FEW_ENTRIES:
                try:
                    [entries] = decoder.contents(type, [address])
                    decoder.gather()
                except Undecodable:
                    self._is_cache_lost = is_repeated
                else:
                    decoder.changes.append((cached, entries))

    @without_collection()
    def _commit(self, decoder: Decoder) -> None:
        for _, type, cached in self._caches:
            if type.cell.root.written is Origin.GIVEN:
                cached.cache_clear()
        put_all(decoder.changes)
        changed = {id(holder) for holder, _ in decoder.changes}
        for read, box in self.workspace.program.reads:
            if read.is_assigned and id(box) in changed and box is not self._ending:
                read.put(box.value)
        Limit.change(0, self.workspace.context.recursion_limit)


def _made(call: tuple[Any, tuple[Any, ...]], place: str) -> BaseException:
    """Return an exception whose traceback ends at the user's line."""
    file, _, line = place.rpartition(", line ")
    code = compile("\n" * (int(line) - 1) + "raise maker(*arguments)", file, "exec").replace(co_name="<compiled>")
    try:
        exec(code, {"maker": call[0], "arguments": call[1]})
    except BaseException as error:
        return error
    raise AssertionError


def _is_from_signal(error: Exception) -> bool:
    handlers = [getattr(signal.getsignal(number), "__code__", None) for number in signal.valid_signals()]
    return any(frame.f_code in handlers for frame, _ in traceback.walk_tb(error.__traceback__))


def _depth() -> int:
    """Return the levels of recursion that the user's own callers have taken."""
    frame: Any = sys._getframe()
    depth, folder = 0, os.path.dirname(__file__)
    while frame:
        depth, frame = depth + (not frame.f_code.co_filename.startswith(folder)), frame.f_back
    return depth


_HEAP_BYTES = max(HEAP_BYTES, total_memory() // 2)
# Calls on two threads take turns, so that neither writes back over the other's changes.
_turn = threading.RLock()
