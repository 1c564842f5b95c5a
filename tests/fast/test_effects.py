"""A decorated function does all that the original does. Each script's `main` yields wherever the two are compared."""

import os

import pytest
from support.generated import in_haste
from support.scripts import compare, random_script

SCRIPTS = int(os.environ.get("CLEW_PROGRAMS", 2000 if os.environ.get("CLEW_THOROUGH") else 3))

COMPILED = {
    "marks": """
        used, count, found, rows = [0] * 6, 0, False, [[0] * 2 for _ in range(3)]
        same = rows[1]
        @fast
        def place(row, path):
            global count, found, best
            if row == 4:
                count, found, best = count + 1, count % 3 or True, path[:]
                return
            for c in range(5):
                if not used[c]:
                    used[c] = True
                    path.append(c)
                    place(row + 1, path)
                    path.pop()
                    used[c] = False if c % 2 else 0
            rows[0], rows[1][1] = rows[1], (row, path)
        def main():
            yield place(0, []), place(1, [7]), place(row=3, path=same)
    """,
    "objects": """
        class Node:
            def __init__(self, up):
                self.up, self.kids, self.show = up, [], None
            @fast
            def grow(self, n, *, tag="t"):
                node = self
                for _ in range(n):
                    node.kids.append(node := Node(node)) if n < 9 else (node := Node(node))
                self.tag = tag
                return node
            @fast
            @staticmethod
            def ring(*items):
                made = [items]
                made.append(made)
                return made, made
        def main():
            root = Node(None)
            root.show = root.grow
            yield root
            yield root.grow(3), root.grow(2, tag="u"), Node.ring(1, root)
            last, depth = root.grow(5000), 0
            while last is not root:
                last, depth = last.up, depth + 1
            yield depth
    """,
    "visited": """
        class Node:
            def __init__(self, *links):
                self.links = links
        @fast
        def visit(node, seen):
            seen.add(node)
            return 1 + sum(visit(each, seen) for each in node.links if each not in seen)
        def main():
            last, other = Node(), Node()
            first = Node(Node(last), last)
            yield visit(first, seen := {other}), len(seen), {first, last, other} < seen
    """,
    "again": """
        groups = collections.defaultdict(lambda: [0])
        @fast
        def gather(n):
            for each in range(n):
                groups[each % 3].append(each)
        def main():
            yield gather(5), gather(1)
            for _ in groups:
                yield gather(3)
    """,
    "counters": """
        class Solver:
            nodes, best = 0, None
            @classmethod
            @fast
            def visit(cls, n):
                cls.nodes += 1
                tally.calls += 1
                Solver.best = n, Child().nodes, Child.nodes
                return n and cls.visit(n - 1)
        class Child(Solver):
            pass
        def tally():
            pass
        tally.calls = 0
        def main():
            yield Solver.visit(3), Solver.nodes, Solver.best, tally.calls, "nodes" in vars(Child)
    """,
    "containers": """
        import heapq
        @fast
        def stir(d, e, q, o, lists, heap):
            for k in range(40):
                e.add(k * 8)
                d[k % 7] = k
            for k in range(0, 300, 16):
                e.discard(k)
            e.pop()
            del d[0]
            q.appendleft(q.pop())
            o.move_to_end("a")
            lists[len(e)].append({"x", "y", "z"})
            heapq.heappush(heap, (0, frozenset(e)))
            return e, e | {-1}, {(len(e), ())}, collections.Counter("abca")
        def main():
            given = {0: 1}, {5}, collections.deque([1, 2, 3], 3), collections.OrderedDict(a=1, b=2)
            given += collections.defaultdict(list), []
            yield given
            for _ in range(2):
                yield stir(*given)
                given[1].update(range(100))
    """,
    "arrays": """
        from array import array
        grid, flags, sums = np.zeros((3, 4), np.int32), bytearray(5), array("d", [0, 0])
        column, kept = grid[:, 1], []
        @fast
        def paint(n):
            grid[1, 1], flags[n], sums[1] = n, 7, 0.5
            made = bytearray(2)
            kept.extend([flags, made, made])
            return grid, column, column[1], grid.copy()
        def main():
            yield paint(2)
            flags.append(1)
            yield paint(5)
    """,
    "text": """
        Pair = collections.namedtuple("Pair", "x y")
        @dataclasses.dataclass
        class Box:
            size: float
            label: str
        class Board:
            def __str__(self):
                print("drawing", end=" ")
                return "#."
        @fast
        def tell(n):
            print()
            print(n, n > 1, None, 0.1, ["it's", "a\\n"], {n: {3, 1}}, Pair(1, 2), Box(1.5, "é"), Board(), sep=";")
            print(*range(n), f"{Board()} {set()}", file=sys.stderr, flush=True)
            sys.stdout.write("é" * 50000)
            for line in range(5000):
                print(line, end=",")
        def main():
            yield tell(3)
    """,
    "caches": """
        calls = 0
        @fast
        @functools.cache
        def above(n):
            print(n)
            return n if n < 2 else above(n - 1) + above(n - 2)
        @functools.lru_cache(None)
        @fast
        def below(n):
            return 1 if n < 2 else n * below(n - 1)
        @functools.cache
        def scaled(n):
            return n * calls
        @fast
        def afresh():
            global calls
            calls += 1
            scaled.cache_clear()
            return scaled(2)
        def main():
            yield above(60), below(18), scaled(2)
            for n in range(5):
                yield above(61 + n), afresh(), scaled(2)
    """,
    "counted": """
        def counted(function):
            def counting(n):
                counting.calls += 1
                return function(n)
            counting.calls = 0
            return counting
        @fast
        @counted
        def fib(n):
            return n if n < 2 else fib(n - 1) + fib(n - 2)
        def main():
            yield fib(5), fib.calls
    """,
    "reloaded": """
        def step(n, by=1):
            return n + by
        @fast
        def total(n, start=0):
            return step(n) + total(n - 1) if n else start
        def main():
            yield total(3)
            step.__defaults__, total.__defaults__ = (5,), (100,)
            yield total(3)
            step.__code__ = (lambda n, by=1: n * by).__code__
            yield total(3)
    """,
    "constructor": """
        class Grid:
            @fast
            def __init__(self, n):
                self.n = n
                self.cells = [[0] * n for _ in range(n)]
        def main():
            yield Grid(2), Grid(3)
    """,
    "wider": """
        @fast
        def grow(n, log):
            total = 1
            for step in range(n):
                total *= 7
                log.append(step)
                print(total)
            return total
        def main():
            yield grow(40, log := []), log
    """,
    "generator": """
        board, steps = [], 0
        @fast
        def orders(n):
            global steps
            steps += 1
            if len(board) == n:
                print(board)
                yield board[:]
            for c in range(n):
                if c not in board:
                    board.append(c)
                    yield from orders(n)
                    board.pop()
        def main():
            yield from orders(3)
            yield next(orders(2))
    """,
    "limit": """
        @fast
        def deep(n):
            @fast
            def down(k):
                return k and 1 + down(k - 1)
            sys.setrecursionlimit(n + 200)
            return down(n)
        def main():
            limit = sys.getrecursionlimit()
            yield deep(20000), sys.getrecursionlimit()
            sys.setrecursionlimit(limit)
    """,
}

HANDED_BACK = {
    "raises": """
        log = []
        @fast
        def walk(n):
            log.append(n)
            print("at", n)
            print("low", n, file=sys.stderr)
            return [1, 2][n] if n == 5 else walk(n + 1)
        def main():
            yield walk(0)
    """,
    "too deep": """
        @fast
        def down(n):
            return n and 1 + down(n - 1)
        def main():
            yield down(5000)
    """,
    "meddling": """
        class State:
            pass
        state, todo, seen, step = State(), [1], {0}, 1
        @fast
        def visit():
            state.count = 0
            while todo and state.count < 9:
                state.count += step
                seen.add(n := todo.pop())
                print(n)
                todo.append(n * 8)
                yield n
        def main():
            global step
            for n in visit():
                yield n
                if n == 64:
                    todo.append(5)
                    step = 2
    """,
    "meddling with a cache": """
        @functools.cache
        def square(n):
            print("working out", n)
            return n * n
        @fast
        def squares():
            for n in range(5):
                print("next")
                yield square(n)
        def main():
            for each in squares():
                yield each, each == 1 and square(3)
    """,
    "raises later": """
        @fast
        def halves(n):
            while True:
                print("from", n)
                yield 8 // n
                n -= 1
        def main():
            yield from halves(3)
    """,
}

WARNED = {
    "it yields or stores a mutable object": """
        @fast
        def paths(n):
            path = []
            for step in range(n):
                path.append(step)
                print(step)
                yield path
        def main():
            for path in paths(3):
                path.append(-1)
                yield path
    """,
    "a function is returned or stored": """
        count = 0
        @fast
        def adder(n):
            global count
            count += 1
            print(count)
            return lambda k: k + n
        def main():
            yield adder(1)(2), adder(2)(2)
    """,
    "a view of another array": """
        @fast
        def row_of(grid):
            return grid[1]
        def main():
            row_of(grid := np.zeros((2, 2)))[0] = 1
            yield grid
    """,
    "`.append` of a bytearray": """
        def add(flags):
            flags.append(1)
        @fast
        def grow(flags):
            add(flags)
        def main():
            yield grow(flags := bytearray(2)), flags
    """,
    "yields inside `try`": """
        @fast
        def guarded():
            try:
                yield 1
            finally:
                print("closed")
            return 2
        def main():
            yield next(guarded())
            yield (yield from guarded())
    """,
}


@pytest.fixture(autouse=True)
def _hasty():
    with in_haste():
        yield


@pytest.mark.parametrize("name", COMPILED)
def test_compiled_code_has_pythons_effects(name):
    outcomes, warned = compare(COMPILED[name])
    assert (set(outcomes), warned) == ({True}, [])


@pytest.mark.parametrize("name", HANDED_BACK)
def test_nothing_happens_twice_when_the_interpreter_takes_over(name):
    outcomes, warned = compare(HANDED_BACK[name])
    assert (outcomes.count(False), outcomes[-1], warned) == (1, False, [])


@pytest.mark.parametrize("cause", WARNED)
def test_what_cannot_be_written_back_is_left_to_the_interpreter(cause):
    outcomes, [warning] = compare(WARNED[cause])
    assert not any(outcomes)
    assert cause in warning


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("seed", range(SCRIPTS))
def test_random_scripts(seed):
    print(source := random_script(seed))
    outcomes, warned = compare(source)
    assert outcomes
    assert not any("runs in the slower" in each for each in warned)
