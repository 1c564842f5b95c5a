import pickle
import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clew import ClewWarning, InputError
from clew.formats import text as texts
from clew.formats.ledgers import read_ledger
from clew.formats.questions import Question

CLEAN = {"A": Decimal("1234.50"), "B": -45, "C": 300}


@pytest.fixture
def read(tmp_path):
    def read(content, **layout):
        (path := tmp_path / "ledger.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_ledger(path, **layout).amounts()

    return read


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
        ("mac_roman", "Société Générale Hélène Lefèvre"),
        ("cp1251", "Ромашка Строительство Поставка Договор Иванов"),
        ("cp932", "株式会社山田 とうきょう商事 サービス料金 請求書の合計"),
        ("gb18030", "北京科技有限公司 上海贸易中心 我们的发票 中国银行"),
    ],
)
def test_encodings_that_are_guessed(read, encoding, names):
    content = "name,amount\n" + "".join(f"{name},5\n" for name in names.split())
    assert list(read(content.encode(encoding))) == names.split()


def test_an_encoding_can_be_chosen(read):
    assert list(read("name,amount\nCafé,5\n".encode("cp850"), encoding="cp850")) == ["Café"]
    with pytest.raises(InputError, match="line 2: this is not a text file in utf-8"):
        read("name,amount\nCafé,5\n".encode("cp850"), encoding="utf-8")
    with pytest.raises(InputError, match="no encoding called 'ansi7'"):
        read("5", encoding="ansi7")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,amount\nA,1234.50\nB,-45\nC,300\nTotal,1489.50\n", "line 5: left out as a total"),
        ("id,amount\nA,1234.50\nB,-45\nC,300\nBalance due,1489.50\n", "line 5: left out as a total"),
        ("id,amount\nA,1234.50\nB,-45\nC,300\n,1489.50\n", "line 5: left out as a total"),
        ("id,amount\nA,1234.5\nB,-45\nAcme total,1189.5\nC,300\nTotal Bolt,300\nSumme,1489.5\n", "lines 4, 6, 7"),
        ("id,amount\nA,1234.50\nB,-45\nC,300\nGrand Total:,1500\n", "line 5: this total is not the sum"),
        ("id,amount\nA,1234.50\nB,-45\nY,-\nC,300\nPrinted 1 March\n", "lines 4, 6: left out"),
        ("id,amount\nA,1234.50\nB,-45\nC,300\n\nGedruckt am 5. März,Seite 1 von 1\n", "line 6: left out"),
        ("k,id,amount\nx,,1189.5\nx,A,1234.5\nx,B,-45\nx,,300\nx,C,300\n", "lines 2, 5: left out as a total"),
        ("k,id,amount\nx,A,1234.5\nx,B,-45\nx,,1189.5\nx,C,300\nx,,300\n", "lines 4, 6: left out as a total"),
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
    assert len(read("name,amount\nAcme,500\nTotal Energies,70\n")) == 2
    assert len(read("id,amount\nI-1,5\nI-2,3\nI-3,2\nI-4,10\n")) == 4


@pytest.mark.parametrize(
    ("content", "doubt", "answer", "amounts"),
    [
        ("id,net,gross\nA,5,6\n", "'net' or 'gross'", {"column": "gross"}, {"A": 6}),
        ("id,amount,amount\nA,5,6\n", "'amount' or 'amount'", {"column": 2}, {"A": 5}),
        ("id,money out,balance\nA,5,95\n", "'money out' or 'balance'", {"column": "money out"}, {"A": 5}),
        ("Nr;Betrag;Offen\n1;9,50;4,50\n2;3,00;3,00\n", "'Betrag' or 'Offen'", {"column": "Offen"}, {"1": 4.5, "2": 3}),
        ("id,Amount,Bezahlt\nA,950.5,0\nB,300,100\n", "'Bezahlt'", {"column": "Amount"}, {"A": 950.5, "B": 300}),
        ("id,Amount,Rest\nA,50,20\nB,50,50\n", "'Amount' or 'Rest'", {"column": "Rest"}, {"A": 20, "B": 50}),
        ("id,Qty,Price\nA,2,9.5\nB,3,4.5\n", "'Qty' or 'Price'", {"column": "Price"}, {"A": 9.5, "B": 4.5}),
        ("id,Netto,Satz,Steuer\nA,100,0.2,20\nB,50,0.1,5\n", "'Netto' or", {"column": "Netto"}, {"A": 100, "B": 50}),
        ("100,200,300", "one amount or several", {"separator": "comma"}, [100, 200, 300]),
        ("1,50\n2,25\n", "one amount or several", {"separator": "none"}, [1.5, 2.25]),
        ("id,Wn,Ma\nA,5,\nB,,2\n", "'Wn' or 'Ma'", {"column": "Wn", "minus_column": "Ma"}, {"A": 5, "B": -2}),
        ("id,Wn,Ma\nA,5,\nB,,(2)\n", "'Wn' or 'Ma'", {"column": "Wn", "minus_column": "Ma"}, {"A": 5, "B": -2}),
        ('id,amount\nA,"1,234"\n', "line 2", {"decimal": "point"}, {"A": 1234}),
        ("id;amount\nA;1.234\n", "line 2", {"decimal": "comma"}, {"A": 1234}),
        ("id;Betrag;S/H\nA;5;S\nB;2;H\nC;4;S\n", "'S/H'", {"minus_where": ["S/H=H"]}, {"A": 5, "B": -2, "C": 4}),
        ("id;Betrag;S/H\nA;5;S\nB;2;H\n", "'S/H'", {"minus_where": ["S/H=H"]}, {"A": 5, "B": -2}),
        ("id,x,Znak\nA,5,1\nB,2,-1\nC,4,1\n", "'Znak'", {"minus_where": ["Znak=-1"]}, {"A": 5, "B": -2, "C": 4}),
        ("id,x,Laji\nA,5,Lasku\nB,2,Hyvitys\nC,4,Lasku\n", "'Laji'", {"where": ["Laji=Lasku"]}, {"A": 5, "C": 4}),
        ("id,x,Tür\nF1,5,Fatura\nK2,2,İade\nF3,4,Fatura\nP4,1,Ödeme\n", "'Tür'", {"where": ["Tür=İade"]}, {"K2": 2}),
        ("id,x,D/C\nA,5,D\nB,2,C\nC,-4,D\n", "'D/C'", {"minus_where": ["D/C=C"]}, {"A": 5, "B": -2, "C": -4}),
        ("id,x,Moneda\nA,5,PEN\nB,-2,BOB\n", "currencies", {"where": ["Moneda=PEN"]}, {"A": 5}),
        ("id,Amount,Rest\nA,1100,1100\nB,1200,1013\n", "'Rest'", {"column": "Rest"}, {"A": 1100, "B": 1013}),
        ("id,Amount,Anzahlung\nA,100.5,50\nB,7,\n", "'Anzahlung'", {"column": "Amount"}, {"A": 100.5, "B": 7}),
        ("id,x\nAlder,5\nBirk,3\nYhteensä,8\n", "line 4", {"skip_rows": [4]}, {"Alder": 5, "Birk": 3}),
        ("id,x\nAlder,8.5\nI-1,5.5\nI-2,3\n", "line 2: this may be", {"skip_rows": [2]}, {"I-1": 5.5, "I-2": 3}),
        ("id,x\nSaldo,9.5\nI-1,5\nI-2,3\n", "line 2: this may be a total", {"skip_rows": [2]}, {"I-1": 5, "I-2": 3}),
        ("id,amount\nI-1,5\n\nPayment,Paid\nP-1,3\n", "line 4: a second table", {"skip_rows": [4, 5]}, {"I-1": 5}),
        ("id,n,x\nI1,a1,5\nI2,a2,3\nCount,,2\n", "line 4: this may be", {"skip_rows": [4]}, {"I1": 5, "I2": 3}),
        ("id,x,name\nA,5,\nB,7,Bo\nC,3", "line 4.*cut short", {"as_is": True}, {"A": 5, "B": 7, "C": 3}),
        ("id,x,Waluta\nA,5,PLN\nB,-2,EUR\n", "currencies", {"where": ["Waluta=PLN"]}, {"A": 5}),
        ("id,x,Status\nA,5,Open\nB,-2,Open\nC,4,Paid\n", "'Status'", {"where": ["Status=Open"]}, {"A": 5, "B": -2}),
        ("id,x,Hecho\nA,5,\nB,2,x\n", "'Hecho'", {"where": ["Hecho="]}, {"A": 5}),
        ("id,x,Clearing\nA,5,2026-03-20\nB,2,\nC,4,\n", "only some rows", {"where": ["Clearing="]}, {"B": 2, "C": 4}),
        ("id,Date,x,Paid on\nA,1.3.26,5,\nB,2.3.26,2,9.3.26\n", "'Paid on'", {"where": ["Paid on="]}, {"A": 5}),
        ("id,Betrag,Ausgleich\nA,5,14000012\nB,2,\nC,4,14000019\n", "only some", {"where": ["Ausgleich="]}, {"B": 2}),
        ("id,x,Settled by\nA,5,CHQ-104\nB,2,\n", "only some rows", {"where": ["Settled by!="]}, {"A": 5}),
        ("id,sum,K\nA,5.5,1\nB,2.5,2\nC,4,1\n", "'K' holds", {"where": ["K=1"]}, {"A": 5.5, "C": 4}),
        ("id;Betrag;Erhalten\nA;999,25;412\nB;20,50;0\n", "'Erhalten'", {"column": "Erhalten"}, {"A": 412, "B": 0}),
        ("Euro;Seiten\n1;40\n2;17\n3;95\n", "'Euro' or 'Seiten'", {"column": "Euro"}, [1, 2, 3]),
        ("id,Client,x\nI-1,Sol,5\nI-2,Mar,\nI-3,Sol,4\n", "line 3.*a blank", {"skip_rows": [3]}, {"I-1": 5, "I-3": 4}),
        ("id;x;Bez\nA;5;20.03.2026\nB;2;offen\nC;4;offen\n", "only some", {"where": ["Bez=offen"]}, {"B": 2, "C": 4}),
        ("id;x;Nature\nA;5;Facture de vente\nB;2;Note de crédit\n", "Nature", {"ignore": ["Nature"]}, {"A": 5, "B": 2}),
        ("name,x\nAnn,5\nBob,\nCy,4\n", "line 3.*a blank", {"skip_rows": [3]}, {"Ann": 5, "Cy": 4}),
        ("id,x\nI-1,5\nI-2,\nI-3,4\n", "line 3.*a blank", {"skip_rows": [3]}, {"I-1": 5, "I-3": 4}),
        ("id,x\nI-1,5\nGutschriften,\nI-3,4\n", "line 3: a second table", {"skip_rows": [3, 4]}, {"I-1": 5}),
        ("id,amount\nA,5\nB,TBC\n", "line 3.*not 'TBC'", {"skip_rows": [3]}, {"A": 5}),
        ("id,amount\nA,5\nB,#WERT!\n", "line 3.*#WERT!", {"skip_rows": [3]}, {"A": 5}),
        ("X,7\nid,amount\nA,5\n", "line 1.*above the header", {"skip_rows": [1]}, {"A": 5}),
        ("id,amount\nX,7\n\nid,name,amount\nA,x,5\n", "line 2.*above the header", {"skip_rows": [2]}, {"A": 5}),
        ("X,1O0\nA,5\nB,6\n", "line 1: this may be the header", {"header": True}, {"A": 5, "B": 6}),
        ("Customer,2025\nA,5\nB,6\n", "line 1: this may be the header", {"header": True}, {"A": 5, "B": 6}),
        ("Asiakas,2025\nA,5\nB,6\n", "line 1: this may be", {"header": False}, {"Asiakas": 2025, "A": 5, "B": 6}),
        ("Report,May\nCustomer,2025\nA,5\nB,6\n", "line 2", {"header": True, "skip_rows": [1]}, {"A": 5, "B": 6}),
        ("1\n2\n4\n5\n12\n", "line 5: this may be a total", {"keep_rows": [5]}, [1, 2, 4, 5, 12]),
        ("id,x\nI-1,5\nI-2,3\nYhteensä,8\n", "line 4: this may be a total", {"skip_rows": [4]}, {"I-1": 5, "I-2": 3}),
        ("id,x\nA,3.25\nB,3.25\n,6.51\n", "line 4: this may be a total", {"skip_rows": [4]}, {"A": 3.25, "B": 3.25}),
    ],
)
def test_a_doubt_is_a_question_that_its_answer_settles(read, content, doubt, answer, amounts):
    with pytest.raises(Question, match=doubt) as asked:
        read(content)
    assert answer in [each.keywords for each in asked.value.answers]
    assert read(content, **answer) == amounts


@pytest.mark.parametrize(
    ("title", "cells"),
    [
        ("Fällig", "01.03.2026|02.03.2026|02.03.2026"),
        ("Päivä", "1 Mar 2026|1 Mar 2026|2 Mar 2026"),
        ("Eräpäivä", "01.03.2026|02.03.2026|"),
        ("Échéance;Date", "01.03.2026;01.02.2026|;02.02.2026|;03.02.2026"),
        ("Valuta", "01.03.26|02.03.26|02.03.26"),
        ("Client;Myyjä", "Sol;Ann Lee|Mar;Tom Fox|Luz;Ann Lee"),
        ("PO", "PO-77||"),
        ("Motif", "Loyer de mars|Loyer de mars|Frais bancaires"),
        ("Saaja;IBAN", "Meier;DE893704004405|Huber;DE125001051706|Meier;DE893704004405"),
        ("Stelle", "4100|4200|4100"),
        ("Aika", "9:30|9:30|10:15"),
        ("Asiakas", "Alder Oy|Alder Oy|Koivu Oy"),
        ("Kunde", "Müller|Müller|Schmidt"),
        ("Myyjä", "Anna|Bo|Cy"),
        ("Huom", "|called twice|"),
        ("Belegnummer", "20417|20433|20502"),
        ("Lasku", "88213|10442|571"),
        ("取引先", "山田商事|山田商事|佐藤工業"),
        ("Viite", "000417|000418|001052"),
        ("Vuosi", "2025|2025|2026"),
        ("Saldo", "1334.50|1289.50|1589.50"),
        ("Saldo", "1489.50|255|300"),
        ("Valuutta", "EUR|EUR|EUR"),
        ("Paid", "0.00|0.00|0.00"),
        ("Alv", "24|24|24"),
        ("Offen", "1234.50|-45|300"),
        ("Myöhässä", "12|45|3"),
        ("Type", "Invoice|Credit note|Invoice"),
        ("Määrä;Hinta", "2;617.25|1;-45|4;75"),
    ],
)
def test_an_ordinary_column_needs_no_question(read, title, cells):
    rows = zip(CLEAN.items(), cells.split("|"), strict=True)
    assert read(f"id;amount;{title}\n" + "".join(f"{id};{amount};{cell}\n" for (id, amount), cell in rows)) == CLEAN


@pytest.mark.parametrize("last", [7, -7])
@pytest.mark.parametrize(
    "words",
    [
        "Ouverte|Réglée|Annulée",
        "Pendiente|Cobrada|Anulada",
        "AUTHORISED|VOIDED|DRAFT",
        "Awaiting Payment|Written Off|Fully Settled",
        "Factura|Nota de crédito|Recibo",
    ],
)
def test_a_few_words_that_recur_are_classes_in_any_language(read, words, last):
    one, two, three = words.split("|")
    content = f"id;Customer;x;Tila\nA;Sol;5;{one}\nB;Mar;2;{two}\nC;Luz;4;{three}\nD;Paz;{last};{one}\n"
    with pytest.raises(Question, match="'Tila'"):
        read(content)
    assert read(content, where={"Tila": one}) == {"A": 5, "D": last}


def test_a_blank_is_no_question_in_a_balance_or_beside_the_other_side(read):
    with pytest.warns(ClewWarning, match="lines 2, 4: left out"):
        assert read("id,In,Out\nOpening balance,,\nA,5,\nB,,2\nC,4,\n", column="In") == {"A": 5, "C": 4}


def test_a_stray_byte_does_not_make_utf_8_a_code_page(read):
    with pytest.raises(Question, match="line 4: a character here is damaged"):
        read("name,amount\nMüller,5\nZürich,6\n".encode() + b"Caf\xe9,7\n")


def test_a_sheet_needs_no_known_word(read):
    rows = ["1;Koivu Oy;L-7;2;4,50;9,00;9,00", "2;Koivu Oy;L-8;1;3,25;3,25;12,25", "3;Mänty Ky;L-9;3;2,00;6,00;18,25"]
    assert list(read("\n".join(["Rivi;Asiakas;Lasku;Määrä;Hinta;Summa;Saldo", *rows])).items()) == [
        *(("L-7", 9), ("L-8", 3.25), ("L-9", 6))
    ]


def test_where_keeps_some_rows_and_asks_only_about_those(read):
    content = "id,who,unit,amount\nA,Acme,EUR,5\nB,Bolt,USD,TBC\nC,acme,EUR,7\nD,Cog,USD,2\n"
    assert read(content, where="who=Acme") == read(content, where={"who": "ACME"}) == {"A": 5, "C": 7}
    assert read(content, where=["who=Acme", "who=Cog", "unit != usd"]) == {"A": 5, "C": 7}
    with pytest.raises(InputError, match="no row has 'Acne' in column 'who', only 'Acme', 'Bolt'"):
        read(content, where="who=Acne")
    with pytest.raises(InputError, match="COLUMN=VALUE"):
        read(content, where="Acme")


def test_where_compares_numbers_and_does_not_choose_the_amounts(read):
    content = "id,Amount,Open\nA,5.00,0.00\nB,7.00,2.50\n"
    with pytest.raises(Question, match="'Amount' or 'Open'"):
        read(content, where="Open!=0")
    assert read(content, where="Open!=0", column="Open") == {"B": 2.5}


def test_a_group_may_be_named_only_at_its_top(read):
    content = "Customer,id,amount\nAcme,A,5\n,B,7\nBolt,C,1\n,D,2\n"
    with pytest.raises(Question, match="may stand for the cell above"):
        read(content, where="Customer=Acme")
    assert read(content, where="Customer=Acme", fill_down="Customer") == {"A": 5, "B": 7}


def test_totals_are_found_before_rows_are_chosen(read):
    with pytest.warns(ClewWarning, match="line 5: left out as a total"):
        assert read("who,id,amount\nx,I1,5\ny,I2,3\nx,I3,1\nx,,9\n", where="who=x") == {"I1": 5, "I3": 1}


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
        (bytes(range(256)), "not a text file"),
        (b"PK\x03\x04 damaged", "not a workbook"),
        (b"%PDF-1.7", "application/pdf"),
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


@pytest.mark.parametrize("layout", [{"id_column": "customer"}, {"column": "2025"}])
def test_a_chosen_column_shows_a_header_that_holds_a_number(read, layout):
    assert read("Customer,2025\nA,1234.50\nB,-45\nC,300\n", **layout) == CLEAN


def test_a_known_name_above_numbers_shows_a_header_that_holds_a_number(read):
    assert read("Customer,2025,Amount\nA,1,1234.50\nB,2,-45\nC,3,300\n") == CLEAN


def test_a_question_offers_keywords_or_flags(read):
    with pytest.raises(Question) as asked:
        read("id,net,open balance\nA,5,6\n")
    question = pickle.loads(pickle.dumps(asked.value))
    assert "column='open balance'" in str(question) and "--" not in str(question).partition("\n")[2]
    assert "--column 'open balance'" in question.with_flags()


def test_missing_and_repeated_ids_get_their_rows(read):
    assert list(read("id,amount\nA,1\nA,2\n,4\nB,8\n")) == ["A (row 2)", "A (row 3)", "row 4", "B"]


@given(st.text("=+-@;,|\t \"'a1", max_size=8), st.sampled_from(",;|\t "))
def test_no_text_becomes_a_formula_at_any_separator(text, separator):
    for cell in texts.inert(text).split(separator):
        assert not re.match(r'[\s"]*[-=+@]\S', cell)
    assert texts.inert(text).replace("'", "") == text.replace("'", "")
