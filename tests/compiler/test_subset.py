"""What people write compiles, and what does not is named with its line."""

import re

import pytest
from support.programs import module_of, summary

import clew
from clew.compiler.program import compile_call
from clew.compiler.refusal import Refusal

NATURAL = {
    "returned comprehensions": """
        class P(clew.Problem):
            def root(self): return (), ()
            def children(self, state):
                left, right = state
                if len(left + right) == 4: return []
                elif len(left) % 2: return [(f"R{v:02d}", (left, right + (v,))) for v in range(3) if v not in right]
                elif not len(left) % 2: return (("L" + str(v), ((v, *left), right)) for v in (1, 2))
            def is_solution(self, state): return len(state[1]) == 3
    """,
    "records and inheritance": """
        class Step(typing.NamedTuple):
            at: int = 0
            path: tuple = ()
            def moved(self, by): return self._replace(at=self.at + by, path=self.path + (by,))
        @dataclasses.dataclass(frozen=True)
        class Jump:
            size: int
            name: str = "jump"
        class Side(enum.Enum):
            LEFT = 1
        class Base(clew.Problem):
            jumps = [Jump(1), Jump(2, "hop")]
            def root(self): return Step()
            def children(self, step):
                for jump in self.jumps:
                    yield Jump(size=jump.size), step.moved(jump.size)
        class P(Base):
            def __init__(self): self.__far = 6
            @property
            def far(self): return self.__far
            @functools.cached_property
            def holes(self): return {n for n in range(9) if n % 4 == 3}
            @staticmethod
            def within(at, far, *, slack=0): return 0 <= at <= far + slack
            @classmethod
            def longest(cls): return max(jump.size for jump in cls.jumps)
            def children(self, step):
                yield from super().children(step)
                yield Side.LEFT, Step(step.at + self.longest() + 1, path=step.path[::-1])
                yield "%d>%s" % (step.at, "{}".format(1)), Step(99)
            def promising(self, step): return self.within(step.at, self.far, slack=1) and step.at not in self.holes
            def is_solution(self, step): return step.at == self.far
    """,
    "closures and recursion": """
        def make(base, weight=lambda v: v + 1, other=lambda v: v - 1):
            def size(items): return weight(items[0]) + base * size(items[1:]) if items else 0
            class P(clew.Problem):
                def root(self): return ()
                def children(self, items):
                    tried = 0
                    def fresh(value):
                        nonlocal tried
                        tried += 1
                        return value + other(tried)
                    while tried < 3:
                        yield {"try": tried}, items + (fresh(0),)
                def promising(self, items): return size(items) < 30
                def is_solution(self, items): return size(items) > 20
            return P
        P = make(2)
    """,
    "lists that are copied": """
        class P(clew.Problem):
            start = [[0, 0], [0, 0]]
            def root(self): return self.start, None
            def children(self, state):
                grid, last = state
                for r, c in itertools.product(range(2), repeat=2):
                    if not grid[r][c] and (last is None or last != (c, r)):
                        copy = [row[:] for row in grid]
                        copy[r][c] = 1
                        yield (r, c), (copy, (r, c))
            def is_solution(self, state): return all(map(all, state[0]))
    """,
    "a placeholder in the root": """
        class P(clew.Problem):
            def root(self): return 0, -1, None
            def children(self, state):
                depth, last, before = state
                for v in range(3):
                    if depth < 2 or last[0] + before[1] != v:
                        yield v, (depth + 1, (v, 0 if depth == 0 else last[0]), last if depth else None)
            def is_solution(self, state): return state[0] == 4
    """,
    "sets as scratch": """
        class P(clew.Problem):
            def root(self): return (), set(), {(-1, 0)}
            def children(self, state):
                placed, cols, lines = state
                row = len(placed)
                for col in range(6):
                    if col in cols or (1, row + col) in lines: continue
                    cols.add(col)
                    lines.add((1, row + col))
                    yield col, (placed + (col,), cols, lines if row % 2 else lines.copy())
                    cols.remove(col)
                    lines.discard((1, row + col))
            def promising(self, state): return len({r - c for r, c in enumerate(state[0])}) == len(set(state[0]))
            def is_solution(self, state): return sorted(state[1]) == list(range(6))
    """,
    "a key that looks at the list being sorted": """
        class P(clew.Problem):
            def root(self): return ()
            def children(self, state):
                order = [2, 2, 1, 0]
                order.sort(key=lambda v: (order.count(v), v % 2))
                return [(v, state + (v,)) for v in sorted(order, key=lambda v: order.count(v) > 2)]
            def is_solution(self, state): return len(state) == 2
    """,
    "a cached property that is never asked for": """
        class P(clew.Problem):
            @functools.cached_property
            def mean(self): return sum(()) / len(())
            def root(self): return 0
            def children(self, n): yield 0, n + (1 if n < 5 else self.mean)
            def is_solution(self, n): return n == 3
    """,
    "a trail that is cut back": """
        @dataclasses.dataclass
        class State:
            trail: list = dataclasses.field(default_factory=list)
            last: int = 0
        class P(clew.Problem):
            def root(self): return State()
            def children(self, state):
                trail, size = state.trail, len(state.trail)
                for v in range(1, 5):
                    if v in {state.last, state.last + 1} and len({v, size, 2}) == 3: continue
                    trail.extend(range(v))
                    spare = trail[:]
                    del spare[v - 3 : 2], spare[7:-1]
                    yield {v, 0.5}, State(trail, last=sum(k * x for k, x in enumerate(spare)) % 5)
                    del trail[size:]
            def is_solution(self, state): return len(state.trail) > 8
    """,
    "one list under two names": """
        class P(clew.Problem):
            def root(self):
                stack = []
                return stack, [stack] * 2, np.zeros((2, 2), bool)
            def children(self, state):
                stack, names, seen = state
                for r, c in (0, 0), (0, 1), (1, 0), (1, 1):
                    if seen[r, c]: continue
                    seen[r][c] = True
                    stack.append((r, c) * (len(stack) + 1))
                    yield r, state
                    seen[r, c] = False
                    del names[0][-1]
            def is_solution(self, state): return len(state[1][1]) == 4 and state[0][0] < state[0][3]
            def answer(self, state, moves): return list(state[0])
    """,
}


@pytest.mark.parametrize("name", NATURAL)
def test_natural_code_compiles(name):
    problem = module_of(NATURAL[name]).P()
    found = clew.solutions(problem, engine="compiled", workers=1)
    expected = clew.solutions(problem, engine="python", workers=1)
    assert list(found) == list(expected) != []
    assert summary(found.result) == summary(expected.result)
    assert found.result.engine == "compiled"


@pytest.mark.parametrize(
    ("value", "bound", "minimize"),
    [
        ("sum(s) if s[0] else 2.5", "math.inf if len(s) < 2 else sum(s) + 2 * (4 - len(s))", False),
        ("(sum(s) % 3, -s[1])", "(0, -2)", True),
        ("s[0] > s[1]", "1", False),
    ],
)
def test_best_keeps_the_value_as_python_gives_it(value, bound, minimize):
    source = f"""
        class P(clew.Problem):
            minimize = {minimize}
            def root(self): return ()
            def children(self, s): return [(v, s + (v,)) for v in range(3)]
            def is_solution(self, s): return len(s) == 4
            def value(self, s): return {value}
            def bound(self, s): return {bound}
    """
    problem = module_of(source).P()
    assert summary(clew.best(problem, engine="compiled", workers=1)) == summary(clew.best(problem, engine="python"))


REFUSED = {
    "print(n)": "print() does not compile",
    "math.gamma(n)": "math.gamma() does not compile",
    "n + HALF": "`+` on a Decimal",
    "ROW @ ROW": "`@` on a NumPy array",
    "ROW[n > 0]": "boolean index",
    "ROW[[0, 1]]": "a list does not compile as an index",
    "ROW.sum()": "use Python's, as in `sum(row)`",
    "bool(ROW)": "the truth of an array",
    "'%(n)s' % n": "use an f-string",
}


@pytest.mark.parametrize("line", REFUSED)
def test_a_refusal_names_the_line_and_what_to_change(line):
    module = module_of(f"from decimal import Decimal\nHALF, ROW = Decimal(0.5), np.ones(2)\ndef run(n): {line}")
    with pytest.raises(Refusal, match=re.escape(REFUSED[line])) as caught:
        compile_call(module.run, 0)
    assert f"<{module.__name__}>, line 6: " in str(caught.value)


def test_a_state_that_nests_without_end_is_refused():
    source = """
        class P(clew.Problem):
            def root(self): return ()
            def children(self, state): yield 0, (0, state)
            def is_solution(self, state): return False
    """
    with pytest.raises(clew.InputError, match="grow a flat tuple"):
        clew.count(module_of(source).P(), engine="compiled")


def test_a_root_that_keeps_its_scratch_in_a_field_stays_in_the_interpreter():
    source = """
        class P(clew.Problem):
            def root(self):
                self.marks = [0]
                return self.marks
            def children(self, marks):
                if not self.marks[0]:
                    marks[0] = 1
                    yield 0, marks
            def is_solution(self, marks): return False
    """
    with pytest.warns(clew.ClewWarning, match="line 11: this changes data that outlives the search"):
        clew.count(module_of(source).P(), engine="compiled")


def test_a_refused_return_is_the_only_cause_given():
    source = """
        class P(clew.Problem):
            def root(self): return 1
            def children(self, state): return ()
            def is_solution(self, state): return True
            def value(self, state): return math.gamma(state)
    """
    with pytest.raises(clew.InputError, match="gamma") as caught:
        clew.best(module_of(source).P(), engine="compiled")
    assert "causes" not in str(caught.value)


def test_a_key_of_a_dict_is_not_taken_for_the_sets_in_it():
    source = """
        LEAVE = {"Bo": {0}, "Dev": {1}, "Elin": set()}
        class Roster:
            def __init__(self): self.days, self.duty = [2, 1, 0], {}
            def assign(self, name):
                self.duty[name] = day = self.days.pop()
                return day
            def release(self, name):
                day = self.duty.pop(name)
                self.days += [day]
        class P(clew.Problem):
            def root(self): return Roster()
            def children(self, roster):
                for name in LEAVE:
                    if name not in roster.duty and roster.days[-1] not in LEAVE[name]:
                        day = roster.assign(name)
                        yield day, roster
                        roster.release(name)
            def is_solution(self, roster): return not roster.days
    """
    result = clew.count(module_of(source).P(), engine="compiled", workers=1)
    assert (result.count, result.engine) == (3, "compiled")
