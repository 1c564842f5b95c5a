import pytest

from clew.cli.app import run
from clew.problems.registry import FOLDERS


@pytest.mark.parametrize("command", [*FOLDERS, "run", "play"])
def test_help_shows_no_value_after_a_switch(command, capsys):
    assert run([command, "--help"]) == 0
    assert [line for line in capsys.readouterr().out.splitlines() if "<bool" in line and "--help" not in line] == []
