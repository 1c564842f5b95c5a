"""The form of a set, which is the same for all the sets of a cell. `front.sets` writes the code that asks about it.

- Where the order is `SEEN` and the sets are also `CHANGED`, each `keeps_order`: it is CPython's table, in `slots`.
- Where the order is not seen and the members have a coding, each `has_bitmap`, and a dict's `Table` for the rest.
- Any other is only a `Table`. One that was given has its members there in Python's order.
"""

import ctypes
from array import array
from collections.abc import Callable
from typing import Any, NamedTuple

from clew.compiler.ir.types import INT, ITEM, NEVER, Cell, Record, Ref, Run, Type, Union
from clew.compiler.runtime.bitmaps import CODES, Stock, codes_of, coding_of
from clew.compiler.runtime.primitives import _compiled_only
from clew.compiler.runtime.protocols import hashed_by

# A cell has each of these as a field of no size, or lacks it.
SEEN, CHANGED, LARGE = "order is seen", "is made or changed", "is given too many members for a bitmap"
STOCKED = "meets tuples of the stock"
DUMMY = -(2**63)
_NO_SLOTS = array("q")


class Form(NamedTuple):
    member: Type
    coding: Any
    keeps_order: bool


class Slots(NamedTuple):
    """CPython's table: the members in their order, the mark of each slot, and where `pop` looks first."""

    members: list[Any]
    marks: "array[int]"
    finger: int


def header_of(given: Any) -> Any:
    """Return the fields of one of CPython's sets: its fill, size, last slot, table, hash and finger."""
    return (ctypes.c_int64 * 6).from_address(id(given) + object.__basicsize__)


def slots_of(given: Any) -> Slots:
    _, _, last, table, _, finger = header_of(given)
    entries = array("q", ctypes.string_at(table, 16 * (last + 1)))
    marks = array("q", [key and (~code or DUMMY) for key, code in zip(entries[::2], entries[1::2], strict=True)])
    return Slots(list(given), marks, finger)


def form_of(
    cell: Cell, field: Callable[[Cell, str], Type] = lambda cell, name: cell.root.fields.get(name, NEVER)
) -> Form:
    keys = field(cell, "_keys")
    member = field(keys.cell, ITEM) if isinstance(keys, Ref) else NEVER
    if field(cell, SEEN) is NEVER:
        coding = coding_of(member, field(cell, STOCKED) is not NEVER)
        return Form(member, coding if field(cell, LARGE) is NEVER else None, False)
    return Form(member, None, field(cell, CHANGED) is not NEVER)


def is_by_address(member: Type) -> bool:
    """Say whether a member's hash may come from where an object lies. Python's order then differs from run to run."""
    if isinstance(member, Ref):
        return hashed_by(member.python_class) is object
    parts = member.items if isinstance(member, Record) else [member.item] if isinstance(member, Run) else ()
    return any(map(is_by_address, member.members if isinstance(member, Union) else parts))


def lower(given: Any, cell: Cell | None = None, stock: Any = None) -> tuple[Any, ...]:
    """Members that become bits stay among the keys, past their end, so that their types are checked too."""
    form, size, bits = form_of(cell or Cell()), len(given), 0
    if form.keeps_order:
        _, marks, finger = slots_of(given)
        return given, (None,), size, len(marks) - marks.count(0), len(marks), 0, finger, 0, marks, b"", size, 0
    rest = given
    if cell and form.coding and cell.root.fields["bits"] != INT:  # No code has asked for a bitmap otherwise.
        codes = codes_of(form.coding, stock)
        rest, coded = [each for each in given if each not in codes], [each for each in given if each in codes]
        given, bits = rest + coded, sum(1 << codes[each] for each in coded)
        bits -= bits >> CODES - 1 << CODES
    return given, (None,), len(rest), len(rest), len(rest), 0, 0, 0, _NO_SLOTS, b"", size, bits


def members_in(cell: Cell, fields: dict[str, Any], stock: Stock) -> Slots | list[Any]:
    """Return the contents of a set that has been decoded field by field."""
    form, size, found = form_of(cell), fields["_size"], []
    keys: Any = fields.get("_keys")
    if form.keeps_order and fields["_shift"]:
        marks = array("q", fields["_slots"][: fields["_room"]])
        members = keys.chosen([mark != DUMMY and mark for mark in marks]) if size else []
        return Slots(members, marks, fields["_credit"])
    if size and (form.keeps_order or size == fields["_used"]):
        found = keys[:size]
    elif size:
        found = keys.chosen([not is_gap for is_gap in fields["_gaps"][: fields["_used"]]])
    if form.coding:
        coded = [each for each, code in codes_of(form.coding, stock).items() if fields["bits"] >> code & 1]
        found += map(form.member.cls._make, coded) if hasattr(form.member.cls, "_make") else coded
    return found


def keeps_order(members: Any) -> bool:
    _compiled_only()


def has_bitmap(*sets: Any) -> bool:
    """Say whether all have one, with the same coding."""
    _compiled_only()


def is_only_table(members: Any) -> bool:
    _compiled_only()


def follow(members: Any) -> None:
    """Make a set keep its order."""
    _compiled_only()


def will_change(members: Any) -> None:
    """Note that the program makes or changes a set."""
    _compiled_only()


def admit(members: Any, value: Any) -> None:
    """Make ready to add a value."""
    _compiled_only()


def admit_all(members: Any, other: Any) -> None:
    """Make ready to add the members of another set."""
    _compiled_only()


def is_canonical(members: Any) -> bool:
    """Say whether each member stirs the same code in every process."""
    _compiled_only()


def code_of(members: Any, value: Any) -> int:
    """Return the bit for a value, or -1 if it belongs in the table."""
    _compiled_only()


def member_of(members: Any, code: int) -> Any:
    _compiled_only()


def word_of(members: Any, place: int) -> int:
    """Return 64 of the `bits`."""
    _compiled_only()


def put_word(members: Any, place: int, word: int) -> None:
    _compiled_only()
