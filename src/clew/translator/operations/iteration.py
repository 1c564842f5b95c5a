"""Loops over anything.

No iterator exists at run time. The loop's body is handed to the thing that it goes through, which writes the body
at each place where it has an item. So generators and generator expressions vanish into their consumers.
"""

from collections.abc import Callable

from clew.compiler.refusal import Refusal
from clew.translator import laps
from clew.translator.flow import Flow, Value
from clew.translator.ir import word
from clew.translator.operations import arrays, lists, sequences
from clew.translator.operations.sequences import View
from clew.translator.operations.values import cases, load_item, parts_of, record, static
from clew.translator.types import Array, List, Range, Record, Run, Table, is_scratch_set, is_tuple

Body = Callable[[Value], object]


class Stream:
    """An iterator that has not begun. It is either a way to write the loop, or a view of its items."""

    description = "an iterator"

    def __init__(self, flow: Flow, source: Callable[[Body], None] | View) -> None:
        self.source = source
        self._loop, self._is_taken = flow.innermost_loop, False

    def take(self, flow: Flow) -> Callable[[Body], None] | View:
        if self._is_taken or flow.innermost_loop is not self._loop:
            raise Refusal("this iterator may be used more than once; make it a list or a tuple")
        self._is_taken = True
        return self.source


def stream(flow: Flow, source: Callable[[Body], None] | View) -> Value:
    return static(Stream(flow, source))


def has_view(value: Value) -> bool:
    return not isinstance(value.constant, Stream) or isinstance(value.constant.source, View)


def view(flow: Flow, value: Value) -> View:
    if isinstance(value.constant, Stream):
        if isinstance(source := value.constant.take(flow), View):
            return source
        raise Refusal("a generator compiles only as the first argument here; make it a list or a tuple")
    if is_scratch_set(value.type):
        raise Refusal("going through a set that the search made does not compile; go through sorted(...) of it")
    if isinstance(type := value.type, Table):
        if not type.is_ordered:
            raise Refusal("going through a set that is written out here does not compile; make it a tuple")
        return View(lambda: value.words[2], lambda index: load_item(flow, value.word, index, type.key))
    return arrays.rows(flow, value) if isinstance(type, Array) else sequences.view(flow, value)


def iterate(flow: Flow, value: Value, body: Body) -> None:
    def over(iterable: Value) -> None:
        source = iterable.constant.take(flow) if isinstance(iterable.constant, Stream) else view(flow, iterable)
        is_vast = isinstance(iterable.type, Range) and (iterable.words[2].literal or 0) > laps.MOST_LAPS

        def step(item: Value) -> None:
            if is_vast:
                laps.count(flow)
            body(item)

        if isinstance(source, View):
            flow.repeat(source.length, lambda index: step(source.item(index)), may_screen=True)
        else:
            source(body)

    cases(flow, value, over)


def to_list(flow: Flow, value: Value) -> Value:
    def collect(iterable: Value) -> Value:
        if is_tuple(iterable.type) or isinstance(iterable.type, List):
            return lists.new_list(flow, [iterable])
        return build_list(flow, lambda body: iterate(flow, iterable, body))

    return cases(flow, value, collect)


def build_list(flow: Flow, produce: Callable[[Body], None]) -> Value:
    result = lists.new_list(flow, room=lists.FIRST_ROOM)
    produce(lambda item: lists.append(flow, result, item, is_new=True))
    return result


def to_tuple(flow: Flow, value: Value) -> Value:
    def collect(iterable: Value) -> Value:
        if is_tuple(iterable.type):
            return record(parts_of(iterable)) if isinstance(iterable.type, Record) else iterable
        if isinstance(iterable.type, List):
            return Value(Run(iterable.type.item), sequences.gather(flow, [iterable], iterable.type.item))
        # Nothing else can reach the list that is built here, so the tuple may keep its items.
        with flow.at(to_tuple):
            return sequences.as_run(flow, to_list(flow, iterable))

    return cases(flow, value, collect)


def extend(flow: Flow, target: Value, source: Value) -> None:
    def add(iterable: Value) -> None:
        # A list may be extended by itself.
        items = to_tuple(flow, iterable) if isinstance(iterable.type, List) else iterable
        iterate(flow, items, lambda item: lists.append(flow, target, item))

    cases(flow, source, add)


def unpack(flow: Flow, value: Value, count: int) -> list[Value]:
    """Return the items of something that must have exactly `count`."""

    def exactly(iterable: Value) -> Value:
        if isinstance(iterable.type, Record) and iterable.type.is_tuple:
            flow.require(flow.compare("eq", len(iterable.type.items), count))
            return record(parts_of(iterable))
        items = view(flow, iterable if has_view(iterable) else to_tuple(flow, iterable))
        flow.require(flow.compare("eq", items.length(), count))
        return record([items.item(word(index)) for index in range(count)])

    return list(parts_of(cases(flow, value, exactly)))
