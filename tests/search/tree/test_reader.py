"""The caller's side of a search: its loop, its `answer` and its `decimal` context."""

import decimal
import itertools
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from decimal import Decimal
from multiprocessing import get_context

import networkx as nx
import pytest
from support.history import plainly
from support.programs import module_of
from support.trees import Queens

import clew
from clew.search.tree.branch import Descent

pytestmark = pytest.mark.filterwarnings("ignore:.*(slower interpreter|not on the executor)")


@pytest.fixture(scope="module")
def processes():
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        yield pool


@pytest.fixture(params=["live", "auto", "compiled", "threads", "processes"])
def way(request):
    """The keywords for one way to run a search."""
    if request.param == "live":
        yield {"engine": "python", "workers": 1}
    elif request.param == "processes":
        yield {"engine": "python", "executor": request.getfixturevalue("processes")}
    elif request.param == "threads":
        with ThreadPoolExecutor(2) as pool:
            yield {"engine": "python", "executor": pool}
    else:
        request.getfixturevalue("hasty")
        yield {"engine": request.param, "workers": 2}


MENUS = """
    LIMITS = [100]
    class Menus(clew.Problem):
        def __init__(self):
            self.budget, self.prices, self.kept = 100, [9, 7, 4, 2], []
        def root(self): return ()
        def children(self, menu):
            for price in self.prices:
                if sum(menu) + price < min(self.budget, LIMITS[0]):
                    yield price, menu + (price,)
        def is_solution(self, menu): return len(menu) == 5
        def answer(self, menu, moves):
            {answer}
            return menu
"""
CHANGES = {
    "field": lambda module, problem, menu: setattr(problem, "budget", sum(menu)),
    "global": lambda module, problem, menu: module.LIMITS.__setitem__(0, sum(menu)),
    "list": lambda module, problem, menu: problem.prices.reverse(),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_search_sees_what_the_loop_changes(way, change):
    def read(search):
        module, seen = module_of(MENUS.format(answer="pass")), []
        for menu in search(problem := module.Menus()):
            seen.append(menu)
            if len(seen) > 300:
                CHANGES[change](module, problem, menu)
        return seen

    assert read(lambda p: clew.solutions(p, **way)) == read(lambda p: (answer for _, answer in plainly(p)))


@pytest.mark.parametrize("answer", ["self.budget = sum(menu) if menu[0] < 5 else 99", "self.kept.append(menu)"])
def test_answer_has_its_effects_once_and_in_order(way, answer):
    problem, plain = (module_of(MENUS.format(answer=answer)).Menus() for _ in range(2))
    assert list(clew.solutions(problem, **way)) == [answer for _, answer in plainly(plain)]
    assert vars(problem) == vars(plain)


def test_a_list_that_only_answer_keeps_does_not_stop_compiled_code(hasty):
    stream = clew.solutions(module_of(MENUS.format(answer="self.kept.append(menu)")).Menus())
    assert (len(list(stream)), stream.result.engine) == (4**5, "compiled")


@dataclass
class Board:
    cells: list


ORDERS = """
    class Orders(clew.Problem):
        def __init__(self): self.order = []
        def root(self): return {root}
        def children(self, order):
            for item in range(5):
                if item not in order:
                    order.append(item)
                    yield {move}, order
                    order.pop()
        def is_solution(self, order): return len(order) == 5
        def answer(self, order, moves): return {answer}
"""


@pytest.mark.parametrize(
    ("root", "move", "answer"),
    [
        ("[]", "item", "order"),
        ("[]", "item", "{'best': (1, [order])}['best']"),
        ("[]", "order", "moves"),
        ("self.order", "item", "self.order"),
    ],
)
def test_an_answer_that_is_scratch_data_keeps_its_contents(way, root, move, answer):
    if root != "[]" and way["engine"] == "compiled":
        way = way | {"engine": "auto"}
    make = module_of(ORDERS.format(root=root, move=move, answer=answer)).Orders
    assert list(clew.solutions(make(), **way)) == [answer for _, answer in plainly(make())]


def test_an_answer_keeps_the_users_own_objects_and_copies_the_searchs():
    class Picks(clew.Problem):
        def __init__(self):
            self.dishes = [{"name": name} for name in "ab"]

        def root(self):
            return Board([])

        def children(self, board):
            for dish in self.dishes:
                board.cells.append(dish)
                yield dish, board
                board.cells.pop()

        def is_solution(self, board):
            return len(board.cells) == 2

        def answer(self, board, moves):
            return board

    problem = Picks()
    found = [list(map(id, board.cells)) for board in clew.solutions(problem, workers=1)]
    assert found == list(map(list, itertools.product(map(id, problem.dishes), repeat=2)))


class Savings(clew.Problem):
    def root(self):
        return 0, Decimal("2.00")

    def children(self, state):
        for rate in ("1.015", "0.985", "0.975"):
            yield rate, (state[0] + 1, (state[1] * Decimal(rate)).quantize(Decimal("0.01")))

    def promising(self, state):
        return state[0] < 6 or state[1] >= 2

    def is_solution(self, state):
        return state[0] == 6


@pytest.mark.parametrize("pool", ["threads", "processes"])
def test_workers_use_the_callers_decimal_context(processes, pool):
    usual = len(list(plainly(Savings())))
    with decimal.localcontext(rounding=decimal.ROUND_DOWN), ThreadPoolExecutor(2) as threads:
        counted = clew.count(Savings(), engine="python", executor=threads if pool == "threads" else processes)
        assert usual != counted.count == len(list(plainly(Savings())))


def test_a_table_keyed_by_id_stays_in_its_process(processes):
    class Offers(Queens):
        def __init__(self):
            super().__init__(6)
            self.board = Board([])
            self.open = {id(self.board): True}

        def is_solution(self, placed):
            return len(placed) == 6 and self.open.get(id(self.board), False)

    with pytest.warns(clew.ClewWarning, match="means something else in another process"):
        assert clew.count(Offers(), engine="python", executor=processes).count == 4


@pytest.mark.filterwarnings("error")
def test_a_set_that_is_only_asked_travels_whatever_its_order(processes):
    class Words(Queens):
        words = frozenset(map(str, range(3, 99)))

        def is_solution(self, placed):
            return len(placed) == 6 and all(str(col + 3) in self.words for col in placed)

    assert clew.count(Words(6), engine="python", executor=processes).count == 4


@pytest.mark.parametrize("engine", ["python", "compiled"])
@pytest.mark.parametrize(("value", "bound"), [("math.nan", "9.0"), ("1.0", "math.nan"), ("(1, math.nan)", "(2, 0.0)")])
def test_nan_is_refused_with_its_line(engine, value, bound):
    problem = module_of(f"""
        class P(clew.Problem):
            def root(self): return 0
            def children(self, n): yield from [(0, 2 * n + 1), (1, 2 * n + 2)]
            def is_solution(self, n): return n > 6
            def value(self, n): return {value} if n == 9 else {value.replace("math.nan", "0.5")}
            def bound(self, n): return {bound} if n == 2 else {bound.replace("math.nan", "9.0")}
    """).P()
    method, line = ("bound", 10) if "nan" in bound else ("value", 9)
    with pytest.raises(clew.InputError, match=rf"line {line}: P.{method} gave .*nan"):
        clew.best(problem, engine=engine)


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_listing_a_wide_node_does_not_go_back_over_its_children(monkeypatch, engine):
    class Tickets(clew.Problem):
        def root(self):
            return -1

        def children(self, ticket):
            for number in range(20_000):
                yield number, number

        def is_solution(self, ticket):
            return ticket >= 0

    descents, start = [], Descent.__init__
    monkeypatch.setattr(Descent, "__init__", lambda *given: descents.append(start(*given)))
    assert list(clew.solutions(Tickets(), engine=engine, workers=2)) == [(number,) for number in range(20_000)]
    assert len(descents) < 10


def test_a_library_object_that_is_scratch_data_is_copied_and_a_move_is_not():
    @dataclass(eq=False)
    class Task:
        needs: list

    class Plans(clew.Problem):
        tasks = (Task([]), Task([]))

        def root(self):
            return nx.Graph()

        def children(self, graph):
            for task in self.tasks:
                graph.add_edge(step := graph.number_of_edges(), task)
                yield task, graph
                graph.remove_edge(step, task)

        def is_solution(self, graph):
            return graph.number_of_edges() == 2

        def answer(self, graph, moves):
            return graph, moves

    found = list(clew.solutions(Plans(), workers=1))
    assert [moves for _, moves in found] == list(itertools.product(Plans.tasks, repeat=2))
    assert all(graph.has_edge(step, task) for graph, moves in found for step, task in enumerate(moves))
