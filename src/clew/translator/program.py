"""Passes over a problem until its types are known, and the `Program` that results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from clew.compiler.refusal import Ground, Refusal, place_of
from clew.problem import Problem
from clew.translator import attributes, calls, expressions, statements
from clew.translator.context import CONTEXT
from clew.translator.flow import Flow, Syntax, Unit, Value
from clew.translator.image import Catalogue, Encoder, Image
from clew.translator.inference import Inference
from clew.translator.ir import Word
from clew.translator.operations import iteration
from clew.translator.operations.comparisons import truth
from clew.translator.operations.values import boolean, convert, static
from clew.translator.outlining import outlined
from clew.translator.types import Type

ENTRY_POINT = "clew_entry"
MOST_PASSES = 50
_STATE = "state"
_SYNTAX = Syntax(expressions.evaluate, expressions.display, statements.execute, statements.assign)


@dataclass(frozen=True)
class Program:
    """Plain data, so that it can go to a process that has no source to translate.

    Attributes:
        faults: The cause and the place for each status at which the program bails with advice.
    """

    assembly: str
    image: Image
    faults: dict[int, tuple[str, str]]

    def refusal(self, status: int) -> Refusal:
        if status in self.faults:
            return Refusal(*self.faults[status], Ground.LIMIT)
        return Refusal(Ground.ERROR.value, ground=Ground.ERROR)


class Pass:
    """One pass: the entry point being written, and the problem's methods as it sees them.

    The entry point works on a copy of the context, which LLVM can then keep in registers.
    """

    def __init__(self, problem: Problem[Any, Any], root: Any, unit: Unit, parameters: Sequence[str]) -> None:
        self.problem, self.root = problem, root
        self.flow = flow = Flow(unit, ENTRY_POINT, ENTRY_POINT, "i64", parameters)
        flow.context = flow.reserve(len(CONTEXT))
        with flow.inside(flow.entry):
            flow.copy_words(flow.parameters[0], len(CONTEXT), flow.context)

    @property
    def state_type(self) -> Type:
        return self.flow.inference.type_at(_STATE)

    def as_state(self, value: Value) -> Value:
        return convert(self.flow, value, self.flow.inference.widen(_STATE, value.type))

    def ask(self, name: str, *states: Value, finish: Callable[[Flow, Value], Value] | None = None) -> Value:
        """Call one of the problem's methods. Its code is written once, however many places ask."""

        def body(flow: Flow, arguments: Sequence[Value]) -> Value:
            result = calls.invoke(flow, None, self._method(flow, name), arguments)
            return finish(flow, result) if finish else result

        with self.flow.at(name, place_of(self.problem, name)):
            return outlined(self.flow, name, states, body)

    def holds(self, name: str, state: Value) -> Word:
        """Return the truth of `promising` or `is_solution`."""
        return truth(self.flow, self.ask(name, state, finish=lambda flow, result: boolean(flow, truth(flow, result))))

    def each_child(self, state: Value, body: Callable[[Value], object]) -> None:
        """Write `children`, with `body` at each child. Moves are evaluated, and dropped."""
        flow = self.flow
        with flow.at("children", place_of(self.problem, "children")):
            method = self._method(flow, "children")
            calls.for_each_result(
                flow, method, [state], lambda step: body(self.as_state(iteration.unpack(flow, step, 2)[1]))
            )

    def leave(self) -> None:
        """Write the way out, which hands the context back and returns its status."""
        flow = self.flow
        flow.block = flow.leaving
        flow.copy_words(flow.context, len(CONTEXT), flow.parameters[0])
        flow.close("ret {0}", flow.get("status"))
        flow.finish()

    def _method(self, flow: Flow, name: str) -> Value:
        return attributes.attribute(flow, None, static(self.problem), name)


def translate(
    problem: Problem[Any, Any], parameters: Sequence[str], write: Callable[[Pass], None], roots: Sequence[Any] = ()
) -> Program:
    """Have `write` write the entry point again and again, until a pass learns nothing new."""
    # The first root only shows which parts of the second are fresh.
    earlier_root, root = roots or (problem.root(), problem.root())
    inference = Inference()
    catalogue, place = Catalogue(inference), place_of(problem, "root")
    try:
        inference.widen(_STATE, catalogue.type_of_root(root, earlier_root))
        place = place_of(problem, "children")
        for _ in range(MOST_PASSES):
            inference.has_grown, unit = False, Unit(inference, catalogue, convert, _SYNTAX)
            write(Pass(problem, root, unit, parameters))
            if not inference.has_grown:
                return _assemble(unit)
        raise Refusal("the types of the variables never settle; give each variable one kind of value")
    except RecursionError:
        raise Refusal("the code or its data nests too deeply, or contains itself; flatten it", place) from None
    except Refusal as refusal:
        refusal.place = refusal.place or place
        raise


def _assemble(unit: Unit) -> Program:
    if unit.refusals:
        raise unit.refusals[0]
    assembly = "\n".join([*filter(None, unit.declarations.values()), *map(str, unit.functions.values())])
    faults = {status: fault for fault, status in unit.faults.items()}
    return Program(assembly, Encoder(unit.catalogue).image(unit.directory), faults)
