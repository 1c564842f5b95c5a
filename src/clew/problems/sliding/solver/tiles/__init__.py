"""`shortest` for the 15-puzzle and its kind: tiles of one cell, and one gap.

    choice      which puzzles come here
    puzzle      the board as a graph
    blocks      which positions can be reached, without a search
    patterns    which pattern databases bound the moves
    tables      their cache, and `filling` their kernel
    search      IDA*, with `kernel` its loop and `walks` the arrays for that
    sharing     an iteration on every core

A tile can only step into the gap, so the three metrics agree.
"""
