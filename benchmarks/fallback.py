"""A class that cannot compile, on one core with default settings, against plain loops over its own methods.

`Basket` is an ordinary class. The methods of `Change` and `Floor` do next to nothing, which is the worst case for Clew.
None of them can compile, because they work with `Decimal`s.
`python -m benchmarks fallback [WORD ...]` runs the rows whose names hold any of the words.
"""

import heapq
import sys
import time
import warnings
from collections import deque
from decimal import Decimal
from itertools import count

import clew
from benchmarks.harness import answer_of, table

HEADER = ["Class", "Verb", "Plain loop", "Clew", "Ratio"]
ROUNDS = 3


class Basket(clew.Problem):
    """Spend an amount exactly, on different items."""

    def __init__(self, amount, items=26):
        self.amount = Decimal(amount)
        self.prices = [Decimal(100 + 5 * (item**3 % 97)) / 100 for item in range(items)]

    def root(self):
        return ()

    def children(self, basket):
        for item in range(basket[-1] + 1 if basket else 0, len(self.prices)):
            yield item, basket + (item,)

    def total(self, basket):
        return sum(self.prices[item] for item in basket)

    def promising(self, basket):
        return self.total(basket) <= self.amount

    def is_solution(self, basket):
        return self.total(basket) == self.amount

    def value(self, basket):
        return len(basket)

    def bound(self, basket):
        return len(basket) + len(self.prices) - (basket[-1] if basket else 0)


class Change(clew.Problem):
    """Pay an amount in coins, the larger ones first."""

    def __init__(self, amount, coins="2 1 0.5 0.2 0.1 0.05"):
        self.amount, self.coins = Decimal(amount), tuple(map(Decimal, coins.split()))

    def root(self):
        return self.amount, 0, 0

    def children(self, state):
        owed, first, paid = state
        for index in range(first, len(self.coins)):
            yield index, (owed - self.coins[index], index, paid + 1)

    def promising(self, state):
        return state[0] >= 0

    def is_solution(self, state):
        return not state[0]

    def value(self, state):
        return state[2]

    def bound(self, state):
        return state[2] + 1000


class Floor(clew.Problem):
    """Cross a floor of square tiles, from corner to corner."""

    def __init__(self, side):
        self.side, self.tolls = side, [Decimal(index * index % 7) / 4 for index in range(side)]

    def root(self):
        return 0, 0

    def children(self, state):
        x, y = state
        for child in (x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1):
            if 0 <= child[0] < self.side and 0 <= child[1] < self.side and self.tolls[child[0]] >= 0:
                yield child, child

    def is_solution(self, state):
        return state[0] == state[1] == self.side - 1


class TolledFloor(Floor):
    def cost(self, state, child):
        return 1 + (state[0] * child[1]) % 7


def plain_count(problem):
    def below(state):
        if not problem.promising(state):
            return 0
        if problem.is_solution(state):
            return 1
        total = 0
        for _, child in problem.children(state):
            total += below(child)
        return total

    return below(problem.root())


def plain_first(problem):
    def below(state):
        if not problem.promising(state):
            return False
        if problem.is_solution(state):
            return True
        for _, child in problem.children(state):  # noqa: SIM110 (`any` is slower)
            if below(child):
                return True
        return False

    return int(below(problem.root()))


def plain_solutions(problem):
    moves, solutions = [], []

    def below(state):
        if not problem.promising(state):
            return
        if problem.is_solution(state):
            solutions.append(problem.answer(state, tuple(moves)))
            return
        for move, child in problem.children(state):
            moves.append(move)
            below(child)
            moves.pop()

    below(problem.root())
    return len(solutions)


def plain_best(problem):
    best = -1

    def below(state):
        nonlocal best
        if not problem.promising(state):
            return
        if problem.is_solution(state):
            best = max(best, problem.value(state))
        elif problem.bound(state) > best:
            for _, child in problem.children(state):
                below(child)

    below(problem.root())
    return best


def plain_layers(problem):
    layer = [problem.root()]
    seen = set(layer)
    while layer:
        parents, layer = layer, []
        for state in parents:
            for _, child in problem.children(state):
                if child not in seen:
                    seen.add(child)
                    layer.append(child)
    return len(seen)


def plain_shortest(problem):
    queue = deque([problem.root()])
    distance = {queue[0]: 0}
    while not problem.is_solution(state := queue.popleft()):
        further = distance[state] + 1
        for _, child in problem.children(state):
            if child not in distance:
                distance[child] = further
                queue.append(child)
    return distance[state]


def plain_dijkstra(problem):
    ties, root = count(), problem.root()
    heap, least = [(0, next(ties), root)], {root: 0}
    while True:
        cost, _, state = heapq.heappop(heap)
        if cost > least[state]:
            continue
        if problem.is_solution(state):
            return cost
        for _, child in problem.children(state):
            total = cost + problem.cost(state, child)
            if child not in least or total < least[child]:
                least[child] = total
                heapq.heappush(heap, (total, next(ties), child))


CASES = [
    ("count", clew.count, plain_count, Basket, "15"),
    ("first", clew.first, plain_first, Basket, "15.01"),
    ("solutions", clew.solutions, plain_solutions, Basket, "15"),
    ("best", clew.best, plain_best, Basket, "15"),
    ("count", clew.count, plain_count, Change, "6.5"),
    ("first", clew.first, plain_first, Change, "6.51"),
    ("solutions", clew.solutions, plain_solutions, Change, "6.5"),
    ("best", clew.best, plain_best, Change, "6.5"),
    ("layers", clew.layers, plain_layers, Floor, 500),
    ("shortest", clew.shortest, plain_shortest, Floor, 500),
    ("shortest, with costs", clew.shortest, plain_dijkstra, TolledFloor, 350),
]


def with_clew(verb, problem):
    result = verb(problem, workers=1)
    if verb is clew.solutions:
        answer, result = len(list(result)), result.result
    else:
        answer = answer_of(result)
    assert result.engine == "python"
    return answer


def row(name, verb, plain, kind, size):
    seconds, answers = ([], []), set()
    for _ in range(ROUNDS):
        for side, call in zip(seconds, (plain, lambda problem: with_clew(verb, problem)), strict=True):
            problem, started = kind(size), time.process_time()  # An object that Clew has looked into is slower.
            answers.add(call(problem))
            side.append(time.process_time() - started)
    assert len(answers) == 1, answers
    theirs, ours = map(min, seconds)
    return kind.__name__, name, theirs, ours, theirs / ours


def main(words=("",)):
    warnings.filterwarnings("ignore", category=clew.ClewWarning)  # That it cannot compile.
    rows = (row(*case) for case in CASES if any(word in f"{case[3].__name__} {case[0]}" for word in words))
    table("A class that cannot compile, in processor seconds", HEADER, rows)


if __name__ == "__main__":
    main(sys.argv[1:] or [""])
