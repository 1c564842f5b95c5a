"""Golomb rulers: the shortest ruler with n marks, of which no two pairs are the same distance apart.

clew run examples/golomb.py:Golomb n=10 --best
"""

from dataclasses import dataclass

import clew


@dataclass(frozen=True)
class Golomb(clew.Problem):
    """A state is the marks so far, and a mask of the distances between them. 62 is long enough for 10 marks."""

    n: int
    longest: int = 62
    minimize = True

    def root(self):
        return (0,), 0

    def children(self, state):
        marks, measured = state
        for mark in range(marks[-1] + 1, self.longest + 1):
            distances = 0
            for earlier in marks:
                distances |= 1 << (mark - earlier)
            if not distances & measured:
                yield mark, (marks + (mark,), measured | distances)

    def is_solution(self, state):
        return len(state[0]) == self.n

    def value(self, state):
        return state[0][-1]

    def bound(self, state):
        # The gaps still to come all differ, so they add up to at least 1 + 2 + ...
        marks = state[0]
        missing = self.n - len(marks)
        return marks[-1] + missing * (missing + 1) // 2

    def answer(self, state, moves):
        return state[0]


if __name__ == "__main__":
    print(clew.best(Golomb(9)).solution)
