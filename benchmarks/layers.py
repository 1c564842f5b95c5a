"""Users' classes searched by `layers`, against Python sets; then memory, spilling and two workers.

`python -m benchmarks layers [speed] [claims] [memory] [spill] [workers]` runs those parts alone.
"""

import json
import sys
import tempfile
import time
import timeit
from dataclasses import dataclass
from functools import partial

import clew
from benchmarks.harness import ROOT, in_fresh_process, table, timed
from examples.pancakes import Pancakes
from examples.pocket_cube import PocketCube
from examples.tiles import Tiles

FIFTEEN_PUZZLE = """
import json, clew
from examples.tiles import Tiles
clew.layers(Tiles(4), max_depth=12, engine="compiled")
result = clew.layers(Tiles(4), engine="compiled", **{keywords!r})
assert result.status == "complete"
print(json.dumps([result.layers, result.seconds]))
"""


def with_sets(problem, max_depth):
    """The same moves and the same three layers, as one would write it in plain Python."""
    previous, current, sizes = set(), {problem.root()}, []
    while current:
        sizes.append(len(current))
        if len(sizes) > max_depth:
            break
        following = {child for state in current for _, child in problem.children(state)}
        following -= previous
        following -= current
        previous, current = current, following
    return sizes


def speed_rows():
    for name, problem, depth in [
        ("15-puzzle to depth 20", Tiles(4), 20),
        ("9 pancakes", Pancakes(9), 11),
        ("2x2x2 cube to depth 7", PocketCube(), 7),
    ]:
        search = partial(clew.layers, problem, max_depth=depth, workers=1, progress=False)
        search(engine="compiled")
        peer, sizes = timed(partial(with_sets, problem, depth))
        compiled, result = timed(partial(search, engine="compiled"), 5)
        auto, by_default = timed(search, 5)
        assert result.layers == by_default.layers == sizes
        yield name, f"{result.count:,}", peer, compiled, f"{peer / compiled:.0f}x", auto, f"{peer / auto:.0f}x"


@dataclass
class Walk(clew.Problem):
    """Right and down on a square, and also back if `reversible`."""

    side: int
    reversible: bool = False
    graded: bool = False

    def root(self):
        return 0, 0

    def children(self, cell):
        row, col = cell
        for step in (1, -1) if self.reversible else (1,):
            if 0 <= row + step < self.side:
                yield 0, (row + step, col)
            if 0 <= col + step < self.side:
                yield 1, (row, col + step)


@dataclass
class Switches(clew.Problem):
    """Layers that grow and shrink again, so that the old ones are forgotten."""

    count: int
    reversible: bool = False
    graded: bool = False

    def root(self):
        return 0

    def children(self, setting):
        for switch in range(self.count):
            if self.reversible or not setting >> switch & 1:
                yield switch, setting ^ 1 << switch


def claim_rows():
    """These use only the public calls, so the same rows run on a release that checks less."""
    with tempfile.TemporaryDirectory() as folder:
        compiled, python = {"engine": "compiled"}, {"engine": "python"}
        spilling = {**compiled, "memory_limit": "4MB", "spill": folder}
        for name, problem, keywords in [
            ("15-puzzle to depth 20", Tiles(4), {**compiled, "max_depth": 20}),
            ("9 pancakes", Pancakes(9), compiled),
            ("21 switches, reversible", Switches(21, reversible=True), compiled),
            ("21 switches, graded", Switches(21, graded=True), compiled),
            ("1000 x 1000 grid, reversible", Walk(1000, reversible=True), compiled),
            ("1000 x 1000 grid, graded", Walk(1000, graded=True), compiled),
            ("The same in 4 MB, with `spill`", Walk(1000, graded=True), spilling),
            ("400 x 400 grid, reversible, interpreted", Walk(400, reversible=True), python),
            ("400 x 400 grid, graded, interpreted", Walk(400, graded=True), python),
        ]:
            search = partial(clew.layers, problem, workers=1, progress=False, **keywords)
            yield name, f"{search().count:,}", least_cpu(search)
    search = partial(clew.shortest, Pancakes(9, (0, 2, 4, 6, 8, 5, 7, 1, 3)), workers=1, progress=False, **compiled)
    yield "`shortest` on 9 pancakes", None, least_cpu(search)


def least_cpu(search):
    return min(timeit.repeat(search, timer=time.process_time, number=1, repeat=4))


def fifteen_puzzle(**keywords):
    """Return the layers, the seconds and the whole process's peak in MB."""
    output, peak = in_fresh_process(FIFTEEN_PUZZLE.format(keywords=keywords))
    return *json.loads(output), peak


def memory_rows():
    sizes, seconds, peak = fifteen_puzzle(max_depth=24, workers=1)
    yield f"{sum(sizes):,}", seconds, sum(sizes) / seconds / 1e6, peak


def spill_rows():
    sizes, free, peak = fifteen_puzzle(max_depth=25, workers=1)
    yield "none", f"{sum(sizes):,}", free, None, peak
    (ROOT / "build").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as folder:
        same, seconds, peak = fifteen_puzzle(max_depth=25, workers=1, memory_limit="500MB", spill=folder)
    assert same == sizes
    yield "500 MB, with `spill`", f"{sum(same):,}", seconds, f"{seconds / free:.2f}x", peak


def worker_rows():
    runs = [[fifteen_puzzle(max_depth=24, workers=workers) for workers in (1, 2)] for _ in range(3)]
    assert len({tuple(sizes) for pair in runs for sizes, _, _ in pair}) == 1
    one, two = (min(seconds for _, seconds, _ in column) for column in zip(*runs, strict=True))
    yield one, two, f"{one / two:.2f}x", max(pair[1][2] for pair in runs)


PARTS = {
    "speed": (
        "Layers, one worker, warm",
        ["Work", "States", "Python sets, s", "Compiled, s", "Ratio", "Auto, s", "Ratio"],
        speed_rows,
    ),
    "claims": ("Under a claim, one worker, warm", ["Work", "States", "CPU seconds"], claim_rows),
    "memory": ("15-puzzle to depth 24, one worker", ["States", "Seconds", "Million a second", "Peak MB"], memory_rows),
    "spill": ("15-puzzle to depth 25, one worker", ["Limit", "States", "Seconds", "Ratio", "Peak MB"], spill_rows),
    "workers": ("15-puzzle to depth 24", ["One worker, s", "Two, s", "Ratio", "Peak MB with two"], worker_rows),
}

if __name__ == "__main__":
    for part, (title, header, rows) in PARTS.items():
        if part in (sys.argv[1:] or PARTS):
            table(title, header, rows())
