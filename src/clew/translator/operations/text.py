"""Formatted strings, which serve as moves. Compiled code never makes one, so all it needs is that Python could."""

from collections.abc import Callable
from itertools import product
from typing import Any

from clew.compiler.refusal import Refusal
from clew.translator.flow import UNKNOWN, Value
from clew.translator.types import FORMATTED, NONE, TEXT, Number, Record, Type, members


def formatted(render: Callable[..., object], *values: Value) -> Value:
    """Return the string that `render` makes of some values, after trying it on samples of their types."""
    try:
        for sample in product(
            *(_samples(each.type) if each.constant is UNKNOWN else [each.constant] for each in values)
        ):
            render(*sample)
    except Exception:  # Formatting can raise nearly anything.
        raise Refusal('this formatting does not compile; use a plain f-string such as f"{x}"') from None
    return Value(FORMATTED)


def is_text(value: Value) -> bool:
    return value.type in (TEXT, FORMATTED)


def _samples(type: Type) -> list[Any]:
    return [sample for member in members(type) for sample in _samples_of_family(member)]


def _samples_of_family(type: Type) -> list[Any]:
    if isinstance(type, Number):
        return [-1 if cls is int else cls(1) for cls in type.classes]
    if isinstance(type, Record) and type.is_tuple:
        return list(product(*map(_samples, type.items)))
    return ["ab"] if type in (TEXT, FORMATTED) else [None] if type is NONE else [object()]
