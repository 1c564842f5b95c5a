"""JSON with every number written exactly, which the standard encoder cannot do for `Decimal`."""

import dataclasses
import json
import math
from collections.abc import Mapping, Set
from decimal import Decimal
from fractions import Fraction
from typing import Any


def to_json(value: Any) -> str:
    """Write `value` on one line. Keys become text, infinity becomes null, and what JSON lacks becomes text.

    >>> to_json({1: Decimal("0.10"), (0, 1): [Fraction(1, 8), Fraction(1, 3), math.inf]})
    '{"1": 0.10, "(0, 1)": [0.125, "1/3", null]}'
    """
    if value is None or isinstance(value, str | int):
        return json.dumps(value)
    if isinstance(value, float):
        return json.dumps(value) if math.isfinite(value) else "null"
    if isinstance(value, Decimal):
        return f"{value:f}" if value.is_finite() else "null"
    if isinstance(value, Fraction):
        return _fraction(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{json.dumps(str(key))}: {to_json(item)}" for key, item in value.items()) + "}"
    if isinstance(value, tuple | list):
        return "[" + ", ".join(map(to_json, value)) + "]"
    if isinstance(value, Set):
        return "[" + ", ".join(sorted(map(to_json, value))) + "]"
    if dataclasses.is_dataclass(value):
        return to_json(fields_of(value))
    return to_json(value.tolist() if hasattr(value, "tolist") else str(value))


def fields_of(record: Any) -> dict[str, Any]:
    """Return the fields that a dataclass shows."""
    return {field.name: getattr(record, field.name) for field in dataclasses.fields(record) if field.repr}


def _fraction(value: Fraction) -> str:
    places = value.denominator.bit_length()
    digits, remainder = divmod(abs(value.numerator) * 10**places, value.denominator)
    if remainder:
        return json.dumps(str(value))
    whole, part = divmod(digits, 10**places)
    return f"{'-' if value < 0 else ''}{whole}.{part:0{places}}".rstrip("0").rstrip(".")
