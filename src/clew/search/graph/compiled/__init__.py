"""Graph search compiled together with the user's methods, for states of any type. It needs no Numba.

It is the interpreter's plain pass, on one core and in memory. `driver` runs it, and the other modules are compiled:

    search     the loop that makes children, a batch at a time
    breadth    what breadth-first search does with them, and which state it takes next
    cheapest   the same for Dijkstra's search and A*
    table      the states that have been met
"""
