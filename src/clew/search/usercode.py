"""Which code is the user's own, and what a piece of it depends on."""

import dis
import functools
import importlib.util
import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from clew.compiler.originals import original_of
from clew.errors import PACKAGE_FOLDER
from clew.problem import Problem

# Locks, files, loggers and the like hold nothing that belongs to a problem.
MACHINERY = frozenset(
    {"_io", "_thread", "asyncio", "concurrent", "logging", "multiprocessing", "os", "tempfile", "threading", "weakref"}
)


@functools.cache
def is_users_file(file: str) -> bool:
    """Say whether a source file is the user's own: not part of Python, of Clew or of an installed package."""
    if file.startswith("<"):
        return not file.startswith("<frozen")
    paths = sysconfig.get_paths()
    folders = [paths["stdlib"], paths["purelib"], paths["scripts"], *site.getsitepackages(), site.getusersitepackages()]
    return not file.startswith((PACKAGE_FOLDER, *(os.path.join(folder, "") for folder in folders)))


class UserCode:
    """The user's files, and the package that defines the problem even if that is installed.

    With `may_import`, the user's modules that a function imports for itself are loaded, so that they can be read.
    """

    def __init__(self, problem: object, *, may_import: bool) -> None:
        kinds = [kind for kind in type(problem).__mro__ if issubclass(kind, Problem)]
        self._packages = {package_of(kind.__module__) for kind in kinds} - {"clew"}
        self._may_import = may_import

    def owns(self, item: type | FunctionType | ModuleType) -> bool:
        name = item.__name__ if isinstance(item, ModuleType) else item.__module__
        if isinstance(item, FunctionType):
            file = item.__code__.co_filename
            return is_users_file(file) or package_of(item.__globals__.get("__name__")) in self._packages
        module = item if isinstance(item, ModuleType) else sys.modules.get(name)
        if module is None or name == "__main__" or package_of(name) in self._packages:
            return True
        place = vars(module).get("__file__") or next(iter(vars(module).get("__path__", ())), None)
        return bool(place) and is_users_file(place)

    def parts(self, item: type | FunctionType | ModuleType) -> list[Any]:
        """Return all that decides what `item` does, if it is the user's."""
        if not self.owns(item := original_of(item)):
            return [item.__wrapped__] if isinstance(item, FunctionType) and hasattr(item, "__wrapped__") else []
        members = [member for member in sorted(vars(item).items()) if _is_written_by_user(*member)]
        if isinstance(item, FunctionType):
            reading = read_code(item.__code__)
            named = [part for value in self._named(item, reading) for part in self._within(value, reading.attributes)]
            return [reading.text, item.__defaults__, item.__kwdefaults__, *members, *named]
        return [*item.__bases__, *members] if isinstance(item, type) else members

    def _named(self, function: FunctionType, reading: "Reading") -> Iterator[Any]:
        for cell in function.__closure__ or ():
            try:
                yield cell.cell_contents
            except ValueError:
                yield "empty"
        yield from (function.__globals__[name] for name in reading.names if name in function.__globals__)
        for name, members, level in reading.imports if self._may_import else ():
            try:
                if level or self._would_own(package_of(name)):
                    yield __import__(name, function.__globals__, None, members, level)
            except Exception:  # If the search ever gets to that line, it will say what is wrong.
                yield "missing"

    def _would_own(self, package: str) -> bool:
        spec = importlib.util.find_spec(package)
        places = [spec.origin] if spec and spec.has_location else spec and spec.submodule_search_locations
        return package in self._packages or any(place and is_users_file(place) for place in places or ())

    def _within(self, value: Any, attributes: tuple[str, ...]) -> Iterator[Any]:
        """Of a module that a function names, only the members that it may name count."""
        if not isinstance(value, ModuleType) or not self.owns(value):
            yield value
            return
        modules = [value]
        for module in modules:
            for member in (vars(module)[name] for name in attributes if name in vars(module)):
                if not isinstance(member, ModuleType) or not self.owns(member):
                    yield member
                elif member not in modules:
                    modules.append(member)


def package_of(module: str | None) -> str:
    """Return the first part of a module's name."""
    return (module or "").partition(".")[0]


def _is_written_by_user(name: str, member: Any) -> bool:
    if name.startswith("__annotate"):  # From Python 3.14 on. It holds the class's namespace, line numbers and all.
        return False
    if name.startswith("__"):  # `dataclass` and `NamedTuple` write methods too, in a file with no name.
        return isinstance(member, FunctionType) and member.__code__.co_filename != "<string>"
    return name != "_abc_impl"


class Reading(NamedTuple):
    """A function's instructions as text, and what it and the functions inside it name."""

    text: str
    names: tuple[str, ...]
    attributes: tuple[str, ...]
    imports: tuple[tuple[str, tuple[str, ...] | None, int], ...]
    all_names: frozenset[str]
    assigned_names: tuple[str, ...]
    assigned_attributes: tuple[str, ...]


@functools.lru_cache(maxsize=1024)
def read_code(function: CodeType) -> Reading:
    codes = [function]
    for code in codes:
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    steps = [step for code in codes for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]

    def named_by(*operations: str) -> tuple[str, ...]:
        return tuple(sorted({step.argval for step in steps if step.opname in operations}))

    imports = tuple(
        (step.argval, members.argval, level.argval)
        for level, members, step in zip(steps, steps[1:], steps[2:], strict=False)
        if step.opname == "IMPORT_NAME"
    )
    attributes = named_by("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")
    names = frozenset(name for code in codes for name in code.co_names)
    assigned = named_by("STORE_GLOBAL", "DELETE_GLOBAL"), named_by("STORE_ATTR", "DELETE_ATTR")
    return Reading(_text(function), named_by("LOAD_GLOBAL", "LOAD_NAME"), attributes, imports, names, *assigned)


def _text(constant: Any) -> str:
    if isinstance(constant, CodeType):
        parameters = constant.co_varnames[: constant.co_argcount + constant.co_kwonlyargcount]
        steps = [(step.opname, _operand(constant, step)) for step in dis.get_instructions(constant)]
        return repr((parameters, steps, constant.co_exceptiontable))
    if isinstance(constant, tuple | frozenset):
        parts = [_text(each) for each in constant]
        return repr(tuple(parts) if isinstance(constant, tuple) else sorted(parts))
    return hex(constant) if type(constant) is int else repr(constant)


def _operand(code: CodeType, step: dis.Instruction) -> Any:
    # Only the constants that instructions load count: a docstring is no part of what the code does.
    if step.opcode in dis.hasconst and step.arg is not None:
        return _text(code.co_consts[step.arg])
    return step.argval if step.opcode in dis.hasname else step.arg
