"""Which names are near misses of a problem's members, and whether such a name is in use."""

import gc
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FrameType, FunctionType
from typing import Any

from clew.compiler.originals import original_of
from clew.problem import FLAGS, METHODS, Problem
from clew.search.bytecode import attributes_read, is_generated
from clew.search.usercode import is_users_file

# From this length on, a member has no everyday word within two edits of it.
LONG_NAME = 9
_MEMBERS = {member.replace("_", ""): member for member in sorted(METHODS | FLAGS)}
_VARIANTS = {
    "ispromising": "promising",
    "bounds": "bound",
    "costs": "cost",
    "maximize": "minimize",
    "maximise": "minimize",
}


@lru_cache(maxsize=1024)
def meant_by(names: tuple[str, ...]) -> list[tuple[str, str]]:
    """Pair with a member each of `names` that is it or nearly so.

    >>> meant_by(("root", "isSolution", "minimise", "bonud", "round", "values", "promising2"))
    [('root', 'root'), ('isSolution', 'is_solution'), ('minimise', 'minimize'), ('bonud', 'bound')]
    """
    return [(name, member) for name in names if isinstance(name, str) and (member := _member_near(name))]


def _member_near(name: str) -> str | None:
    # `_promising`, `promising_`, `promising2` and `promising_b` are how people put a method aside.
    if not (name[:1].isalpha() and name[-1].isalpha()) or name.rpartition("_")[0] in _MEMBERS.values():
        return None
    letters = name.lower().replace("_", "")
    exact = _MEMBERS.get(letters) or _VARIANTS.get(letters)
    if exact or name.endswith("_solution"):  # `in_solution` is another question.
        return exact
    return next((member for word, member in _MEMBERS.items() if _is_typo(letters, word)), None)


def _is_typo(letters: str, word: str) -> bool:
    if letters[0] != word[0] or abs(len(letters) - len(word)) > 2:
        return False
    if len(word) >= LONG_NAME - 1:
        return _within(letters, word, edits=2.5 if len(word) >= LONG_NAME else 1.5)
    # One letter more or another letter makes other words of a short one: coast, cast, valve, values.
    cuts = [(word[:index], word[index], word[index + 1 :]) for index in range(len(word))]
    return any(
        letters in (left + letter * 2 + right, left + right[:1] + letter + right[1:])
        or (letters == left + right and len(word) > 4 and bool(right))
        for left, letter, right in cuts
    )


def _within(one: str, other: str, edits: float) -> bool:
    """Say whether so many letters added, dropped or swapped make one word the other.

    A letter replaced counts for more, since two of those make another word: `providing`.
    """
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    if edits < 1 or one == other:
        return edits >= 0 and one == other
    edited = [(one[1:], other), (one, other[1:]), (one[1::-1] + one[2:], other)]
    return any(_within(*pair, edits - 1) for pair in edited) or _within(one[1:], other[1:], edits - 1.5)


def is_read(problem: Problem[Any, Any], name: str) -> bool:
    """Say whether `name` is read by the class, by code that it reaches, or by the code that called Clew."""
    if any(name in code.co_consts or name in attributes_read(code) for code in _reached_code(problem)):
        return True
    frame: FrameType | None = sys._getframe()
    while frame:
        # There, `self` is some other object.
        if is_users_file(frame.f_code.co_filename) and name in attributes_read(frame.f_code, of_self=False):
            return True
        frame = frame.f_back
    return False


def _reached_code(problem: Problem[Any, Any]) -> Iterator[CodeType]:
    modules = {kind.__module__ for kind in type(problem).__mro__ if issubclass(kind, Problem)} - {Problem.__module__}
    waiting: list[Any] = [*type(problem).__mro__, *getattr(problem, "__dict__", {}).values()]
    seen = {}
    while waiting:
        if id(item := original_of(waiting.pop())) in seen:
            continue
        seen[id(item)] = item
        if isinstance(item, type):
            waiting += vars(item).values() if item.__module__ != "builtins" or issubclass(item, Problem) else ()
        elif not isinstance(item, FunctionType):
            if callable(item) or hasattr(type(item), "__get__"):  # A wrapper, such as a property or a cache.
                waiting += gc.get_referents(item) + [*getattr(item, "__dict__", {}).values()]
        elif not is_generated(item.__code__):  # That reads every field.
            for cell in item.__closure__ or ():
                with suppress(ValueError):  # The cell is empty.
                    waiting.append(cell.cell_contents)
            if item.__module__ in modules or is_users_file(item.__code__.co_filename):
                codes = [item.__code__]
                for code in codes:
                    codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
                    waiting += [item.__globals__.get(name) for name in code.co_names]
                yield from codes
