"""Pickles that carry the user's code, for processes that may not have the user's files."""

import contextlib
import io
import marshal
import os
import pickle
import sys
from collections.abc import Iterator
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from clew.search.usercode import is_users_file

# The classes in a parcel, in an order that both sides know.
Classes = list[type]


def pack(value: Any, problem: object) -> tuple[bytes, Classes]:
    """Pickle `value` with the modules in and below the folders of the classes of `problem`."""
    classes: Classes = []
    file = io.BytesIO()

    class Noting(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, item: Any) -> Any:
            if isinstance(item, CodeType):  # cloudpickle would drop the file's name, which errors need.
                return marshal.loads, (marshal.dumps(item),)
            if isinstance(item, type) and item not in classes:
                classes.append(item)
            return super().reducer_override(item)

    with _by_value(_modules_beside(type(problem))):
        pickler = Noting(file)
        pickler.dump(value)
        pickler.dump(list(classes))
    return file.getvalue(), classes


def unpack(content: bytes) -> tuple[Any, Classes]:
    """Undo `pack`, in another process. In the same one, it would replace the classes' methods with copies."""
    unpickler = pickle.Unpickler(io.BytesIO(content))
    return unpickler.load(), unpickler.load()


def dumps(value: Any, classes: Classes) -> bytes:
    """Pickle a later message. It names the classes by number, so that each side keeps its own."""
    numbers, file = {id(kind): number for number, kind in enumerate(classes)}, io.BytesIO()

    class Numbering(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, item: Any) -> int | None:
            return numbers.get(id(item))

    Numbering(file).dump(value)
    return file.getvalue()


def loads(message: bytes, classes: Classes) -> Any:
    """Undo `dumps`."""

    class Numbering(pickle.Unpickler):
        def persistent_load(self, number: int) -> type:
            return classes[number]

    return Numbering(io.BytesIO(message)).load()


def _modules_beside(kind: type) -> set[ModuleType]:
    homes = [_source(sys.modules.get(base.__module__)) for base in kind.__mro__]
    folders = tuple(os.path.join(os.path.dirname(file), "") for file in homes if file)
    return {
        module
        for name, module in list(sys.modules.items())
        if (_source(module) or "").startswith(folders) and name == module.__name__
    }


def _source(module: ModuleType | None) -> str | None:
    file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
    return file if isinstance(file, str) and file.endswith(".py") and is_users_file(file) else None


@contextlib.contextmanager
def _by_value(modules: set[ModuleType]) -> Iterator[None]:
    already = cloudpickle.list_registry_pickle_by_value()
    with contextlib.ExitStack() as registered:
        for module in modules:
            if module.__name__ not in already:
                cloudpickle.register_pickle_by_value(module)
                registered.callback(cloudpickle.unregister_pickle_by_value, module)
        yield
