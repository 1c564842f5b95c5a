"""The user's data across a resume, and the file while it is replaced."""

import os
import warnings
from pathlib import Path

import psutil
import pytest
from support.history import fresh, plainly, source_of
from support.trees import Queens

import clew
from clew.problems import Queens as BuiltInQueens

pytestmark = pytest.mark.filterwarnings("ignore:the search reached its node limit")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.ckpt"


@pytest.mark.parametrize("kind", ["field", "global", "visited", "cache", "grid"])
@pytest.mark.parametrize("is_same_object", [False, True])
def test_short_runs_finish_a_search_with_plain_history(path, kind, is_same_object):
    source = source_of(kind, 1)
    problem, plain = fresh(source), fresh(source)
    for _ in range(100):
        problem = problem if is_same_object else fresh(source)
        if (result := clew.count(problem, checkpoint=path, node_limit=60, engine="python")).status == "complete":
            break
    assert (result.status, result.count) == ("complete", len(list(plainly(plain))))
    assert (problem.seen, problem.cache) == (plain.seen, plain.cache)


@pytest.mark.parametrize(
    ("kind", "cause"), [("dict", "order of its moves"), ("random", "not plain"), ("iterator", "draws on a range")]
)
def test_other_history_is_reported_at_the_first_save(path, kind, cause):
    source = source_of(kind).replace("late = len", "late = len(placed) > 0 or len")
    with pytest.warns(clew.ClewWarning, match=f"cannot save its place, since .*{cause}.*will start from the root"):
        clew.count(fresh(source), checkpoint=path, node_limit=100, engine="python")
    assert clew.count(fresh(source), checkpoint=path, engine="python").count == len(list(plainly(fresh(source))))


class FromFile(Queens):
    def __init__(self, file, in_state):
        super().__init__(6)
        self.file, self.in_state = file, in_state

    def root(self):
        first = int(Path(self.file).read_text())
        self.first = None if self.in_state else first
        return (first,) if self.in_state else ()

    def promising(self, placed):
        return (self.in_state or placed[:1] in ((), (self.first,))) and super().promising(placed)


@pytest.mark.parametrize("in_state", [False, True])
@pytest.mark.parametrize("verb", [clew.count, clew.layers])
def test_a_file_that_root_reads_must_not_change(path, verb, in_state):
    (file := path.with_name("first.txt")).write_text("1")
    before = verb(FromFile(str(file), in_state), checkpoint=path)
    assert verb(FromFile(str(file), in_state), checkpoint=path).count == before.count
    file.write_text("0")
    with pytest.raises(clew.InputError, match="root gave another state"):
        verb(FromFile(str(file), in_state), checkpoint=path)


@pytest.mark.parametrize(("verb", "problem"), [(clew.count, Queens(6)), (clew.layers, BuiltInQueens(6))])
def test_a_resumed_search_saves_where_an_open_file_cannot_be_replaced(path, monkeypatch, verb, problem):
    def replace_as_windows_does(source, target, replace=os.replace):
        if target in [file.path for file in psutil.Process().open_files()]:
            raise PermissionError(13, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", replace_as_windows_does)
    verb(problem, checkpoint=path, node_limit=60, engine="python")
    before = path.read_bytes()
    with warnings.catch_warnings(action="error"):
        assert verb(problem, checkpoint=path, engine="python").count == verb(problem).count
    assert path.read_bytes() != before


@pytest.mark.filterwarnings("ignore:.*cannot save its place")
def test_the_same_object_starts_from_the_root_as_it_was(path):
    source = source_of("random").replace("late = len", "late = len(placed) > 0 or len")
    problem = fresh(source)
    clew.count(problem, checkpoint=path, node_limit=100, engine="python")
    assert clew.count(problem, checkpoint=path, engine="python").count == len(list(plainly(fresh(source))))
