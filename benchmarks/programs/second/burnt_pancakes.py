"""Fewest flips to sort a stack of burnt pancakes, by A* with the gap heuristic."""
from heapq import heappop, heappush
from itertools import pairwise

import clew

STACK = (-7, -3, 14, 1, -9, 5, -13, -11, 2, 15, 8, -4, 12, -10, -6)


def flip(stack, k):
    return tuple(-p for p in reversed(stack[:k])) + stack[k:]


def gaps(stack):
    plate = len(stack) + 1
    return sum(below - above != 1 for above, below in pairwise((*stack, plate)))


class Pancakes(clew.Problem):
    def __init__(self, stack):
        super().__init__()
        self.start = tuple(stack)
        self.goal = tuple(sorted(map(abs, stack)))

    def root(self):
        return self.start

    def children(self, stack):
        return ((k, flip(stack, k)) for k in range(1, len(stack) + 1))

    def heuristic(self, stack):
        return gaps(stack)

    def is_solution(self, stack):
        return stack == self.goal


VERB = "shortest"


def problem():
    return Pancakes(STACK)


def plain():
    goal = tuple(sorted(map(abs, STACK)))
    flips = {STACK: 0}
    heap = [(gaps(STACK), 0, STACK)]
    while heap:
        _, depth, stack = heappop(heap)
        g = -depth  # deepest first among ties
        if stack == goal:
            return g
        if g > flips[stack]:
            continue
        for k in range(1, len(stack) + 1):
            new = flip(stack, k)
            if new not in flips or g + 1 < flips[new]:
                flips[new] = g + 1
                heappush(heap, (g + 1 + gaps(new), -(g + 1), new))


ANSWER = 19
