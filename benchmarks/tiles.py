"""Korf's 100 instances of the 15-puzzle, tables included, on one core.

`python -m benchmarks tiles [PROGRAM]`. The program is a peer that reads 16 tiles a line and prints each optimum.
"""

import os
import subprocess
import sys
import tempfile

import psutil

import clew
from benchmarks.harness import data_folder, in_fresh_process, table
from clew.problems import SlidingBlocks


def instances(folder):
    rows = [line.split("\t") for line in (folder / "korf100.tsv").read_text().splitlines()[1:]]
    return [(tiles, int(optimum)) for _, tiles, optimum in rows]


def board(tiles):
    return [tiles[first : first + 4] for first in range(0, 16, 4)]


def solve_all():
    """Print the processor time of this process, with that of the one that compiles for it."""
    goal = board([str(tile) for tile in range(16)])
    for tiles, optimum in instances(data_folder("sliding")):
        assert clew.shortest(SlidingBlocks(board(tiles.split()), goal=goal), workers=1).value == optimum
    process = psutil.Process()
    print(sum(sum(each.cpu_times()[:4]) for each in (process, *process.children(recursive=True))))


def peer_seconds(program, folder):
    lines, optima = zip(*instances(folder), strict=True)
    before = sum(os.times()[2:4])
    printed = subprocess.check_output([program], input="\n".join(lines), text=True)
    assert tuple(map(int, printed.split())) == optima
    return sum(os.times()[2:4]) - before


def rows(folder, program):
    peer = program and peer_seconds(program, folder)
    if peer:
        yield ["The peer", peer, 1.0, None]
    with tempfile.TemporaryDirectory() as cache:
        for name in ("Clew, empty cache", "Clew, full cache"):
            seconds, peak = in_fresh_process("from benchmarks.tiles import *; solve_all()", CLEW_CACHE_DIR=cache)
            yield [name, float(seconds), peer and float(seconds) / peer, peak]


if __name__ == "__main__" and (folder := data_folder("sliding")):
    header = ["Solver", "Processor seconds", "Times the peer's", "Peak MB"]
    table("Korf's 100, all optimal", header, rows(folder, sys.argv[1] if sys.argv[1:] else None))
