"""A dynamic program with no table in sight: the partitions of a number. Clew merges the states that recur."""

from dataclasses import dataclass

import clew


@dataclass(frozen=True)
class Partitions(clew.Problem):
    """A state is what is left to split, and the largest part that may still be used."""

    n: int

    def root(self):
        return self.n, self.n

    def children(self, state):
        left, largest = state
        yield largest, (left - largest, min(largest, left - largest))
        if largest > 1:
            yield "smaller", (left, largest - 1)

    def is_solution(self, state):
        return state[0] == 0


if __name__ == "__main__":
    print(clew.count(Partitions(1000)).count)
