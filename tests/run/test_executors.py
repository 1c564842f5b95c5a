import dataclasses
import os
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from typing import NamedTuple

import pytest
from support.processes import has_ended
from support.trees import Langford, Queens, RandomTree, recursively

import clew

# Has no `__main__` guard, sleeps so that it cannot compile, and says which processes did the work.
SCRIPT = """
import os, time
import clew

class Slow(clew.Problem):
    def root(self):
        return 0

    def children(self, depth):
        time.sleep(0.003)
        for move in {moves}:
            yield move, depth + 1

    def is_solution(self, depth):
        return depth == 7

    def answer(self, depth, moves):
        return os.getpid(), moves

found = list(clew.solutions(Slow(), workers=2))
print(len(found), len({{moves for _, moves in found}}), len({{pid for pid, _ in found}}))
"""


@pytest.fixture(scope="module", params=["threads", "processes"])
def executor(request):
    threads = request.param == "threads"
    with ThreadPoolExecutor(3) if threads else ProcessPoolExecutor(3, get_context("spawn")) as pool:
        yield pool


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_every_verb_gives_one_workers_answer(executor, engine):
    assert clew.count(Langford(8), executor=executor, engine=engine) == clew.count(Langford(8), engine=engine)
    assert list(clew.solutions(Queens(8), executor=executor, engine=engine)) == recursively(Queens(8))[0]
    assert clew.first(Queens(8), executor=executor, engine=engine).solution == (0, 4, 7, 5, 2, 6, 1, 3)


def test_best_keeps_the_earliest_of_equals(executor):
    for tree in (RandomTree(seed, expand_solutions=True) for seed in range(5)):
        assert clew.best(tree, executor=executor, engine="python").solution == clew.best(tree).solution


def test_answers_come_back_as_the_users_own_classes(executor):
    class Board(NamedTuple):
        cols: tuple

        def size(self):
            return len(self.cols)

    class Boards(Queens):
        def answer(self, placed, moves):
            return Board(placed)

    method = Board.size
    assert type(clew.first(Boards(4), executor=executor, engine="python").solution) is Board
    assert Board.size is method


def test_a_dataclass_arrives_with_its_fields(executor):
    @dataclasses.dataclass
    class Board:
        cols: tuple

    class Boards(Queens):
        def answer(self, placed, moves):
            return dataclasses.asdict(Board(placed))

    assert clew.first(Boards(1), executor=executor, engine="python").solution == {"cols": (0,)}


def test_a_users_error_comes_back_with_its_line(executor):
    class Broken(Queens):
        def promising(self, placed):
            return placed[-1]

    with pytest.raises(IndexError) as caught:
        clew.count(Broken(4), executor=executor, engine="python")
    assert "return placed[-1]" in caught.value.__notes__[0]


def test_a_workers_warning_is_issued_here_and_once(executor):
    class Huge(Queens):
        def promising(self, placed):
            return super().promising(placed) and 2 ** -len(placed) > 0

    with pytest.warns(clew.ClewWarning, match="slower interpreter") as caught:
        assert clew.count(Huge(6), executor=executor, engine="compiled").count == 4
    assert [warning.filename for warning in caught] == [__file__]


def test_a_problem_that_cannot_travel_is_refused(executor):
    class Locked(Queens):
        lock = threading.Lock()

    with pytest.raises(clew.InputError, match="cannot be sent to another process"):
        clew.count(Locked(4), executor=executor, engine="python")


def test_graph_search_says_that_it_stays_here(executor):
    with pytest.warns(clew.ClewWarning, match="runs in this process"):
        assert clew.layers(Queens(4), max_depth=2, executor=executor).layers == [1, 4, 6]


def run_script(tmp_path, moves, **environment):
    (tmp_path / "slow.py").write_text(SCRIPT.format(moves=moves))
    ran = subprocess.run(
        [sys.executable, tmp_path / "slow.py"], capture_output=True, text=True, env=os.environ | environment
    )
    assert "Traceback" not in ran.stderr
    return [int(number) for number in ran.stdout.split()]


def test_a_long_interpreted_search_starts_processes(tmp_path):
    found, distinct, processes = run_script(tmp_path, "range(4)[: 3 + (depth < 2)]")
    assert found == distinct == 16 * 3**5
    assert processes > 1


def test_processes_end_when_their_parent_is_killed(tmp_path):
    endless = "print(os.getpid(), flush=True) or range(30)"
    (tmp_path / "slow.py").write_text(SCRIPT.format(moves=endless))
    with subprocess.Popen([sys.executable, tmp_path / "slow.py"], stdout=subprocess.PIPE) as parent:
        first = int(parent.stdout.readline())
        worker = next(pid for pid in map(int, parent.stdout) if pid != first)
        parent.kill()
        assert has_ended(worker)


def test_processes_that_order_children_otherwise_are_given_up(tmp_path):
    found, distinct, _ = run_script(tmp_path, "{'red', 'green', 'blue'}", PYTHONHASHSEED="random")
    assert found == distinct == 3**7
