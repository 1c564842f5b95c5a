from decimal import Decimal

import pytest

import clew
from clew.problems import Reconciliation
from clew.problems.reconciliation.verify import verify

INVOICES = [("A", "Acme", "2026-03-02", "40.10"), ("B", "Acme", "2026-03-20", 59.9), ("C", "Bolt", None, 100)]
PAYMENTS = [("P", "Acme", "2026-03-21", 100), ("Q", None, "2026-03-09", Decimal("99.95"))]


def test_the_verifier_knows_each_rule():
    problem = Reconciliation(INVOICES, PAYMENTS, tolerance="0.05")
    assert verify(problem, {"P": ("A", "B"), "Q": ("C",)}, 2) and not verify(problem, {"Q": ("C",)}, 2)
    for wrong in ({"P": ("C",)}, {"Q": ("A", "B")}, {"P": ("A",)}, {"P": ()}, {"R": ("C",)}, {"P": ("D",)}):
        assert not verify(problem, wrong)
    assert not verify(Reconciliation(INVOICES, PAYMENTS), {"Q": ("C",)})
    assert not verify(Reconciliation(INVOICES, PAYMENTS, max_items=1), {"P": ("A", "B")})
    twice = Reconciliation(INVOICES, [("P", None, None, 100), ("Q", None, None, 100)])
    assert not verify(twice, {"P": ("C",), "Q": ("C",)})


def test_mappings_and_data_frames():
    pandas = pytest.importorskip("pandas")
    invoices = pandas.DataFrame(INVOICES, columns=["id", "customer", "date", "amount"])
    invoices["date"] = pandas.to_datetime(invoices["date"])
    result = Reconciliation(invoices, [{"id": 1, "date": "9 March 2026", "amount": 100}]).matches()
    assert (result.value, result.solution) == (1, ((1, "certain", ("C",)),))


def test_best_resumes_from_a_checkpoint(tmp_path):
    problem = Reconciliation(INVOICES, PAYMENTS, tolerance="0.05")
    for _ in range(2):
        assert clew.best(problem, checkpoint=tmp_path / "saved").solution == {"P": ("A", "B"), "Q": ("C",)}


def test_nothing_to_match_and_no_time_to_do_it():
    assert Reconciliation(INVOICES, []).matches().solution == ()
    assert [match.match for match in Reconciliation([], PAYMENTS).matches().solution] == ["none", "none"]
    with pytest.warns(clew.ClewWarning, match="time limit"):
        result = Reconciliation(INVOICES, PAYMENTS).matches(time_limit=0)
    assert [match.match for match in result.solution] == ["unsettled", "unsettled"]


@pytest.mark.parametrize(
    ("invoices", "keywords", "message"),
    [
        (INVOICES + INVOICES[:1], {}, "the id 'A' twice"),
        ([("A", 5)], {}, r"invoices\[0\] must be an id, a customer"),
        ([{"id": 1, "Customer": "Acme", "amount": 5}], {}, "may have customer and date"),
        ([*INVOICES, ("D", "", None, 1)], {}, "'D' has no customer"),
        ([("A", "Acme", "03/02/2026", 1)], {}, "could be"),
        ([("A", "Acme", None, "much")], {}, "not a number"),
        ("invoices.csv", {}, "must be rows"),
        (INVOICES, {"tolerance": -1}, "zero or more"),
    ],
)
def test_bad_input(invoices, keywords, message):
    with pytest.raises(clew.InputError, match=message):
        Reconciliation(invoices, PAYMENTS, **keywords)
