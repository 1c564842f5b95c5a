import io
import sys

import pytest

from clew.formats.questions import as_typed

LEDGER = "Ref,Amount,Open,Dr/Cr\nA-1,900,500,Dr\nA-2,120,120,Cr\nA-3,380,260,Dr\n"


@pytest.fixture
def ledger(tmp_path):
    (tmp_path / "ledger.csv").write_text(LEDGER)
    return tmp_path / "ledger.csv"


@pytest.fixture
def typing(monkeypatch):
    def typing(replies):
        monkeypatch.setattr(sys, "stdin", type("Keyboard", (io.StringIO,), {"isatty": lambda _: True})(replies))
        monkeypatch.setattr(sys.stderr, "isatty", lambda: True)

    return typing


def test_with_nobody_to_ask_a_question_names_the_flags(cli, ledger):
    ran = cli("subset-sum", ledger, "--target", 380)
    assert ran.status == 2 and not ran.out and "--column Amount" in ran.err and "--column Open" in ran.err


def test_at_a_terminal_it_is_asked_and_the_flags_are_shown(cli, ledger, typing):
    typing("9\n2\n2\n")
    ran = cli("subset-sum", ledger, "--target", 380, "--all", "--no-progress")
    assert (ran.status, ran.out) == (0, "A-1 (500) + A-2 (-120) = 380\n")
    assert ran.err.endswith("Next time, add: --column Open --minus-where Dr/Cr=Cr\n")


@pytest.mark.parametrize(("system", "typed"), [("linux", "-c 'Our ref' '<5'"), ("win32", '-c "Our ref" "<5"')])
def test_flags_are_quoted_as_the_shell_wants(monkeypatch, system, typed):
    monkeypatch.setattr("sys.platform", system)
    assert as_typed(["-c", "Our ref", "<5"]) == typed


def test_a_question_may_be_left_unanswered(cli, ledger, typing):
    typing("")
    assert cli("subset-sum", ledger, "--target", 380).status == 2


def test_standard_error_says_what_was_read(cli, ledger):
    ran = cli("subset-sum", ledger, "--target", 1, "--column", "Open", "--where", "Dr/Cr=Dr", "--skip-rows", "4-9")
    assert "ledger.csv (ASCII): 1 amount from column 'Open', named by column 'Ref'" in ran.err


def test_a_maze_whose_ends_stand_on_ones(cli):
    arguments = ["maze", "101/111", "--start", "0,0", "--goal", "0,2"]
    assert "--open 1" in cli(*arguments).err
    assert "takes 4 steps" in cli(*arguments, "--open", 1).out
