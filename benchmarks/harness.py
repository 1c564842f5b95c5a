"""What every benchmark needs: a clock, a table, a C compiler, and the public instances."""

import os
import platform
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

ROOT = Path(__file__).parent.parent
PEERS = ROOT / "benchmarks" / "peers"
BUILD = ROOT / "build"


def machine():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    name = next((line.split(":")[1].strip() for line in lines if line.startswith("model name")), platform.machine())
    return f"{name}, {os.cpu_count()} cores, Python {platform.python_version()}"


def data_folder(name):
    """Return a folder of public instances, or None, with a remark, if CLEW_DATA is not set."""
    if not os.environ.get("CLEW_DATA"):
        print(f"CLEW_DATA is not set, so the public {name} instances are left out.", flush=True)
        return None
    return Path(os.environ["CLEW_DATA"]) / name


def timed(call, repeat=1):
    """Return the least seconds that `call` took in `repeat` runs, and its result."""
    seconds = []
    for _ in range(repeat):
        start = time.perf_counter()
        result = call()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def alternated(*calls, rounds):
    """Return the median seconds of calls that must give one answer. They take turns, so drift slows all alike."""
    runs = [[timed(call) for call in calls] for _ in range(rounds)]
    assert len({answer_of(result) for turns in runs for _, result in turns}) == 1
    return [median(seconds for seconds, _ in side) for side in zip(*runs, strict=True)]


def answer_of(result):
    """Return a search's best value, or else its count. A peer gives the bare number."""
    if isinstance(result, int):
        return result
    return result.count if result.value is None else result.value


def in_fresh_process(code, **environment):
    """Run Python source in a new process. Return its output, and its peak memory in MB."""
    # The child reads its own peak: `ru_maxrss` would start from this process's.
    peak = "\nprint(next(line for line in open('/proc/self/status') if 'VmHWM' in line).split()[1])"
    command, env = [sys.executable, "-c", code + peak], {**os.environ, **environment}
    output = subprocess.run(command, env=env, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
    *lines, kibibytes = output.splitlines()
    return "\n".join(lines), int(kibibytes) * 1024 / 1e6


def compile_c(name):
    """Build benchmarks/peers/NAME.c for this processor, and return the program's path."""
    BUILD.mkdir(exist_ok=True)
    compiler = os.environ.get("CC", "cc")
    subprocess.run([compiler, "-O3", "-march=native", "-o", BUILD / name, PEERS / f"{name}.c"], check=True)
    return BUILD / name


def table(title, header, rows):
    """Print a Markdown table, each row as soon as it is measured. Return the rows."""
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{' --- |' * len(header)}", flush=True)
    printed = []
    for row in rows:
        print(f"| {' | '.join(_cell(cell) for cell in row)} |", flush=True)
        printed.append(row)
    return printed


def _cell(value):
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return "-" if value is None else str(value)
