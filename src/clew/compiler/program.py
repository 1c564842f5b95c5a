"""Compiling a call: from a function and its arguments to a `Program`.

A translation is kept for as long as the data that it reads has the same types, and only that data is laid out anew.
"""

import gc
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate
from operator import getitem
from types import FunctionType
from typing import Any, NamedTuple

from clew.compiler.codec.catalogue import Catalogue, Namespace
from clew.compiler.codec.decoder import Decoder
from clew.compiler.codec.encoder import Encoder, Image, Misfit
from clew.compiler.front import builtin, entry, packing  # noqa: F401
from clew.compiler.front.invoking import scope_for
from clew.compiler.front.statements import translate
from clew.compiler.front.unit import Fault, Unit, Widths, reached_from, refusals_in
from clew.compiler.front.world import Read, World
from clew.compiler.ir.code import WORD_BYTES, Function, Static, words_in
from clew.compiler.ir.types import INT, Type
from clew.compiler.llvm.assembly import Module
from clew.compiler.passes.pipeline import lower
from clew.compiler.refusal import Overflow, Refusal, Refusals
from clew.compiler.runtime import library  # noqa: F401
from clew.compiler.runtime.context import PLACE

MOST_KEPT = 16
# As an argument: an integer of 64 bits that is given anew at each call.
EACH_CALL: Any = object()

_lock = threading.Lock()
_translations: dict[Hashable, "_Translation"] = {}
_widths: Widths = {}


class Exactly(NamedTuple):
    """As an argument: a constant, which is built into the code."""

    value: Hashable


class Whole(NamedTuple):
    """As an argument: an object whose attributes are looked up while compiling, as those of a problem are."""

    value: Any


class Own(NamedTuple):
    """As an argument: data that the program may change, as far as nothing else reaches it. It then changes no other."""

    value: Any


class Yielding(NamedTuple):
    """What an `Instance` knows of its yields."""

    place: str
    shares_yields: bool
    is_resumed_plainly: bool


@dataclass(frozen=True)
class Program:
    """It pickles with only its first four fields, and can then run in a process that has no source.

    Attributes:
        refusal: What is wrong with helpers that did not compile. The code fails if it gets to one.
        arguments, result: Their types.
        is_reordered: Whether what `in_any_order` was given may come in another order than Python's.
        generators: The user's own, in a script.
        reads: Each variable that it reads, with what was laid out for that.
    """

    assembly: str
    image: Image
    faults: dict[int, Fault]
    places: list[str]
    refusal: Refusal | None
    arguments: Sequence[Any] = ()
    result: Type | None = None
    is_reordered: bool = False
    _catalogue: Catalogue | None = None
    _encoder: Encoder | None = None
    generators: Sequence[Yielding] = ()
    reads: Sequence[tuple[Read, Any]] = ()

    def __reduce__(self) -> Any:
        return Program, (self.assembly, self.image, self.faults, self.places, None)

    def why(self, status: int) -> Refusal:
        """Explain the negative status with which a call has failed."""
        fault, place = self.fault(status), self.places[-status // PLACE]
        return Overflow(fault.cause, place, fault.site) if fault.site else Refusal(fault.cause, place, fault.ground)

    def fault(self, status: int) -> Fault:
        return self.faults[-status % PLACE]

    def placed(self, locate: Callable[[int], int]) -> list[tuple[int, Any, Any]]:
        """Return the address, the type and the original of each mutable object that was given."""
        assert self._encoder
        return [(locate(address), type, each) for address, type, each in self._encoder.placed.values()]

    def decoder(self, given: Mapping[int, Any], locate: Callable[[int], int] | None = None) -> Decoder:
        """With `locate`, which finds an address of the image in a workspace, given arrays come back as themselves."""
        assert self._catalogue and self._encoder
        views = {locate(address): each for address, each in self._encoder.views.items()} if locate else {}
        return Decoder(self._catalogue, self._encoder.opaque, given, views)


def compile_call(function: Any, *arguments: Any, lenient: bool = False, is_script: bool = False) -> Program:
    """Raise a `Refusal` with every cause, unless `lenient` and they all lie in helpers. See `runtime.script`."""
    key: Any = (
        function,
        is_script,
        *(
            each if isinstance(each, Exactly) else type(each.value) if isinstance(each, Whole) else None
            for each in arguments
        ),
    )
    with _lock, without_collection():
        earlier = _translations.pop(key, None)
        translation = earlier or _Translation(function, arguments, set(), is_script)
        if not (program := translation.program(arguments)):
            translation = _Translation(function, arguments, translation.varying, is_script)
            program = translation.program(arguments)
        if not program:
            raise Refusal("its data cannot be laid out; it may change as it is read, or hold views of one array")
        _translations[key] = translation
        if len(_translations) > MOST_KEPT:
            del _translations[next(iter(_translations))]
    if program.refusal and not lenient:
        raise program.refusal
    return program


def widen(overflow: Overflow) -> None:
    """Give an operation that has overflowed more bits, from the next translation on."""
    code, wider, in_vain = overflow.site
    # A generator is translated for the line that makes it, but fails at the line that reads it.
    key = code, "" if in_vain is None or overflow.place in in_vain else overflow.place
    _widths[key] = max(_widths.get(key, 0), wider)


@contextmanager
def without_collection() -> Iterator[None]:
    """Translating or decoding makes very many objects and drops few, so Python's collector would only slow it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class _Translation:
    def __init__(
        self, function: FunctionType, arguments: Sequence[Any], varying: set[Hashable], is_script: bool
    ) -> None:
        self.varying, self._widths = varying, dict(_widths)
        self._given = Namespace([])
        self._wholes = [
            Namespace(each.value, number) for number, each in enumerate(arguments) if isinstance(each, Whole)
        ]
        self._aim(arguments)
        self._catalogue = Catalogue(self._wholes, is_script=is_script)
        self._world = World(self._catalogue, varying)
        try:
            self._program = self._translate(function, arguments)
        except RecursionError:
            raise Refusal("the code or its data nests too deeply; flatten it") from None
        self._catalogue.forget_data()

    def _translate(self, function: FunctionType, arguments: Sequence[Any]) -> Program:
        unit = Unit(self._catalogue, self._world, self._widths, translate)
        reads = [
            None
            if each is EACH_CALL
            else self._world.read(getitem, self._given, number, is_exact=isinstance(each, Exactly))
            for number, each in enumerate(arguments)
        ]
        self._own = [read for read, each in zip(reads, arguments, strict=True) if isinstance(each, Own)]
        unit.is_guarded = bool(self._own)

        def runtime(function: FunctionType) -> Function:
            unit.settle(
                instance := unit.instance(scope_for(function), function, (INT,) * function.__code__.co_argcount, None)
            )
            return instance.function

        main = entry.instance_for(unit, call := entry.Call(function, reads))
        refusals = list(refusals_in(main))
        refusal = Refusals([each for each, _ in refusals]) if refusals else None
        if refusal and not all(is_in_helper for _, is_in_helper in refusals):
            raise refusal
        functions = lower(main.function, runtime)
        self._reads = sorted(self._world.reads.values(), key=self._own.__contains__)
        starts = dict(zip(self._reads, accumulate((each.type.size for each in self._reads), initial=0), strict=False))

        def offset_of(static: Static) -> int:
            return WORD_BYTES * (starts[static.entry] + sum(map(words_in, static.entry.type.layout[: static.word])))

        def caught(classes: Any) -> list[int]:
            return [
                status
                for fault, status in unit.faults.items()
                if fault.exception and issubclass(fault.exception, classes)
            ]

        faults = {
            status: fault if self._catalogue.is_script else fault._replace(exception=None)
            for fault, status in unit.faults.items()
        }
        generators = [
            Yielding(each.place(each.scope.node.lineno), each.shares_yields, each.is_resumed_plainly)
            for each in reached_from(main)
            if each.scope.is_generator and not each.is_runtime
        ]
        assembly = Module(offset_of, caught).write(functions)
        types, image = [read and read.type for read in reads], Image([], [], [])
        return Program(
            assembly,
            image,
            faults,
            list(unit.places),
            refusal,
            types,
            call.result,
            call.is_reordered,
            self._catalogue,
            generators=generators,
        )

    def _aim(self, arguments: Sequence[Any]) -> None:
        self._given.target = [each.value if isinstance(each, Exactly | Whole | Own) else each for each in arguments]
        for namespace in self._wholes:
            namespace.target = arguments[namespace.number].value if arguments else None

    def program(self, arguments: Sequence[Any]) -> Program | None:
        """Return the program with the data as it is now, unless that does not fit it."""
        widened = {code for (code, _), _ in _widths.items() - self._widths.items()}
        fits = not any(fault.site and fault.site.code in widened for fault in self._program.faults.values())
        encoder, reads = Encoder(self._catalogue), []
        self._aim(arguments)
        for read in self._reads:
            try:
                if fits or not read.type.layout:
                    encoder.add(value := read.value(), read.type, is_own=read in self._own)
                    reads.append((read, value))
            except Misfit:
                fits = False
                self.varying.add(read.name)
        self._aim(())
        return replace(self._program, image=encoder.image, _encoder=encoder, reads=reads) if fits else None
