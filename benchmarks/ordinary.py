"""Programs as people first write them, against the plain scripts that they replace.

`python -m benchmarks ordinary [WORD ...]` runs the programs whose names hold any of the words. Every figure comes from
a new process, and every answer is checked. See benchmarks/programs/README.md for the form of a program.

  compiles  The engine of a short search with engine="compiled". If `warm` is chosen too, the engine of that call.
  warm      The script's processor time over that of Clew's second call, with one worker.
  pypy      The script's processor time under pypy3, over that of the same call.
  cold      The script's process on the clock, over Clew's with an empty cache and every default.
  memory    What a first graph search adds to the peak beyond its imports, over what the script adds.
  fallback  A class that cannot compile, against plain loops over its own methods.

Clew is stopped at four times the script's time, and then counts as 0.25. A `_memo` program is only compiled.
"""

import argparse
import compileall
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from ast import literal_eval
from pathlib import Path
from statistics import geometric_mean

import clew
from benchmarks import fallback
from benchmarks.harness import PEERS, ROOT, table

MEASURES = ["compiles", "warm", "pypy", "cold", "memory", "fallback"]
HEADER = ["Program", "Engine", "Script, s", "Warm, s", "Warm", "PyPy, s", "Over PyPy", "Cold, s", "Cold"]
HEADER += ["Script, MB", "Clew, MB", "Memory"]
PATIENCE = 4


class NoFigure(Exception):
    """A process failed. The argument is the last line of its errors."""


def run(way, path, *, python=sys.executable, seconds=0.0, clock=None, text="", **environment):
    """Return the figures of a new process, or None if it outlasts `seconds` a call or `clock` in all."""
    command, pipe = [python, PEERS / "one_program.py", way, path, str(seconds)], subprocess.PIPE
    started = time.perf_counter()
    with subprocess.Popen(
        command, env=os.environ | environment, stdin=pipe, stdout=pipe, stderr=pipe, text=True, start_new_session=True
    ) as process:
        try:
            output, errors = process.communicate(text, clock)
        except subprocess.TimeoutExpired:
            return None
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)  # With its workers.
    clock = time.perf_counter() - started
    if process.returncode == -signal.SIGPROF:
        return None
    if python == sys.executable and errors:
        print(f"{path.stem}, {way}: {errors}", end="", file=sys.stderr)
    if process.returncode:
        raise NoFigure(errors.strip().rpartition("\n")[2] or f"exit status {process.returncode}")
    return literal_eval(output.splitlines()[-1]) | {"clock": clock}


def figures(path, measures):
    """Yield the cells of a program's row, each after its heading."""
    if path.stem.endswith("_memo") or measures <= {"compiles", "fallback"}:
        if "compiles" in measures:
            yield "Engine", run("check", path)["engine"]
        return
    script = run("script", path)
    yield "Script, s", script["seconds"]
    allowed, weighs = PATIENCE * script["seconds"], "memory" in measures and script["verb"] in ("layers", "shortest")
    if measures & {"compiles", "warm", "pypy"} or weighs:
        warm = run("warm", path, seconds=allowed)
        seconds = warm["seconds"] if warm else allowed
        yield "Engine", warm["engine"] if warm else "stopped"
        yield from {"Warm, s": seconds if warm else "stopped", "Warm": script["seconds"] / seconds}.items()
        if "pypy" in measures:
            yield from against_pypy(path, seconds)
        if weighs and warm and (first := run("memory", path, seconds=allowed, text=" ".join(warm["modules"]))):
            theirs, ours = script["megabytes"], first["megabytes"]
            yield from {"Script, MB": theirs, "Clew, MB": ours, "Memory": max(ours, 0.1) / max(theirs, 0.1)}.items()
    if "cold" in measures:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
            cold = run("cold", path, clock=PATIENCE * script["clock"], CLEW_CACHE_DIR=empty)
        yield "Cold, s", cold["clock"] if cold else "stopped"
        yield "Cold", script["clock"] / cold["clock"] if cold else 1 / PATIENCE


def against_pypy(path, seconds):
    try:
        theirs = run("script", path, python="pypy3", PYTHONPATH="")["seconds"]
    except NoFigure as error:
        return [("PyPy, s", f"cannot run it ({error})")]
    return [("PyPy, s", theirs), ("Over PyPy", theirs / seconds)]


def row(path, measures):
    cells = {"Program": path.stem}
    try:
        cells.update(figures(path, measures))
    except NoFigure as error:
        cells["Engine"] = f"FAILED: {error}"[:100]
    return [cells.get(heading) for heading in HEADER]


def summary(rows):
    for heading, worst in (("Warm", min), ("Over PyPy", min), ("Cold", min), ("Memory", max)):
        column = HEADER.index(heading)
        if ratios := {row[0]: row[column] for row in rows if row[column] is not None}:
            name, wins = worst(ratios, key=ratios.get), sum(worst(ratio, 1) != ratio for ratio in ratios.values())
            yield heading, geometric_mean(ratios.values()), ratios[name], name, f"{wins} of {len(ratios)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument("-m", "--measure", action="append", choices=MEASURES, help="may be repeated; by default, all")
    parser.add_argument("--folder", type=Path, default=ROOT / "benchmarks" / "programs")
    arguments = parser.parse_intermixed_args()
    measures = set(arguments.measure or (MEASURES[:-1] if arguments.words else MEASURES))
    paths = sorted(arguments.folder.resolve().glob("*.py"))
    if not (paths := [path for path in paths if any(word in path.stem for word in arguments.words or [""])]):
        parser.error("no such program")
    if "pypy" in measures and not shutil.which("pypy3"):
        print("pypy3 is not on the PATH, so it is left out.")
        measures.remove("pypy")
    compileall.compile_dir(Path(clew.__file__).parent, quiet=1)  # As pip does.
    engines = []
    if measures - {"fallback"}:
        rows = table("Ordinary programs, against their scripts", HEADER, (row(path, measures) for path in paths))
        if engines := [row[1] for row in rows if row[1]]:
            print(f"\n{engines.count('compiled')} of {len(engines)} ran compiled.")
        table("In all", ["Ratio", "Geometric mean", "Worst", "On", "Clew is ahead on"], summary(rows))
    if "fallback" in measures:
        fallback.main()
    return any(engine.startswith("FAILED") for engine in engines)


if __name__ == "__main__":
    sys.exit(main())
