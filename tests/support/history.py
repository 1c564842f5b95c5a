"""Random problems with history, and the plain recursion that says what is right for them."""

import copy
from random import Random

from support.programs import module_of

# Orders of some of `N` items. `late` first holds near the end of the search.
CLASS = """
import random, threading
from collections import deque
N, SEEN, CALLS = {size}, set(), 0

def counter():
    calls = 0
    def tick():
        nonlocal calls
        calls += 1
        return calls
    return tick

tick = counter()

def is_new(key, seen={{}}):
    return seen.setdefault(key, new := object()) is new

class Loaded(random.Random):
    pass

{extra}
class Counted:
    def __init__(self, function):
        functools.update_wrapper(self, function)
        self.calls = 0

    def __call__(self):
        self.calls += 1
        return self.calls

@Counted
def counted():
    pass

class Orders(clew.Problem):
    calls, expand_solutions = 0, {expand}

    def __init__(self):
        self.seen, self.cache, self.used, self.least = set(), {{}}, [False] * N, 99
        self.free, self.loaded = set(range(0, 400, 8)), Loaded(5)
        self.local = {local}
        self.free -= set(range(64, 400, 8))
        self.helper = {helper}
        self.dice, self.tickets, self.grid = random.Random(5), iter(range(10**9)), np.zeros(N, int)

    def root(self):
        return (), {pool}

    def children(self, state):
        placed, pool = state
        late = {late}
        if len(placed) == {depth}:
            return
{children}

    def promising(self, state):
        global CALLS
        placed = state[0]
        late = {late}
{promising}
        return True

    def is_solution(self, state):
        return len(state[0]) >= {depth} - {expand} and self.value(state) % 3 != 1

    def value(self, state):
        return sum((place + 2) * item * item for place, item in enumerate(state[0])) % 101
"""
_HELPER = "class Helper:\n    @functools.cached_property\n    def seen(self):\n        return set()\n"
_CHILD = "yield item, (placed + (item,), pool)"
_MARKS = f"for item in range(N):\n if not pool[item]:\n  pool[item] = True\n  {_CHILD}\n"
# For each way to keep the items: the root's pool, and the body of `children`.
SOUND_POOLS = {
    "tuple": ("0", f"for item in range(N):\n if item not in placed:\n  {_CHILD}"),
    "marks": ("[False] * N", _MARKS + "  pool[item] = False"),
    "array": ("np.zeros(N, bool)", _MARKS + "  pool[item] = False"),
    "stack": ("[]", f"for item in range(N):\n if item not in pool:\n  pool.append(item)\n  {_CHILD}\n  pool.pop()"),
    "members": (
        "set()",
        f"for item in range(N):\n if 64 * item not in pool:\n  pool.add(64 * item)\n  {_CHILD}\n"
        "  pool.remove(64 * item)",
    ),
    "copies": (
        "list(range(N))",
        "pool.reverse()\nfor item in pool:\n yield item, (placed + (item,), [v for v in pool if v != item])",
    ),
}
_SKIP = "if not (late and item == min(pool)):"
POOLS = {
    "list": (
        "list(range(N))",
        f"for item in pool.copy():\n {_SKIP}\n  pool.remove(item)\n  {_CHILD}\n  pool.append(item)",
    ),
    "deque": (
        "deque(range(N))",
        f"for _ in range(len(pool) - late):\n item = pool.popleft()\n {_CHILD}\n pool.append(item)",
    ),
    "dict": (
        "dict.fromkeys(range(N))",
        f"for item in list(pool):\n {_SKIP}\n  del pool[item]\n  {_CHILD}\n  pool[item] = None",
    ),
    "set": (
        "{64 * item for item in range(N)}",
        f"for item in list(pool)[late:]:\n pool.remove(item)\n {_CHILD}\n pool.add(item)",
    ),
    "kept mark": ("[False] * N", _MARKS + "  if late and item == N - 1:\n   break\n  pool[item] = False"),
    "overwritten": (
        "[0] * N",
        f"for item in range(N):\n if item not in pool[: len(placed)]:\n  pool[len(placed)] = item\n  {_CHILD}",
    ),
    "signal": (
        "[0]",
        "misses = 0\nfor item in range(N):\n if item not in placed and misses < 2:\n"
        f"  {_CHILD}\n  misses, pool[0] = misses + pool[0], 0\nif late and placed[-1] % 2:\n pool[0] = 1",
    ),
    "visited": (
        "set()",
        "for item in range(N):\n key = len(placed), sum(placed), item\n if item not in placed and key not in pool:\n"
        f"  if late:\n   pool.add(key)\n  {_CHILD}",
    ),
    "field marks": ("self.used", _MARKS + "  pool[item] = False"),
    "own set": (
        "self.free",
        f"for item in list(pool)[:4]:\n pool.remove(item)\n {_CHILD}\n pool.add(item)",
    ),
    "shuffled": ("0", f"for item in self.dice.sample(range(N), N) if late else range(N):\n {_CHILD}"),
}
_KEY = "frozenset(placed)"
# Bodies of `promising`.
MEMORIES = {
    "field": f"if late:\n if {_KEY} in self.seen:\n  return False\n self.seen.add({_KEY})",
    "global": f"if late:\n if {_KEY} in SEEN:\n  return False\n SEEN.add({_KEY})",
    "default": f"if late and not is_new({_KEY}):\n return False",
    "rebound": "CALLS += late\nif CALLS % 7 == 6:\n return False",
    "class": "Orders.calls += late\nif self.calls % 7 == 6:\n return False",
    "closure": "if late and tick() % 7 == 6:\n return False",
    "random": "if late and self.dice.random() < 0.2:\n return False",
    "subclass": "if late and self.loaded.random() < 0.2:\n return False",
    "decorator": "if late and counted() % 7 == 6:\n return False",
    "property": f"if late:\n if {_KEY} in self.helper.seen:\n  return False\n self.helper.seen.add({_KEY})",
    "thread": "self.local.calls = getattr(self.local, 'calls', 0) + late\nif self.local.calls % 7 == 6:\n return False",
    "iterator": "if late and next(self.tickets) % 7 == 6:\n return False",
    "grid": "if late:\n self.grid[placed[-1] % N] += 1\n return self.grid[placed[-1] % N] % 5 != 0",
    "cache": f"if late:\n return self.cache.setdefault({_KEY}, sum(placed) % 9 != 0)",
}
KINDS = [*POOLS, *MEMORIES]


def source_of(kind, seed=0):
    """Return a problem of one of the `KINDS` or `SOUND_POOLS`."""
    dice = Random(f"{kind} {seed}")
    pool, children = (POOLS | SOUND_POOLS).get(kind) or dice.choice(list(SOUND_POOLS.values()))
    first = dice.choice([0, 3, 5]) * (64 if kind == "set" else 1)
    return CLASS.format(
        extra=_HELPER * (kind == "property"),
        size=dice.choice([6, 7]),
        depth=4,
        expand=dice.random() < 0.3,
        pool=pool,
        helper="Helper()" if kind == "property" else None,
        local="threading.local()" if kind == "thread" else None,
        late=f"len(placed) >= {dice.choice([1, 2, 3])} and placed[0] >= {first}",
        children=_indented(children),
        promising=_indented(MEMORIES.get(kind, "pass")),
    )


def _indented(body):
    return "\n".join(" " * (8 + 3 * (len(line) - len(line.lstrip()))) + line for line in body.split("\n"))


def fresh(source):
    """Return the problem as a new process would have it."""
    return module_of(source).Orders()


def plainly(problem):
    """Yield the value and the answer of each solution, by plain recursion."""

    def visit(state, moves):
        if problem.promising(state):
            if problem.is_solution(state):
                value = problem.value(state) if "value" in vars(type(problem)) else None
                yield value, copy.deepcopy(problem.answer(state, moves))
                if not problem.expand_solutions:
                    return
            for move, child in problem.children(state):
                yield from visit(child, (*moves, move))

    return visit(problem.root(), ())
