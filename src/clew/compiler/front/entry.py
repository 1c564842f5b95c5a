"""The function through which a program is entered. It calls the user's, and leaves the result in the context."""

from collections.abc import Sequence
from types import FunctionType
from typing import Any

from clew.compiler.front import leaving, orders, storage
from clew.compiler.front.flow import Flow, Value
from clew.compiler.front.intrinsics import intrinsic
from clew.compiler.front.invoking import invoke, scope_for
from clew.compiler.front.unit import Instance, Unit
from clew.compiler.front.values import constant, general, static
from clew.compiler.front.world import Read
from clew.compiler.ir.code import CONTEXT, POINTER, word
from clew.compiler.ir.types import INT, NEVER, Const, Record, Type
from clew.compiler.refusal import Refusal
from clew.compiler.runtime.context import MOST_ARGUMENTS, RESULT, RESULT_WORDS
from clew.compiler.runtime.table import unchecked


class Call:
    """A function, with a read for each argument, or `None` for one that is given at each call."""

    def __init__(self, function: FunctionType, reads: Sequence[Read | None]) -> None:
        self.function, self.reads = function, reads
        self.result: Type | None = None
        self.is_reordered = False


def instance_for(unit: Unit, call: Call) -> Instance:
    instance = unit.instance(scope_for(entry), entry, (Const(call), Record(tuple, (INT,) * MOST_ARGUMENTS)), None)  # type: ignore[arg-type]
    unit.settle(instance)
    call.is_reordered = orders.settle(unit, instance)
    while unit.lattice.is_script and leaving.show_sets(unit, call.result or NEVER):
        unit.settle(instance)
        orders.settle(unit, instance)
    return instance


@unchecked
def entry(call: Call, *numbers: int) -> Any:
    return _make(call, *numbers)


def _make(call: Call, *numbers: int) -> Any:
    """Return the result if it is an integer, and otherwise zero."""


@intrinsic(_make)
def _write(flow: Flow, given: Value, *numbers: Value) -> Value:
    call, unused = given.constant, iter(numbers)
    result = general(flow, invoke(flow, call.function, [static(read) if read else next(unused) for read in call.reads]))
    if result.type.size > RESULT_WORDS:
        raise Refusal("the result is too large a tuple")
    call.result = result.type
    storage.store_item(flow, result, flow.emit("offset", POINTER, CONTEXT, word(RESULT)), word(0))
    return result if result.type == INT else general(flow, constant(0))
