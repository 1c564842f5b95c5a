"""Fewest moves to bring the red robot to its target, where robots slide until they hit something."""
import random

import clew

SIZE = 16
TARGET = (7, 5)
ROBOTS = {"red": (1, 2), "green": (13, 3), "blue": (4, 12), "yellow": (14, 14)}
COMPASS = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}
OPPOSITE = dict(zip("NESW", "SWNE"))


class Board:
    def __init__(self, corners):
        self.walls = {(x, y): "" for x in range(SIZE) for y in range(SIZE)}
        for i in range(SIZE):
            self.add_wall(i, 0, "N")
            self.add_wall(i, SIZE - 1, "S")
            self.add_wall(0, i, "W")
            self.add_wall(SIZE - 1, i, "E")
        rng = random.Random(8)
        for x, y in rng.sample(sorted(self.walls), corners):
            for side in rng.choice(["NE", "NW", "SE", "SW"]):
                self.add_wall(x, y, side)

    def add_wall(self, x, y, side):
        self.walls[x, y] += side
        dx, dy = COMPASS[side]
        if (x + dx, y + dy) in self.walls:
            self.walls[x + dx, y + dy] += OPPOSITE[side]

    def slide(self, pos, heading, robots):
        dx, dy = COMPASS[heading]
        while heading not in self.walls[pos]:
            ahead = (pos[0] + dx, pos[1] + dy)
            if ahead in robots:
                break
            pos = ahead
        return pos

    def moves(self, robots):
        for i, pos in enumerate(robots):
            for heading in COMPASS:
                stop = self.slide(pos, heading, robots)
                if stop != pos:
                    yield (pos, heading), (*robots[:i], stop, *robots[i + 1:])


def tidy(robots):
    red, *helpers = robots  # the helpers' colours don't matter
    return (red, *sorted(helpers))


class Ricochet(clew.Problem):
    def __init__(self, board):
        self.board = board

    def root(self):
        return tuple(ROBOTS.values())

    def children(self, robots):
        return self.board.moves(robots)

    def canonical(self, robots):
        return tidy(robots)

    def is_solution(self, robots):
        return robots[0] == TARGET


VERB = "shortest"


def problem():
    return Ricochet(Board(corners=24))


def plain():
    board = Board(corners=24)
    frontier = [tidy(ROBOTS.values())]
    seen = set(frontier)
    turns = 0
    while frontier:
        turns += 1
        current, frontier = frontier, []
        for robots in current:
            for _, moved in board.moves(robots):
                if moved[0] == TARGET:
                    return turns
                key = tidy(moved)
                if key not in seen:
                    seen.add(key)
                    frontier.append(key)


ANSWER = 9
