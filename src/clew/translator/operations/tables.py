"""Looking things up in a dict or set that the search only reads."""

from clew.translator.context import Status
from clew.translator.flow import Flow, Label, Value
from clew.translator.image import HASH_FACTOR, HASH_SHIFT
from clew.translator.ir import INTEGER, Word
from clew.translator.operations import sequences
from clew.translator.operations.comparisons import same
from clew.translator.operations.values import cannot, cases, integer, load_item, parts_of
from clew.translator.types import NONE, Int, Record, Run, Table, Type, Union


def is_key(type: Type) -> bool:
    """Say whether `find` can look up every value of this type."""
    match type:
        case Union():
            return all(map(is_key, type.members))
        case Record():
            return type.is_tuple and all(map(is_key, type.items))
        case Run():
            return is_key(type.item)
    return isinstance(type, Int) or type is NONE


def find(flow: Flow, table: Value, key: Value) -> Word:
    """Return the position of a key, or -1."""
    assert isinstance(table.type, Table)
    keys, _, _, index, mask = table.words
    code, end = flow.slot(INTEGER, 0), Label(flow)
    _hash(flow, key, code)
    place = flow.slot(INTEGER, flow.op("lshr", flow.load(code), HASH_SHIFT))
    with flow.loop() as loop:
        position = flow.load(flow.offset(index, flow.op("and", flow.load(place), mask)), INTEGER)
        loop.end.jump_unless(flow.compare("sge", position, 0))
        end.jump_if(same(flow, load_item(flow, keys, position, table.type.key), key), integer(position))
        flow.store(flow.op("add", flow.load(place), 1), place)
    end.add_edge(flow.block, integer(-1))
    return end.arrive().word


def value_at(flow: Flow, table: Value, position: Word) -> Value:
    assert isinstance(table.type, Table)
    return load_item(flow, table.words[1], position, table.type.value)


def look_up(flow: Flow, table: Value, key: Value) -> Value:
    assert isinstance(table.type, Table)
    position = find(flow, table, key)
    missing = Status.PYTHON_RAISES if table.type.raises_if_missing else "a key is missing; use .get(key, default)"
    flow.require(flow.compare("sge", position, 0), missing)
    return value_at(flow, table, position)


def _hash(flow: Flow, key: Value, code: Word) -> None:
    """Mix a key into the slot `code`, as `image` did when it built the index."""

    def mix(value: Value) -> None:
        type = value.type
        if isinstance(type, Int):
            flow.store(
                flow.op("mul", flow.op("add", flow.op("add", flow.load(code), value.word), 1), HASH_FACTOR), code
            )
        elif isinstance(type, Record) and type.is_tuple:
            for part in parts_of(value):
                _hash(flow, part, code)
        elif isinstance(type, Run):
            items = sequences.view(flow, Value(Run(type.item), value.words))
            flow.repeat(items.length, lambda index: _hash(flow, items.item(index), code))
        elif type is not NONE:
            raise cannot("looking up", value)

    cases(flow, key, mix)
