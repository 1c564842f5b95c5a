"""Importing this fills the table. NumPy's part is imported when its data is first met."""

from clew.compiler.runtime import copying, iterators, lists, ranges, strings, tuples

__all__ = ["copying", "iterators", "lists", "ranges", "strings", "tuples"]
