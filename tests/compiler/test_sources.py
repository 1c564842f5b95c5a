"""Where classes come from, and that the cache never serves old code."""

import ast
import importlib
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support.programs import module_of

import clew
from clew.compiler.front import source
from clew.compiler.llvm import machine

SOURCE = """\
import math
import clew
WIDTH = 2
def deep_enough(depth):
    return depth == math.isqrt(9)
class Tree(clew.Problem):
    extra = [0]
    def root(self):
        return 0
    def children(self, depth):
        for move in range(WIDTH + self.extra[0]):
            yield move, depth + 1
    def is_solution(self, depth):
        return deep_enough(depth)
"""


def count(problem):
    return clew.count(problem, engine="compiled").count


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache, with nothing loaded yet."""
    monkeypatch.setenv("CLEW_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(machine, "_engines", {})
    return tmp_path / "cache"


@pytest.fixture
def module(tmp_path, monkeypatch):
    (tmp_path / "edited.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield importlib.import_module("edited")
    del sys.modules["edited"]


def test_every_edit_is_picked_up(module, tmp_path, cache):
    assert count(module.Tree()) == 8
    for old, new, expected in [
        ("isqrt(9)", "isqrt(16)", 16),
        ("WIDTH = 2", "WIDTH = 3", 27),
        ("range(", "range(1, ", 1),
    ]:
        (tmp_path / "edited.py").write_text(SOURCE.replace(old, new))
        assert count(importlib.reload(module).Tree()) == expected
    module.WIDTH = 4
    assert count(module.Tree()) == 27
    module.Tree.extra[0] = 1
    assert count(module.Tree()) == 64


def test_a_file_edited_after_its_import_is_not_believed(module, tmp_path):
    (tmp_path / "edited.py").write_text(SOURCE.replace("isqrt(9)", "isqrt(4)"))
    with pytest.raises(clew.InputError, match="deep_enough is not the code that is running"):
        count(module.Tree())


def test_a_class_with_no_source_is_refused():
    names = {}
    exec(SOURCE, names)
    with pytest.raises(clew.InputError, match="define it in a file or a notebook"):
        count(names["Tree"]())


def test_a_script(tmp_path):
    (tmp_path / "script.py").write_text(SOURCE + "print(clew.count(Tree(), engine='compiled').count)")
    assert subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True) == "8\n"


def test_the_command(cli, tmp_path):
    (tmp_path / "tree.py").write_text(SOURCE)
    assert cli("run", tmp_path / "tree.py:Tree", "--count", "--engine", "compiled")[:2] == (0, "8\n")


def test_a_notebook(tmp_path, monkeypatch):
    pytest.importorskip("IPython")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    search = "print('count', clew.count(Tree(), engine='compiled').count)"
    cells = [SOURCE, "WIDTH = 3", search]
    cells += ["%%time\n\n" + SOURCE.replace("range(", "range(-3, ") + "Earlier = Tree", "%%time\n" + SOURCE + search]
    cells += ["%%time\nnot Python at all", "Tree = Earlier\n" + search]
    cells += ["%%capture\n%%time\n%%time\n" + SOURCE.replace("(9)", "(25)"), search]
    cells += ["%%timeit -n1 -r1 SIDE = 36\n" + SOURCE.replace("(9)", "(SIDE)") + search]
    code = f"from IPython import InteractiveShell as Shell\nfor cell in {cells!r}: Shell.instance().run_cell(cell)"
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert re.findall(r"^count (\d+)", output, re.MULTILINE) == ["27", "8", "125", "32", "64"], output


def test_clews_own_functions_are_parsed_alone_as_within_their_files():
    package, found = Path(clew.__file__).parent, 0
    for file in [*(package / "compiler" / "runtime").rglob("*.py"), *(package / "search" / "tree").glob("*.py")]:
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.FunctionDef):
                alone = source._parse_alone(str(file), source._first_line(node), node.name)
                assert ast.dump(alone, include_attributes=True) == ast.dump(node, include_attributes=True)
                found += 1
    assert found > 100


def test_the_cache_is_used(cache, monkeypatch):
    assert count(module_of(SOURCE).Tree()) == 8
    monkeypatch.setattr(machine, "_engines", {})
    monkeypatch.delattr(machine, "_compile")
    assert count(module_of(SOURCE).Tree()) == 8


@pytest.mark.parametrize(
    "damage", [lambda code: b"", lambda code: code[:-9], lambda code: code[:99] + bytes(len(code) - 99)]
)
def test_a_damaged_entry_is_replaced(cache, monkeypatch, damage):
    count(module_of(SOURCE).Tree())
    (entry,) = cache.iterdir()
    whole = entry.read_bytes()
    entry.write_bytes(damage(whole))
    monkeypatch.setattr(machine, "_engines", {})
    assert count(module_of(SOURCE).Tree()) == 8
    assert entry.read_bytes() == whole


def test_a_cache_that_cannot_be_written(cache):
    cache.write_text("a file, where a folder should be")
    assert count(module_of(SOURCE).Tree()) == 8


def test_the_cache_does_not_grow_for_ever(cache, monkeypatch):
    monkeypatch.setattr("clew.compiler.cache.MOST_ENTRIES", 2)
    cache.mkdir()
    (cache / "notes.code").write_text("not Clew's")
    module = module_of(SOURCE)
    for module.WIDTH in range(1, 5):
        count(module.Tree())
    assert len(list(cache.iterdir())) == 3
    assert (cache / "notes.code").exists()
