"""Cheapest STRIPS plan in a blocks world where lifting a heavy block costs more."""
import heapq
import itertools
from collections import namedtuple

import clew

BEFORE = ["CAF", "EBH", "GD"]  # towers, bottom block first
AFTER = ["CBH", "EAD", "GF"]
WEIGHT = dict(A=3, B=1, C=4, D=1, E=5, F=2, G=2, H=3)

Action = namedtuple("Action", "name needs adds deletes price")


def facts(towers):
    true = {("handempty",)}
    for tower in towers:
        true.add(("ontable", tower[0]))
        true.update(("on", upper, lower) for lower, upper in zip(tower, tower[1:]))
        true.add(("clear", tower[-1]))
    return frozenset(true)


def ground_actions(blocks):
    for x in blocks:
        held = {("holding", x)}
        down = {("ontable", x), ("clear", x), ("handempty",)}
        yield Action("pickup %s" % x, down, held, down, WEIGHT[x])
        yield Action("putdown %s" % x, held, down, held, 1)
    for x, y in itertools.permutations(blocks, 2):
        held = {("holding", x), ("clear", y)}
        down = {("on", x, y), ("clear", x), ("handempty",)}
        yield Action("unstack %s %s" % (x, y), down, held, down, WEIGHT[x])
        yield Action("stack %s %s" % (x, y), held, down, held, 1)


ACTIONS = list(ground_actions(sorted("".join(BEFORE))))


class Planner(clew.Problem):
    def __init__(self, init, goal, actions):
        self.init, self.goal, self.actions = init, goal, actions

    def root(self):
        return self.init

    def children(self, world):
        for action in self.actions:
            if action.needs <= world:
                yield action.name, (world - action.deletes) | action.adds

    def cost(self, world, after):
        lifted = next((fact[1] for fact in after if fact[0] == "holding"), None)
        return WEIGHT[lifted] if lifted else 1

    def is_solution(self, world):
        return self.goal <= world


VERB = "shortest"


def problem():
    return Planner(facts(BEFORE), facts(AFTER), ACTIONS)


def plain():
    init, goal = facts(BEFORE), facts(AFTER)
    ticket = itertools.count()
    agenda = [(0, next(ticket), init)]
    cheapest = {init: 0}
    while agenda:
        paid, _, world = heapq.heappop(agenda)
        if goal <= world:
            return paid
        if paid > cheapest[world]:
            continue
        for action in ACTIONS:
            if action.needs <= world:
                after = (world - action.deletes) | action.adds
                if paid + action.price < cheapest.get(after, float("inf")):
                    cheapest[after] = paid + action.price
                    heapq.heappush(agenda, (paid + action.price, next(ticket), after))


ANSWER = 23
