"""Count the rosters of a small ward that respect leave, rest after nights and workload limits."""
from collections import Counter
from enum import Enum, auto

import clew

DAYS = 5
MAX_SHIFTS = 4
MAX_NIGHTS = 2


class Shift(Enum):
    EARLY = auto()
    LATE = auto()
    NIGHT = auto()


STAFF = {
    "Amara": {"leave": {2}, "nights": True},
    "Bo": {"leave": {0, 5}, "nights": True},
    "Carmen": {"leave": {4}, "nights": False},
    "Dev": {"leave": set(), "nights": True},
    "Elin": {"leave": {1, 3}, "nights": True},
    "Femi": {"leave": {0, 1, 2}, "nights": False},
}


class Roster:
    def __init__(self):
        self.open_slots = [(day, shift) for day in range(DAYS) for shift in Shift][::-1]
        self.duty = {}
        self.shifts = Counter()
        self.nights = Counter()

    @property
    def complete(self):
        return not self.open_slots

    def can_take_next(self, name):
        day, shift = self.open_slots[-1]
        if day in STAFF[name]["leave"] or (name, day) in self.duty:
            return False
        if self.shifts[name] >= MAX_SHIFTS:
            return False
        if shift is Shift.NIGHT:
            return STAFF[name]["nights"] and self.nights[name] < MAX_NIGHTS
        yesterday = self.duty.get((name, day - 1))
        if yesterday is Shift.NIGHT:
            return False
        return not (yesterday is Shift.LATE and shift is Shift.EARLY)

    def assign(self, name):
        day, shift = self.open_slots.pop()
        self.duty[name, day] = shift
        self.shifts[name] += 1
        if shift is Shift.NIGHT:
            self.nights[name] += 1
        return day

    def release(self, name, day):
        shift = self.duty.pop((name, day))
        self.open_slots.append((day, shift))
        self.shifts[name] -= 1
        if shift is Shift.NIGHT:
            self.nights[name] -= 1


class Ward(clew.Problem):
    def root(self):
        return Roster()

    def children(self, roster):
        for name in STAFF:
            if roster.can_take_next(name):
                day = roster.assign(name)
                yield name, roster
                roster.release(name, day)

    def is_solution(self, roster):
        return roster.complete


VERB = "count"


def problem():
    return Ward()


def count_rosters(roster):
    if roster.complete:
        return 1
    total = 0
    for name in STAFF:
        if roster.can_take_next(name):
            day = roster.assign(name)
            total += count_rosters(roster)
            roster.release(name, day)
    return total


def plain():
    return count_rosters(Roster())


ANSWER = 435463
