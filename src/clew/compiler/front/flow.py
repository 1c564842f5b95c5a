"""Control flow and variables in a function that is being written.

A variable is a name for the `Value` last given to it, so its type may differ from line to line. Where paths meet with
different values it becomes a `_Merge`, which costs nothing unless the variable is read afterwards.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, NoReturn

from clew.compiler.front.unit import Fault, Instance, Unit
from clew.compiler.ir.code import WORD, Block, Literal, Op, Operand, Register, jump, moves, word
from clew.compiler.ir.types import NEVER, NONE, UNBOUND, Const, Type
from clew.compiler.ir.writer import Writer
from clew.compiler.refusal import Ground
from clew.compiler.runtime.context import PLACE


class Unreachable(Exception):
    """Control has left by a jump, so nothing more is written on this path."""


class Value(NamedTuple):
    type: Type
    words: Sequence[Operand] = ()

    @property
    def word(self) -> Operand:
        return self.words[0]

    @property
    def constant(self) -> Any:
        """The value itself if its type is `Const`, and otherwise `...`."""
        return self.type.value if isinstance(self.type, Const) else ...


# What a variable holds after a statement that was refused. Any use of it is refused too, but in silence.
SPOILT = Value(NEVER)


class Flow(Writer):
    """`node` is the syntax being translated. A failure sets `status`, and goes to the `handler` if there is one."""

    def __init__(self, unit: Unit, instance: Instance) -> None:
        instance.function.blocks = [Block()]
        super().__init__(instance.function)
        self.unit, self.lattice, self.instance = unit, unit.lattice, instance
        self.is_checked = "unchecked" not in self.function.traits
        self.node: Any = instance.scope.node
        self.variables: dict[Hashable, Value | _Merge] = {}
        # On the way to a handler, converting a variable may take a call, which sets `status` again.
        self.status, self.raised = Register(WORD), Register(WORD)
        self.handler: Label | None = None
        self.cleanups: list[Callable[[], None]] = []
        self._edges: list[_Edge] = []
        self._exits: dict[Hashable, Block] = {}

    def convert(self, value: Value, type: Type) -> Value:
        raise NotImplementedError

    def invoke(self, function: Any, *arguments: Value) -> Value:
        """Call a live function."""
        raise NotImplementedError

    def finish(self) -> None:
        for edge in self._edges:
            edge.block.ops.append(jump(edge.target))

    def read(self, variable: Hashable) -> Value:
        return _settle(self.variables.get(variable))

    def close(
        self, name: str, operands: Sequence[Operand], *targets: Block, detail: Any = None, results: Any = ()
    ) -> None:
        """End the block, and go on writing in the first of the targets."""
        self.block.ops.append(Op(name, results, operands, detail, targets))
        if not targets:
            raise Unreachable
        self.block = targets[0]

    # Failure.

    def failure(self, fault: Fault | None = None) -> Block:
        """Return a block that fails with a fault, or else with the present `status`."""
        self.instance.may_raise |= bool(fault and not fault.site)
        place = self.unit.places.setdefault(self.instance.place(self.node.lineno), len(self.unit.places)) * PLACE
        if not self.handler and (fault, place) in self._exits:
            return self._exits[fault, place]
        with self.inside(block := self.new_block()):
            if fault:
                self.do("move", word(self.unit.status(fault) + place), results=[self.status])
            elif place:  # The innermost of the user's lines is to blame.
                placed = self.op("add", self.status, place)
                self.do(
                    "move",
                    self.select(self.compare("ult", self.status, PLACE), placed, self.status),
                    results=[self.status],
                )
            if self.handler:
                self.do("move", self.status, results=[self.raised])
                self.handler.add_edge(block)
            else:
                self.do("fail", self.status)
                self._exits[fault, place] = block
        return block

    def require(self, condition: Operand, otherwise: Fault | type[BaseException] | str) -> None:
        if not isinstance(condition, Literal):
            self.close("branch", [condition], self.new_block(), self.failure(_fault(otherwise)), detail="likely")
        elif not condition.value:
            self.fail(otherwise)

    def fail(self, fault: Fault | type[BaseException] | str | None = "") -> NoReturn:
        """Raise an exception, or give up with a cause, or give up in silence because Python is about to raise."""
        self.close("jump", [], self.failure(None if fault is None else _fault(fault)))
        raise Unreachable

    # Structure.

    def choose(self, bit: Operand, then: Callable[[], Value | None], otherwise: Callable[[], Value | None]) -> Value:
        """Write an `if` and its `else`, and return the value of whichever runs."""
        if isinstance(bit, Literal):
            return (then() if bit.value else otherwise()) or Value(NONE)
        other, end = Label(self), Label(self)
        with suppress(Unreachable):
            other.jump_unless(bit)
            end.jump(then())
        with suppress(Unreachable):
            other.arrive()
            end.jump(otherwise())
        return end.arrive()

    def repeat(self, count: Operand, body: Callable[[Operand], object]) -> None:
        """Run `body`, which assigns to no variable, for 0, 1, ... below `count`."""
        loop = Loop(self, (), is_counted=True)
        with suppress(Unreachable):
            body(loop.count_to(count))
            loop.jump()
        loop.end.arrive()


def _fault(cause: Fault | type[BaseException] | str) -> Fault:
    if isinstance(cause, str):
        return Fault(cause, Ground.LIMIT) if cause else Fault()
    return cause if isinstance(cause, Fault) else Fault(exception=cause)


class _Edge:
    """A jump. It stays open until the function is finished, so that a `_Merge` can still add code to it."""

    def __init__(self, block: Block, target: Block, variables: dict[Hashable, "Value | _Merge"], node: Any) -> None:
        self.block, self.target, self.variables, self.node = block, target, variables, node


class Label:
    """A place that is jumped to from above. A jump may carry a value."""

    def __init__(self, flow: Flow) -> None:
        self.flow, self.block = flow, Block()
        self.edges: list[_Edge] = []

    def jump(self, value: Value | None = None) -> NoReturn:
        self.add_edge(self.flow.block, value)
        raise Unreachable

    def jump_unless(self, bit: Operand, value: Value | None = None) -> None:
        flow = self.flow
        if not isinstance(bit, Literal):
            flow.close("branch", [bit], flow.new_block(), away := flow.new_block())
            self.add_edge(away, value)
        elif not bit.value:
            self.jump(value)

    def jump_if(self, bit: Operand, value: Value | None = None) -> None:
        self.jump_unless(self.flow.negate(bit), value)

    def add_edge(self, block: Block, value: Value | None = None) -> _Edge:
        flow = self.flow
        if not self.edges:
            flow.function.blocks.append(self.block)
        self.edges.append(edge := _Edge(block, self.block, {**flow.variables, self: value or Value(NONE)}, flow.node))
        flow._edges.append(edge)
        return edge

    def arrive(self) -> Value:
        """Go on writing here, and return the value that the jumps carried."""
        if not self.edges:
            raise Unreachable
        first, *others = (edge.variables for edge in self.edges)
        variables = dict(first)
        for other in others:
            for name in first | other:
                if other.get(name) is not first.get(name):
                    variables[name] = _Merge(self, name)
        self.flow.block, self.flow.variables = self.block, variables
        return _settle(variables.pop(self))


class Loop(Label):
    """The top of a loop. The types to which its body changes variables are known from earlier translations."""

    def __init__(self, flow: Flow, changing: Iterable[Hashable], *, is_counted: bool = False) -> None:
        super().__init__(flow)
        self.node, self.end, self._counter = flow.node, Label(flow), Register(WORD)
        self._merges: dict[Hashable, _Merge] = {}
        if is_counted:
            flow.do("move", word(0), results=[self._counter])
        self.add_edge(flow.block)
        self._merges = {name: _Merge(self, name) for name in changing}
        flow.block, flow.variables = self.block, flow.variables | self._merges

    def count_to(self, count: Operand, end: Label | None = None) -> Operand:
        """Leave after so many turns, and return the number of this one."""
        flow = self.flow
        index = flow.emit("move", WORD, self._counter)
        (end or self.end).jump_unless(flow.compare("slt", index, count))
        flow.do("add nuw nsw", index, word(1), results=[self._counter])
        return index

    def add_edge(self, block: Block, value: Value | None = None) -> _Edge:
        edge = super().add_edge(block)
        for merge in [merge for merge in self._merges.values() if merge.value]:
            merge.feed(edge)
        return edge


class _Merge:
    """A variable at a label: registers that each jump fills, and that are copied on arrival."""

    def __init__(self, label: Label, name: Hashable) -> None:
        self.label, self.name = label, name
        self.value: Value | None = None
        self._slots: list[Register] = []

    def settle(self) -> Value:
        label, flow = self.label, self.label.flow
        if isinstance(label, Loop):
            learnt = flow.instance.types.get((label.node, self.name), NEVER)
            type = flow.lattice.grown(learnt, self._given(label.edges[0]).type)
        else:
            type = flow.lattice.join_all([self._given(edge).type for edge in label.edges])
        if not self.value:  # Asking the jumps may have led round a loop and back here.
            self._slots, words = ([Register(kind) for kind in type.layout] for _ in range(2))
            label.block.ops[:0] = moves(words, self._slots)
            self.value = Value(type, words)
            for edge in label.edges:
                self.feed(edge)
        return self.value

    def feed(self, edge: _Edge) -> None:
        assert self.value
        label, flow, given, type = self.label, self.label.flow, self._given(edge), self.value.type
        if isinstance(label, Loop) and (wider := flow.lattice.grown(type, given.type)) != type:
            flow.instance.types[label.node, self.name], flow.instance.is_stale = wider, True
        elif type.layout:
            with at_end_of(flow, edge):
                words = flow.convert(given, type).words
                flow.block.ops += moves(self._slots, words)

    def _given(self, edge: _Edge) -> Value:
        return _settle(edge.variables.get(self.name))


@contextmanager
def at_end_of(flow: Flow, edge: _Edge) -> Iterator[None]:
    """Add a conversion to a jump that has been written. It can only give up, so no handler is to see it."""
    outer = flow.block, flow.variables, flow.handler, flow.node
    flow.block, flow.variables, flow.handler, flow.node = edge.block, {}, None, edge.node
    try:
        yield
    except Unreachable:
        flow.block = flow.new_block()
    finally:
        edge.block = flow.block
        flow.block, flow.variables, flow.handler, flow.node = outer


def _settle(value: Value | _Merge | None) -> Value:
    return (value.value or value.settle()) if isinstance(value, _Merge) else value or Value(UNBOUND)
