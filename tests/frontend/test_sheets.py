import csv
import re
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest

import clew
from clew.frontend.sheets import table_output

RISKY = ["=1+1", "+1", "-A1", "@SUM(A1)", " =1", "x;=4+4;", 'x,"=1', "x; +1", "x|=1", "x\t=1", "x\n=1", "x =1", "#N/A"]


def write(path, header, rows):
    with table_output(str(path), header, None, (), None) as write_row:
        for row in rows:
            write_row(row)


@pytest.mark.parametrize("separator", ",;|\t ")
def test_no_text_becomes_a_formula_wherever_a_line_is_parted(tmp_path, separator):
    write(tmp_path / "out.csv", ["=name", "again"], [[text, text] for text in RISKY])
    lines = (tmp_path / "out.csv").read_text().splitlines()
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE):
        cells = [cell for row in csv.reader(lines, delimiter=separator, quoting=quoting) for cell in row]
        assert len(cells) > len(RISKY) and not [cell for cell in cells if re.match(r'[ "]*[-=+@]', cell)]


def test_a_workbook_holds_text_as_text_and_numbers_as_numbers(tmp_path):
    rows = [[text] * 3 for text in RISKY] + [["007", Decimal("-45.50"), date(2026, 3, 2)], [10**20, 3, ""]]
    write(tmp_path / "out.xlsx", ["a", "b", "c"], rows)
    *texts, mixed, last = openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows
    assert {cell.data_type for row in texts for cell in row} == {"s"} and texts[1][0].value == "=1+1"
    assert [cell.value for cell in mixed] == ["007", -45.5, datetime(2026, 3, 2)] and mixed[1].number_format == "0.00"
    assert [cell.value for cell in last] == [str(10**20), 3, None]


def test_other_workbooks_are_refused(tmp_path):
    with pytest.raises(clew.InputError, match=r"\.csv or \.xlsx"):
        write(tmp_path / "out.ods", ["a"], [])
