"""Truth, equality, order and identity."""

import operator
from collections.abc import Callable
from contextlib import suppress
from functools import partial, reduce

from clew.translator.flow import UNKNOWN, Flow, Label, Unreachable, Value
from clew.translator.ir import BIT, FALSE, TRUE, Word, word
from clew.translator.operations import iteration, numbers, sequences
from clew.translator.operations.numbers import Operator
from clew.translator.operations.values import (
    boolean,
    both_cases,
    cannot,
    cases,
    has_type,
    integer,
    load_item,
    parts_of,
    without_order,
)
from clew.translator.types import (
    BOOL,
    INT,
    NONE,
    OBJECT,
    TEXT,
    Array,
    Float,
    Int,
    List,
    Number,
    Range,
    Record,
    Table,
    Type,
    Union,
    members,
)


def length_of(flow: Flow, value: Value) -> Word:
    value = without_order(value)
    type = value.type
    if isinstance(type, Record) and type.is_tuple:
        return word(len(type.items))
    if isinstance(type, Table):
        return value.words[2] if value.constant is UNKNOWN else word(len(value.constant))
    if not (sequences.is_sequence(type) or isinstance(type, Array | Range)):
        raise cannot("the length or truth of", value)
    return iteration.view(flow, value).length()


def truth(flow: Flow, value: Value) -> Word:
    if isinstance(value.type, Union):
        value = cases(flow, value, lambda member: boolean(flow, truth(flow, member)))
    if isinstance(value.type, Number):
        return numbers.is_nonzero(flow, value)
    if isinstance(value.type, Array):
        raise cannot("the truth of", value)
    return FALSE if value.type is NONE else flow.compare("ne", length_of(flow, value), 0)


def compare(flow: Flow, operation: Operator, left: Value, right: Value) -> Value:
    """Apply one of `==`, `!=`, `<`, `<=`, `>` and `>=`."""
    return both_cases(flow, left, right, lambda first, second: _compare(flow, operation, first, second))


def _compare(flow: Flow, operation: Operator, left: Value, right: Value) -> Value:
    types, is_equality = (left.type, right.type), operation in (operator.eq, operator.ne)
    if all(type(each.constant) in (bool, int, float, str) for each in (left, right)) and is_equality:
        return boolean(flow, word(operation(left.constant, right.constant), BIT))
    if all(isinstance(type, Number) for type in types):
        return numbers.compare(flow, operation, left, right)
    if is_equality and _is_flat(left.type, right.type):
        # One branch for the whole tuple is foreseen far more often than one for each item.
        differences = [flow.op("xor", *pair) for pair in zip(left.words, right.words, strict=True)]
        return numbers.compare(
            flow, operation, integer(reduce(partial(flow.op, "or"), differences, word(0))), integer(0)
        )
    if left.type.family == right.type.family and sequences.is_sequence(left.type):
        return _compare_sequences(flow, operation, left, right)
    # NumPy compares its numbers with each item of a sequence, so only Python's own are simply unequal to one.
    is_plain = all(
        type is NONE or sequences.is_sequence(type) or (isinstance(type, Number) and type.is_python) for type in types
    )
    is_none_test = NONE in types and not any(isinstance(type, Array) or type is OBJECT for type in types)
    if not is_equality or not (is_plain or is_none_test):
        raise cannot("comparing", left, right)
    answer = boolean(flow, word(operation(*types), BIT))
    number = next((type for type in types if isinstance(type, Number)), INT)
    return (
        answer
        if number.is_python
        else Value(flow.inference.join(BOOL, numbers.result_type(operation, number, INT)), answer.words)
    )


def _is_flat(left: Type, right: Type) -> bool:
    """Say whether two values are equal just if their words are."""
    if isinstance(left, Record) and isinstance(right, Record) and left.is_tuple and right.is_tuple:
        return len(left.items) == len(right.items) and all(map(_is_flat, left.items, right.items))
    return isinstance(left, Int) and isinstance(right, Int)


def same(flow: Flow, left: Value, right: Value) -> Word:
    """Return whether two items are equal, as a container judges that: identity counts, which matters for NaN."""
    for value in (left, right):
        if any(isinstance(member, Float) for member in members(value.type)):
            cases(flow, value, lambda member: _require_not_nan(flow, member))
    return truth(flow, compare(flow, operator.eq, left, right))


def _require_not_nan(flow: Flow, value: Value) -> None:
    if isinstance(value.type, Float):
        flow.require(flow.compare("ord", value.word, value.word), "NaN is compared as an item; use infinity instead")


def _compare_sequences(flow: Flow, operation: Operator, left: Value, right: Value) -> Value:
    """The first items that differ decide, and if there are none, the lengths do."""
    end, is_equality = Label(flow), operation in (operator.eq, operator.ne)
    unequal = boolean(flow, word(operation is operator.ne, BIT))

    def judge(first: Value, second: Value) -> None:
        differ = flow.negate(same(flow, first, second))
        flow.when(differ, lambda: end.jump(unequal if is_equality else compare(flow, operation, first, second)))

    with suppress(Unreachable):
        lengths = length_of(flow, left), length_of(flow, right)
        if is_equality:
            end.jump_unless(flow.compare("eq", *lengths), unequal)
        if isinstance(left.type, Record) and isinstance(right.type, Record):
            for pair in zip(parts_of(left), parts_of(right), strict=False):
                judge(*pair)
        else:
            first, second = _items(flow, left), _items(flow, right)
            flow.repeat(flow.least(*lengths), lambda index: judge(first(index), second(index)))
        end.jump(numbers.compare(flow, operation, *map(integer, lengths)))
    return end.arrive()


def _items(flow: Flow, value: Value) -> Callable[[Word], Value]:
    if value.type == TEXT:
        return lambda index: load_item(flow, value.word, index, INT)
    return sequences.view(flow, value).item


def identical(flow: Flow, left: Value, right: Value) -> Word:
    """Apply `is`, where one side is `None`, `True`, `False` or an object known in advance."""
    for value, other in ((left, right), (right, left)):
        if other.type is NONE:
            return has_type(flow, value, NONE)
        if type(other.constant) is bool:
            return truth(flow, cases(flow, value, lambda member, other=other: _is_this_boolean(flow, member, other)))  # type: ignore[misc]
        if other.type is OBJECT and other.constant is not UNKNOWN:
            if value.constant is not UNKNOWN:
                return TRUE if value.constant is other.constant else FALSE
            if OBJECT not in members(value.type):
                return FALSE
    if isinstance(left.type, List) and isinstance(right.type, List):
        return flow.compare("eq", left.word, right.word)
    raise cannot("`is` between", left, right)


def _is_this_boolean(flow: Flow, value: Value, known: Value) -> Value:
    if value.type == BOOL:
        return numbers.compare(flow, operator.eq, value, known)
    if numbers.may_be(value, "builtins.bool"):
        raise cannot("`is` between a boolean and", value)
    return boolean(flow, FALSE)
