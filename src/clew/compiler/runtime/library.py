"""Importing this fills the table. NumPy's part is imported when its data is first met."""

from clew.compiler.runtime import (  # noqa: F401
    arithmetic,
    combinatorics,
    copying,
    dicts,
    functions,
    integers,
    iterators,
    lists,
    ranges,
    streams,
    strings,
    tuples,
)
