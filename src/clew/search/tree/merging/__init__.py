"""Passing over a subtree for the sake of one that is finished: of an equal state, or of one that dominates it.

Both are one table, from a *key* to what is known below it. A state is looked up as it is about to be expanded, and
entered when its last child is done. Each walk has a table of its own.

    policy    when a search starts to merge
    plan      whether it may, and by what key and score
    totals    the proof that an item of the state is only a running total, and so a score
    keys      the interpreter's keys
    memo      the interpreter's table
    native    the compiled table, whose `memory` the driver holds

For `best`, an entry serves only later in the search's order, so that a tie still goes to the earlier solution. A walk
that is sent back empties its table.
"""
