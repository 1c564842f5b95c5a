"""Why breadth-first search may forget: Klotski, checking for repeats among all states and among three layers.

A move in Klotski can be undone, so a child of layer N lies in layer N - 1, N or N + 1. Nothing older need be kept, or
compared with. The comparisons counted here are those of a plain list, searched from its start; a hash table does far
fewer either way, but saves none of the memory.
"""

from typing import NamedTuple

import clew
from clew.problems import SlidingBlocks


class Effort(NamedTuple):
    layers: list[int]
    comparisons: int
    most_held: int


def search(problem, *, forget):
    held = {problem.root(): 0}  # Each state, and how many were found before it.
    previous, current = [], list(held)
    layers, comparisons, most_held, forgotten = [], 0, 0, 0
    while current:
        layers.append(len(current))
        following = []
        for state in current:
            for _, child in problem.children(state):
                if child in held:
                    comparisons += held[child] - forgotten + 1
                else:
                    comparisons += len(held)
                    held[child] = forgotten + len(held)
                    following.append(child)
        most_held = max(most_held, len(held))
        if forget:
            for state in previous:
                del held[state]
            forgotten += len(previous)
        previous, current = current, following
    return Effort(layers, comparisons, most_held)


if __name__ == "__main__":
    klotski = SlidingBlocks("HAAI/HAAI/JBBK/JNOK/P..Q")
    print(f"{'checked against':<16}{'states':>8}{'comparisons':>16}{'most held':>11}")
    for name, forget in ("all states", False), ("three layers", True):
        effort = search(klotski, forget=forget)
        print(f"{name:<16}{sum(effort.layers):>8,}{effort.comparisons:>16,}{effort.most_held:>11,}")
    print("clew.layers agrees:", clew.layers(klotski).layers == effort.layers)
