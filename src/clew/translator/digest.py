"""A digest of a walk's place, to compare with that of a replay: the state, the root, and the numbers in the frames.

Addresses differ between two ways to one place, so they are left out, and lists and arrays count by their items.
"""

from collections.abc import Sequence

from clew.translator.flow import Flow, Value
from clew.translator.image import HASH_FACTOR, HASH_SHIFT
from clew.translator.ir import DOUBLE, INTEGER, POINTER, Block, Word
from clew.translator.operations import arrays, sequences
from clew.translator.operations.values import cases, load_item, parts_of
from clew.translator.types import NEVER, Array, List, Record, Run, Type, Union, is_scratch_set

# Data that is nested deeper than this may contain itself.
DEEPEST = 8


def has_scratch(type: Type) -> bool:
    """Say whether a value of this type may hold a list, a set or an array that the search can change."""
    if isinstance(type, Record | Union):
        return any(map(has_scratch, type.items if isinstance(type, Record) else type.members))
    return (
        has_scratch(type.item) if isinstance(type, Run) else isinstance(type, List | Array) and type.shared is not True
    )


def mix_value(flow: Flow, value: Value, digest: Word, depth: int = 0) -> None:
    """Mix a value into the slot `digest`."""

    def mix(value: Value) -> None:
        type = value.type
        if depth > DEEPEST or (isinstance(type, List | Array) and type.shared):
            return
        if is_scratch_set(type):
            _mix_items(flow, parts_of(value)[0], digest, depth, in_order=False)
        elif isinstance(type, Record):
            for part in parts_of(value):
                mix_value(flow, part, digest, depth)
        elif isinstance(type, List | Run):
            _mix_items(flow, value, digest, depth)
        elif isinstance(type, Array):
            arrays.each_place(flow, value, lambda place: _mix_words(flow, [arrays.stored(flow, place)], digest))
        else:
            _mix_words(flow, value.words, digest)

    if isinstance(value.type, Union):
        _mix_words(flow, value.words[:1], digest)
    cases(flow, value, mix)


def _mix_items(flow: Flow, value: Value, digest: Word, depth: int, *, in_order: bool = True) -> None:
    run = sequences.as_run(flow, value)
    assert isinstance(run.type, Run)
    (address, length), item = run.words, run.type.item

    def mix(index: Word) -> None:
        own = digest if in_order else flow.slot(INTEGER, 0)
        mix_value(flow, load_item(flow, address, index, item), own, depth + 1)
        if not in_order:
            flow.store(flow.op("add", flow.load(digest), flow.load(own)), digest)

    _mix_words(flow, [length], digest)
    if item is not NEVER:
        flow.repeat(length, mix)


def _mix_words(flow: Flow, words: Sequence[Word], digest: Word) -> None:
    for word in words:
        if word.type != POINTER:
            whole = flow.cast("fpext", word, DOUBLE) if word.type == "float" else word
            number = flow.cast("bitcast" if whole.type == DOUBLE else "zext", whole, INTEGER)
            product = flow.op("mul", flow.op("add", flow.op("add", flow.load(digest), number), 1), HASH_FACTOR)
            flow.store(flow.op("xor", product, flow.op("lshr", product, HASH_SHIFT)), digest)


def mix_frames(flow: Flow, layouts: list[list[str]], digest: Word, then: Block) -> None:
    """Mix in the frames, from the latest down. `layouts` has the words of the frame for each `yield`."""
    frame, left = flow.slot(POINTER, flow.get("frame")), flow.slot(INTEGER, flow.get("depth"))
    top, kinds = flow.new_block(), [flow.new_block() for _ in layouts]
    flow.jump(top if layouts else then)
    flow.block = top
    flow.go_on_if(flow.compare("sgt", flow.load(left), 0), then)
    flow.store(flow.op("sub", flow.load(left), 1), left)
    if len(layouts) > 1:
        flow.switch(flow.load(flow.offset(flow.load(frame), -1), INTEGER), kinds)
    else:
        flow.jump(kinds[0] if kinds else then)
    for flow.block, layout in zip(kinds, layouts, strict=True):
        start = flow.offset(flow.load(frame), -len(layout))
        flow.store(start, frame)
        _mix_words(flow, flow.load_words(start, layout), digest)
        flow.jump(top)
