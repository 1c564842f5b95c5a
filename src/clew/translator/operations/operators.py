"""Python's operators, each sent on by the types of its operands."""

import operator
from collections.abc import Sequence
from contextlib import suppress

from clew.compiler.refusal import TOO_LARGE
from clew.translator.flow import UNKNOWN, Flow, Label, Unreachable, Value
from clew.translator.ir import FALSE, TRUE, Word
from clew.translator.operations import arrays, iteration, lists, numbers, sequences, tables, text
from clew.translator.operations.comparisons import compare, same, truth
from clew.translator.operations.numbers import Operator
from clew.translator.operations.sequences import Slice, is_sequence
from clew.translator.operations.values import (
    boolean,
    both_cases,
    cannot,
    cases,
    constant,
    is_wide,
    parts_of,
    without_order,
)
from clew.translator.types import FORMATTED, TEXT, Array, Int, List, Number, Range, Record, Run, Table

Index = Value | Slice | Sequence[Value | Slice]

# Constants are not raised or shifted by more than this, which would only make a huge number slowly.
LARGEST_FOLDED_EXPONENT = 256


def binary(flow: Flow, operation: Operator, left: Value, right: Value) -> Value:
    is_huge = (
        operation in (operator.pow, operator.lshift) and _is_known(right) and right.constant > LARGEST_FOLDED_EXPONENT
    )
    if not is_huge and (result := _folded(flow, operation, left, right)):
        return result
    return both_cases(flow, left, right, lambda first, second: _binary(flow, operation, first, second))


def unary(flow: Flow, operation: Operator, value: Value) -> Value:
    return _folded(flow, operation, value) or cases(flow, value, lambda number: numbers.unary(flow, operation, number))


def in_place(flow: Flow, operation: Operator, left: Value, right: Value) -> Value:
    def update(target: Value) -> Value:
        if not isinstance(target.type, List):
            return binary(flow, operation, target, right)
        if operation is not operator.add or isinstance(right.type, Array):
            raise cannot(f"`{operation.__name__}` in place of", target, right)
        iteration.extend(flow, target, right)
        return target

    return cases(flow, left, update)


def _is_known(value: Value) -> bool:
    return type(value.constant) in (bool, int, float)


def _folded(flow: Flow, operation: Operator, *operands: Value) -> Value | None:
    """Let Python work out an operation on constants. One that fails is left to fail at run time."""
    if all(map(_is_known, operands)):
        with suppress(ArithmeticError, ValueError, TypeError):
            if not isinstance(result := operation(*(operand.constant for operand in operands)), complex):
                return constant(flow, result)
    return None


def _binary(flow: Flow, operation: Operator, left: Value, right: Value) -> Value:
    if is_wide(left) or is_wide(right):
        flow.bail(TOO_LARGE)
    if isinstance(left.type, Number) and isinstance(right.type, Number):
        return numbers.arithmetic(flow, operation, left, right)
    if operation is operator.add and is_sequence(left.type) and left.type.family == right.type.family:
        is_list = isinstance(left.type, List)
        return lists.new_list(flow, [left, right]) if is_list else sequences.concatenate(flow, left, right)
    if operation is operator.add and text.is_text(left) and text.is_text(right):
        return Value(FORMATTED)
    if (
        operation is operator.mod
        and left.type == TEXT
        and left.constant is not UNKNOWN
        and not isinstance(right.type, Run | Array)
    ):
        return text.formatted(operator.mod, left, right)
    items, times = (right, left) if isinstance(left.type, Int) else (left, right)
    if operation is operator.mul and is_sequence(items.type) and isinstance(times.type, Int):
        result = sequences.repeated(flow, items, times)
        return lists.new_list(flow, [result]) if isinstance(items.type, List) else result
    raise cannot(f"`{operation.__name__.strip('_')}` of", left, right)


def subscript(flow: Flow, value: Value, index: Index) -> Value:
    def read(container: Value) -> Value:
        type = container.type
        if isinstance(type, Array):
            return arrays.read(flow, arrays.select(flow, container, _axes(index)))
        if isinstance(type, Table) and not type.is_set and isinstance(index, Value):
            return tables.look_up(flow, container, index)
        if (is_sequence(type) or isinstance(type, Range)) and isinstance(index, Value):
            return sequences.item_at(flow, container, index)
        if is_sequence(type) and isinstance(index, Slice):
            part = sequences.sliced(flow, container, index)
            return lists.new_list(flow, [part]) if isinstance(type, List) else part
        raise cannot("indexing", container)

    return cases(flow, value, read)


def assign_subscript(flow: Flow, target: Value, index: Index, value: Value) -> None:
    def write(container: Value) -> None:
        if isinstance(container.type, Array):
            arrays.fill(flow, arrays.select(flow, container, _axes(index)), value)
        elif isinstance(container.type, List) and isinstance(index, Value):
            lists.set_item(flow, container, index, value)
        elif isinstance(container.type, List) and isinstance(index, Slice):
            cases(flow, iteration.to_tuple(flow, value), lambda items: lists.set_slice(flow, container, index, items))
        else:
            raise cannot("assigning to an item of", container)

    cases(flow, target, write)


def _axes(index: Index) -> Sequence[Value | Slice]:
    if isinstance(index, Value) and isinstance(index.type, Record) and index.type.is_tuple:
        return parts_of(index)
    return [index] if isinstance(index, Value | Slice) else index


def contains(flow: Flow, container: Value, item: Value) -> Word:
    return truth(flow, cases(flow, container, lambda member: _contains(flow, without_order(member), item)))


def _contains(flow: Flow, container: Value, item: Value) -> Value:
    if isinstance(container.type, Table):
        return boolean(flow, flow.compare("sge", tables.find(flow, container, item), 0))
    if isinstance(container.type, Range) and isinstance(item.type, Int) and container.words[1].literal == 1:
        start, _, length = container.words
        return boolean(flow, flow.compare("ult", flow.op("sub", item.word, start), length))
    if container.type == TEXT:
        if item.type != TEXT:
            raise cannot("searching a string for", item)
        flow.require(flow.compare("eq", item.words[1], 1), "only single characters can be looked for in a string")
    end, found = Label(flow), boolean(flow, TRUE)

    def try_place(place: Value) -> None:
        end.jump_if(truth(flow, compare(flow, operator.eq, arrays.read(flow, place), item)), found)

    with suppress(Unreachable):
        if isinstance(container.type, Array):
            arrays.each_place(flow, container, try_place)
        else:
            iteration.iterate(flow, container, lambda other: end.jump_if(same(flow, other, item), found))
        end.jump(boolean(flow, FALSE))
    return end.arrive()
