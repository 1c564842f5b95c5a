"""`clew trace`, and what `clew play` takes for a script."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from clew.cli import app
from clew.cli.script import is_script

COUNTDOWN = "import sys\ndef down(n):\n    return n and down(n - 1)\n"


@pytest.fixture
def traced(tmp_path, monkeypatch, capsys):
    """Trace a script, and give the status, both streams, and the labels."""
    monkeypatch.chdir(tmp_path)

    def traced(source, *arguments, name="script.py"):
        Path(name.partition(":")[0]).write_text(source)
        status = app.run(["trace", name, "--output", "calls.json", *arguments])
        nodes = json.loads(Path("calls.json").read_text())["nodes"] if Path("calls.json").exists() else []
        return status, *capsys.readouterr(), [node["label"] for node in nodes]

    return traced


def test_a_script_is_main_and_has_its_input_arguments_and_neighbours(traced, monkeypatch):
    Path("countdown_helper.py").write_text(COUNTDOWN)
    monkeypatch.setattr(sys, "stdin", io.StringIO("1\n"))
    source = """
import os, sys
from countdown_helper import down
if __name__ == "__main__":
    print(down(int(input())), down(0), sys.argv)
    os.chdir("..")
    sys.stdout = None
    sys.exit()
"""
    before = (os.getcwd(), sys.argv, list(sys.path), sys.modules["__main__"])
    status, out, err, labels = traced(source, "--", "-x")
    assert (status, out, err) == (0, "0 0 ['script.py', '-x']\n", "calls.json: Exited after 3 calls.\n")
    assert labels == ["script.py", "down(1)", "down(0)", "down(0)"]
    assert (os.getcwd(), sys.argv, sys.path, sys.modules["__main__"]) == before


def test_a_recursion_in_a_thread_is_waited_for(traced):
    source = "import threading\nsys.setrecursionlimit(10**6)\nthreading.Timer(0.05, down, [1500]).start()"
    status, _, _, labels = traced(COUNTDOWN + source)
    assert (status, len(labels)) == (0, 1501)


@pytest.mark.parametrize(
    ("ending", "status", "message", "size"),
    [
        ("down(-1)", 3, "warning: the trace was cut at 9 nodes", 9),
        ("down('\x1b')", 2, "error: script.py, line 3: in down: TypeError", 1),
        ("down(1); sys.exit('no \x1b way')", 0, r"exited with the message: no \x1b way", 2),
        ("down(1); raise KeyboardInterrupt", 130, "Interrupted after 2 calls", 2),
        ("down(", 2, "line 4: SyntaxError", 0),
        ("", 2, "called no function of its own", 0),
    ],
)
def test_each_ending_has_its_status_and_keeps_the_calls(traced, ending, status, message, size):
    ended, _, err, labels = traced(COUNTDOWN + ending, "--node-limit", "9")
    assert (ended, len(labels)) == (status, size)
    assert message in err
    assert "\x1b" not in err


@pytest.mark.skipif(sys.platform != "linux" and sys.version_info < (3, 12), reason="it overflows the stack of C")
def test_an_endless_recursion_through_a_cache_ends_in_a_trace(tmp_path):
    source = "import functools, sys\nsys.setrecursionlimit(10**9)\n@functools.cache\ndef f(n):\n return f(n + 1)\nf(0)"
    (tmp_path / "deep.py").write_text(source)
    command = [sys.executable, "-m", "clew", "trace", "deep.py", "--node-limit", "20000"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    # From Python 3.12 on, a recursion through C has a limit of its own.
    assert ran.returncode == 3 or "line 5: in f: RecursionError" in ran.stderr
    assert (tmp_path / "deep.trace.html").exists()


@pytest.mark.parametrize("output", ["calls.png", "nowhere/calls.svg"])
def test_a_bad_output_is_refused_before_the_script_runs(traced, output):
    status, out, err, _ = traced("print(1)", "--output", output)
    assert (status, out) == (2, "")
    assert err.startswith(f"error: {output}: ")


def test_a_class_is_traced_as_a_search(traced):
    status, _, _, labels = traced("from clew.problems import Queens", "n=4", name="own.py:Queens")
    assert (status, len(labels)) == (0, 27)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import clew\n@clew.fast\ndef f(): pass", True),
        ("import typing as t\nfrom enum import Enum\nclass A(t.List[int], Enum): pass\nclass B(Exception): pass", True),
        ("class Problem: pass\nclass Mine(Problem): pass", True),
        ("import clew\nclass Mine(clew.Problem[int, int]): pass", False),
        ("from base import Mine\nclass Mine(Mine): pass", False),
        ("from clew import *\nclass Mine(Problem): pass", False),
    ],
)
def test_a_file_that_may_define_a_problem_is_no_script(tmp_path, source, expected):
    (path := tmp_path / "file.py").write_text(source)
    assert is_script(str(path)) is expected
