"""Count the sequences of sums that reach the target in a Countdown numbers round."""
import itertools
import operator

import clew

CARDS = [100, 50, 8, 6, 4, 2]
TARGET = 946

OPS = {'+': operator.add, '-': operator.sub, 'x': operator.mul, '/': operator.floordiv}


def legal(a, sign, b):
    if sign == '-':
        return a != b
    if sign == '/':
        return a % b == 0
    return True


class Countdown(clew.Problem):
    def __init__(self, cards, target):
        self.cards = cards
        self.target = target

    def root(self):
        return list(self.cards)

    def children(self, numbers):
        for i, j in itertools.combinations(range(len(numbers)), 2):
            small, big = sorted((numbers[i], numbers[j]))
            rest = [n for k, n in enumerate(numbers) if k not in (i, j)]
            for sign, fn in OPS.items():
                if legal(big, sign, small):
                    result = fn(big, small)
                    yield f'{big} {sign} {small} = {result}', rest + [result]

    def is_solution(self, numbers):
        return self.target in numbers


VERB = 'count'


def problem():
    return Countdown(CARDS, TARGET)


def ways(numbers):
    if TARGET in numbers:
        return 1
    found = 0
    for i, j in itertools.combinations(range(len(numbers)), 2):
        small, big = sorted((numbers[i], numbers[j]))
        rest = [n for k, n in enumerate(numbers) if k not in (i, j)]
        for sign, fn in OPS.items():
            if legal(big, sign, small):
                found += ways(rest + [fn(big, small)])
    return found


def plain():
    return ways(CARDS)


ANSWER = 149
