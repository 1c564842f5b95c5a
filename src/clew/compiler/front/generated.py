"""The methods that Python writes for a dataclass or a `NamedTuple`. They have no source, so they are written again."""

import ast
import dataclasses
from functools import cache
from types import FunctionType
from typing import Any

from clew.compiler.front.invoking import SCOPES
from clew.compiler.front.scopes import scope_of
from clew.compiler.runtime import objects
from clew.compiler.runtime.table import is_generated

_COMPARISONS = {"__eq__": "==", "__lt__": "<", "__le__": "<=", "__gt__": ">", "__ge__": ">="}


@cache
def written_again(cls: Any, name: str) -> FunctionType | None:
    """Return a method of this very class, if it is one of those."""
    names = {"__name__": objects.__name__, "cls": cls, "objects": objects, "MISSING": ...}
    if "_fields" in vars(cls) and name == "_replace":
        given = ", ".join(f"{each}=MISSING" for each in cls._fields)
        items = ", ".join(f"_self.{each} if {each} is MISSING else {each}" for each in cls._fields)
        source = f"def _replace(_self, *, {given}): return objects.class_of(_self)({items})"
    elif "_fields" in vars(cls) and name == "_asdict":
        source = f"def _asdict(self): return {{{', '.join(f'{each!r}: self.{each}' for each in cls._fields)}}}"
    elif is_generated(cls, name) and name in _COMPARISONS:
        left, right = (_key(cls, side, "compare") for side in ("self", "other"))
        test = f"{left} {_COMPARISONS[name]} {right} if type(other) is type(self) else NotImplemented"
        source = f"def {name}(self, other): return {test}"
    elif is_generated(cls, name) and name == "__hash__":
        source = f"def __hash__(self): return hash({_key(cls, 'self', 'hash')})"
    elif is_generated(cls, "__hash__") and name == "__key__":
        source = f"def __key__(self): return {_key(cls, 'self', 'hash')}"
    elif is_generated(cls, "__eq__") and name == "__compared__":
        source = f"def __compared__(self): return {_key(cls, 'self', 'compare')}"
    elif is_generated(cls, name) and name == "__init__":
        source = _initialiser(cls, names)
    else:
        return None
    module = ast.parse(source)
    exec(compile(module, f"<{cls.__name__}>", "exec"), names)
    function: Any = names[name]
    SCOPES[function] = scope_of(module.body[0])
    return function  # type: ignore[no-any-return]


def _key(cls: Any, holder: str, use: str) -> str:
    fields = [
        each for each in dataclasses.fields(cls) if (each.compare if getattr(each, use) is None else getattr(each, use))
    ]
    return "(" + "".join(f"{holder}.{each.name}, " for each in fields) + ")"


def _initialiser(cls: Any, names: dict[str, Any]) -> str:
    code, lines = cls.__init__.__code__, []
    given = list(code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount])
    parameters, own = {name: name for name in given}, {field.name for field in dataclasses.fields(cls)}
    names["_set"] = object.__setattr__
    for name, field in cls.__dataclass_fields__.items():
        value, default = name, f"_default_{name}"
        if field.default_factory is not dataclasses.MISSING:
            names[default], parameters[name] = field.default_factory, f"{name}=MISSING"
            value = f"{default}() if {name} is MISSING else {name}" if name in given else f"{default}()"
        elif field.default is not dataclasses.MISSING:
            names[default], parameters[name] = field.default, f"{name}={default}"
            value = name if name in given else default
        if name in own and (name in given or default in names):
            lines.append(f"_set(_self, {name!r}, {value})")
    if hasattr(cls, "__post_init__"):
        lines.append(f"_self.__post_init__({', '.join(name for name in given if name not in own)})")
    listed = [parameters[name] for name in given]
    listed[code.co_argcount - 1 : code.co_argcount - 1] = ["*"] * bool(code.co_kwonlyargcount)
    return f"def __init__({', '.join(['_self', *listed])}): {'; '.join(lines) or 'pass'}"
