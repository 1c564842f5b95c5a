"""What checkpoints, processes and a cluster cost. Name parts to run only those: checkpoint, dask, processes, tasks."""

import multiprocessing
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from distributed import Client, LocalCluster

import clew
from benchmarks.harness import alternated, table
from clew.problems import Queens
from clew.run.executors import TASKS_A_SECOND
from clew.run.runner import Run
from clew.search.goals import COUNT
from clew.search.protocol import Outcome
from clew.search.request import make_request
from clew.search.tree.places import Places
from clew.search.tree.replay import Replayer
from clew.search.tree.search import TreeSearch

N = 18
ROUNDS = 7


class HurriedReplayer(Replayer):
    def run(self, task, budget, incumbent):
        return Outcome(nodes=1, left=super().run(task, budget._replace(nodes=20), incumbent).left)


class Hurried(TreeSearch):
    """Real tasks, cut off after a few nodes, so that handing them over is nearly all that costs."""

    def share(self):
        places = Places(self.problem)
        self._hand_to(HurriedReplayer(places, self.goal), places)
        return True


def local_cluster():
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    return LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=50, **addresses)


def compared(work, plain, other):
    before, after = alternated(plain, other, rounds=ROUNDS)
    return work, before, after, after / before


def checkpoint():
    def saving():
        with tempfile.TemporaryDirectory() as folder:
            return clew.count(Queens(N), checkpoint=Path(folder, "queens.ckpt"))

    clew.count(Queens(15))
    return compared(f"{N}-Queens: without a checkpoint, with one", lambda: clew.count(Queens(N)), saving)


def dask():
    with local_cluster() as cluster, Client(cluster) as client:
        clew.count(Queens(15))
        clew.count(Queens(16), executor=client)
        return compared(
            f"{N}-Queens: two threads, two Dask workers",
            lambda: clew.count(Queens(N), workers=2),
            lambda: clew.count(Queens(N), executor=client),
        )


def interpreted(workers):
    return clew.count(Queens(12), engine="python", workers=workers, progress=False)


def processes():
    """Two whole searches side by side share nothing, so they show the most that this machine's two cores give."""
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        pool.submit(int).result()
        calls = partial(interpreted, 1), partial(interpreted, 2), lambda: [*pool.map(interpreted, (1, 1))][-1]
        one, two, side_by_side = alternated(*calls, rounds=5)
    return one, two, one / two, 2 * one / side_by_side


def cost_of_a_task(tasks=500):
    """The coordinator's process also holds Dask's scheduler, so its CPU time is the whole cost of handing over."""
    with local_cluster() as cluster, Client(cluster) as client:
        for limit in (20, tasks):
            request = make_request(COUNT, {"executor": client, "node_limit": limit, "progress": False})
            start = time.process_time()
            result = Run(Hurried(Queens(16), request), request, quiet=True).complete()
            seconds = (time.process_time() - start) / result.nodes
    task_seconds = 1000 / TASKS_A_SECOND
    return seconds * 1000, 1 / seconds, task_seconds, task_seconds / seconds


if __name__ == "__main__":
    wanted = sys.argv[1:] or ["checkpoint", "dask", "processes", "tasks"]
    parts = [part for part in (checkpoint, dask) if part.__name__ in wanted]
    table("Long searches", ["Work", "First, s", "Second, s", "Second / first"], (part() for part in parts))
    if "processes" in wanted:
        header = ["One process, s", "Two, s", "Ratio", "Ratio of two searches side by side"]
        table("12-Queens in the interpreter", header, [processes()])
    if "tasks" in wanted:
        header = ["CPU ms a task", "Tasks a second", "Seconds a task at 1,000 workers", "Workers fed at that length"]
        table("The coordinator", header, [cost_of_a_task()])
