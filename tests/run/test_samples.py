"""Checkpoints that earlier releases saved must still resume. Run this file to save those of a new format version."""

import shutil
import sys
from itertools import combinations
from pathlib import Path

import pytest

import clew
from clew.problems import Hamilton, Knapsack, Queens
from clew.run import archive

FOLDER = Path(__file__).with_name("samples")


class Stairs(clew.Problem):
    def root(self):
        return 12

    def children(self, left):
        for steps in (1, 2):
            if steps <= left:
                yield steps, left - steps

    def is_solution(self, left):
        return left == 0


class Flood(clew.Problem):
    expand_solutions = True

    def __init__(self):
        self.seen = {1}

    def root(self):
        return 1

    def children(self, number):
        for near in (2 * number % 101, 3 * number % 101):
            if near not in self.seen:
                self.seen.add(near)
                yield near, near

    def is_solution(self, number):
        return True


# The verb, the problem, the engine and the node limit that saved each sample, and a field of its whole result.
SAMPLES = {
    "own-count": (clew.count, Stairs(), "python", 100, "count", 233),
    "own-history": (clew.count, Flood(), "python", 70, "count", 100),
    "tree-count": (clew.count, Queens(6), "python", 500, "count", 4),
    "tree-best": (clew.best, Knapsack([40, 30, 50, 10], [2, 5, 10, 5], 16), "python", 6, "value", 90),
    "layers": (clew.layers, Queens(6), "python", 60, "layers", [1, 6, 20, 36, 46, 40, 4]),
    "queens-count": (clew.count, Queens(13), "specialist", 20_000, "count", 73_712),
    "hamilton-count": (clew.count, Hamilton(list(combinations(range(8), 2))), "specialist", 20, "count", 2520),
}


@pytest.mark.parametrize("version", range(1, archive.VERSION + 1))
@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_resumes(tmp_path, version, name):
    verb, problem, engine, _, field, whole = SAMPLES[name]
    path = shutil.copy(FOLDER / f"version-{version}" / f"{name}.ckpt", tmp_path)
    record = archive.Archive(path).record
    assert record["nodes"] > 0
    if record.get("python") not in (None, f"{sys.version_info.major}.{sys.version_info.minor}"):
        with pytest.raises(clew.InputError, match="was saved under Python"):
            verb(problem, checkpoint=path)
    else:
        assert getattr(verb(problem, checkpoint=path, engine=engine), field) == whole


if __name__ == "__main__":
    (folder := FOLDER / f"version-{archive.VERSION}").mkdir(parents=True, exist_ok=True)
    for name, (verb, problem, engine, nodes, *_) in SAMPLES.items():
        if not (file := folder / f"{name}.ckpt").exists():
            print(name, verb(problem, checkpoint=file, engine=engine, node_limit=nodes, workers=1).status)
