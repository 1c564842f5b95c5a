import itertools
import pickle
import threading
import time

import pytest
from support.keyboard import ctrl_c
from support.trees import Chain, Queens, RandomTree, jittery, recursively

import clew
from clew.kernels.patience import patiently
from clew.run.runner import Run
from clew.run.stream import Stream
from clew.search.goals import COUNT
from clew.search.protocol import StepSearch
from clew.search.request import make_request


def test_a_node_limit_is_exact_and_the_last_node_completes():
    with pytest.warns(clew.ClewWarning, match="node limit, so the count is partial") as caught:
        result = clew.count(Queens(4), node_limit=60)
    assert (result.status, result.nodes) == ("node_limit", 60)
    assert caught[0].filename == __file__
    assert clew.count(Queens(4), node_limit=61).status == "complete"


@pytest.mark.parametrize("workers", [2, 3])
def test_workers_share_a_node_limit(workers):
    with pytest.warns(clew.ClewWarning):
        assert jittery(Queens(8), "count", workers=workers, node_limit=1000).complete().nodes == 1000


@pytest.mark.parametrize("limit", [300, 900, 3000])
def test_workers_end_a_list_at_the_node_that_one_would(limit):
    alone = clew.solutions(Queens(7), node_limit=limit, engine="python")
    together = Stream(jittery(Queens(7), "solutions", workers=3, node_limit=limit))
    with pytest.warns(clew.ClewWarning):
        assert list(together) == list(alone)
    assert together.result == alone.result


@pytest.mark.parametrize("verb", [clew.first, clew.count, clew.estimate])
def test_a_time_limit_stops_an_endless_search(verb):
    with pytest.warns(clew.ClewWarning, match="time limit"):
        assert verb(Chain(10**30), time_limit=0.05, engine="python").status == "time_limit"


@pytest.mark.parametrize("verb", [clew.solutions, clew.reachable])
def test_a_stream_says_that_it_was_cut_short(verb):
    stream = verb(Queens(8), node_limit=1000)
    with pytest.warns(clew.ClewWarning, match="list is partial"):
        found = list(stream)
    assert (stream.result.status, stream.result.count, stream.result.nodes) == ("node_limit", len(found), 1000)


def test_best_cut_short_keeps_its_best_and_a_true_bound():
    tree = next(tree for tree in map(RandomTree, range(99)) if recursively(tree)[1] > 150)
    with pytest.warns(clew.ClewWarning, match="may not be optimal"):
        partial = clew.best(tree, node_limit=40)
    assert partial.value == tree.value(partial.solution) <= clew.best(tree).value <= partial.bound


def test_a_memory_limit_stops_a_growing_search():
    class Hungry(Chain):
        def children(self, at):
            ballast = bytearray(b"x" * 100_000)
            yield len(ballast), at + 1

    with pytest.warns(clew.ClewWarning, match="more than 50 MB"):
        assert clew.count(Hungry(20_000), memory_limit="50MB", engine="python").status == "memory_limit"


def test_ctrl_c_carries_the_partial_result():
    class Pressed(Queens):
        def is_solution(self, placed):
            if next(visits) == 100_000:
                press()
            return False

    visits = itertools.count()
    with pytest.raises(KeyboardInterrupt) as caught, ctrl_c(after=0.1) as press:
        clew.count(Pressed(12), engine="python", workers=1)
    assert caught.value.result.status == "interrupted"
    assert caught.value.result.nodes > 0


def test_a_limit_holds_during_a_call_that_cannot_be_cut_into_steps():
    release = threading.Event()

    def steps(control):
        patiently(lambda: release.wait(60))
        yield ()

    with pytest.warns(clew.ClewWarning):
        assert Run(StepSearch(steps), make_request(COUNT, {"time_limit": 0.05})).complete().status == "time_limit"
    release.set()


def test_each_keeps_the_order_and_passes_errors_on():
    run = Run(StepSearch(lambda control: iter(())), make_request(COUNT, {"workers": 3}))
    assert run.each(lambda x: time.sleep(0.001 * (x % 3)) or x * x, range(20)) == [x * x for x in range(20)]
    with pytest.raises(ZeroDivisionError):
        run.each(lambda x: 1 / x, range(-3, 3))


def test_a_result_is_neither_true_nor_false_and_pickles_without_its_problem():
    class Local(Queens):
        pass

    result = clew.count(Local(4))
    with pytest.raises(TypeError, match=r"result\.solution is not None"):
        bool(result)
    assert pickle.loads(pickle.dumps(result)) == result
