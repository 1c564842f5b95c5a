import csv
import json
import re
import shlex
from decimal import Decimal

import openpyxl
import pytest
from support.months import business_month

import clew
from clew.problems import Reconciliation
from clew.problems.reconciliation.solver import verdicts

INVOICES = """Invoice,Customer,Date,Amount
I-1,Acme,2026-02-03,40.10
I-2,Acme,2026-02-04,59.90
I-3,Acme,2026-03-20,100.00
I-4,Bolt,2026-02-05,100.00
"""
PAYMENTS = "Payment,Customer,Date,Amount\nP-1,Acme,2026-03-05,100.00\nP-2,Bolt,2026-03-06,7.50\n"
RIGHT = [("P-1", "certain", ["I-1", "I-2"]), ("P-2", "none", [])]
ANYBODYS = [("P-1", "ambiguous", ["I-4"]), ("P-2", "none", [])]

# Only the invoices of two customers together would make up the first payment.
APART = INVOICES.replace("I-2,Acme", "I-2,Crane").replace("05,100.00", "05,17.00")
NOBODYS = [("P-1", "none", []), ("P-2", "none", [])]


@pytest.fixture
def reconcile(cli, tmp_path):
    def run(invoices, payments, *flags):
        for name, text in (("invoices.csv", invoices), ("payments.csv", payments)):
            (tmp_path / name).write_text(text, encoding="utf-8")
        return cli("reconcile", tmp_path / "invoices.csv", tmp_path / "payments.csv", *flags)

    return run


def matches(ran):
    return [tuple(json.loads(line).values()) for line in ran.out.splitlines()]


def column(text, title, *cells):
    return "".join(f"{line},{cell}\n" for line, cell in zip(text.splitlines(), (title, *cells), strict=True))


def without_customers(text):
    return re.sub(",(Customer|Acme|Bolt)", "", text)


def retitled(text, header):
    return header + text[text.index("\n") :]


ORDINARY = {
    "plain": (INVOICES, PAYMENTS, RIGHT),
    "headers in another language": (
        retitled(INVOICES, "Lasku,Asiakas,Päivä,Summa"),
        retitled(PAYMENTS, "Maksu,Maksaja,Päivä,Summa"),
        RIGHT,
    ),
    "no headers": (INVOICES.partition("\n")[2], PAYMENTS.partition("\n")[2], RIGHT),
    "a due date": (column(INVOICES, "Due date", *["2026-04-30"] * 4), PAYMENTS, RIGHT),
    "names in capitals": (INVOICES, PAYMENTS.replace("Acme", "ACME."), RIGHT),
    "customer numbers": (*(re.sub("Bolt", "1044", t.replace("Acme", "1017")) for t in (INVOICES, PAYMENTS)), RIGHT),
    "numbers beside names": (column(INVOICES, "Customer no", 17, 17, 17, 44), PAYMENTS, RIGHT),
    "a title and a total": (f"Open items\n\n{INVOICES}Total,,,300.00\n", PAYMENTS, RIGHT),
    "one currency": (column(INVOICES, "Currency", *["EUR"] * 4), column(PAYMENTS, "Currency", "EUR", "EUR"), RIGHT),
    "either order will do": (
        INVOICES.replace("03-20", "12-20"),
        re.sub(r"2026-03-(..)", r"\1/03/2026", PAYMENTS),
        RIGHT,
    ),
    "a payer with no invoices": (INVOICES, PAYMENTS.replace("Bolt", "Crane"), RIGHT),
    "how and for what": (INVOICES, column(column(PAYMENTS, "Method", "ACH", "Card"), "Invoice", "I-2", "I-9"), RIGHT),
    "a payer's reference": (INVOICES, column(PAYMENTS, "Reference", "feb", "I-4"), RIGHT),
    "invoice numbers like dates": (
        INVOICES.replace("I-", "2026030"),
        PAYMENTS,
        [("P-1", "certain", ["20260301", "20260302"]), RIGHT[1]],
    ),
    "a value date that changes nothing": (
        INVOICES,
        column(PAYMENTS.replace("Date", "Booked"), "Cleared", "2026-03-09", "2026-03-06"),
        RIGHT,
    ),
    "account names": (APART.replace("Customer", "Account Name"), without_customers(PAYMENTS), NOBODYS),
    "no payers": (INVOICES, without_customers(PAYMENTS), ANYBODYS),
    "one payer blank": (INVOICES, PAYMENTS.replace("Acme", ""), ANYBODYS),
    "no customers at all": (without_customers(INVOICES), without_customers(PAYMENTS), ANYBODYS),
}


@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_files_need_no_flag(reconcile, name):
    invoices, payments, expected = ORDINARY[name]
    ran = reconcile(invoices, payments, "--json")
    assert (ran.status, matches(ran)) == (0, expected), ran.err


DOUBTFUL = {
    "--payments-date-order dmy": (INVOICES, re.sub(r"2026-03-(..)", r"\1/03/2026", PAYMENTS), RIGHT),
    "--invoices-column Open": (column(INVOICES, "Open", "40.10", "59.90", "20.00", "0.00"), PAYMENTS, RIGHT),
    "--payments-date-column Booked": (
        INVOICES,
        column(PAYMENTS.replace("Date", "Booked"), "Cleared", "2026-03-21", "2026-03-22"),
        RIGHT,
    ),
    "--invoices-date-column 'Due date'": (INVOICES.replace("Date", "Due date"), PAYMENTS, RIGHT),
    "--payments-negate": (INVOICES, re.sub(r",([\d.]+)\n", r",-\1\n", PAYMENTS), RIGHT),
    "--unknown-customers any": (INVOICES, PAYMENTS.replace("Acme", "Acme Ltd"), ANYBODYS),
    "--similar-names same": (INVOICES.replace("I-2,Acme", "I-2,Acme Ltd"), PAYMENTS, RIGHT),
    "--similar-names different": (APART.replace("Crane", "Acme GmbH"), PAYMENTS, NOBODYS),
    "--invoices-customer-column Nom": (APART.replace("Customer", "Nom"), without_customers(PAYMENTS), NOBODYS),
    "--invoices-customer-column Account": (
        column(APART.replace("Customer", "Account"), "Company", *["Us Ltd"] * 4),
        without_customers(PAYMENTS),
        NOBODYS,
    ),
    "--invoices-customer-column Konto": (
        column(APART.replace("Customer", "Konto"), "Contact", "Jo", "Jo", "Al", "Al"),
        without_customers(PAYMENTS),
        NOBODYS,
    ),
    "--invoices-skip-rows 6": (INVOICES + "I-1,Acme,2026-02-03,40.10\n", PAYMENTS, RIGHT),
    "--invoices-where 'Paid on='": (column(INVOICES, "Paid on", "", "", "2026-03-21", ""), PAYMENTS, RIGHT),
    "--payments-date-column Tag": (INVOICES, re.sub("2026-03-0", "4608", PAYMENTS).replace("Date", "Tag"), RIGHT),
    "--payments-ignore Posted": (
        INVOICES,
        PAYMENTS.replace("2026-03-", "Mar ").replace("Date", "Posted"),
        [("P-1", "ambiguous", ["I-3"]), RIGHT[1]],
    ),
    "--invoices-fill-down Customer": (INVOICES.replace("I-2,Acme", "I-2,"), PAYMENTS, RIGHT),
    "--invoices-skip-rows 5": (INVOICES.replace("Bolt", ""), PAYMENTS, RIGHT),
    "--invoices-customer-column Asiakas": (
        INVOICES.replace("Customer", "Asiakas"),
        without_customers(PAYMENTS),
        ANYBODYS,
    ),
    "--invoices-where Currency=EUR": (column(INVOICES, "Currency", "EUR", "EUR", "USD", "EUR"), PAYMENTS, RIGHT),
}


@pytest.mark.parametrize("flags", DOUBTFUL)
def test_a_doubt_is_a_question_that_its_flag_settles(reconcile, flags):
    invoices, payments, expected = DOUBTFUL[flags]
    asked = reconcile(invoices, payments, "--json")
    assert (asked.status, asked.out) == (2, "") and flags in asked.err
    ran = reconcile(invoices, payments, "--json", *shlex.split(flags))
    assert (ran.status, matches(ran)) == (0, expected), ran.err


@pytest.mark.parametrize(
    ("title", "customer", "payer"),
    [
        ("Received from", "Acme", "Acme Limited"),
        ("Description", "Acme", "FPS CREDIT ACME REF 221"),
        ("Auftraggeber", "Schäfer & Söhne KG", "SCHAEFER UND SOEHNE"),
        ("Customer", "0017", "17"),
    ],
)
def test_a_payer_whose_name_is_like_a_customers_is_asked_about(reconcile, title, customer, payer):
    payments = PAYMENTS.replace("Customer", title).replace("Acme", payer).replace("Bolt", "Crane")
    files = INVOICES.replace("Acme", customer), payments
    assert "--similar-names same" in reconcile(*files).err
    ran = reconcile(*files, "--json", "--similar-names", "same")
    assert matches(ran) == RIGHT and f"taking {payer!r} for {customer!r}" in ran.err


def test_a_date_that_will_be_written_out_is_never_guessed(reconcile, tmp_path):
    invoices, payments, _ = ORDINARY["either order will do"]
    assert "--payments-date-order mdy" in reconcile(invoices, payments, "--output", tmp_path / "out.csv").err


def test_one_table_is_not_matched_with_itself(cli, tmp_path):
    (tmp_path / "ledger.csv").write_text(INVOICES)
    assert "are the same rows" in cli("reconcile", tmp_path / "ledger.csv", tmp_path / "ledger.csv").err


def test_amounts_are_shown_with_equal_decimals(reconcile):
    assert " 100.00 " in reconcile(INVOICES, PAYMENTS.replace("100.00", "100").replace("7.50", "7")).out


def test_a_refund_among_the_methods_is_asked_about(reconcile):
    assert "minus-where Method=Refund" in reconcile(INVOICES, column(PAYMENTS, "Method", "Card", "Refund")).err


def test_a_flag_for_both_files_holds_for_those_that_have_its_column(reconcile, tmp_path):
    invoices = column(INVOICES, "Open", "40.10", "59.90", "20.00", "0.00")
    assert matches(reconcile(invoices, PAYMENTS, "--json", "--column", "Open", "--where", "Customer=Acme")) == RIGHT[:1]
    assert "'Owed' names no column" in reconcile(invoices, PAYMENTS, "--column", "Owed").err
    problem = Reconciliation.from_file(tmp_path / "invoices.csv", tmp_path / "payments.csv", invoices_column="Open")
    assert clew.best(problem).solution == {"P-1": ("I-1", "I-2")}


@pytest.mark.parametrize(
    ("invoices", "payments", "message"),
    [
        (
            INVOICES.replace("02-04", "02-30"),
            PAYMENTS,
            "invoices.csv, line 3, column 'Date': '2026-02-30' is not a date",
        ),
        (
            INVOICES.replace("Amount", "Amount (EUR)"),
            column(PAYMENTS, "Currency", "USD", "USD"),
            "different currencies",
        ),
        (INVOICES, "Payment,Amount\n", "payments.csv: there are no amounts"),
    ],
)
def test_bad_files(reconcile, invoices, payments, message):
    ran = reconcile(invoices, payments)
    assert ran.status == 2 and message in ran.err


def test_output_accounts_for_every_amount_once(reconcile, tmp_path):
    invoices, payments = INVOICES.replace("I-1", "=1+1"), PAYMENTS.replace("100.00", "99.80")
    for name in ("out.csv", "out.xlsx"):
        assert reconcile(invoices, payments, "--tolerance", "0.25", "--output", tmp_path / name).status == 0
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [(row["payment"], row["match"], row["invoice"], row["difference"]) for row in rows] == [
        ("P-1", "certain", "'=1+1", "-0.20"),
        ("P-1", "certain", "I-2", ""),
        ("P-2", "none", "", ""),
        ("", "unpaid", "I-3", ""),
        ("", "unpaid", "I-4", ""),
    ]
    assert [sum(Decimal(row[key] or 0) for row in rows) for key in ("paid", "amount")] == [Decimal("107.30"), 300]
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx").active["F2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    assert "overwrite" in reconcile(invoices, payments, "--output", tmp_path / "invoices.csv").err


def test_a_limit_or_ctrl_c_says_what_is_not_settled(reconcile, monkeypatch):
    files = [
        "id,customer,date,amount\n" + "".join("{},{},{},{}\n".format(*row) for row in rows)
        for rows in business_month(0)
    ]
    ran = reconcile(*files, "--json", "--node-limit", 300)
    assert ran.status == 3 and "Not settled: PAY-" in ran.err
    assert len(matches(ran)) == 60 and {"certain", "unsettled"} <= {verdict for _, verdict, _ in matches(ran)}

    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(verdicts.Group, "_find_rival", interrupted)
    ran = reconcile(INVOICES, PAYMENTS, "--json")
    assert ran.status == 130 and matches(ran)[0] == ("P-1", "unsettled", ["I-1", "I-2"])


def test_the_other_verbs_search_the_assignments(reconcile):
    assert reconcile(INVOICES, PAYMENTS, "--all").out == "P-1: I-1, I-2\nnothing\n"
