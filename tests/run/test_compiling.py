"""The compiling process, and what a search does while it is at work."""

import itertools
import os
import subprocess
import sys
from concurrent.futures import Future
from functools import partial
from importlib import import_module

import pytest
from support.processes import has_ended

import clew
from clew.compiler import cache
from clew.kernels.patience import waiter
from clew.problems import Queens
from clew.run import compiling
from clew.run.runner import Run
from clew.run.understudy import UnderstudiedRun
from clew.search.goals import COUNT
from clew.search.protocol import StepSearch
from clew.search.request import make_request

# With no guard, a process that imported this script would print twice.
PROGRAM = """
import functools, os, sys, time
from clew.run.compiling import compiler
assert compiler.submit(os.getpid).result()
compiler.submit(functools.partial(time.sleep, 600))
print(compiler._process.pid, flush=True)
"""


@pytest.fixture
def compiler(tmp_path, monkeypatch):
    monkeypatch.setenv("CLEW_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(compiling, "compiler", own := compiling._Compiler())
    yield own
    own.close()


def test_jobs_fill_the_cache_and_one_that_fails_does_not_stop_the_next(compiler):
    jobs = partial(print, "noise"), partial(int, "x"), partial(cache.write, "entry", b"code")
    assert [done.result() for done in list(map(compiler.submit, jobs))] == [True, False, True]
    assert cache.read("entry") == b"code"


def test_an_idle_process_ends_and_the_next_job_starts_another(compiler, monkeypatch):
    monkeypatch.setattr(compiling, "IDLE_SECONDS", 0.1)
    done, pid = compiler.submit(os.getpid), compiler._process.pid
    assert done.result() and has_ended(pid)
    assert compiler.submit(os.getpid).result()


def test_a_process_that_dies_fails_its_jobs(compiler):
    waiting = [compiler.submit(partial(os._exit, 1)), compiler.submit(os.getpid)]
    assert [done.result() for done in waiting] == [False, False]
    assert not compiler.submit(os.getpid).result()


def test_a_job_reaches_the_program_even_if_the_cache_cannot_be_written(compiler, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("CLEW_CACHE_DIR", str(tmp_path / "file" / "cache"))
    monkeypatch.setattr(cache, "_spare", {})
    name = cache.entry_name("test", "spare")
    assert compiler.submit(partial(cache.write, name, b"made")).result(60)
    assert cache.read(name) == b"made"


FORK = "if os.fork() == 0: sys.stdin.read(); os._exit(0)\n" if hasattr(os, "fork") else ""


@pytest.mark.parametrize(("ending", "is_killed"), [("", False), (FORK + "print(flush=True); time.sleep(600)", True)])
def test_the_process_ends_with_the_program(tmp_path, ending, is_killed):
    (script := tmp_path / "program.py").write_text(PROGRAM + ending)
    with subprocess.Popen([sys.executable, script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as program:
        pid = int(program.stdout.readline())
        if is_killed:
            program.stdout.readline()
            program.kill()
        program.wait(30)
        assert has_ended(pid)


def test_a_kernel_is_compiled_there_and_loaded_here(compiler, tmp_path, monkeypatch):
    source = "from clew.kernels.kernel import kernel\n@kernel\ndef double(number):\n    return 2 * number"
    (tmp_path / "doubling.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    from doubling import double

    def steps(control):
        control.tally.count = double(21)
        yield ()

    assert Run(StepSearch(steps), make_request(COUNT, {})).complete().count == 42
    assert (len(double.stats.cache_hits), len(double.stats.cache_misses)) == (1, 0)


def blocked(control):
    control.each(lambda _: waiter.get().wait_for_compiler(Future()), range(control.request.workers))
    yield ()


@pytest.mark.parametrize("workers", [1, 2])
def test_the_model_counts_while_a_specialist_waits(workers):
    request = make_request(COUNT, {"workers": workers})
    result = UnderstudiedRun(StepSearch(blocked), request, Queens(7)).complete()
    assert (result.status, result.count) == ("complete", 40)


def test_a_time_limit_holds_while_both_are_unfinished():
    request = make_request(COUNT, {"workers": 2, "time_limit": 0.3})
    with pytest.warns(clew.ClewWarning, match="time limit") as warnings:
        assert UnderstudiedRun(StepSearch(blocked), request, Queens(30)).complete().status == "time_limit"
    assert len(warnings) == 1


def test_a_first_count_does_not_wait_for_numba_to_compile(compiler, tmp_path):
    code = "import clew, clew.problems as p; r = clew.count(p.Hamilton([(a, b) for a in range(9) for b in range(a)]))"
    code += "; print(r.count, r.engine != 'specialist')"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["20160", "True"]


@pytest.mark.parametrize(
    ("waits", "remark"), [(False, "compiling in the background"), (True, "waiting for the compiler")]
)
def test_the_bar_says_what_is_happening(compiler, monkeypatch, capsys, waits, remark):
    import_module("clew.run.progress")  # On a slow machine, that would take all the time.
    monkeypatch.setattr("clew.run.runner.BAR_DELAY_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(compiler, "submit", lambda job: Future())

    def steps(control):
        done = waiter.get().compile(print)
        if waits:
            waiter.get().wait_for_compiler(done)
        yield from itertools.repeat(())

    with pytest.warns(clew.ClewWarning):
        Run(StepSearch(steps), make_request(COUNT, {"time_limit": 0.6})).complete()
    assert remark in capsys.readouterr().err
