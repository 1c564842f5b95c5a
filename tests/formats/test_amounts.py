from decimal import Decimal, localcontext
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clew import InputError
from clew.formats.amounts import Numeric, Scale, exact, is_number, read_column, total


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        *((text, "1234.5") for text in ("1234.50", "1,234.50", "1.234,50", "1 234,50", "1\u202f234,5", "1'234.50")),
        *((text, "1234.5") for text in ("$1,234.50", "1.234,50 €", "EUR 1234,50", "R$ 1.234,50", "1.2345E+3")),
        *((text, "-45") for text in ("(45.00)", "45.00-", "-$45", "$-45", "$ (45.00)", "−45", "45.00 CR", "45,00- €")),
        *((text, "45") for text in ("+45", "45.00 DR", "45.-", "Fr. 45.–", "45,-", "'45", "４５", "45 kg", "045")),
        ("12,34,567.89", "1234567.89"),
        ("1,234,567", "1234567"),
        ("1.234.567", "1234567"),
        ("0,125", "0.125"),
        ("1234,567", "1234.567"),
        ("1.234", "1.234"),
        (".5", "0.5"),
    ],
)
def test_numbers_as_people_write_them(text, amount):
    assert exact(text, "amount") == Decimal(amount)


@pytest.mark.parametrize(
    "text",
    [
        *("", "-", "(45", "--45", "(-45)", "1,23,4", "1.2.3", "12 34", "12.05.2024", "2024-03-01"),
        *("INV-101", "A1", "1O0", "5%", "1/2", "nan", "inf", "1_000", "10²", "1e99999", "5m2"),
    ],
)
def test_what_is_no_number(text):
    assert not is_number(text)


@given(st.text("0123456789.,'() -+e$€CR", max_size=12))
def test_any_text_is_a_number_or_an_input_error(text):
    try:
        assert isinstance(exact(text, "amount"), int | Decimal)
    except InputError as error:
        assert str(error).startswith("amount")


@given(st.lists(st.integers(-(10**14), 10**14), min_size=1), st.sampled_from([",.", ".,", " ,", "'."]))
def test_a_column_reads_back_in_any_convention(cents, marks):
    amounts = [Decimal(each).scaleb(-2) for each in cents]
    assert read_column([f"{each:,}".translate(str.maketrans(",.", marks)) for each in amounts], str).amounts == amounts


def test_neighbours_and_the_flag_settle_a_number():
    assert read_column(["1.234", "5,50"], str).amounts[0] == 1234
    assert read_column(["1,234"], str, "comma").amounts == [Decimal("1.234")]
    assert read_column(["1,234"], str, "point").amounts == [1234]
    assert read_column([Numeric("1.234"), "5,50"], str).amounts[0] == Decimal("1.234")


@pytest.mark.parametrize(
    ("texts", "decimal", "message"),
    [
        (["500", "1,234"], None, "could be 1234 or 1.234"),
        (["1.234 €"], None, "decimal='comma'"),
        (["1.50", "2,50"], None, "implies a decimal comma, but '1.50'"),
        (["1.50"], "comma", "the other mark was chosen"),
        (["$5", "6", "7 €"], None, "another currency"),
        (["5 kg", "500 g"], None, "another currency or unit"),
        (["5"], "semicolon", "mark must be"),
    ],
)
def test_what_is_unclear_is_refused(texts, decimal, message):
    with pytest.raises(InputError, match=message):
        read_column(texts, str, decimal)


def test_arithmetic_ignores_the_decimal_context():
    with localcontext(prec=3):
        assert total([Decimal("1e30"), exact("(1,234.56)", "amount")]) == Fraction(10**32 - 123456, 100)
        assert str(123456 * Scale.of([Decimal("0.10")])) == "1234.56"
