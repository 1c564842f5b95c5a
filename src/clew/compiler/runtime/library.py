"""Importing this fills the table. NumPy's part is imported when its data is first met."""

from clew.compiler.runtime import copying, dicts, iterators, lists, ranges, strings, tuples

__all__ = ["copying", "dicts", "iterators", "lists", "ranges", "strings", "tuples"]
