import pytest

from clew import InputError
from clew.formats.knapsacks import read_knapsacks
from clew.formats.questions import Question


@pytest.fixture
def read(tmp_path):
    def read(title, cells, **keywords):
        rows = zip(("tent;40;200", "stove;30;150", "lamp;10;90"), cells.split("|"), strict=True)
        (tmp_path / "items.csv").write_text("\n".join([f"Item;Value;Cost;{title}", *map(";".join, rows)]), "utf-8")
        return read_knapsacks(tmp_path / "items.csv", **keywords)[0]

    return read


@pytest.mark.parametrize(
    ("title", "cells"),
    [
        ("Owner", "Ann|Ann|Bo"),
        ("Jahr", "2025|2026|2025"),
        ("Quantity", "1|1|1"),
        ("Hours", "8|8|8"),
        ("Kumuliert", "200|350|440"),
        ("Quote", "0.2|0.2|0.111"),
        ("Qty;Unit cost", "2;100|3;50|1;90"),
    ],
)
def test_an_ordinary_column_needs_no_question(read, title, cells):
    instance = read(title, cells)
    assert (instance.values.amounts, instance.weights.amounts) == ([40, 30, 10], [200, 150, 90])
    assert instance.quantities is instance.required is None


@pytest.mark.parametrize(
    ("title", "cells", "answer", "field", "expected"),
    [
        ("Bestand", "0|3|2", {"quantity_column": "Bestand"}, "quantities", [0, 3, 2]),
        ("Quantity", "3|3|3", {"quantity_column": "Quantity"}, "quantities", [3, 3, 3]),
        ("Pakollinen", "kyllä|ei|ei", {"require_where": ["Pakollinen=kyllä"]}, "required", [True, False, False]),
        ("Number", "4|2|2", {"quantity_column": "Number"}, "quantities", [4, 2, 2]),
        ("Vaatii", "|tent|stove", {"ignore": ["Vaatii"]}, "required", None),
        ("Exigence", "Requis|Utile|Utile", {"require_where": ["Exigence=Requis"]}, "required", [True, False, False]),
        ("Vorrat", "101|104|108", {"quantity_column": "Vorrat"}, "quantities", [101, 104, 108]),
        ("Fertig", "2026-01-04||", {"where": ["Fertig="]}, "ids", ["stove", "lamp"]),
        ("Must", "|x|", {"require_where": ["Must=x"]}, "required", [False, True, False]),
        ("Lager", "1|0|1", {"where": ["Lager=1"]}, "ids", ["tent", "lamp"]),
        ("Tunnit", "120|300|45", {"ignore": ["Tunnit"]}, "ids", ["tent", "stove", "lamp"]),
    ],
)
def test_a_column_that_may_change_the_answer_is_asked_about(read, title, cells, answer, field, expected):
    with pytest.raises(Question, match=title) as asked:
        read(title, cells)
    assert answer in [each.keywords for each in asked.value.answers]
    assert getattr(read(title, cells, **answer), field) == expected


def test_a_short_run_in_the_first_column_may_be_quantities(tmp_path):
    rows = [f"{n};thing {n};{7 * n % 11};{20 + 3 * n}" for n in range(1, 6)]
    (path := tmp_path / "items.csv").write_text("\n".join(["Kpl;Name;Value;Cost", *rows[:3]]))
    with pytest.raises(Question, match="'Kpl'"):
        read_knapsacks(path)
    path.write_text("\n".join(["Rivi;Name;Value;Cost", *rows]))
    assert read_knapsacks(path)[0].values.amounts == [7, 3, 10, 6, 2]


def test_a_choice_of_columns_settles_their_rivals_but_not_quantities(read):
    assert read("Hours", "12|30|4", weight_column="Hours").weights.amounts == [12, 30, 4]
    with pytest.raises(Question, match="Menge"):
        read("Menge", "2|3|1", value_column="Value", weight_column="Cost")


def test_a_capacity_is_in_the_unit_of_the_weights(read):
    instance = read("Dauer", "1:30|0:45|2:00", weight_column="Dauer")
    assert (instance.weights.amounts, instance.limit("3:00")) == ([90, 45, 120], 180)
    with pytest.raises(InputError, match="write '3' as h:mm"):
        instance.limit(3)
    with pytest.raises(InputError, match="another currency or unit"):
        read("Mass (g)", "500|900|100", weight_column="D").limit("2 kg")
