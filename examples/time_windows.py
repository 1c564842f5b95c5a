"""The travelling salesman with time windows. Of two ways to one place, one that is later and longer is dropped."""

import math
from random import Random

import clew


class TimeWindows(clew.Problem):
    """Leave place 0, visit each other place within its window, and come back, by the least distance.

    A state is where the salesman is, a mask of the places still to come to, and the time.
    The places are random, and the windows are `width` wide around the times of a random tour.
    """

    def __init__(self, n=12, width=60, seed=0):
        random = Random(seed)
        points = [(random.uniform(0, 50), random.uniform(0, 50)) for _ in range(n)]
        self.n, self.distance = n, [[math.ceil(math.dist(p, q)) for q in points] for p in points]
        self.opens, self.closes, here, time = [0] * n, [0] * n, 0, 0
        for place in random.sample(range(1, n), n - 1):
            here, time = place, time + self.distance[here][place]
            self.opens[place] = max(0, time - random.randrange(width))
            self.closes[place] = self.opens[place] + width

    def root(self):
        return 0, (1 << self.n) - 1, 0

    def children(self, state):
        here, rest, time = state
        for place in range(1, self.n) if rest > 1 else range(1):
            if rest >> place & 1:
                step = self.distance[here][place]
                yield place, (place, rest ^ 1 << place, max(time + step, self.opens[place])), step

    def promising(self, state):
        here, rest, time = state
        return all(time + self.distance[here][p] <= self.closes[p] for p in range(1, self.n) if rest >> p & 1)

    def is_solution(self, state):
        return state[1] == 0

    def dominance(self, state):
        here, rest, time = state
        return (here, rest), -time


if __name__ == "__main__":
    print(clew.shortest(TimeWindows(40, 150)))
