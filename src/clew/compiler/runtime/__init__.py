"""Python's own types and functions, written in the Python that compiles. `table` says how they are declared.

A `Struct` lives in registers, and an object of any other class on the heap. Each method is translated anew for each
list of argument types, so a test of a type costs nothing, and only the branch that it takes is translated.
"""
