"""Importing this fills the table. NumPy's part is imported when its data is first met."""

from clew.compiler.runtime import arithmetic, copying, dicts, integers, iterators, lists, ranges, strings, tuples

__all__ = ["arithmetic", "copying", "dicts", "integers", "iterators", "lists", "ranges", "strings", "tuples"]
