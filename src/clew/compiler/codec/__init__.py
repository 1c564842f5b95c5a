"""Python's data and native data: the `catalogue` finds its types, the `encoder` lays it out, the `decoder` reads it,
and `writeback` carries changes over to the objects that were given.

The first three take a *column* of values at a time, so that a large table costs few steps of the interpreter.
"""
