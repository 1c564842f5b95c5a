"""From a problem's plain Python to machine code that gives exactly Python's answers.

The steps, in order:

    source        a function's syntax tree, checked against the code that is running
    subset        the allow-list: what is not in it is a `Refusal`
    statements, expressions, attributes, calls
                  walk the tree, and write typed code for it, with calls and generators inlined
    inference     what one such pass learns about types; `program` repeats the pass until it learns nothing
    screening     loops that test several items at once, and pass over those for which nothing would happen
    frames        what `children` must keep while it is suspended
    digest        the walk's place as one number, to compare with a replay's
    image         fields, constants and the root, as machine words
    machine       LLVM, and the cache on disk

`walker` (tree search) and `expansion` (graph search) are the two loops that the user's methods are put into.
`operations` holds what Python does to each kind of value, and `library` the built-in functions and methods. Beneath
them are `types`, `flow` (variables and jumps), `memory` (the arena), `laps` (endless loops), `liveness` and
`ir` (LLVM's assembly).

The one rule: where machine code might part from Python, as at an overflow or a bad index, it checks first and
*bails*. The caller then drops that piece of work and repeats it in the interpreter.
"""
