"""Reading a running function: its name, its variables, and how it was left."""

import dis
import inspect
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from clew.view.calls.journal import Line, Variable
from clew.view.calls.values import glimpse


def name_of(frame: FrameType) -> str | None:
    """Name a function. What a user does not think of as one has no name: a comprehension, a bare lambda, a class."""
    code = frame.f_code
    if code.co_name == "<lambda>":
        scopes = (frame.f_globals, frame.f_locals)
        return next((name for scope in scopes for name, value in list(scope.items()) if _runs(value, code)), None)
    is_function = code.co_flags & inspect.CO_OPTIMIZED and not code.co_name.startswith(("<", "__annotate"))
    if not is_function:
        return None
    return code.co_qualname.rpartition("<locals>.")[2] if code.co_name.startswith("__") else code.co_name


def is_generated(frame: FrameType) -> bool:
    """Say whether `dataclass` or `namedtuple` wrote a function, which then seems to lie in a file of the user's."""
    module = str(frame.f_globals.get("__name__"))
    return frame.f_code.co_qualname.startswith("__create_fn__") or module.startswith("namedtuple_")


def _runs(value: Any, code: CodeType) -> bool:
    function = inspect.unwrap(value) if type(value) is FunctionType else None
    return getattr(function, "__code__", None) is code


def written(name: str, code: CodeType, values: dict[str, Any]) -> tuple[str, list[Variable]]:
    """Return a call as it could have been written, but for `self`, and all its arguments by name."""
    names, rest, keywords = inspect.getargs(code)
    texts = {each: glimpse(values[each]) for each in (*names, rest, keywords) if each and each in values}
    parts = [texts[each] for each in names[: code.co_argcount] if each in texts and each not in ("self", "cls")]
    if rest and type(values.get(rest)) is tuple:
        parts += map(glimpse, values[rest][:40])
    parts += [f"{each}={texts[each]}" for each in names[code.co_argcount :] if each in texts]
    if keywords and type(values.get(keywords)) is dict:
        parts += [f"{glimpse(key)[1:-1]}={glimpse(value)}" for key, value in values[keywords].items()]
    return f"{name}({', '.join(parts)})", list(texts.items())


def shared_variables(frame: FrameType) -> list[Variable]:
    """Return the globals and nonlocals that a function names, such as its board and its counter."""
    code, scope = frame.f_code, frame.f_locals
    found = {name: frame.f_globals[name] for name in code.co_names if name in frame.f_globals}
    found |= {name: scope[name] for name in code.co_freevars if name in scope}
    return [(name, glimpse(item)) for name, item in found.items() if not (callable(item) or type(item) is ModuleType)]


def line_of(frame: FrameType) -> Line:
    return frame.f_code.co_filename, frame.f_lineno or frame.f_code.co_firstlineno


def is_at_return(frame: FrameType) -> bool:
    return _instruction(frame).startswith("RETURN_")


def is_at_yield(frame: FrameType) -> bool:
    return _instruction(frame) in ("YIELD_VALUE", "RESUME")  # From Python 3.13 on, the frame has moved on by one.


def _instruction(frame: FrameType) -> str:
    return dis.opname[frame.f_code.co_code[frame.f_lasti]]
