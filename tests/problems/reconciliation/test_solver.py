import os
import random
from collections import Counter
from datetime import date, timedelta

import pytest
from support.months import assignments, brute_force, business_month, small_month, subsets_for

import clew
from clew.problems import Reconciliation
from clew.problems.reconciliation.solver import packing, payments, sums, verdicts

SEEDS = 20_000 if os.environ.get("CLEW_THOROUGH") else 200
DAY = date(2026, 3, 1)


def found(problem, **limits):
    return {name: (verdict, frozenset(paid)) for name, verdict, paid in problem.matches(**limits).solution}


def late(solve):
    """Hold backtracking up, so that it answers only where the clauses cannot."""

    def solve_late(*arguments):
        yield from [0] * 150
        return (yield from solve(*arguments))

    return solve_late


@pytest.fixture(params=["as tuned", "some unlisted", "most unlisted", "clauses", "clauses, some unlisted"])
def tuning(request, monkeypatch):
    """Make small months take the paths of large ones."""
    if "clauses" in request.param:
        monkeypatch.setattr(packing.Packing, "solve", late(packing.Packing.solve))
    if "unlisted" in request.param:
        monkeypatch.setattr(payments, "MOST_LISTED", 3 if "some" in request.param else 0)
        monkeypatch.setattr(packing, "FIRST_RESTART", 2)
        monkeypatch.setattr(verdicts, "NODES_PER_TURN", 1)
        monkeypatch.setattr(sums, "MODULUS", 20)
        monkeypatch.setattr(sums, "MOST_TAILS", 12)
    return request.param


def test_verdicts_and_likeliest_invoices_are_those_of_brute_force(tuning):
    seen = Counter()
    for seed in range(SEEDS):
        *month, keywords = small_month(f"{tuning} {seed}")
        truth = brute_force(*month, **keywords)
        assert found(Reconciliation(*month, **keywords)) == truth, seed
        seen.update(verdict for verdict, _ in truth.values())
    assert min(seen["certain"], seen["ambiguous"], seen["none"]) > SEEDS / 4


@pytest.mark.filterwarnings("ignore::clew.ClewWarning")
def test_a_search_cut_short_at_any_node_claims_nothing_false(tuning):
    partial = 0
    for seed in range(SEEDS // 10):
        *month, keywords = small_month(f"cut {tuning} {seed}")
        problem, truth = Reconciliation(*month, **keywords), brute_force(*month, **keywords)
        nodes = problem.matches().nodes
        for limit in range(0, nodes, 1 + nodes // 25):
            matches = found(problem, node_limit=limit)
            for name, (verdict, paid) in matches.items():
                assert verdict in ("unsettled", truth[name][0]), (seed, limit)
                assert verdict not in ("certain", "none") or paid == truth[name][1], (seed, limit)
            partial += len({verdict == "unsettled" for verdict, _ in matches.values()}) == 2
    assert partial > 2


def test_the_model_has_the_assignments_of_brute_force():
    for seed in range(60):
        invoices, paying, keywords = small_month(seed)
        problem = Reconciliation(invoices[:6], paying[:3], **keywords)
        every = list(assignments([subsets_for(payment, invoices[:6], **keywords) for payment in paying[:3]]))
        listed = clew.solutions(problem, engine="python")
        assert Counter(tuple(frozenset(one.get(each[0], ())) for each in paying[:3]) for one in listed) == Counter(
            every
        )
        most = max(sum(map(bool, each)) for each in every)
        assert clew.best(problem).value == clew.best(problem, engine="python").value == most


def test_the_oldest_invoices_go_by_their_days_and_not_their_rows():
    later = DAY + timedelta(1)
    invoices = [("a", "A", DAY, 7), ("b", "A", later, 3), ("c", "A", DAY, 6), ("d", "A", DAY, 4)]
    assert found(Reconciliation(invoices, [("P", "A", later, 10)])) == {"P": ("ambiguous", {"c", "d"})}


def test_sums_of_many_items_are_all_found():
    for seed in range(12):
        rng = random.Random(seed)
        amounts = [rng.choice((1, 100, 1000)) * rng.randint(-9, 60) for _ in range(13)]
        invoices = [(number, "A", None, amount) for number, amount in enumerate(amounts)]
        paying = [("P", "A", None, sum(rng.sample(amounts, rng.randint(6, 11))))]
        assert found(Reconciliation(invoices, paying, tolerance=seed % 3)) == brute_force(invoices, paying, seed % 3)


@pytest.mark.parametrize("fees", [False, True])
def test_a_whole_month_is_settled(fees):
    invoices, paying = business_month(1, fees=fees)
    matches = found(Reconciliation(invoices, paying, tolerance=50 * fees, max_items=6))
    assert all(paid for _, paid in matches.values())
    for customer, count in Counter(invoice[1] for invoice in invoices).items():
        if count <= 16:
            own = [[entry for entry in entries if entry[1] == customer] for entries in (invoices, paying)]
            assert brute_force(*own, 50 * fees, 6).items() <= matches.items()


@pytest.mark.parametrize(("each", "count", "named"), [(1, 41, True), (3, 14, True), (1, 41, False)])
def test_one_payment_too_many_for_equal_invoices_takes_no_search_of_their_orders(each, count, named):
    invoices = [(number, "A" if named else number, DAY + timedelta(number), 50) for number in range(40)]
    paying = [(number, "A" if named else None, DAY + timedelta(50 + number), 50 * each) for number in range(count)]
    result = Reconciliation(invoices, paying).matches(node_limit=100_000)
    assert {match.match for match in result.solution} == {"ambiguous"}
    assert [invoice for match in result.solution for invoice in match.invoices] == list(range(each * (count - 1)))


def test_a_statement_with_no_customers_and_stray_lines_is_settled():
    invoices, paying = business_month(1, named=False)
    rng = random.Random(1)
    paying += [(f"stray {at}", *each[1:3], rng.randrange(1_000, 400_000)) for at, each in enumerate(paying[:10])]
    paying += [(f"again {at}", *each[1:]) for at, each in enumerate(paying[10:13])]
    assert Reconciliation(invoices, paying, max_items=4).matches(node_limit=150_000).status == "complete"


def test_round_invoices_are_soon_shown_not_to_make_an_odd_payment():
    rng = random.Random(0)
    invoices = [(number, "A", DAY, 100 * rng.randint(10, 5000)) for number in range(80)] + [("odd", "A", DAY, 12_301)]
    assert found(Reconciliation(invoices, [("P", "A", DAY, 5_000_050)]), node_limit=10_000)["P"][0] == "none"


def test_a_hard_customer_holds_up_no_other():
    rng = random.Random(0)
    invoices = [(number, "Hard", DAY, rng.getrandbits(70)) for number in range(60)] + [("easy", "Easy", DAY, 5)]
    paying = [("P", "Hard", DAY, 15 << 70), ("Q", "Easy", DAY, 5)]
    with pytest.warns(clew.ClewWarning, match="node limit"):
        matches = found(Reconciliation(invoices, paying), node_limit=20_000)
    assert matches == {"P": ("unsettled", set()), "Q": ("certain", {"easy"})}
