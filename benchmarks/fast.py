"""`clew.fast(plain)` against `plain` itself, on the ordinary programs and on N-Queens with lists of marks.

`python -m benchmarks fast [WORD ...]` runs the programs whose names hold any of the words. Every figure comes from a
new process, and every answer is checked.

  Warm       The script's processor time over that of the second decorated call.
  Over PyPy  The script's processor time under pypy3, over that of the same call.
  Cold       The script's process on the clock, over one that decorates it and has an empty cache.
"""

import compileall
import shutil
import sys
import tempfile
import timeit
from pathlib import Path
from statistics import geometric_mean

import clew
from benchmarks.harness import PEERS, ROOT, table
from benchmarks.ordinary import against_pypy, run

HEADER = ["Program", "Engine", "Script, s", "Warm, s", "Warm", "Over PyPy", "Cold, s", "Cold"]
CALLS = 10**6


def row(path):
    script, warm = run("script", path), run("fast_warm", path)
    pypy = dict(against_pypy(path, warm["seconds"])).get("Over PyPy") if shutil.which("pypy3") else None
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
        cold = run("fast_cold", path, CLEW_CACHE_DIR=empty)["clock"]
    seconds = script["seconds"], warm["seconds"]
    return [path.stem, warm["engine"], *seconds, seconds[0] / seconds[1], pypy, cold, script["clock"] / cold]


def summary(rows):
    for heading in ("Warm", "Over PyPy", "Cold"):
        column = HEADER.index(heading)
        if ratios := {row[0]: row[column] for row in rows if row[column]}:
            worst, wins = min(ratios, key=ratios.get), sum(ratio > 1 for ratio in ratios.values())
            yield heading, geometric_mean(ratios.values()), ratios[worst], worst, f"{wins} of {len(ratios)}"


def area(width, height):
    return width * height


def gcd(a, b):
    while b:
        a, b = b, a % b
    return a


def short_calls():
    """The time of the decorated function includes deciding about it, and any compiling."""
    for function in (area, gcd):
        times = [timeit.timeit("f(1071, 462)", globals={"f": f}, number=CALLS) for f in (function, clew.fast(function))]
        yield function.__name__, *(1e6 * each / CALLS for each in times)


def main(words):
    paths = [*sorted((ROOT / "benchmarks" / "programs").glob("*.py")), PEERS / "queens_marks.py"]
    compileall.compile_dir(Path(clew.__file__).parent, quiet=1)  # As pip does.
    chosen = [path for path in paths if any(word in path.stem for word in words or [""])]
    rows = table("Decorated functions, against themselves", HEADER, map(row, chosen))
    table("In all", ["Ratio", "Geometric mean", "Worst", "On", "Clew is ahead on"], summary(rows))
    table("A million short calls, in microseconds a call", ["Function", "Plain", "Decorated"], short_calls())


if __name__ == "__main__":
    main(sys.argv[1:])
