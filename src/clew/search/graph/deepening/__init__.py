"""Iterative deepening (IDA*), by which `shortest` goes on in little memory.

An *iteration* is a tree search for the first solution among the nodes whose cost so far plus heuristic is within a
*threshold*. Those nodes are its *contour*. The tree's own walks, tasks and scheduler do the searching.

A node is passed over if its state is on its path, or if a bounded table shows a cheaper way to that state, or one as
cheap below which this iteration has found nothing. Only finished subtrees are entered, so no task depends on another,
and whatever the table holds, the path found is the first of the cheapest in the order of `children`.

    schedule      the thresholds, the checkpoint, and when to give up
    census        how much of the work is repeated
    iteration     one iteration as a set of tasks
    interpreted   the contour as a `Problem`
    compiled      the same in the Python that compiles
    driver        its memory
"""
