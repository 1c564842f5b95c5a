"""Shortest Golomb ruler with a given number of marks, keeping the measured distances in a set."""
from clew import Problem

MARKS = 9
LIMIT = 50


def shortest_finish(marks):
    # the gaps still to come are all different, so they add up to at least 1 + 2 + ...
    left = MARKS - len(marks)
    return marks[-1] + left * (left + 1) // 2


class Golomb(Problem):
    minimize = True

    def root(self):
        return (0,), set()

    def children(self, state):
        marks, measured = state
        for x in range(marks[-1] + 1, LIMIT + 1):
            new = {x - m for m in marks}
            if new.isdisjoint(measured):
                yield x, (marks + (x,), measured | new)

    def is_solution(self, state):
        return len(state[0]) == MARKS

    def value(self, state):
        return state[0][-1]

    def bound(self, state):
        return shortest_finish(state[0])


VERB = "best"


def problem():
    return Golomb()


def plain():
    def extend(marks, measured, record):
        if shortest_finish(marks) >= record:
            return record
        if len(marks) == MARKS:
            return marks[-1]
        for x in range(marks[-1] + 1, LIMIT + 1):
            new = {x - m for m in marks}
            if new.isdisjoint(measured):
                record = extend(marks + (x,), measured | new, record)
        return record

    return extend((0,), set(), LIMIT + 1)


ANSWER = 44
