"""Importing this fills the table. NumPy's part is imported when its data is first met."""

from clew.compiler.runtime import (  # noqa: F401
    arithmetic,
    caches,
    combinatorics,
    complexes,
    copying,
    deques,
    dicts,
    formatting,
    functions,
    heaps,
    integers,
    iterators,
    lists,
    mappings,
    maths,
    packed,
    ranges,
    streams,
    strings,
    tuples,
)
