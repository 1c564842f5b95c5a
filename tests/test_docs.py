"""The examples in the README and the manual run, and print what they show."""

import contextlib
import doctest
import io
import re
import shlex
import shutil
import sys
from pathlib import Path
from types import ModuleType

import pytest

from clew.cli import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
pytestmark = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.mark.filterwarnings("ignore::clew.ClewWarning")
def test_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    module = ModuleType(f"manual_{page.stem}".replace("-", "_"))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    for number, (language, text) in enumerate(re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.M | re.S)):
        if language == "python":
            file = tmp_path / f"block_{number}.py"
            file.write_text(text)
            exec(compile(text, file, "exec"), vars(module))
        elif language == "pycon":
            run_session(text, page.name, vars(module))
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
                run_command(command, shown, monkeypatch)


def run_session(text, name, names):
    test, report = doctest.DocTestParser().get_doctest(text, {}, name, name, 0), []
    test.globs = names
    failed, _ = doctest.DocTestRunner(optionflags=FLAGS).run(test, out=report.append, clear_globs=False)
    assert not failed, "".join(report)


def run_command(command, shown, monkeypatch):
    """Run `clew ...` or `echo ... | clew ...`. The page may show standard output alone, or both streams."""
    words, typed = shlex.split(command, comments=True), ""
    if words[0] == "echo" and "|" in words:
        typed, words = " ".join(words[1 : words.index("|")]) + "\n", words[words.index("|") + 1 :]
    assert words[0] == "clew", f"a console block holds only commands that the tests can run, not: {command}"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
    out, both = io.StringIO(), io.StringIO()

    class Tee(io.StringIO):
        def write(self, text):
            both.write(text)
            return out.write(text)

    with contextlib.redirect_stdout(Tee()), contextlib.redirect_stderr(both):
        status = app.run(words[1:])
    matches = (doctest.OutputChecker().check_output(shown, printed.getvalue(), FLAGS) for printed in (out, both))
    assert any(matches), f"$ {command}\n{both.getvalue()}"
    assert status != 2 or shown, f"$ {command}\n{both.getvalue()}"


def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```$|`[^`]*`", "", page.read_text(), flags=re.M | re.S)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
