"""Pancake sorting: put a stack in order by turning over its top few, again and again.

Try: clew run examples/pancakes.py:Pancakes n=9 --layers
"""

from dataclasses import dataclass

import clew


@dataclass(frozen=True)
class Pancakes(clew.Problem):
    """A stack is the sizes 0 to n - 1, from the top. A move is how many pancakes are turned."""

    n: int
    start: tuple[int, ...] = ()

    reversible = True

    def root(self):
        return tuple(self.start or range(self.n))

    def children(self, stack):
        for turned in range(2, self.n + 1):
            yield turned, stack[:turned][::-1] + stack[turned:]

    def is_solution(self, stack):
        return all(size == place for place, size in enumerate(stack))


if __name__ == "__main__":
    result = clew.layers(Pancakes(9))
    print(f"{result.layers[-1]:,} stacks need {len(result.layers) - 1} flips, such as {next(iter(result.last))}")
