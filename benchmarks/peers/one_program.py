"""`one_program.py WAY FILE SECONDS` runs one of benchmarks/programs in this process, and prints a dict of figures.

A call that takes more than SECONDS of the processor ends the process with SIGPROF; 0 is no limit.
This file must run on PyPy's Python 3.9, and import little, since the whole process is timed.
"""

import os
import signal
import sys
import time
import warnings
from importlib import import_module
from types import SimpleNamespace

NODES_TO_CHECK = 20_000


def script():
    """Run `plain()`, with no Clew."""
    sys.modules["clew"] = SimpleNamespace(Problem=object)
    program = load()
    return measured(program, program.plain)


def check():
    """Compile the class, and visit a few nodes."""
    import clew

    program = load()
    warnings.filterwarnings("ignore", category=clew.ClewWarning)
    try:
        result = getattr(clew, program.VERB)(program.problem(), engine="compiled", workers=1, node_limit=NODES_TO_CHECK)
    except clew.InputError as refusal:
        print(refusal, file=sys.stderr)
        return {"engine": "refused"}
    return {"engine": result.engine}


def cold():
    return search(load())


def warm():
    program = load()
    search(program, workers=1)
    return {**search(program, workers=1), "modules": list(sys.modules)}


def memory():
    """Search once, having imported the modules that are named on standard input."""
    program = load()
    warnings.simplefilter("ignore")
    for name in sys.stdin.read().split():
        try:
            import_module(name)
        except ImportError:  # Some modules are made by others, and have no file.
            continue
    return search(program, workers=1)


def fast_cold():
    import clew

    program = load()
    return measured(program, clew.fast(program.plain))


def fast_warm():
    import clew

    program = load()
    with warnings.catch_warnings(record=True) as warned:
        (function := clew.fast(program.plain))()
        return {**measured(program, function), "engine": "python" if warned else "compiled"}


def load():
    sys.path[0], name = os.path.split(sys.argv[2])
    return import_module(name.removesuffix(".py"))


def search(program, **keywords):
    import clew

    problem, engine = program.problem(), None

    def answer():
        nonlocal engine
        result = getattr(clew, program.VERB)(problem, **keywords)
        engine = result.engine
        if isinstance(program.ANSWER, str):
            return result.solution
        return result.value if program.VERB in ("best", "shortest") else result.count

    return {**measured(program, answer), "engine": engine}


def measured(program, call):
    """Check a call's answer. Return its processor time, and the most that it added to the process's memory."""
    signal.setitimer(signal.ITIMER_PROF, float(sys.argv[3]))
    before, started = megabytes(), time.process_time()
    answer = call()
    seconds, after = time.process_time() - started, megabytes()
    signal.setitimer(signal.ITIMER_PROF, 0)
    if answer != program.ANSWER:
        sys.exit(f"WRONG ANSWER: {answer!r}, not {program.ANSWER!r}")
    # The pages of shared libraries come in as they are first used, but belong to the imports.
    added = after["VmHWM"] - before["VmRSS"] - (after["RssFile"] - before["RssFile"])
    return {"verb": program.VERB, "seconds": seconds, "megabytes": added}


def megabytes():
    with open("/proc/self/status") as status:
        return {line.split(":")[0]: int(line.split()[1]) * 1024 / 1e6 for line in status if line.endswith("kB\n")}


if __name__ == "__main__":
    print({way.__name__: way for way in (script, check, cold, warm, memory, fast_cold, fast_warm)}[sys.argv[1]]())
