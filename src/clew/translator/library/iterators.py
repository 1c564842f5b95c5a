"""`reversed`, `enumerate` and `zip`. Over things with numbered items they are views, and so can be combined freely."""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce

from clew.compiler.refusal import Refusal
from clew.translator.flow import Flow, Label, Unreachable, Value
from clew.translator.ir import INTEGER, TRUE, Word
from clew.translator.operations import iteration, numbers
from clew.translator.operations.comparisons import truth
from clew.translator.operations.iteration import Body, Stream, iterate, stream
from clew.translator.operations.sequences import View, as_index
from clew.translator.operations.values import cannot, integer, record
from clew.translator.types import Table

_ZERO = integer(0)


def backwards(flow: Flow, sequence: Value, /) -> Value:
    if isinstance(sequence.constant, Stream) or isinstance(sequence.type, Table):
        raise cannot("reversing", sequence)
    items = iteration.view(flow, sequence)
    length = items.length()

    def item(index: Word) -> Value:
        place = flow.op("sub", flow.op("sub", length, 1), index)
        flow.require(flow.compare("slt", place, items.length()), "a list shrinks while it is gone through in reverse")
        return items.item(place)

    return stream(flow, View(lambda: length, item))


def _counted(flow: Flow, items: Value, body: Callable[[Word, Value], object]) -> None:
    counter = flow.slot(INTEGER, 0)

    def step(item: Value) -> None:
        index = flow.load(counter)
        flow.store(flow.op("add", index, 1), counter)
        body(index, item)

    iterate(flow, items, step)


def numbered(flow: Flow, iterable: Value, start: Value = _ZERO) -> Value:
    first = as_index(flow, start)

    def pair(index: Word, item: Value) -> Value:
        return record([integer(index if first.literal == 0 else numbers.checked(flow, "sadd", first, index)), item])

    if not iteration.has_view(iterable):
        return stream(flow, lambda body: _counted(flow, iterable, lambda index, item: body(pair(index, item))))
    items = iteration.view(flow, iterable)
    return stream(flow, View(items.length, lambda index: pair(index, items.item(index))))


def zipped(flow: Flow, first: Value, /, *others: Value, strict: Value = _ZERO) -> Value:
    views = [iteration.view(flow, each) for each in ((first, *others) if iteration.has_view(first) else others)]
    is_strict = truth(flow, strict)
    if iteration.has_view(first):
        for other in views[1:]:
            is_even = flow.compare("eq", other.length(), views[0].length())
            flow.require(flow.select(is_strict, is_even, TRUE), "zip is strict, and its arguments differ in length")
        shortest = View(
            lambda: reduce(flow.least, [each.length() for each in views]),
            lambda at: record([each.item(at) for each in views]),
        )
        return stream(flow, shortest)
    if is_strict.literal != 0:
        raise Refusal("a strict zip of a generator does not compile; make it a list or a tuple")

    def run(body: Body) -> None:
        end = Label(flow)

        def step(index: Word, item: Value) -> None:
            for each in views:
                end.jump_unless(flow.compare("slt", index, each.length()))
            body(record([item, *(each.item(index) for each in views)]))

        with suppress(Unreachable):
            _counted(flow, first, step)
            end.jump()
        end.arrive()

    return stream(flow, run)
