from datetime import date, datetime

import pytest

import clew
from clew.formats.dates import are_dates, as_dates, readings

SPELLINGS = """2026-03-02|2026/3/2|2026.03.02|2026-03-02T23:10:00-05:00|2026-03-02 00:00:00|20260302|02.03.2026|2.3.26
2. 3. 2026|2 Mar 2026|02-Mar-26|02MAR2026|March 2, 2026|Mon, 2nd March 2026 10:00 PM|2026-Mar-02|2. März 2026
2 mars 2026|2 de marzo de 2026|2 марта 2026 г.|2026年3月2日
Mar 2, 26|2026 03 02|20260302 23:10|Mar-02-2026|Mon Mar 02 10:00:00 UTC 2026"""


@pytest.mark.parametrize("text", SPELLINGS.replace("\n", "|").split("|"))
def test_usual_spellings(text):
    assert as_dates([text, ""], str) == [date(2026, 3, 2), None] and are_dates([text])


@pytest.mark.parametrize(
    ("texts", "first"),
    [
        (["03/02/2026", "25/02/2026"], date(2026, 2, 3)),
        (["03/02/2026 9:15 AM", "2/25/2026"], date(2026, 3, 2)),
        (["03-02-26", "25-02-26"], date(2026, 2, 3)),
        (["Tue 03/02/2026", "2026-01-01", "13/01/2026"], date(2026, 2, 3)),
        (["03.02.2026", "02.25.2026"], date(2026, 3, 2)),
        (["03022026", "25022026"], date(2026, 2, 3)),
        (["25/03/26"], date(2026, 3, 25)),
        (["03/03/2026"], date(2026, 3, 3)),
        (["46083"], date(2026, 3, 2)),
    ],
)
def test_a_column_settles_its_order(texts, first):
    assert as_dates(texts, str)[0] == first


def test_what_a_column_leaves_open():
    assert [*readings(["26/03/02", "26/03/15"], str)] == ["dmy", "ymd"]
    assert readings(["03/02/2026"], str, "mdy") == {"mdy": [date(2026, 3, 2)]}
    assert readings(["25/02/2026"], str, "mdy") == {"dmy": [date(2026, 2, 25)]}


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["03/02/2026"], "could be 2026-02-03 or 2026-03-02"),
        (["25/02/2026", "02/25/2026"], "^1: .* another order than '25/02/2026'"),
        (["2026-02-30"], "is not a date"),
        (["2026-13-02"], "is not a date"),
        (["yesterday"], "is not a date"),
        ([20260302], "must be a date"),
    ],
)
def test_bad_dates(values, message):
    with pytest.raises(clew.InputError, match=message):
        as_dates(values, str)


def test_a_program_may_pass_dates_and_times():
    assert as_dates([datetime(2026, 3, 2, 23), date(2026, 3, 3), None], str) == [
        date(2026, 3, 2),
        date(2026, 3, 3),
        None,
    ]
