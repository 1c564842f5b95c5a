"""A generator in compiled code. The copy is written back at each yield, and kept.

Between two steps the caller may change anything. If that is something that the copy mirrors, or if the code gives up,
the interpreter takes over: the data is put back as it was at the start, the original is run in silence as far as the
copy had come, and the data is made what it was a moment before. For that, nothing that the caller has been given may
be a mutable object that the generator has made and still holds, so the interpreter also takes over before one is.
"""

from collections.abc import Generator
from functools import _lru_cache_wrapper
from itertools import islice
from types import MethodType
from typing import Any

from clew.compiler.codec.catalogue import Namespace
from clew.compiler.codec.contents import Fields, contents_of, holds, put_all
from clew.compiler.codec.decoder import Decoder
from clew.compiler.ir.types import UNBOUND
from clew.compiler.refusal import Ground, Refusal
from clew.compiler.runtime.caches import _entries, put_entries
from clew.compiler.runtime.primitives import Box, keywords
from clew.compiler.runtime.table import literal, unchecked
from clew.fast.depth import Deeper
from clew.fast.ledger import ALLOWANCE
from clew.fast.native import Call, Door

SHARED = "it yields or stores a mutable object that it has made and may still hold; yield a copy, as in `path[:]`"
NOT_PLAIN = "a generator that returns a value, or yields inside `try`, does not compile under a decorated generator"


class _Suspended:
    generator: Any = None


@literal
@unchecked
def _step(suspended: _Suspended, function: Any, names: Any, values: Any, *given: Any) -> Any:
    if suspended.generator is None:
        suspended.generator = function(*given, **keywords(names, values))
    for item in suspended.generator:
        return (item,)
    return None


class _Snapshot:
    """All that a call reaches, as it is at one moment."""

    def __init__(self, call: Call) -> None:
        holders = [each for _, _, each in call.given if not isinstance(each, Box | frozenset | _lru_cache_wrapper)]
        self._objects = [(each, contents_of(each)) for each in holders]
        caches = [each for _, _, each in call.given if isinstance(each, _lru_cache_wrapper)]
        self._caches = [(each, _entries(each)) for each in caches if each.cache_info().maxsize is None]
        reads = [read for read, _ in call.workspace.program.reads if not isinstance(read.holder, Namespace)]
        self._variables = [(read, read.held()) for read in reads]

    def is_current(self) -> bool:
        is_cached_alike = all(cached.cache_info().currsize == len(entries) for cached, entries in self._caches)
        return is_cached_alike and not self._changed_variables() and all(holds(*each) for each in self._objects)

    def restore(self) -> None:
        for read, value in self._changed_variables():
            read.put(value)
        changes = [each for each in self._objects if not holds(*each)]
        for holder, contents in changes:
            if isinstance(contents, Fields):
                contents.values.update(
                    dict.fromkeys(contents_of(holder).values.keys() - contents.values, UNBOUND.value)
                )
        put_all(changes)
        for cached, entries in self._caches:  # A hit where the copy had none would skip what the function does.
            cached.cache_clear()
            put_entries(cached, list(entries), list(entries.values()))

    def _changed_variables(self) -> list[Any]:
        return [
            (read, value)
            for read, value in self._variables
            if (now := read.held()) is not value and not (type(now) is MethodType and now == value)
        ]


class _Steps:
    def __init__(self, call: Call) -> None:
        self._call, self.count = call, 0
        self._first: _Snapshot | None = None
        self._latest: _Snapshot | None = None

    def take(self) -> tuple[Any] | None:
        """Return, in a tuple, the next item in a tuple or else `None`. Return `None` to leave it to the interpreter."""
        with Deeper():
            return self._call.attempted(self._attempt, may_repeat=not self.count)  # type: ignore[no-any-return]

    def _attempt(self) -> tuple[Any] | None:
        call = self._call
        if not self.count:
            call.load(_step, _Suspended())
            if place := next(
                (each.place for each in call.workspace.program.generators if not each.is_resumed_plainly), ""
            ):
                raise Refusal(NOT_PLAIN, place)
            self._first = _Snapshot(call)
        elif call.gain < -ALLOWANCE or not (self._latest and self._latest.is_current()):
            return None
        item = call.finish(call.execute(), self._check)
        call.workspace.keep_changes()
        self._latest, self.count = _Snapshot(call), self.count + 1
        return (item,)

    def _check(self, decoder: Decoder, stored: int) -> None:
        sharing = [each.place for each in self._call.workspace.program.generators if each.shares_yields]
        if stored or (decoder.made and sharing):
            raise Refusal(SHARED, "" if stored else sharing[0], Ground.LIMIT)

    def catch_up(self, generator: Generator[Any, Any, Any]) -> None:
        if self.count and self._first:
            now = _Snapshot(self._call)
            self._first.restore()
            for _ in range(self.count):
                next(generator)
            now.restore()


def steps(gate: Door, given: tuple[Any, ...], named: dict[str, Any]) -> Generator[Any, Any, Any]:
    """Yield what compiled code does, and return an iterable of the rest."""
    native = _Steps(call := Call(gate, given, named))
    while taken := native.take():
        if not taken[0]:
            return ()
        yield taken[0][0]
    generator = gate.original(*given, **named)
    with gate.interpreted(), call.output.repeated():
        native.catch_up(generator)
        # Some of the next step's text may be out already.
        items = list(islice(generator, call.output.has_written))
    for item in items:  # noqa: UP028  (A list could not be sent a value.)
        yield item
    return generator
