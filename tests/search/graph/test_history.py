"""A class with history gets the answer of one plain pass over its methods, however the search runs."""

import heapq
import itertools
import random
import warnings
from collections import deque
from dataclasses import dataclass
from functools import cache

import pytest

import clew
from clew.search.tiering import Tier

pytestmark = pytest.mark.filterwarnings("ignore::clew.ClewWarning")
SIZE = 400
CALLS = 0


class Ring(clew.Problem):
    def root(self):
        return 1

    def children(self, place):
        for move in self.moves(place):
            yield move, (3 * place + move) % SIZE

    def moves(self, place):
        return 7, 1

    def is_solution(self, place):
        return place == 200


class Seen(Ring):
    def root(self):
        self.seen = {1}
        return 1

    def children(self, place):
        for move, child in super().children(place):
            if child // 2 not in self.seen:
                self.seen.add(child // 2)
                yield move, child


class Allowance(Ring):
    """Once it is spent, nothing is written any more, and what is left would compile."""

    left = 3

    def children(self, place):
        if self.left > 0:
            self.left -= 1
            yield 0, place + 50
        yield 7, (3 * place + 7) % SIZE
        yield 1, (3 * place + 1) % SIZE


class LateGlobal(Ring):
    def root(self):
        global CALLS
        CALLS = 0
        return 1

    def moves(self, place):
        global CALLS
        CALLS += place > 380
        return (7, 1, 2) if CALLS == 3 else (7, 1)


class Dice(Ring):
    def __init__(self):
        self.dice = random.Random(5)

    def root(self):
        return self.dice.randrange(SIZE)

    def moves(self, place):
        return self.dice.sample(range(9), 2)


class Drawn(Ring):
    def __init__(self):
        self.numbers = itertools.cycle(range(7))

    def moves(self, place):
        return next(self.numbers), next(self.numbers)


@dataclass(frozen=True)
class Spot:
    place: int


class SeenSpots(Seen):
    """Such states are vetted before the search."""

    def root(self):
        return Spot(super().root())

    def children(self, spot):
        return ((move, Spot(child)) for move, child in super().children(spot.place))

    def is_solution(self, spot):
        return spot.place > 390


class Memo(Ring):
    def __init__(self):
        self.memo = {}

    def moves(self, place):
        return self.memo.setdefault(place, (7, place % 5))


class Toggle(Ring):
    """Its data keeps coming back to what it was."""

    def __init__(self):
        self.is_odd = False

    def moves(self, place):
        self.is_odd = not self.is_odd
        return (7, 1) if self.is_odd else (2,)


class Switch(Ring):
    """So does this one's, and it first changes late."""

    def __init__(self):
        self.is_on = False

    def moves(self, place):
        self.is_on = (self.is_on or place % 37 == 0) and place % 5 > 0
        return (7, 1, 3) if self.is_on else (7, 1)


KINDS = [Toggle, Switch, Seen, Allowance, LateGlobal, Dice, Drawn, SeenSpots, Memo]


def plain_pass(problem, seeks):
    """Return the sizes of the layers, or the moves to a solution."""
    root = problem.root()
    paths, queue = {root: ()}, deque([root])
    while queue:
        state = queue.popleft()
        for move, child in problem.children(state):
            if child not in paths:
                paths[child] = (*paths[state], move)
                queue.append(child)
                if seeks and problem.is_solution(child):
                    return paths[child]
    return None if seeks else [len(list(layer)) for _, layer in itertools.groupby(paths.values(), len)]


@pytest.fixture(params=["python", "spill", "moved"])
def way(request, tmp_path, monkeypatch):
    if request.param == "moved":
        monkeypatch.setattr("clew.search.graph.breadth.STEP_SECONDS", 0)
        monkeypatch.setattr("clew.search.graph.cheapest.STEP_SECONDS", 0)
        monkeypatch.setattr("clew.search.graph.choice.SECONDS_PER_LAYER", 0)
        steps = itertools.count()
        monkeypatch.setattr(Tier, "is_due", lambda *_: next(steps) > 5)
    return {"python": {"engine": "python"}, "spill": {"spill": tmp_path}, "moved": {}}[request.param]


@pytest.mark.parametrize("kind", KINDS)
def test_breadth_first(kind, way):
    assert clew.layers(kind(), **way).layers == plain_pass(kind(), seeks=False)
    assert clew.shortest(kind(), **way).solution == plain_pass(kind(), seeks=True)


@pytest.mark.parametrize("kind", [Seen, Allowance, Dice, Drawn])
def test_dijkstra(kind, way):
    priced = type("Priced", (kind,), {"cost": lambda self, place, child: 1 + child % 3})
    problem, order = priced(), itertools.count(1)
    queue, right = [(0, 0, root := problem.root(), ())], None
    least = {root: 0}
    while queue and right is None:
        spent, _, place, moves = heapq.heappop(queue)
        if problem.is_solution(place):
            right = moves
        elif spent == least[place]:
            for move, child in problem.children(place):
                if (cost := spent + problem.cost(place, child)) < least.get(child, cost + 1):
                    least[child] = cost
                    heapq.heappush(queue, (cost, next(order), child, (*moves, move)))
    assert clew.shortest(priced(), **way).solution == right


@pytest.mark.parametrize("kind", KINDS)
def test_across_resumes(kind, tmp_path):
    for _ in range(12):
        LateGlobal().root()  # As in a new process.
        result = clew.layers(kind(), checkpoint=tmp_path / "layers.ckpt", node_limit=40)
    assert (result.status, result.layers) == ("complete", plain_pass(kind(), seeks=False))


@pytest.mark.parametrize("kind", [Toggle, Switch])
def test_data_that_is_as_it_was_at_a_save_may_not_have_been_at_the_last_layer(kind, tmp_path):
    for limit in range(3, 120, 7):
        for most in limit, limit, None:
            result = clew.layers(kind(), checkpoint=tmp_path / f"{limit}.ckpt", node_limit=most, engine="python")
        assert result.layers == plain_pass(kind(), seeks=False), limit


def test_history_is_not_blamed_on_canonical(tmp_path):
    mirrored = type("Mirrored", (Seen,), {"canonical": lambda self, place: place})
    for limit in 40, None:
        result = clew.layers(mirrored(), unique=True, checkpoint=tmp_path / "layers.ckpt", node_limit=limit)
    assert result.layers == plain_pass(Seen(), seeks=False)


@pytest.mark.parametrize("kind", [Seen, Allowance, SeenSpots, Memo])
def test_a_resume_goes_on_with_plain_history(kind, tmp_path):
    keywords = {"checkpoint": tmp_path / "layers.ckpt", "engine": "python"}
    with warnings.catch_warnings(action="error"):
        reached = clew.layers(kind(), max_depth=6, **keywords).count
        whole = plain_pass(kind(), seeks=False)
        assert clew.layers(kind(), node_limit=sum(whole) - reached, **keywords).layers == whole


def test_the_first_save_says_that_a_resume_will_start_again(tmp_path):
    with pytest.warns(clew.ClewWarning, match="will start from the root: .*not plain"):
        clew.layers(Dice(), checkpoint=tmp_path / "layers.ckpt", max_depth=2)


@pytest.mark.parametrize("kind", [Seen, Allowance])
def test_the_compiled_engine_gives_way_at_a_write(kind):
    with pytest.warns(clew.ClewWarning, match="outlives the search"):
        assert clew.layers(kind(), engine="compiled").layers == clew.layers(kind(), engine="python").layers


@pytest.mark.parametrize("kind", [Dice, Drawn])
def test_the_compiled_engine_refuses(kind):
    with pytest.raises(clew.InputError, match="cannot be compiled"):
        clew.layers(kind(), engine="compiled")


def test_root_is_called_once_on_the_compiled_engine_too():
    class Dealt(Ring):
        def __init__(self):
            self.deck = [5, 2, 9]

        def root(self):
            self.step = self.deck.pop()
            return self.step

        def moves(self, place):
            return self.step, 1

    assert clew.layers(Dealt(), engine="compiled").layers == plain_pass(Dealt(), seeks=False)


def test_a_cached_function_is_no_history(tmp_path):
    class Cached(Ring):
        moves = staticmethod(cache(lambda place: (7, place % 5)))

    with warnings.catch_warnings(action="error"):
        for depth in 3, 99:
            result = clew.layers(Cached(), engine="python", spill=tmp_path, checkpoint=tmp_path / "c", max_depth=depth)
    assert result.layers == plain_pass(Cached(), seeks=False)


def test_reachable_never_runs_ahead_of_a_loop_that_changes_a_field():
    class Fenced(clew.Problem):
        fence = 3

        def root(self):
            return 0

        def children(self, place):
            if place < self.fence:
                yield "on", place + 1

    problem, states = Fenced(), []
    for place in clew.reachable(problem):
        states.append(place)
        problem.fence = min(place + 1, 9)
    assert states == list(range(10))


class Wide(clew.Problem):
    """The first calls are special while `left` lasts. A copy of `targets` is dear beside a short search."""

    def __init__(self, left, goal=-1):
        self.left, self.goal = left, goal
        self.targets = [[(3 * place + 1) % 20_000, (place + 1) % 20_000] for place in range(20_000)]

    def root(self):
        return 1

    def children(self, place):
        if self.left > 0:
            self.left -= 1
            yield 2, place + 5000
        yield 0, self.targets[place][0]
        yield 1, self.targets[place][1]

    def is_solution(self, place):
        return place == self.goal


class PricedWide(Wide):
    def cost(self, place, child):
        return 1 + child % 3


@pytest.mark.parametrize("kind", [Wide, PricedWide])
def test_a_short_search_does_not_look_over_the_data(kind, monkeypatch):
    monkeypatch.setattr("clew.search.graph.history.DataSnapshot", None)
    assert clew.shortest(kind(0, goal=13)).solution == (0, 0)


@pytest.mark.parametrize(("left", "engine"), [(0, "compiled"), (3, "python")])
@pytest.mark.parametrize(("verb", "kind"), [(clew.layers, Wide), (clew.shortest, Wide), (clew.shortest, PricedWide)])
def test_a_late_snapshot_allows_a_restart_unless_history_came_before(verb, kind, left, engine, monkeypatch):
    for module in "breadth", "cheapest":
        monkeypatch.setattr(f"clew.search.graph.{module}.STEP_SECONDS", 0)
    monkeypatch.setattr("clew.search.graph.choice.SECONDS_PER_LAYER", 0)
    monkeypatch.setattr("clew.search.graph.history.LOOKING_SHARE", 1e-9)
    monkeypatch.setattr("clew.search.graph.history.TRIFLING_SECONDS", 100)
    steps = itertools.count()
    monkeypatch.setattr(Tier, "is_due", lambda *_: next(steps) > 100)
    result, right = (verb(kind(left, goal=19_000), engine=each) for each in ("auto", "python"))
    assert (result.engine, result.count, result.nodes) == (engine, right.count, right.nodes)
    assert result.layers == right.layers if verb is clew.layers else result.solution == right.solution
