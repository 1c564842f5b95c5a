"""Control flow and variables in a function that is being written.

A variable is a name for the `Value` last given to it, so its type may differ from line to line. Where paths meet
with different values it becomes a `_Merge`, which costs nothing unless the variable is read afterwards.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

from clew.compiler.refusal import Refusal
from clew.translator.context import CONTEXT, Status
from clew.translator.image import Catalogue
from clew.translator.inference import Inference
from clew.translator.ir import INTEGER, POINTER, Block, Function, Operand, Word, word
from clew.translator.types import UNBOUND, Type

UNKNOWN: Any = object()


class Unreachable(Exception):
    """Control has left by a jump, so nothing more is written on this path."""


@dataclass(slots=True, eq=False)
class Value:
    """`constant` is the Python object, and `parts` are a record's items, where these are known in advance."""

    type: Type
    words: Sequence[Word] = ()
    constant: Any = UNKNOWN
    parts: Sequence["Value"] | None = None

    @property
    def word(self) -> Word:
        return self.words[0]


class Syntax(NamedTuple):
    """The ways into the walk over statements and expressions, for the parts of it that lie below them."""

    evaluate: Callable[..., Value]
    display: Callable[..., Value]
    execute: Callable[..., None]
    assign: Callable[..., None]


@dataclass
class Unit:
    """What one pass writes: functions, the data that they read, and each (cause, place) at which they may bail."""

    inference: Inference
    catalogue: Catalogue
    convert: Callable[["Flow", Value, Type], Value]
    syntax: Syntax
    declarations: dict[str, str] = field(default_factory=dict)
    functions: dict[Hashable, "Flow"] = field(default_factory=dict)
    faults: dict[tuple[str, str], int] = field(default_factory=dict)
    refusals: list[Refusal] = field(default_factory=list)
    directory: list[tuple[Any, Type]] = field(default_factory=list)
    _offsets: dict[Hashable, int] = field(default_factory=dict)

    def offset_of(self, data: Any, type: Type) -> int:
        """Put `data` into the image, and return the number of its first word."""
        if (id(data), type) not in self._offsets:
            self._offsets[id(data), type] = sum(type.size for _, type in self.directory)
            self.directory.append((data, type))
        return self._offsets[id(data), type]


class Flow(Function):
    """A function whose first parameter is the context. Every way out but success leads to `leaving`."""

    def __init__(self, unit: Unit, key: Hashable, name: str, head: str, parameters: Iterable[str]) -> None:
        super().__init__(f"{head} @{name}", [POINTER, *parameters], unit.declarations)
        unit.functions[key], unit.declarations[name] = self, ""
        self.unit, self.inference, self.name = unit, unit.inference, name
        self.context = self.parameters[0]
        self.site, self.place = unit.inference.site(0, key), ""
        self.variables: dict[Hashable, Value | _Merge] = {}
        self.innermost_loop: Loop | None = None
        # Only `children` is run when a path is replayed, so no other method may change the state.
        self.may_change_state = True
        self.allocations: list[Word] = []
        self.scans: list[Scan] = []
        # What was loaded from memory that never changes while it is in use.
        self.immutable: set[Word] = set()
        self.edges: list[_Edge] = []
        self.leaving = self.new_block()
        self.exits: dict[int, Block] = {}
        self._fields: dict[str, Word] = {}

    def finish(self) -> None:
        for edge in self.edges:
            with self.inside(edge.block):
                self.jump(edge.target)
        for block in [block for block in self.blocks if block.exit is None]:
            with self.inside(block):
                self.jump(self.exit_with(Status.PYTHON_RAISES))

    @contextmanager
    def at(self, node: Hashable, place: str | None = None) -> Iterator[None]:
        """Translate a node of syntax. Whatever is refused or bails within it is blamed on `place`."""
        outer = self.site, self.place
        self.site, self.place = self.inference.site(self.site, node), place or self.place
        try:
            yield
        except Refusal as refusal:
            refusal.place = refusal.place or self.place
            raise
        finally:
            self.site, self.place = outer

    @contextmanager
    def translating(self, node: Hashable, place: str | None) -> Iterator[None]:
        """As `at`, but a refusal only ends this path. It counts if it is still there once all types are known."""
        try:
            with self.at(node, place):
                yield
        except Refusal as refusal:
            self.unit.refusals.append(refusal)
            self.bail()

    def get(self, name: str) -> Word:
        return self.load(self._field(name), CONTEXT[name])

    def set(self, name: str, operand: Operand) -> None:
        self.store(operand, self._field(name))

    def increase(self, name: str, step: int = 1) -> None:
        self.set(name, self.op("add", self.get(name), step))

    def _field(self, name: str) -> Word:
        if name not in self._fields:
            with self.inside(self.entry):
                self._fields[name] = self.offset(self.context, list(CONTEXT).index(name))
        return self._fields[name]

    def read(self, variable: Hashable) -> Value:
        return _settle(self.variables.get(variable))

    def exit_with(self, status: int) -> Block:
        if status not in self.exits:
            self.exits[status] = self.new_block()
            with self.inside(self.exits[status]):
                self.set("status", status)
                self.jump(self.leaving)
        return self.exits[status]

    def require(self, condition: Word, otherwise: str | Status = Status.PYTHON_RAISES) -> None:
        """Bail unless `condition` holds. If Python would go on, `otherwise` tells the user what to change."""
        if condition.literal == 0:
            self.bail(otherwise)
        if condition.literal is None:
            self.go_on_if(condition, self.exit_with(self._status(otherwise)), likely=True)

    def bail(self, cause: str | Status = Status.PYTHON_RAISES) -> NoReturn:
        self.jump(self.exit_with(self._status(cause)))
        raise Unreachable

    def _status(self, cause: str | Status) -> int:
        if isinstance(cause, Status):
            return cause
        faults = self.unit.faults
        return faults.setdefault((cause, self.place), min(Status) - 1 - len(faults))

    def choose(self, condition: Word, then: Callable[[], Value | None], otherwise: Callable[[], Value | None]) -> Value:
        """Write an `if` and its `else`, and return the value of whichever runs."""
        other, end = Label(self), Label(self)
        with suppress(Unreachable):
            other.jump_unless(condition)
            end.jump(then())
        with suppress(Unreachable):
            other.arrive()
            end.jump(otherwise())
        return end.arrive()

    @contextmanager
    def loop(self) -> Iterator["Loop"]:
        """Repeat the body until it jumps to the loop's `end`."""
        outer = self.innermost_loop
        self.innermost_loop = loop = Loop(self)
        try:
            with suppress(Unreachable):
                yield loop
                loop.repeat()
        finally:
            self.innermost_loop = outer
        loop.end.arrive()

    def repeat(
        self, count: Operand | Callable[[], Word], body: Callable[[Word], object], *, may_screen: bool = False
    ) -> None:
        """Run `body` for 0, 1, ... below `count`, which is asked anew each time if it is a function."""
        counter = self.slot(INTEGER, 0)
        with self.loop() as loop:
            index, limit = self.load(counter), count() if callable(count) else word(count)
            if may_screen:
                self.scans.append(Scan(loop, counter, limit))
            loop.end.jump_unless(self.compare("slt", 0 if limit.literal == 0 else index, limit))
            self.store(self.op("add nuw nsw", index, 1), counter)
            body(index)

    def when(self, condition: Word, then: Callable[[], object], *, likely: bool | None = None) -> None:
        end = Label(self)
        with suppress(Unreachable):
            end.jump_unless(condition, likely=likely)
            then()
            end.jump()
        end.arrive()


@dataclass
class _Edge:
    """A jump. It stays open until the function is finished, so that a `_Merge` can still add code to it."""

    block: Block
    target: Block
    variables: dict[Hashable, "Value | _Merge"]


class Label:
    """A place that is jumped to from above. A jump may carry a value."""

    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.edges: list[_Edge] = []
        self._block: Block | None = None

    @property
    def block(self) -> Block:
        self._block = self._block or self.flow.new_block()
        return self._block

    def jump(self, value: Value | None = None) -> NoReturn:
        self.add_edge(self.flow.block, value)
        raise Unreachable

    def jump_unless(self, condition: Word, value: Value | None = None, *, likely: bool | None = None) -> None:
        flow = self.flow
        if condition.literal == 0:
            self.jump(value)
        if condition.literal is None:
            onward, away = flow.new_block(), flow.new_block()
            flow.branch(condition, onward, away, likely=likely)
            self.add_edge(away, value)
            flow.block = onward

    def jump_if(self, condition: Word, value: Value | None = None) -> None:
        self.jump_unless(self.flow.negate(condition), value)

    def add_edge(self, block: Block, value: Value | None = None) -> _Edge:
        self.edges.append(_Edge(block, self.block, {**self.flow.variables, **({self: value} if value else {})}))
        self.flow.edges.append(self.edges[-1])
        return self.edges[-1]

    def arrive(self) -> Value:
        """Go on writing here, and return the value that the jumps carried."""
        if not self.edges:
            raise Unreachable
        first, *others = (edge.variables for edge in self.edges)
        variables = dict(first)
        for other in others:
            for name in other.keys() | first.keys():
                if other.get(name) is not first.get(name):
                    variables[name] = _Merge(self, name)
        self.flow.block, self.flow.variables = self.block, variables
        return _settle(variables.pop(self, None))


class Loop(Label):
    """The top of a loop. Which variables the body changes, and to what types, is known from earlier passes."""

    def __init__(self, flow: Flow) -> None:
        super().__init__(flow)
        self.site, self.end = flow.site, Label(flow)
        self.add_edge(flow.block)
        self._merges = {name: _Merge(self, name) for name in flow.inference.facts(self.site)}
        self._at_top = {**flow.variables, **self._merges}
        flow.block, flow.variables = self.block, dict(self._at_top)

    def repeat(self) -> None:
        edge = self.add_edge(self.flow.block)
        for name, value in edge.variables.items():
            if value is not self._at_top.get(name):
                self.flow.inference.learn(self.site, name)
        for merge in [merge for merge in self._merges.values() if merge.value]:
            merge.feed(edge)


class Scan(NamedTuple):
    """A loop that may be screened. Its top loads `counter`, and leaves unless that is below `limit`."""

    loop: Loop
    counter: Word
    limit: Word


class _Merge:
    """A variable at a label: slots that each jump fills, and that are read on arrival."""

    def __init__(self, label: Label, name: Hashable) -> None:
        self.label, self.name = label, name
        self.value: Value | None = None
        self._slots: list[Word] = []

    def settle(self) -> Value:
        if self.value:
            return self.value
        label, flow = self.label, self.label.flow
        if isinstance(label, Loop):
            types = [self._given(label.edges[0]).type, flow.inference.type_at((label.site, self.name))]
        else:
            types = [self._given(edge).type for edge in label.edges]
        if self.value:  # Asking the jumps led round a loop and back here.
            return self.value
        type = flow.inference.join_all(types)
        self._slots = [flow.slot(each) for each in type.layout]
        loads = Block("")
        with flow.inside(loads):
            self.value = Value(type, [flow.load(slot) for slot in self._slots])
        label.block.body[:0] = loads.body
        for edge in label.edges:
            self.feed(edge)
        return self.value

    def feed(self, edge: _Edge) -> None:
        assert self.value
        label, flow, given = self.label, self.label.flow, self._given(edge)
        if isinstance(label, Loop) and flow.inference.join(self.value.type, given.type) != self.value.type:
            flow.inference.widen((label.site, self.name), given.type)
            return
        variables, flow.variables = flow.variables, {}
        with flow.inside(edge.block), flow.at("merge"):
            for each, slot in zip(flow.unit.convert(flow, given, self.value.type).words, self._slots, strict=True):
                flow.store(each, slot)
            edge.block = flow.block
        flow.variables = variables

    def _given(self, edge: _Edge) -> Value:
        return _settle(edge.variables.get(self.name))


def _settle(value: Value | _Merge | None) -> Value:
    return value.settle() if isinstance(value, _Merge) else value or Value(UNBOUND)
