"""Count the reachable states of Peterson's filter lock, asserting mutual exclusion in each."""
from collections import deque
from dataclasses import dataclass, replace
from enum import IntEnum

import clew

THREADS = 4
MODULUS = 6  # of the shared counter that the lock protects


class PC(IntEnum):
    IDLE = 0
    SET_LEVEL = 1
    SET_VICTIM = 2
    WAIT = 3
    CRITICAL = 4


@dataclass(frozen=True)
class Thread:
    pc: PC = PC.IDLE
    round: int = 0


@dataclass(frozen=True)
class System:
    threads: tuple[Thread, ...]
    level: tuple[int, ...]
    victim: tuple[int, ...]
    counter: int = 0


def put(items, i, item):
    return items[:i] + (item,) + items[i + 1:]


def initial(n):
    return System(threads=(Thread(),) * n, level=(0,) * n, victim=(0,) * n)


def step(s, me):
    """The state after thread `me` runs one statement, or None if it is blocked."""
    t = s.threads[me]
    match t.pc:
        case PC.IDLE:
            t = Thread(PC.SET_LEVEL, 1)
        case PC.SET_LEVEL:
            s = replace(s, level=put(s.level, me, t.round))
            t = replace(t, pc=PC.SET_VICTIM)
        case PC.SET_VICTIM:
            s = replace(s, victim=put(s.victim, t.round, me))
            t = replace(t, pc=PC.WAIT)
        case PC.WAIT:
            rivals = any(lv >= t.round for k, lv in enumerate(s.level) if k != me)
            if rivals and s.victim[t.round] == me:
                return None
            t = Thread(PC.CRITICAL) if t.round == len(s.threads) - 1 else Thread(PC.SET_LEVEL, t.round + 1)
        case PC.CRITICAL:
            assert sum(u.pc == PC.CRITICAL for u in s.threads) == 1, "mutual exclusion violated"
            s = replace(s, level=put(s.level, me, 0), counter=(s.counter + 1) % MODULUS)
            t = Thread()
    return replace(s, threads=put(s.threads, me, t))


class FilterLock(clew.Problem):
    def __init__(self, n):
        self.n = n

    def root(self):
        return initial(self.n)

    def children(self, s):
        for me in range(self.n):
            if (nxt := step(s, me)) is not None:
                yield me, nxt


VERB = "layers"


def problem():
    return FilterLock(THREADS)


def plain():
    queue = deque([initial(THREADS)])
    reached = set(queue)
    while queue:
        s = queue.popleft()
        for me in range(THREADS):
            if (nxt := step(s, me)) is not None and nxt not in reached:
                reached.add(nxt)
                queue.append(nxt)
    return len(reached)


ANSWER = 89064
