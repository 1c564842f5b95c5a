import datetime
import warnings
from decimal import Decimal

import pytest

from clew import ClewWarning, InputError
from clew.formats import text as texts
from clew.formats.ledgers import read_ledger
from clew.formats.tables import Row, parse_table, read_table

CLEAN = {"A": Decimal("1234.50"), "B": -45, "C": 300}


@pytest.fixture
def read(tmp_path):
    def read(content, **layout):
        (path := tmp_path / "ledger.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_ledger(path, **layout).amounts()

    return read


def save_workbook(path, sheets):
    if path.suffix == ".xls":
        import xlwt

        book = xlwt.Workbook()
        for name, rows in sheets.items():
            sheet = book.add_sheet(name)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    sheet.write(row, column, cell)
        book.save(path)
    else:
        import pandas as pd

        with pd.ExcelWriter(path) as writer:
            for name, rows in sheets.items():
                pd.DataFrame([dict(enumerate(row)) for row in rows], dtype=object).to_excel(
                    writer, sheet_name=name, header=False, index=False
                )
    return path


@pytest.mark.parametrize(
    "content",
    [
        "id,amount\nA,1234.50\nB,-45\nC,300",
        'ID,AMOUNT ($)\r\nA,"1,234.50"\r\nB,(45.00)\r\nC,300.00\r\n',
        "Rechnung;Datum;Betrag\nA;01.03.2026;1.234,50 €\nB;02.03.2026;45,00-\nC;03.03.2026;300\n",
        "Open items, March\nAs of 31, 2026\n\nid;amount\nA;1234,50\n\n;\nB;-45,00\nC;300,00\n",
        "Report,,\nPayment:,1489.50,\n,,\nDate,Invoice No,Amount\nx,A,1234.5\nx,B,-45\nx,C,300\n",
        "sep=|\nid|amount\nA|1234.5\nB|-45\nC|300\n",
        "id\tamount\rA\t1 234,50\rB\t-45\rC\t300\r",
        "id   amount\nA    1234.50\nB    -45\nC    300\n",
        "A, 1234.50\nB, -45\nC, 300\n",
        "Title\nA,1234.50\nB,-45\nC,300\n",
        ",,\n,id,amount\n,A,1234.50\n,B,-45\n,id,amount\n,C,300\n",
        'id,note,amount\nA,"two\nlines",1234.50\nB,5" nail,-45\nC,"say ""hi""",300\n',
        "Kunde;Offen\nA;1234,5\nB;-45\nC;300\n",
        "id,qty,amount,balance\nA,1,1234.5,1234.5\nB,1,-45,1189.5\nC,2,300,1489.5\n",
    ],
)
def test_ledgers_as_people_save_them(read, content):
    assert read(content) == CLEAN


@pytest.mark.parametrize(
    "content",
    [
        "1234.50\n-45\n300\n",
        "1234.50 -45 300\n",
        "1234.50, -45, 300",
        "Amount\n1234,50\n-45,00\n300,00\n",
        "Amount due\n1 234,50\n-45\n300\n",
        "Amount due\n1234.50\n-45\n300\n",
        "1,234.50\n-45.00\n300.00\n",
        '"1,234.50"\n"-45"\n"300"\n',
        "March\nAmount\n$1,234.50\n($45.00)\n$300\n",
        "1234,50 €\n-45,00 €\n300,00 €\n",
    ],
)
def test_lists_of_numbers(read, content):
    assert read(content) == list(CLEAN.values())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_encodings_that_are_certain(read, encoding):
    assert read("name;amount\nCafé Müller;5,50 €\n".encode(encoding)) == {"Café Müller": Decimal("5.50")}


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", "Wałęsa Michał Dvořák Gdańsk"),
        ("mac_roman", "Café Müller Hélène Größe"),
        ("cp1251", "Ромашка Строительство Поставка Договор Иванов"),
        ("cp932", "株式会社山田 とうきょう商事 サービス料金 請求書の合計"),
        ("gb18030", "北京科技有限公司 上海贸易中心 我们的发票 中国银行"),
    ],
)
def test_encodings_that_are_guessed(read, encoding, names):
    content = "name,amount\n" + "".join(f"{name},5\n" for name in names.split())
    with pytest.warns(ClewWarning, match="is not UTF-8"):
        assert list(read(content.encode(encoding))) == names.split()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,amount\nA,1234.50\nB,-45\nC,300\nTotal,1489.50\n", "line 5: left out as a total"),
        ("id,amount\nA,1234.50\nB,-45\nC,300\nBalance due,1489.50\n", "line 5: left out as a total"),
        ("id,amount\nA,1234.50\nB,-45\nC,300\n,1489.50\n", "line 5: left out as a total"),
        ("id,amount\nA,1234.5\nB,-45\nAcme total,1189.5\nC,300\nTotal Bolt,300\nSumme,1489.5\n", "lines 4, 6, 7"),
        ("id,amount\nA,1234.50\nB,-45\nC,300\nGrand Total:,1500\n", "not the sum of the rows above, which is 1489.50"),
        ("id,amount\nA,1234.50\nX,\nB,-45\nY,n/a\nC,300\nPrinted 1 March\n", "lines 3, 5, 7: left out"),
        ("Kunde;Offen\nX;n/a\nA;1234,5\nB;-45\nC;300\n", "left out"),
        ("X,7\nid,amount\nA,1234.50\nB,-45\nC,300\n", "line 1: left out, being above the header"),
        ("id,amount\nX,7\n\nid,name,amount\nA,x,1234.50\nB,x,-45\nC,x,300\n", "line 2: left out, being above"),
        ("X,1O0\nA,1234.50\nB,-45\nC,300\n", "line 1: taken for the header"),
    ],
)
def test_nothing_is_left_out_without_a_word(read, content, message):
    with pytest.warns(ClewWarning) as caught:
        assert read(content) == CLEAN
    assert any(message in str(each.message) for each in caught)


def test_what_only_looks_like_a_total_is_kept(read):
    assert len(read("id,amount\nA,500\nB,300\nD,800\n")) == 3
    assert len(read("id,supplier,amount\nA,Acme,500\nB,Total,70\n")) == 2
    assert len(read("id,amount\nA,500\nB,300\nTotal,800\n", keep_totals=True)) == 3
    with pytest.warns(ClewWarning, match="is kept as an item"):
        assert len(read("name,amount\nAcme,500\nTotal Energies,70\n")) == 2
    with pytest.warns(ClewWarning, match="kept, though it is the sum"):
        assert read("1\n2\n3\n4\n10\n") == [1, 2, 3, 4, 10]
    with pytest.warns(ClewWarning, match="kept, though it has no label"):
        assert len(read("id,amount\nA,3.33\nB,3.33\n,6.67\n")) == 3


@pytest.mark.parametrize(
    ("content", "message", "layout", "amounts"),
    [
        ("id,net,gross\nA,5,6\n", "--column between 'net'.* or 'gross'", {"column": "Gross"}, {"A": 6}),
        ("id,amount,amount due\nA,5,6\n", "--column", {"column": "C"}, {"A": 6}),
        ("id,amount,amount\nA,5,6\n", "--column", {"column": 2}, {"A": 5}),
        ("id,money out,balance\nA,5,95\n", "'money out'.* or 'balance'", {"column": "B"}, {"A": 5}),
        ("id,price,tax amount\nA,5,1\n", "'price'.* or 'tax amount'", {"column": "price"}, {"A": 5}),
        ("100,200,300", "--separator comma", {"separator": "comma"}, [100, 200, 300]),
        ("7;5\n8;6\n", "--column", {"column": "2"}, {"7": 5, "8": 6}),
        ("id,debit,credit\nA,5,\nB,,2\n", "--column", {"column": "debit", "minus_column": "credit"}, {"A": 5, "B": -2}),
        ('id,amount\nA,"1,234"\n', "line 2.*--decimal", {"decimal": "point"}, {"A": 1234}),
        ("id;amount\nA;1.234\n", "line 2.*--decimal", {"decimal": "comma"}, {"A": 1234}),
        ("1,50\n2,25\n", "--separator none", {"separator": "none"}, [1.5, 2.25]),
        ("1,50\n2,25\n", "--column", {"column": 2}, {"1": 50, "2": 25}),
    ],
)
def test_an_ambiguity_names_the_flag_that_settles_it(read, content, message, layout, amounts):
    with pytest.raises(InputError, match=message):
        read(content)
    assert read(content, **layout) == amounts


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,amount\nA,5\nB,1O0\n", "line 3, column 'amount': '1O0' is not a number"),
        ("id,qty,amount\nA,1,5x\nB,1,6x\n", "line 2, column 'amount'"),
        ("id,amount\nA,5\nB,1,234.50\n", "line 3: 3 cells"),
        ("id,amount\nA,5,25\nB,1,50\n", "line 2: 3 cells"),
        ("id,amount,note\nA,5,\nB,1,234.50,\nC,6,\n", "line 3: 4 cells"),
        ('id,amount\n"A,5\nB,6\n', "line 2: a quotation mark"),
        ('id,note,amount\nA,"5 in,5\nB,"6 in,6\n', "line 2: a quotation mark"),
        ("", "no amounts"),
        ("id,name\nA,B\n", "no column holds numbers"),
        ("id,amount\nÄÖÜ,5\n".encode() + b"\xff,6\n", "line 3: this is not UTF-8"),
        (bytes(range(256)), "not a text file"),
        (b"PK\x03\x04 damaged", "not a workbook"),
        (b"%PDF-1.7", "a PDF"),
        ("<html><table>", "web page"),
    ],
)
def test_bad_files_are_refused_with_line_and_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(texts, "MOST_BYTES", 5)
    with pytest.raises(InputError, match="larger than the limit"):
        read("1\n2\n3\n4\n")


def test_a_chosen_column_shows_where_the_header_is(read):
    assert read("Bericht;März\nKunde;Offen;Alt\nA;5;6\n", column="offen") == {"A": 5}


@pytest.mark.parametrize(
    ("top", "remedy", "layout"),
    [
        ("Customer,2025", "--id-column 'Customer'", {"id_column": "customer"}),
        ("Customer,7", "--id-column 'Customer'", {"id_column": "Customer"}),
        ("Open items,March\nCustomer,2025", "--id-column 'Customer'", {"id_column": "Customer"}),
        (",2025", "--column 2025", {"column": "2025"}),
    ],
)
def test_a_header_that_holds_a_number_is_no_item_unannounced(read, top, remedy, layout):
    content = f"{top}\nA,1234.50\nB,-45\nC,300\n"
    with pytest.warns(ClewWarning, match=f"read as an item; if it is the header, say {remedy}"):
        assert len(read(content)) == 4
    assert read(content, **layout) == CLEAN


def test_a_known_name_above_numbers_shows_a_header_that_holds_a_number(read):
    assert read("Customer,2025,Amount\nA,1,1234.50\nB,2,-45\nC,3,300\n") == CLEAN


def test_credits_that_are_negative_already_are_pointed_out(read):
    with pytest.warns(ClewWarning, match="subtracting it adds them"):
        read("id,debit,credit\nA,5,\nB,,(2)\n", column="debit", minus_column="credit")


def test_a_traceback_names_the_keywords(read):
    with pytest.raises(InputError) as caught:
        read("1,50\n2,25\n")
    assert caught.value.__notes__ == ["In Python, --separator is `separator=`, --column is `column=`"]


def test_missing_and_repeated_ids_get_their_rows(read):
    assert list(read("id,amount\nA,1\nA,2\n,4\nB,8\n")) == ["A (row 2)", "A (row 3)", "row 4", "B"]


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_workbooks(tmp_path, suffix):
    rows = [[None, "March"], [], [None, "Invoice", "Amount"], [None, 1001, 0.1 + 0.2], [None, 1002, 1.234]]
    sheets = {"Open": [*rows, [None, 1003, "45,00-"]], "Paid": [["id", "amount"], ["Z", 7]]}
    path = save_workbook(tmp_path / f"book.{suffix}", sheets)
    with pytest.warns(ClewWarning, match="not 'Paid'; choose with --sheet"):
        ledger = read_ledger(path, column="C")
    assert ledger.amounts() == {"1001": Decimal("0.3"), "1002": Decimal("1.234"), "1003": -45}
    assert [row.line for row in ledger.rows] == [4, 5, 6]
    assert read_ledger(path, sheet="paid").amounts() == read_ledger(path, sheet=2).amounts() == {"Z": 7}
    with pytest.raises(InputError, match="there are 'Open', 'Paid'"):
        read_ledger(path, sheet="Closed")


def test_a_cover_sheet_is_passed_over(tmp_path):
    path = save_workbook(tmp_path / "book.xlsx", {"About": [["Exported 1 March"]], "Open": [["amount"], [7]]})
    with pytest.warns(ClewWarning, match="read the sheet 'Open'"):
        assert read_ledger(path).amounts() == [7]


def test_dates_in_a_workbook_are_no_amounts(tmp_path):
    path = save_workbook(tmp_path / "book.xlsx", {"Sheet": [[datetime.datetime(2026, 3, 1), 5]]})
    assert read_table(path).rows == [Row(1, ("2026-03-01", "5"))]


def test_every_row_is_data_until_a_header_is_sought():
    table = parse_table("# edges\nfrom to\n\na b\nb\n", "edges", comments=("#",))
    assert table.rows == [Row(2, ("from", "to")), Row(4, ("a", "b")), Row(5, ("b",))]
    with warnings.catch_warnings(action="error"):
        assert table.headed(["from", "to"]).column(None, ["to"], "--to") == 1
