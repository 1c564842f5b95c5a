import io
import json
import random
from decimal import Decimal

import pytest

import clew


@pytest.fixture
def invoices(tmp_path):
    (path := tmp_path / "invoices.csv").write_text("Invoice,Amount\nA,500\nB,500\nC,300\nD,800\n")
    return path


def test_matches_come_fewest_first_with_a_note(cli, invoices):
    ran = cli("subset-sum", invoices, "--target", 800)
    assert [line.split()[:2] for line in ran.out.splitlines() if line.startswith("    ")] == [
        ["5", "D"],
        *(["3", "B"], ["4", "C"]),
        *(["2", "A"], ["4", "C"]),
    ]
    assert ran.status == 0 and "ambiguous: 3 combinations" in ran.err


@pytest.mark.parametrize("flags", [["--first"], ["--best"], ["--all"], ["--json"], ["--show", 1], ["--nearest"]])
def test_every_way_of_asking_says_whether_a_match_is_alone(cli, invoices, flags):
    assert "ambiguous: 3 combinations" in cli("subset-sum", invoices, "--target", 800, *flags).err
    assert "the only match" in cli("subset-sum", invoices, "--target", 300, *flags).err


def test_amounts_on_the_command_line_and_standard_input(cli, monkeypatch):
    assert cli("subset-sum", 120, -45, 75, 30, "--target", 75).out == "75 = 75\n120 - 45 = 75\n"
    assert cli("subset-sum", -5, -5, "--target", -10, "--count").out == "1\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"0.10 0.20 0.70\n")))
    assert cli("subset-sum", "-", "--target", "0.30").out == "0.10 + 0.20 = 0.30\n"


def test_tolerance_max_items_and_nearest(cli, invoices):
    assert cli("subset-sum", invoices, "--target", 801, "--tolerance", 1, "--max-items", 1, "--all").out == (
        "D (800) = 800, 1 short\n"
    )
    ran = cli("subset-sum", invoices, "--target", 290)
    assert ran.out.startswith("No match") and "--nearest" in ran.err and ran.status == 0
    ran = cli("subset-sum", invoices, "--target", 290, "--nearest")
    assert ran.out.startswith("Nearest 1: 1 item, total 300, 10 over") and "No other combination" in ran.err


def test_an_exact_match_ranks_above_one_within_the_tolerance(cli):
    arguments = ["subset-sum", "500.40", 320, 180, "499.90", "--target", 500, "--tolerance", "0.50"]
    lines = cli(*arguments).out.splitlines()
    assert lines[0] == "320 + 180 = 500" and len(lines) == 3 and cli(*arguments, "--all").out.splitlines() == lines
    assert cli(*arguments, "--show", 2).out.splitlines() == lines[:2]
    assert cli(*arguments, "--best").out == cli(*arguments, "--first").out == lines[0] + "\n"
    answer = json.loads(cli(*arguments, "--json").out)
    assert (answer["total"], answer["matches"]) == (500, 3)
    assert json.loads(cli(*arguments, "--json", "--max-items", 1).out)["status"] == "complete"


def test_hidden_decimals_are_pointed_out(cli, tmp_path):
    (path := tmp_path / "thirds.csv").write_text("id,amount\nA,5.00\nB,33.333333\n")
    assert "Row 3 holds 33.333333" in cli("subset-sum", path, "--target", "38.33").err


def test_both_commands_draw_their_trees(cli, tmp_path):
    assert cli("subset-sum", 3, 4, 5, 6, "--target", 13, "--trace", tmp_path / "a.svg").out == "3 + 4 + 6 = 13\n"
    assert cli("knapsack", "40:2", "30:5", "50:10", "--capacity", 16, "--trace", tmp_path / "b.svg").status == 0
    assert ">13<" in (tmp_path / "a.svg").read_text() and ">115<" in (tmp_path / "b.svg").read_text()


def test_a_resumed_list_counts_the_matches_given_before(cli, invoices, tmp_path):
    arguments = ["subset-sum", invoices, "--target", 800, "--all", "--checkpoint", tmp_path / "saved"]
    stopped, resumed = cli(*arguments, "--node-limit", 2), cli(*arguments)
    assert stopped.status == 3 and len((stopped.out + resumed.out).splitlines()) == 3
    assert "ambiguous: 3 combinations" in resumed.err


def test_json(cli, invoices):
    answer = json.loads(cli("subset-sum", invoices, "--target", 800, "--json").out)
    assert (answer["solution"], answer["rows"], answer["matches"], answer["status"]) == (["D"], [5], 3, "complete")
    lines = cli("subset-sum", invoices, "--target", 800, "--json", "--all").out.splitlines()
    assert [json.loads(line)["solution"] for line in lines] == [["D"], ["B", "C"], ["A", "C"]]
    answer = json.loads(
        cli("subset-sum", "0.10", "0.25", "--target", "0.3", "--nearest", "--json").out, parse_float=Decimal
    )
    assert answer["value"] == Decimal("0.05")


def test_output_is_safe_to_open_and_written_like_the_input(cli, tmp_path):
    (path := tmp_path / "in.csv").write_text("id;amount\n=1+1;1,50\n\x1b[31mB;-0,25\n")
    ran = cli("subset-sum", path, "--target", "1,25", "--output", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "match;row;id;amount\n1;2;'=1+1;1,50\n1;3;\\x1b[31mB;-0,25\n"
    assert "\x1b" not in ran.out
    assert "overwrite the input" in cli("subset-sum", path, "--target", 1, "--output", path).err
    assert path.read_text().startswith("id;amount")


def test_output_keeps_a_decimal_point_between_semicolons(cli, tmp_path):
    (path := tmp_path / "in.csv").write_text("id;amount\nA;1'200.50\n")
    cli("subset-sum", path, "--target", "1200.50", "--output", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().endswith("1;2;A;1200.50\n")


def test_a_unit_that_cannot_be_checked_is_pointed_out(cli):
    assert "'2kg' is read as 2, in whatever unit" in cli("knapsack", "1:500", "--capacity", "2kg").err


def test_ctrl_c_while_other_matches_are_counted_keeps_the_answer(cli, invoices, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("clew.problems.subset_sum.solver.specialist.count", interrupted)
    ran = cli("subset-sum", invoices, "--target", 800, "--best")
    assert ran.out.startswith("Match: 1 item") and "not ruled out" in ran.err


def test_counting_other_matches_keeps_to_the_time_limit(cli, invoices, monkeypatch):
    limits, count = [], clew.count
    monkeypatch.setattr(clew, "count", lambda problem, **keywords: limits.append(keywords) or count(problem))
    cli("subset-sum", invoices, "--target", 800, "--best", "--time-limit", 2)
    assert limits[0]["time_limit"] < 2


def test_a_limit_never_passes_for_no_match(cli):
    rng = random.Random(1)
    amounts = [rng.getrandbits(80) for _ in range(70)]
    arguments = ["subset-sum", *amounts, "--target", sum(amounts) // 2, "--node-limit", 5000]
    for flags, start in ([], "None found before"), (["--count"], ">=0"):
        ran = cli(*arguments, *flags)
        assert ran.status == 3 and ran.out.startswith(start)
    ran = cli(*arguments, "--nearest")
    assert ran.status == 3 and ran.out.endswith(("short\n", "over\n"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["subset-sum", 1, "x", "--target", 1], "amount 2: 'x' is not a number"),
        (["subset-sum", 1, 2, "--target", "1,234"], "--decimal"),
        (["subset-sum", 1, 2, "--target", 1, "--colum", "a"], "no such option: --colum"),
        (["subset-sum", 1, 2, "--target", 1, "--column", "a"], "--column applies to a file"),
        (["subset-sum", "missing.csv", "--target", 1], "missing.csv: No such file"),
        (["knapsack", "1:2", "3", "--capacity", 1], "VALUE:WEIGHT"),
        (["knapsack", "1:500", "1:2kg", "--capacity", 3], "'500' has no unit"),
        (["knapsack", "1:2"], "--capacity"),
        (["knapsack", "1:2000", "--capacity", "16.000"], "could be 16.000 or 16000. Give one of:\n  --decimal point"),
        (["knapsack", "1:2000", "--capacity", "2M"], "--capacity: '2M' is not a number"),
        (["subset-sum", "£1.2m", "£500", "--target", 1], "'£1.2m' is not a number"),
    ],
)
def test_bad_arguments(cli, arguments, message):
    ran = cli(*arguments)
    assert ran.status == 2 and message in ran.err and not ran.out


def test_knapsack_shows_the_items_and_writes_them(cli, tmp_path):
    (path := tmp_path / "items.csv").write_text("item,value,weight\na,40,2\nb,30,5\nc,50,10\nd,10,5\n")
    ran = cli("knapsack", path, "--capacity", 16, "--output", tmp_path / "out.csv")
    assert ran.out.endswith("Best value 90, proven: 2 of 4 items, weighing 12 of 16\n")
    assert (tmp_path / "out.csv").read_text() == "row,id,value,weight\n2,a,40,2\n4,c,50,10\n"
    assert json.loads(cli("knapsack", path, "--capacity", 16, "--json").out)["solution"] == ["a", "c"]
    assert cli("knapsack", "40:2", "30:5", "50:10", "10:5", "--capacity", 16, "--count").out == "12\n"
    ran = cli("knapsack", path, "--capacity", 16, "--engine", "python", "--node-limit", 3)
    assert ran.status == 3 and "Best value so far 70" in ran.out and "115" in ran.err


def test_knapsack_solves_each_instance_and_checks_the_stated_optimum(cli, tmp_path):
    block = "{}\nn 2\nc 5\nz {}\ntime 0\n1,3,4,0\n2,4,5,1\n-----\n"
    (path := tmp_path / "many.csv").write_text(block.format("one", 4) + block.format("two", 9))
    ran = cli("knapsack", path)
    assert ran.out == "one\t4\ntwo\t4\n" and "two states the optimum 9" in ran.err
    assert [json.loads(line)["instance"] for line in cli("knapsack", path, "--json").out.splitlines()] == ["one", "two"]
