import errno
import itertools
import os
import random
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.trees import Jittery, Langford, Queens, RandomTree, recursively

import clew
from clew.run import archive
from clew.run.resumable import ResumableRun
from clew.run.stream import Stream
from clew.search.goals import GOALS
from clew.search.request import make_request

pytestmark = pytest.mark.filterwarnings("ignore:the search reached its node limit")

SCRIPT = """
import sys, time
import clew

STEP = {step}

def width():
    return 3

class Walk(clew.Problem):
    note: str

    def root(self):
        return 0

    def children(self, depth):
        time.sleep(STEP)
        for move in {moves}:
            yield move, depth + 1

    def is_solution(self, depth):
        return depth == 8

limit = int(sys.argv[1]) if sys.argv[1:] else None
try:
    result = clew.count(Walk(), checkpoint="walk.ckpt", engine="python", workers=1, node_limit=limit)
except clew.Interrupted as stop:
    result = stop.result
print(result.status, result.count, result.nodes)
"""
WHOLE = f"complete {3**8} {(3**9 - 1) // 2}\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "walk.ckpt"


@pytest.fixture
def script(tmp_path):
    def start(*arguments, step=0, moves="range(width())", edit=("", ""), **environment):
        (tmp_path / "walk.py").write_text(SCRIPT.format(step=step, moves=moves).replace(*edit))
        command, env = [sys.executable, "walk.py", *map(str, arguments)], {**os.environ, **environment}
        return subprocess.Popen(command, cwd=tmp_path, env=env, stdout=-1, stderr=-1, text=True)

    return start


def saved_count(path):
    with closing(archive.Archive(path)) as saved:
        return saved.record["count"]


def wait_for_a_save(path, process):
    def stamp():
        return path.stat().st_mtime_ns if path.exists() else None

    before = stamp()
    while stamp() == before:
        assert process.poll() is None
        time.sleep(0.002)


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.booleans(), st.sampled_from(["first", "count", "best", "solutions"]))
def test_stopping_and_resuming_on_any_workers_changes_nothing(tmp_path_factory, seed, expand, verb):
    tree, path, dice = RandomTree(seed, expand), str(tmp_path_factory.mktemp("run") / "file"), random.Random(seed)
    listed = []
    while True:
        request = make_request(
            GOALS[verb], {"workers": dice.randint(1, 4), "node_limit": dice.randint(10, 80), "checkpoint": path}
        )
        run = ResumableRun(Jittery(tree, request), request, tree, path)
        listed += Stream(run)
        if run.status == "complete":
            break
    found, nodes, _ = recursively(tree)
    if verb in ("count", "solutions"):
        assert (run.result().count, run.result().nodes) == (len(found), nodes)
        assert listed == (found if verb == "solutions" else [])
    else:
        assert run.result().solution == getattr(clew, verb)(tree, engine="python").solution


@pytest.mark.parametrize("engines", [("compiled", "python"), ("python", "compiled")])
def test_langford_stopped_on_two_workers_and_resumed_on_one(path, engines):
    assert clew.count(Langford(8), checkpoint=path, workers=2, node_limit=2000, engine=engines[0]).count < 300
    for _ in range(2):
        assert clew.count(Langford(8), checkpoint=path, workers=1, engine=engines[1]).count == 300


def test_solutions_broken_off_lose_none(path):
    stream = clew.solutions(Queens(7), checkpoint=path)
    taken = list(itertools.islice(stream, 10))
    stream.close()
    stream = clew.solutions(Queens(7), checkpoint=path)
    rest, whole = list(stream), recursively(Queens(7))[0]
    assert taken == whole[:10]
    assert rest == whole[-len(rest) :]
    assert 30 <= len(rest) < 40
    assert stream.result.count == 40


def test_a_problem_that_marks_its_own_fields_still_counts_right(path):
    class Shared(Langford):
        def __init__(self):
            super().__init__(7)
            self.slots = [0] * 14

        def root(self):
            return 7, self.slots

    assert clew.count(Shared(), checkpoint=path, engine="python", node_limit=500).status == "node_limit"
    assert clew.count(Shared(), checkpoint=path, engine="python").count == 52


def test_a_signal_in_the_last_step_is_not_swallowed(path):
    class Late(Queens):
        def is_solution(self, placed):
            signal.raise_signal(signal.SIGINT)
            return True

    with pytest.raises(clew.Interrupted):
        clew.count(Late(1), checkpoint=path, engine="python")
    assert clew.count(Late(1), checkpoint=path, engine="python").count == 1


def test_killed_twenty_times(script, path):
    dice = random.Random(20)
    for _ in range(20):
        if path.exists() and saved_count(path) > 3**8 // 2:  # On a slow machine it might end before the kill.
            break
        with script(step=0.001, CLEW_SAVE_SECONDS="0") as process:
            wait_for_a_save(path, process)
            time.sleep(dice.uniform(0.03, 0.12))
            assert process.poll() is None
            process.kill()
    assert saved_count(path) > 0
    assert script(step=0.001).communicate() == (WHOLE, "")


@pytest.mark.skipif(sys.platform == "win32", reason="one process cannot signal another")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_and_a_second_run_is_refused_meanwhile(script, path, number):
    with script(step=0.02, CLEW_SAVE_SECONDS="0.1") as process:
        wait_for_a_save(path, process)
        assert "in use by another run" in script(step=0.02).communicate()[1]
        process.send_signal(number)
        status, count, nodes = process.communicate()[0].split()
    record = archive.Archive(path).record
    assert (status, int(count), int(nodes)) == ("interrupted", record["count"], record["nodes"])


@pytest.mark.skipif(sys.platform == "win32", reason="no open file can be removed")
def test_a_run_that_ends_leaves_the_next_ones_lock_file(path, monkeypatch):
    lock, remove = f"{path}.lock", os.remove

    def remove_as_another_run_begins(name):
        remove(name)
        if name == lock:
            open(lock, "x").close()

    monkeypatch.setattr(os, "remove", remove_as_another_run_begins)
    clew.count(Queens(4), checkpoint=path, engine="python")
    assert os.path.exists(lock)


def test_edited_code_is_refused_but_comments_and_docstrings_are_no_edit(script, path):
    script(100).communicate()
    before = path.read_bytes()
    for edit in ("depth == 8", "depth == 7"), ("return 3", "return 4"), ("STEP = 0", "STEP = 0.0"):
        assert "was saved before an edit to the code of Walk" in script(edit=edit).communicate()[1]
        assert path.read_bytes() == before
    assert "node_limit" in script(100, edit=("def width", "# Lower down.\ndef width")).communicate()[0]
    edit = "    def root(self):\n", '    # The start.\n\n    def root(self):\n        """Nowhere yet."""\n'
    assert script(edit=edit).communicate() == (WHOLE, "")


def test_children_from_a_set_give_the_right_count_or_an_error(script, path):
    moves = "{'red', 'green', 'blue'}"
    script(5000, moves=moves, PYTHONHASHSEED="1").communicate()
    saved, endings = path.read_bytes(), set()
    for seed in "1234":
        path.write_bytes(saved)
        out, err = script(moves=moves, PYTHONHASHSEED=seed).communicate()
        endings.add("refused" if "loop over sorted" in err else out)
    assert endings == {WHOLE, "refused"}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda path: clew.count(Queens(7), checkpoint=path), "Queens with other arguments"),
        (lambda path: clew.count(Langford(6), checkpoint=path), "another problem, Queens"),
        (lambda path: clew.first(Queens(6), checkpoint=path), "belongs to `count`, not `first`"),
    ],
)
def test_a_checkpoint_of_another_search_is_refused(path, call, cause):
    clew.count(Queens(6), checkpoint=path, node_limit=50)
    before = path.read_bytes()
    with pytest.raises(clew.InputError, match=cause):
        call(path)
    assert path.read_bytes() == before


def test_damage_is_refused_or_harmless(path):
    clew.count(Queens(5), checkpoint=path, node_limit=50)
    good, refused = path.read_bytes(), 0
    flipped = [good[:at] + bytes([good[at] ^ 0x24]) + good[at + 1 :] for at in range(0, len(good), 3)]
    for damaged in [b"", b"notes", good[:-20], *flipped]:
        path.write_bytes(damaged)
        try:
            assert clew.count(Queens(5), checkpoint=path).count == 10
        except clew.InputError as error:
            refused += 1
            assert "damaged" in str(error)
            assert path.read_bytes() == damaged
    assert refused > len(flipped) / 2


def test_a_later_format_is_refused(path):
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("checkpoint.json", '{"format": "clew checkpoint", "version": 99, "clew": "7.0"}')
    with pytest.raises(clew.InputError, match=r"later release, Clew 7\.0"):
        clew.count(Queens(5), checkpoint=path)


def test_a_missing_folder_is_refused_before_the_search(path):
    with pytest.raises(clew.InputError, match="no such folder"):
        clew.count(Queens(30), checkpoint=path / "inside")


def test_a_full_disk_keeps_the_last_good_checkpoint(path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    clew.count(Queens(6), checkpoint=path, node_limit=50)
    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.warns(clew.ClewWarning, match="No space left on device"):
        assert clew.count(Queens(6), checkpoint=path).count == 4
    assert path.read_bytes() == before
    assert [file.name for file in path.parent.iterdir()] == [path.name]


def test_integers_of_any_size_survive(path):
    archive.write(str(path), {"state": [-(7**9000), {"a": 1}]}, {})
    assert archive.Archive(path).record["state"] == (-(7**9000), {"a": 1})
