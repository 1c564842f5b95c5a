"""Self-avoiding walks: paths of n steps on the square grid that visit no point twice.

clew run examples/walks.py:Walks n=18 --count
"""

from dataclasses import dataclass

import clew

STEPS = (("E", 1, 0), ("N", 0, 1), ("W", -1, 0), ("S", 0, -1))


@dataclass(frozen=True)
class Walks(clew.Problem):
    """A state is the points visited, in order."""

    n: int

    def root(self):
        return ((0, 0),)

    def children(self, points):
        x, y = points[-1]
        for name, dx, dy in STEPS:
            point = x + dx, y + dy
            if point not in points:
                yield name, points + (point,)

    def is_solution(self, points):
        return len(points) == self.n + 1

    def answer(self, points, moves):
        return "".join(moves)


if __name__ == "__main__":
    print(*clew.solutions(Walks(2)))
    print(clew.count(Walks(16)).count, "walks of 16 steps")
