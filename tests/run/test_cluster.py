"""A real Dask scheduler and workers, on 127.0.0.1."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from distributed import Client, LocalCluster
from support.trees import Chain, Langford

import clew
from clew.problems import Queens

pytestmark = pytest.mark.xdist_group("cluster")

SCRIPT = """
import sys
from distributed import Client
import clew

class Bitmask(clew.Problem):
    def root(self):
        return 0, 0, 0

    def children(self, state):
        cols, left, right = state
        for col in range(11):
            if not (cols | left | right) >> col & 1:
                yield col, (cols | 1 << col, (left | 1 << col) << 1, (right | 1 << col) >> 1)

    def is_solution(self, state):
        return state[0].bit_count() == 11

with Client(sys.argv[1]) as client:
    result = clew.count(Bitmask(), executor=client)
    print(result.count, result.engine)
"""


class Slow(Chain):
    def children(self, depth):
        time.sleep(0.004)
        for move in range(3):
            yield move, depth + 1


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=50, **options) as started:
        yield started


@pytest.fixture
def client(cluster):
    with Client(cluster, set_as_default=False) as connected:
        connected.wait_for_workers(2)
        yield connected


def test_a_class_in_a_script_arrives_and_is_compiled(client, tmp_path):
    (tmp_path / "job.py").write_text(SCRIPT)
    command = [sys.executable, tmp_path / "job.py", client.scheduler.address]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "2680 compiled\n"


def test_the_command_joins_a_cluster(client, cli):
    assert cli("queens", 12, "--count", "--scheduler", client.scheduler.address)[:2] == (0, "14200\n")


def test_a_checkpoint_moves_between_executors(client, tmp_path):
    for problem, whole in ((Langford(8), 300), (Queens(13), 73_712)):
        path = tmp_path / type(problem).__name__
        with pytest.warns(clew.ClewWarning, match="node limit"):
            assert clew.count(problem, checkpoint=path, node_limit=2000).count < whole
        assert clew.count(problem, checkpoint=path, executor=client).count == whole


def test_a_worker_is_killed_and_another_joins_late(cluster, client):
    def wait_until_all_work(workers):
        while sum(map(bool, client.processing().values())) < workers:
            assert not search.done()
            time.sleep(0.01)

    with ThreadPoolExecutor(1) as thread:
        search = thread.submit(clew.count, Slow(8), executor=client, engine="python")
        wait_until_all_work(2)
        psutil.Process(next(iter(client.run(os.getpid).values()))).kill()
        cluster.scale(3)
        result = search.result(120)
    assert (result.status, result.count, result.nodes) == ("complete", 3**8, (3**9 - 1) // 2)
