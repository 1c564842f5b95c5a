"""A user's own 15-puzzle in 150 MB, against the A* of the release before iterative deepening.

`python -m benchmarks deepening [INSTANCE ...]`, with numbers from Korf's 100. It needs git and CLEW_DATA.
"""

import io
import subprocess
import sys
import tarfile
from statistics import median

from benchmarks.harness import BUILD, ROOT, data_folder, in_fresh_process, table

A_STAR_COMMIT, ROUNDS = "073ec19", 3
SEARCH = """
import sys, time
sys.path[:0] = {folders!r}
import clew
from tiles import GuidedTiles
started = time.process_time()
result = clew.shortest(GuidedTiles(4, {tiles!r}), **{keywords!r})
print(result.value, result.nodes, result.seconds, time.process_time() - started)
"""


def earlier_source():
    archive = subprocess.run(["git", "archive", A_STAR_COMMIT, "src"], cwd=ROOT, check=True, stdout=subprocess.PIPE)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(BUILD / A_STAR_COMMIT, filter="data")
    return BUILD / A_STAR_COMMIT / "src"


def measure(source, tiles, optimum, keywords):
    code = SEARCH.format(folders=[str(source), str(ROOT / "examples")], tiles=tiles, keywords=keywords)
    output, megabytes = in_fresh_process(code)
    moves, nodes, seconds, processor_seconds = output.split()
    assert moves == optimum
    return float(seconds), float(processor_seconds), megabytes, int(nodes) / 1e6


def rows(tiles, optimum):
    searches = {
        f"A* of {A_STAR_COMMIT}": (earlier_source(), {"workers": 1}),
        "150 MB, one worker": (ROOT / "src", {"workers": 1, "memory_limit": "150MB"}),
        "150 MB, two workers": (ROOT / "src", {"workers": 2, "memory_limit": "150MB"}),
    }
    runs = [
        [measure(source, tiles, optimum, keywords) for source, keywords in searches.values()] for _ in range(ROUNDS)
    ]
    medians = [[median(column) for column in zip(*side, strict=True)] for side in zip(*runs, strict=True)]
    return [[name, *figures, medians[0][0] / figures[0]] for name, figures in zip(searches, medians, strict=True)]


if __name__ == "__main__":
    if folder := data_folder("sliding"):
        instances = [line.split("\t") for line in (folder / "korf100.tsv").read_text().splitlines()]
        for number in sys.argv[1:] or ["1"]:
            _, tiles, optimum = instances[int(number)]
            header = ["search", "s", "processor s", "peak MB", "million nodes", "times A*"]
            table(f"Korf's instance {number}", header, rows(tuple(map(int, tiles.split())), optimum))
