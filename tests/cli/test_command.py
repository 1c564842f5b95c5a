import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import textwrap

import pytest

from clew.cli import app
from clew.frontend import deadline, output

CLEW = [sys.executable, "-P", "-m", "clew"]
SOURCE = """
from dataclasses import dataclass
import clew

@dataclass
class Bits(clew.Problem):
    n: int
    word: str = ""

    def root(self):
        return ()

    def children(self, bits):
        for bit in (0, 1):
            yield bit, bits + (bit,)

    def is_solution(self, bits):
        return len(bits) == self.n
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    return lambda extra="": (tmp_path / "queue.py").write_text(SOURCE + textwrap.indent(extra, "    "))


def test_run_with_each_tree_verb(cli, write):
    write()
    assert cli("run", "queue.py:Bits", "n=2") == (0, "0 0\n", "")
    assert cli("run", "queue.py", "n=2", "--all") == (0, "0 0\n0 1\n1 0\n1 1\n", "")
    assert cli("run", "queue.py:Bits", "n=5", "--count") == (0, "32\n", "")
    assert cli("run", "queue.py:Bits", "n=5", "--estimate").out.startswith("nodes     63  (63 to 63)\nsolutions 32")


def test_run_optimises_a_class_with_a_value_and_keeps_digits_as_text(cli, write):
    write("\ndef value(self, bits):\n    return sum(bit == int(c) for bit, c in zip(bits, self.word))\n")
    assert cli("run", "queue.py:Bits", "n=3", "word=101").out == "value 3\n1 0 1\n"


@pytest.mark.parametrize(("text", "out"), [("false", "4\n"), ("True", "0\n"), ("never", "")])
def test_a_truth_value_is_not_taken_for_text(cli, write, text, out):
    write("\nblocked: bool = False\n\ndef promising(self, bits):\n    return not self.blocked\n")
    assert cli("run", "queue.py", "n=2", f"blocked={text}", "--count").out == out


def test_json_has_the_fields_of_the_result(cli, write):
    write()
    result = json.loads(cli("run", "queue.py:Bits", "n=2", "--json").out)
    assert list(result) == "status count solution value bound reason nodes promising seconds engine".split()  # noqa: SIM905
    assert (result["status"], result["solution"]) == ("complete", [0, 0])
    lines = cli("subsets", "a", "--json").out.splitlines()
    assert [json.loads(line) for line in lines] == [{"solution": ["a"]}, {"solution": []}]


def test_a_count_cut_short_is_marked(cli, write):
    write()
    status, out, err = cli("run", "queue.py:Bits", "n=3", "--count", "--node-limit", 5)
    assert (status, out) == (3, ">=2\n")
    assert "node limit" in err


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ("\ndef promising(self, bits):\n    return bits[-1]\n", "queue.py, line 21: in promising: IndexError"),
        ("\ndef promising(self, bits)\n", "queue.py, line 20: SyntaxError"),
        ("\ncost: int = 3\n", "`cost` of Bits hides"),
    ],
)
def test_a_mistake_is_reported_at_the_users_line(cli, write, extra, message):
    write(extra)
    status, out, err = cli("run", "queue.py:Bits", "n=3")
    assert (status, out) == (2, "")
    assert message in err


def test_check_shows_faults_and_fails(cli, write):
    write("\ndef value(self, bits):\n    return sum(bits)\n\ndef bound(self, bits):\n    return 1\n")
    status, out, _ = cli("run", "queue.py:Bits", "n=2", "--check")
    assert (status, out) == (
        2,
        "bound: is 1, which would cut off the better solution of value 2 at root > 1 > 1\n  at root\n",
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run missing.py:Bits", "missing.py: no such file"),
        ("run queue.py:Bitz", "choose from queue.py:Bits"),
        ("run queue.py:Bits", "it takes n=... word=..."),
        ("run queue.py:Bits 3", "expected name=value"),
        ("run queue.py:Bits n=three", "n must be a whole number"),
        ("run queue.py:Bits n=3 --all --count", "only one of --all and --count"),
        ("run queue.py:Bits n=3 --max-depth 2", "goes with --layers"),
        ("subsets a --best", "use --all, --first"),
        ("subsets a --cuont", "no such option: --cuont"),
        ("subsets a --workers 0", "workers must be at least 1"),
        ("quens", "queens"),
    ],
)
def test_bad_input_gets_a_message(cli, write, arguments, message):
    write()
    status, out, err = cli(*arguments.split())
    assert (status, out) == (2, "")
    assert message in err


def test_an_estimate_with_no_upper_end(cli):
    lines = cli("queens", "12", "--estimate", "--probes", "5", "--engine", "python").out.splitlines()
    assert lines[0].startswith("nodes")
    assert all(line.count("at least") == line.count("with no upper end") == 1 for line in (lines[0], lines[2]))


def test_a_misspelt_is_solution_is_pointed_out(cli, tmp_path):
    path = tmp_path / "typo.py"
    path.write_text("import clew\nclass Typo(clew.Problem):\n root = lambda _: 0\n children = lambda *_: ()\n")
    assert "line 2: Typo must define is_solution" in cli("run", path, "--count").err
    assert not cli("run", path, "--layers").err


@pytest.mark.parametrize("command", ["subsets a b", "subset-sum 1 1 1 1 --target 1"])
def test_a_resumed_list_says_what_it_leaves_out(cli, tmp_path, command):
    arguments = [*command.split(), "--all", "--checkpoint", tmp_path / "list.ckpt"]
    assert "Earlier" not in cli(*arguments).err
    again = cli(*arguments)
    assert not again.out
    assert "Earlier runs listed 4 of 4" in again.err


@pytest.mark.parametrize("command", ["subset-sum 1 2 --target 3", "knapsack 1:1 --capacity 1"])
def test_a_refused_search_keeps_the_last_output(cli, tmp_path, command):
    path = tmp_path / "out.csv"
    path.write_text("yesterday")
    assert cli(*command.split(), "--output", path, "--unique").status == 2
    assert path.read_text() == "yesterday"


def test_no_match_replaces_the_last_output(cli, tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("yesterday")
    cli("subset-sum", 1, 2, "--target", 9, "--output", path)
    assert path.read_text() == "match,item,amount\n"


def test_a_trace_that_cannot_be_made_gets_a_plain_message(cli, write):
    write()
    assert "does not go with --check" in cli("queens", 4, "--check", "--trace", "tree.svg").err
    assert f"error: no{os.sep}tree.svg: No such" in cli("run", "queue.py:Bits", "n=2", "--trace", "no/tree.svg").err


def test_the_list_of_classics_heeds_json(cli):
    assert json.loads(cli("klotski", "--list", "--json").out.splitlines()[0])["pinyin"] == "Heng Dao Li Ma"


def test_users_text_cannot_steer_the_terminal(cli):
    assert cli("subsets", "\x1b[2J", "[red]", "-4", "--first").out == "{\\x1b[2J, [red], -4}\n"


def test_every_searching_command_has_the_same_shared_flags():
    commands = app.typer.main.get_command(app._build("")).commands
    shared = {
        name: sorted(flag for option in command.params if option.name.startswith("shared_") for flag in option.opts)
        for name, command in commands.items()
        if name not in ("play", "trace")
    }
    assert {"--count", "--checkpoint", "--scheduler", "--json"} < set(shared["run"])
    assert all(flags == shared["run"] for flags in shared.values())
    for command in commands.values():
        flags = [flag for option in command.params for flag in option.opts]
        assert len(flags) == len(set(flags))


@pytest.mark.parametrize("arguments", ["--help", "queens 8", "queens 8 --count"])
def test_small_jobs_import_no_compiler(arguments):
    imports = subprocess.run([sys.executable, "-X", "importtime", *CLEW[1:], *arguments.split()], capture_output=True)
    assert imports.returncode == 0
    assert not re.search(rb"\| +(numba|llvmlite|numpy|networkx|pysat)\n", imports.stderr)


@pytest.mark.parametrize("arguments", [["subsets", *map(str, range(40))], ["run", "queue.py:Bits", "n=40", "--all"]])
def test_a_closed_pipe_ends_quietly(write, arguments):
    write()
    with subprocess.Popen([*CLEW, *arguments], stdout=-1, stderr=-1) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (0, b"")


def test_a_users_invalid_argument_is_not_taken_for_a_closed_pipe(tmp_path):
    (tmp_path / "bad.py").write_text("raise OSError(22, 'Invalid argument')")
    ran = subprocess.run([*CLEW, "run", tmp_path / "bad.py"], capture_output=True, text=True)
    assert (ran.returncode, "line 1: OSError" in ran.stderr) == (2, True)


def test_redirected_output_is_utf_8_in_any_code_page(cli):
    for arguments in (["klotski"], ["subsets", "Zürich", "東京", "--first"]):
        ran = subprocess.run([*CLEW, *arguments], capture_output=True, env={**os.environ, "PYTHONIOENCODING": "cp1252"})
        assert not ran.stdout.isascii()
        assert ran.stdout.decode().splitlines() == cli(*arguments).out.splitlines()


def test_statistics_are_dimmed_only_where_the_terminal_can_do_it(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "dumb")
    output.aside("[red]92 nodes")
    assert capsys.readouterr().err == "[red]92 nodes\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_bar_with_an_eta_and_ctrl_c_a_partial_count(write):
    write()
    terminal, other_end = os.openpty()
    command = [*CLEW, "run", "queue.py:Bits", "n=60", "--count", "--engine", "python", "--workers", "1"]
    with subprocess.Popen(command, stdout=-1, stderr=other_end, env={**os.environ, "TERM": "xterm"}) as process:
        os.close(other_end)
        shown = b""
        with contextlib.suppress(OSError):
            while b"years" not in shown and len(shown) < 20_000:
                shown += os.read(terminal, 1000)
        process.send_signal(signal.SIGINT)
        assert re.fullmatch(rb">=[1-9]\d*\n", process.communicate(timeout=60)[0])
    os.close(terminal)
    assert b"ETA" in shown
    assert process.returncode == 130


@pytest.mark.parametrize(
    ("flags", "out"), [(["--count"], ">=0"), (["--json"], '"status": "time_limit"'), (["--all"], "")]
)
def test_the_time_limit_covers_building_the_problem(cli, tmp_path, monkeypatch, flags, out):
    monkeypatch.setattr(deadline, "LEAST_READING_SECONDS", 0)
    (tmp_path / "slow.py").write_text("import time\ntime.sleep(600)\n")
    ran = cli("run", tmp_path / "slow.py", "--time-limit", 0.05, *flags)
    assert ran.status == 3 and out in ran.out and "while reading the input" in ran.err


def test_the_time_limit_covers_input_that_never_ends():
    command = [sys.executable, "-m", "clew", "color", "-", "--time-limit", "0.1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.wait(90) == 3
