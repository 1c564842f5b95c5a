"""Subset sum against CP-SAT, dpss and flsss, and the growth of the table reader.

`python -m benchmarks subset_sum [solving | reading]`
"""

import multiprocessing
import os
import random
import resource
import statistics
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import clew
from benchmarks.harness import in_fresh_process, table, timed
from benchmarks.peers import subset_sum as peers
from clew.problems import SubsetSum
from clew.problems.subset_sum.solver.halves import SIFTING

SECONDS = 10
PEER_BYTES = 8_000_000_000
SLOW = 0.010


def ledger(rng, rows, round_share=0.0):
    """Amounts from 10.00 to 5,000.00 in cents. One in ten is a credit, and some may be whole dollars."""
    amounts = [rng.randrange(1_000, 500_000) for _ in range(rows)]
    amounts = [amount // 100 * 100 if rng.random() < round_share else amount for amount in amounts]
    return [-amount if index % 10 == 9 else amount for index, amount in enumerate(amounts)]


def instances():
    for rows in (25, 50, 200, 1000):
        for paid in (5, rows // 3):
            rng = random.Random(f"{rows} {paid}")
            amounts = ledger(rng, rows)
            yield f"{rows:,} rows, {paid} paid", amounts, sum(rng.sample(amounts, paid))
    for rows in (40, 100, 1000):
        rng = random.Random(f"{rows} round")
        amounts = ledger(rng, rows, round_share=0.9)
        yield f"{rows:,} rows, 90% round, 12 paid", amounts, sum(rng.sample(amounts, 12))
    for rows in (30, 100):
        # Three amounts have cents, and no choice of them ends in 50.
        rng = random.Random(f"{rows} none")
        amounts = [*ledger(rng, rows - 3, round_share=1.0), 12_301, 45_602, 78_904]
        yield f"{rows:,} rows, no match", amounts, 1_234_550
    for seed in (1, 2, 3):
        rng = random.Random(seed)
        amounts = [rng.getrandbits(48) for _ in range(44)]
        yield f"44 numbers of 48 bits, seed {seed}", amounts, sum(rng.sample(amounts, 22))


def with_clew(amounts, target, seconds):
    result = clew.first(SubsetSum(amounts, target), workers=1, time_limit=seconds)
    if result.status != "complete":
        raise TimeoutError
    return None if result.solution is None else [amounts[index] for index in result.solution]


def _run(solver, amounts, target, pipe):
    resource.setrlimit(resource.RLIMIT_AS, (PEER_BYTES, PEER_BYTES))
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    solver([3, 4, 5, 6], 13, SECONDS)
    pipe.send(None)
    seconds, match = timed(lambda: solver(amounts, target, SECONDS))
    pipe.send((seconds, match) if seconds > 0.2 else timed(lambda: solver(amounts, target, SECONDS), 3))


def measure(solver, amounts, target):
    """Return the seconds and the match, or `None` if the solver fails or runs out of time. It is warmed up first."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    process = context.Process(target=_run, args=(solver, amounts, target, theirs))
    process.start()
    theirs.close()
    try:
        ours.recv()
        return ours.recv() if ours.poll(SECONDS) else None
    except EOFError:
        return None
    finally:
        process.kill()
        process.join()


def solving_rows():
    # Warm, as after any long search. Until Numba is loaded, short searches run in the interpreter.
    clew.first(SubsetSum([3, 4, 5, 6], 13), engine="specialist")
    SIFTING.wait()
    for name, amounts, target in instances():
        dpss = partial(peers.dpss, length=clew.best(SubsetSum(amounts, target)).value or len(amounts))
        runs = [measure(solver, amounts, target) for solver in (with_clew, peers.cp_sat, dpss, peers.flsss)]
        matches = [run[1] for run in runs if run]
        assert len({match is None for match in matches}) == 1, f"the solvers disagree on {name}"
        assert all(sum(match) == target and Counter(match) <= Counter(amounts) for match in filter(None, matches))
        own, *others = (run and 1000 * run[0] for run in runs)
        yield name, own, *others, min(filter(None, others), default=1000 * SECONDS) / own


def solving():
    title = f"One match or a proof of none, in ms; - is no answer in {SECONDS} s, and counts as {SECONDS} s"
    rows = table(title, ("Instance", "Clew", "CP-SAT", "dpss", "flsss", "Best peer / Clew"), solving_rows())
    ratios = [row[-1] for row in rows if row[-1] * row[1] > 1000 * SLOW]
    least, median = min(ratios), statistics.median(ratios)
    print(f"\nWhere the best peer needs over 10 ms ({len(ratios)} instances): least {least:.3g}x, median {median:.3g}x")


def reading_rows(folder):
    from openpyxl import Workbook

    for suffix in ("csv", "xlsx"):
        measures = []
        for size in (10_000, 100_000):
            amounts, path = ledger(random.Random(size), size), folder / f"{size}.{suffix}"
            if suffix == "csv":
                lines = (f'INV-{index},2026-03-01,"${amount / 100:,.2f}"\n' for index, amount in enumerate(amounts))
                path.write_text("Invoice,Date,Amount\n" + "".join(lines))
            else:
                book = Workbook(write_only=True)
                sheet = book.create_sheet()
                sheet.append(["Invoice", "Date", "Amount"])
                for index, amount in enumerate(amounts):
                    sheet.append([f"INV-{index}", "2026-03-01", amount / 100])
                book.save(path)
            imports = "import time, chardet, python_calamine, clew.formats.ledgers; chardet.detect(b'a')\n"
            imports += "from clew.problems import SubsetSum\n"
            code = (
                f"t = time.process_time(); SubsetSum.from_file({str(path)!r}, target=1); print(time.process_time() - t)"
            )
            seconds, megabytes = in_fresh_process(imports + code)
            measures.append((float(seconds), megabytes - in_fresh_process(imports)[1]))
        (small_time, small_memory), (time, memory) = measures
        yield suffix, small_time, time, time / small_time, small_memory, memory, memory / small_memory


def reading():
    header = ("File", "10,000 rows, s", "100,000, s", "Ratio", "10,000 rows, MB", "100,000, MB", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        table("Reading a ledger: processor time, and memory beyond the imports", header, reading_rows(Path(folder)))


if __name__ == "__main__":
    for part in sys.argv[1:] or ("solving", "reading"):
        {"solving": solving, "reading": reading}[part]()
