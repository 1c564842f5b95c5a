"""A user's own problem, loaded from `file.py:Class name=value`, with its mistakes reported at the user's line."""

import ast
import importlib
import inspect
import os
import sys
import threading
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from clew.errors import InputError
from clew.problem import Problem
from clew.search.usercode import is_users_file

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

# The user's other modules that each file has imported. They too are read again when it is.
_helpers: dict[Path, list[str]] = {}
_loading = threading.Lock()


def names_class(spec: str) -> bool:
    _, colon, name = spec.rpartition(":")
    return bool(colon) and name.isidentifier()


def load_problem(spec: str, assignments: Sequence[str]) -> Problem[Any, Any]:
    """Import the file that `spec` names, and make an instance of its class. Call this within `blaming_user`."""
    file, _, name = spec.rpartition(":") if names_class(spec) else (spec, "", "")
    kind = _find_class(_load_module(Path(file)), file, name)
    problem: Problem[Any, Any] = kind(**_arguments(kind, assignments))
    return problem


@contextmanager
def blaming_user() -> Iterator[None]:
    """Turn an exception that passed through the user's code into an `InputError` that shows the line."""
    try:
        yield
    except BrokenPipeError:
        raise
    except SyntaxError as error:
        raise _at(error.filename, error.lineno, f"{type(error).__name__}: {error.msg}", error.text) from None
    except Exception as error:
        frames = [*traceback.extract_tb(error.__traceback__), *getattr(error, "frames_in_worker", ())]
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        own = [each for each in reversed(frames) if is_users_file(each.filename)]
        if isinstance(error, RecursionError):  # The line that recurs says more than the one at which the room ran out.
            times = Counter((each.filename, each.lineno) for each in own)
            own.sort(key=lambda each: times[each.filename, each.lineno] == 1)
        frame = next(iter(own), None)
        if frame is None and isinstance(error, OSError):  # About one of the command's own files.
            raise
        if frame is None:
            raise InputError(cause) from None
        place = "" if frame.name == "<module>" else f"in {frame.name}: "
        raise _at(frame.filename, frame.lineno, place + cause, frame.line) from None


def _at(file: str | None, line: int | None, cause: str, text: str | None) -> InputError:
    inside = file is not None and Path(file).is_relative_to(Path.cwd())
    shown = os.path.relpath(file) if file and inside else file
    return InputError(f"{shown}, line {line}: {cause}" + (f"\n    {text.strip()}" if text else ""))


def _load_module(path: Path) -> ModuleType:
    if not path.is_file():
        raise InputError(f"{path}: no such file; name a problem as FILE.py:Class")
    path = path.resolve()
    # The file may be called queue.py or random.py, and must not take the place of that module.
    name = f"clew_user_{path.stem}".replace(".", "_")
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    with _loading:
        for helper in _helpers.pop(path, ()):
            sys.modules.pop(helper, None)
        importlib.invalidate_caches()
        before = set(sys.modules)
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        try:
            # Cached bytecode would miss an edit, made within a second, that keeps the file's length.
            exec(compile(path.read_bytes(), path, "exec"), vars(module))
        finally:
            files = {each: getattr(sys.modules.get(each), "__file__", None) for each in set(sys.modules) - before}
            _helpers[path] = [each for each, file in files.items() if file and is_users_file(file)]
    return module


def _find_class(module: ModuleType, file: str, name: str) -> Any:
    problems = {key: item for key, item in vars(module).items() if isinstance(item, type) and issubclass(item, Problem)}
    own = [key for key, item in problems.items() if item.__module__ == module.__name__]
    if name in problems or (not name and len(own) == 1):
        return problems[name or own[0]]
    if name in vars(module):
        raise InputError(f"{file}: {name} is not a subclass of clew.Problem")
    if not own:
        raise InputError(f"{file} defines no subclass of clew.Problem")
    missing = f"has no class {name}" if name else "has several problems"
    raise InputError(f"{file} {missing}: choose from {', '.join(f'{file}:{each}' for each in own)}")


def _arguments(kind: type, assignments: Sequence[str]) -> dict[str, Any]:
    signature, arguments = inspect.signature(kind), {}
    for assignment in assignments:
        name, equals, text = assignment.partition("=")
        if not equals or not name.isidentifier():
            raise InputError(f"expected name=value, not {assignment!r}")
        if name in arguments:
            raise InputError(f"{name} is given twice")
        arguments[name] = _value(name, text, _declared(signature.parameters.get(name)))
    try:
        signature.bind(**arguments)
    except TypeError as error:
        takes = " ".join(f"{name}=..." for name in signature.parameters) or "no arguments"
        raise InputError(f"{kind.__name__}: {error}; it takes {takes}") from None
    return arguments


def _declared(parameter: inspect.Parameter | None) -> str:
    """Name the type of a parameter. With no annotation, a default that is text or a truth value shows it."""
    if parameter is None:
        return ""
    if parameter.annotation is parameter.empty:
        return type(parameter.default).__name__ if isinstance(parameter.default, str | bool) else ""
    return str(getattr(parameter.annotation, "__name__", parameter.annotation))


def _value(name: str, text: str, declared: str) -> Any:
    """Read a Python literal, or else text. An argument declared as `str` is text even if it is all digits."""
    if declared == "str":
        return text
    if declared == "bool":  # As text, "false" would be true.
        if text.lower() not in _TRUTHS:
            raise InputError(f"{name} must be True or False, not {text!r}")
        return _TRUTHS[text.lower()]
    try:
        value = ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError):
        value = text
    if declared == "int" and not isinstance(value, int):
        raise InputError(f"{name} must be a whole number, not {text!r}")
    return value
