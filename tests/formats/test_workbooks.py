import datetime
import re
import zipfile
from decimal import Decimal

import openpyxl
import pytest

from clew import InputError
from clew.formats.graph_files import read_graph
from clew.formats.ledgers import read_ledger
from clew.formats.questions import Question
from clew.formats.roads import read_roads
from clew.formats.tables import Row, read_table

KINDS = pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
INVOICES = [["Invoice", "Amount"], ["A", 5], ["B", 6], ["C", 8]]


@pytest.fixture
def save(tmp_path):
    """Write sheets. On the first, `hidden` rows and `merged` ranges of column A count from 1, and `ids` formats it."""

    def save(kind, sheets, hidden=(), merged=(), ids=None):
        path = tmp_path / f"book.{kind}"
        sheets = sheets if isinstance(sheets, dict) else {"Sheet": sheets}
        {"xlsx": save_xlsx, "xls": save_xls, "ods": save_ods}[kind](path, sheets, hidden, merged, ids)
        return path

    return save


def save_xlsx(path, sheets, hidden, merged, ids):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for line in hidden:
        book.worksheets[0].row_dimensions[line].hidden = True
    for top, bottom in merged:
        book.worksheets[0].merge_cells(f"A{top}:A{bottom}")
    for cell in book.worksheets[0]["A"] if ids else ():
        cell.number_format = ids
    book.save(path)


def save_xls(path, sheets, hidden, merged, ids):
    import xlwt

    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name, cell_overwrite_ok=True)
        for row, cells in enumerate(rows):
            sheet.row(row).hidden = row + 1 in hidden
            for column, cell in enumerate(cells):
                if cell == "#N/A":
                    sheet.row(row).set_cell_error(column, 0x2A)
                elif cell is not None:
                    sheet.write(row, column, cell, xlwt.easyxf(num_format_str=ids if column == 0 else None))
        for top, bottom in merged:
            sheet.merge(top - 1, bottom - 1, 0, 0)
    book.save(path)


def save_ods(path, sheets, hidden, merged, ids):
    from odf import opendocument, table, text

    book, spans = opendocument.OpenDocumentSpreadsheet(), {top: bottom - top + 1 for top, bottom in merged}
    for name, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=name))
        for line, cells in enumerate(rows, 1):
            sheet.addElement(row := table.TableRow(visibility="filter" if line in hidden else "visible"))
            for column, value in enumerate(cells):
                kind = {"valuetype": "float", "value": value} if isinstance(value, int | float) else {}
                kind |= {"valuetype": "string"} if isinstance(value, str) else {}
                kind |= {"formula": "of:=NA()", "stringvalue": ""} if value == "#N/A" else {}
                row.addElement(cell := table.TableCell(numberrowsspanned=1 if column else spans.get(line, 1), **kind))
                if value is not None:
                    cell.addElement(text.P(text=str(value).zfill(len(ids or "") * (column == 0))))
    book.save(str(path))


@KINDS
def test_sheets(save, kind):
    rows = [[None, "March"], [], [None, "Invoice", "Amount"], [None, 1001, 0.1 + 0.2], [None, 1002, 1.234]]
    path = save(kind, {"Open": [*rows, [None, 1003, "45,00-"]], "Paid": [["id", "amount"], ["Z", 7]]})
    with pytest.raises(Question) as asked:
        read_ledger(path)
    assert [answer.keywords for answer in asked.value.answers] == [{"sheet": "Open"}, {"sheet": "Paid"}]
    ledger = read_ledger(path, sheet="Open", column="C")
    assert ledger.amounts() == {"1001": Decimal("0.3"), "1002": Decimal("1.234"), "1003": -45}
    assert [row.line for row in ledger.rows] == [4, 5, 6]
    assert read_ledger(path, sheet="paid").amounts() == read_ledger(path, sheet=2).amounts() == {"Z": 7}
    with pytest.raises(InputError, match="there are 'Open', 'Paid'"):
        read_ledger(path, sheet="Closed")


def test_a_sheet_of_remarks_is_passed_over(save):
    path = save("xlsx", {"About": [["Exported", "1 March"]], "Open": [["amount"], [7]], "Empty": []})
    assert read_ledger(path).amounts() == [7]


@KINDS
def test_hidden_rows_are_asked_about(save, kind):
    path = save(kind, INVOICES, hidden=[3])
    with pytest.raises(Question, match="row 3: hidden"):
        read_ledger(path)
    assert list(read_ledger(path, hidden_rows=False).amounts()) == ["A", "C"]
    assert list(read_ledger(path, hidden_rows=True).amounts()) == ["A", "B", "C"]
    assert list(read_ledger(path, where="Invoice!=B").amounts()) == ["A", "C"]


@KINDS
def test_an_error_is_no_blank(save, kind):
    with pytest.raises(Question, match="row 5, column 'Amount': the error #N/A"):
        read_ledger(save(kind, [*INVOICES, ["D", "#N/A"]]))


@KINDS
def test_ids_are_as_the_sheet_shows_them(save, kind):
    path = save(kind, [["Invoice", "Amount"], [417, 5], [1052, 6]], ids="000000")
    assert read_ledger(path).amounts() == {"000417": 5, "001052": 6}


@KINDS
def test_a_merged_cell_belongs_to_each_of_its_rows(save, kind):
    rows = [["Student", "Exam"], [1, "Art"], [None, "Law"], [2, "Law"], [None, "Geo"]]
    assert read_graph(save(kind, rows, merged=[(2, 3), (4, 5)])).edges == ((0, 1), (1, 2))


def test_a_merged_amount_is_not_counted_twice(save):
    with pytest.raises(Question, match=r"row 3: .* merged"):
        read_ledger(save("xlsx", [["Amount", "Invoice"], [5, "A"], [None, "B"], [7, "C"]], merged=[(2, 3)]))


def edited(path, old, new):
    with zipfile.ZipFile(path) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    with zipfile.ZipFile(path, "w") as book:
        for name, part in parts.items():
            book.writestr(name, re.sub(old, new, part))
    return path


def with_saved_values(path, value, recalculate):
    edited(path, b"<v ?/>|<v></v>", b"<v>%r</v>" % value)
    return path if recalculate else edited(path, b'fullCalcOnLoad="1"', b"")


def test_a_formula_needs_a_saved_value(save):
    rows = [*INVOICES, ["D", "=3*4"]]
    with pytest.raises(Question, match=r"row 5, column 'Amount': the formula '=3\*4' has no saved value"):
        read_ledger(save("xlsx", rows))
    for zero in (0, 0.0):
        with pytest.raises(Question, match="no saved value"):
            read_ledger(with_saved_values(save("xlsx", rows), zero, recalculate=True))
    assert read_ledger(with_saved_values(save("xlsx", rows), 0, recalculate=False)).amounts()["D"] == 0
    assert read_ledger(with_saved_values(save("xlsx", rows), 12, recalculate=True)).amounts()["D"] == 12


def test_a_column_of_unsaved_formulas_may_be_the_amounts(save):
    with pytest.raises(Question, match="column 'Summa': the formula"):
        read_ledger(save("xlsx", [["id", "Hinta", "Summa"], ["A", 5, "=B2*2"], ["B", 6, "=B3*2"]]))


def test_the_amounts_are_not_offered_to_be_ignored(save):
    rows = [["id", "Qty", "Price", "Amount"], *([name, 2, 5.5, "=B2*C2"] for name in "ABC")]
    with pytest.raises(InputError, match="no saved value") as refused:
        read_ledger(save("xlsx", rows))
    assert not isinstance(refused.value, Question)
    with pytest.raises(Question) as asked:
        read_ledger(save("xlsx", [*INVOICES, *([name, "#N/A"] for name in "DEFG")]))
    assert [answer.keywords for answer in asked.value.answers] == [{"skip_rows": [5, 6, 7, 8]}]


def test_a_row_of_no_height_is_hidden(save):
    path = edited(save("xlsx", INVOICES), b'<row r="3"', b'<row r="3" ht="0"')
    assert list(read_ledger(path, hidden_rows=False).amounts()) == ["A", "C"]


def test_dates_are_no_amounts(save):
    assert read_table(save("xlsx", [[datetime.datetime(2026, 3, 1), 5]])).rows == [Row(1, ("2026-03-01", "5"))]


def test_durations(save):
    rows = [["From", "To", "Drive"], ["a", "b", datetime.time(0, 20)], ["b", "c", datetime.timedelta(hours=25)]]
    assert read_roads(save("xlsx", rows)).weights == (20, 1500)


def test_dates_may_count_from_1904(save):
    path = save("xlsx", [[datetime.datetime(2022, 2, 28), 5]])
    edited(path, b"<workbookPr ?/>", b'<workbookPr date1904="1"/>')
    # Excel adds a second element of that name, which says nothing of dates.
    more = b'<x15:workbookPr xmlns:x15="http://schemas.microsoft.com/office/spreadsheetml/2010/11/main"/>'
    edited(path, b"</workbook>", b"<extLst><ext>%s</ext></extLst></workbook>" % more)
    assert read_table(path).rows == [Row(1, ("2026-03-01", "5"))]
