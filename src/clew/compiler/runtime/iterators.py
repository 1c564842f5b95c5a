"""The built-in functions that make or consume an iterator."""

from collections.abc import Iterator
from typing import Any

from clew.compiler.runtime.table import implements


@implements(enumerate)
def enumerate_(iterable: Any, start: Any = 0) -> Iterator[Any]:
    return _numbered(iter(iterable), start)


def _numbered(items: Any, number: int) -> Iterator[Any]:
    for each in items:
        yield number, each
        number += 1


@implements(reversed)
def reversed_(items: Any) -> Any:
    return items.__reversed__()


@implements(any)
def any_(items: Any) -> bool:
    for each in items:  # noqa: SIM110
        if each:
            return True
    return False


@implements(all)
def all_(items: Any) -> bool:
    for each in items:  # noqa: SIM110
        if not each:
            return False
    return True
