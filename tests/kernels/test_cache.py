"""The kernels' cache: what may be loaded, and what must be compiled again."""

import importlib
import os
import subprocess
import sys

import pytest

FILES = {
    "parts": """
from typing import NamedTuple
from clew.kernels.kernel import inline
SCALE = 10
class Pair(NamedTuple):
    first: int
    second: int
@inline
def combine(pair):
    return pair.first * SCALE + pair.second
""",
    "limits": "OFFSET = 100\nFACTOR = 1",
    "whole": """
import limits
from clew.kernels.kernel import kernel
from limits import OFFSET
from parts import Pair, combine
@kernel
def total(pair):
    return max(0, int(combine(pair)) + OFFSET) * limits.FACTOR
def call():
    return total(Pair(first=1, second=2)), "loaded" if total.stats.cache_hits else "compiled"
""",
}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CLEW_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def call(tmp_path_factory, monkeypatch, cache):
    """Install the files in a new folder, with an edit, and call the kernel."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def install_and_call(old="", new="", environment=None):
        folder = tmp_path_factory.mktemp("source")
        for name, source in FILES.items():
            (folder / f"{name}.py").write_text(source.replace(old, new))
        if environment is not None:
            command = [sys.executable, "-c", "import whole; print(*whole.call())"]
            total, how = subprocess.check_output(command, cwd=folder, env=os.environ | environment, text=True).split()
            return int(total), how
        monkeypatch.syspath_prepend(folder)
        try:
            return importlib.import_module("whole").call()
        finally:
            for name in FILES:
                del sys.modules[name]

    return install_and_call


def test_the_same_source_in_another_place_is_loaded(call):
    assert call() == (112, "compiled")
    assert call("import limits\n", "# A comment moves every line.\nimport limits\n") == (112, "loaded")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("SCALE = 10", "SCALE = 20", 122),
        ("OFFSET = 100", "OFFSET = 200", 212),
        ("FACTOR = 1", "FACTOR = 2", 224),
        ("+ pair.second", "- pair.second", 108),
        ("first: int\n    second: int", "second: int\n    first: int", 112),
    ],
)
def test_an_edit_in_another_file_is_noticed(call, old, new, expected):
    call()
    assert call(old, new) == (expected, "compiled")


@pytest.mark.parametrize("library", ["numba", "llvmlite", "numpy"])
def test_code_from_other_tools_is_not_loaded(call, monkeypatch, library):
    call()
    monkeypatch.setattr(f"{library}.__version__", "99.0.0")
    assert call() == (112, "compiled")


def test_another_process_loads_it_unless_it_targets_another_processor(call):
    call()
    assert call(environment={"NUMBA_DISABLE_JIT": "1"}) == (112, "loaded")
    generic = {"NUMBA_DISABLE_JIT": "1", "NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    assert call(environment=generic) == (112, "compiled")


@pytest.mark.parametrize(
    "damage", [lambda code: b"", lambda code: code[:-9], lambda code: code[:1024] + bytes(512) + code[1536:]]
)
def test_a_damaged_entry_is_replaced(call, cache, damage):
    call()
    (entry,) = cache.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [call(), call()] == [(112, "compiled"), (112, "loaded")]


def test_a_cache_that_cannot_be_written(call, cache):
    cache.write_text("a file, where a folder should be")
    assert [call(), call()] == [(112, "compiled")] * 2
