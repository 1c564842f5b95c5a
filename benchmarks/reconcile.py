"""Reconciling made-up months: against brute force, at ten times the size, and with no customers in the payments.

`python -m benchmarks reconcile [months | growth | nameless]`
"""

import sys
import time
import warnings
from collections import Counter
from itertools import combinations, compress
from statistics import median

from pysat.card import CardEnc
from pysat.solvers import Cadical195

from benchmarks.harness import ROOT, in_fresh_process, table
from clew.problems import Reconciliation

sys.path.insert(0, str(ROOT / "tests"))

from support.months import business_month

MONTHS, MAX_ITEMS, FEE, SECONDS = 20, 6, 50, 30


def settle(month, fees):
    start = time.process_time()
    result = Reconciliation(*month, tolerance=FEE * fees, max_items=MAX_ITEMS).matches(time_limit=SECONDS)
    return time.process_time() - start, result


def every_candidate(invoices, payments, tolerance):
    """Add up every subset of each customer's invoices. Yield a payment's id with each subset that it could pay."""
    for customer in {invoice[1] for invoice in invoices}:
        own = [invoice for invoice in invoices if invoice[1] == customer and invoice[3]]
        paying = [payment for payment in payments if payment[1] in (None, customer)]
        wanted = {payment[3] + gap for payment in paying for gap in range(-tolerance, tolerance + 1)}
        for size in range(1, MAX_ITEMS + 1) if paying else ():
            sums = map(sum, combinations([invoice[3] for invoice in own], size))
            for subset in compress(combinations(own, size), map(wanted.__contains__, sums)):
                ids, _, days, amounts = zip(*subset, strict=True)
                for name, _, day, amount in paying:
                    if abs(sum(amounts) - amount) <= tolerance and max(days) <= day:
                        yield name, frozenset(ids)


def certain_by_brute_force(invoices, payments, tolerance):
    """Return the certain matches. All the payments of these months can be matched, so CaDiCaL must match them all."""
    candidates = dict(enumerate(every_candidate(invoices, payments, tolerance), 1))
    of_payment, of_invoice, top = {}, {}, len(candidates)
    for variable, (payment, subset) in candidates.items():
        of_payment.setdefault(payment, []).append(variable)
        for invoice in subset:
            of_invoice.setdefault(invoice, []).append(variable)
    with Cadical195(bootstrap_with=list(of_payment.values())) as solver:
        for rivals in (*of_payment.values(), *of_invoice.values()):
            at_most_one = CardEnc.atmost(rivals, top_id=top)
            solver.append_formula(at_most_one.clauses)
            top = max(top, at_most_one.nv)
        assert len(of_payment) == len(payments) and solver.solve()
        taken = [variable for variable in solver.get_model() if variable in candidates]
        return {candidates[variable] for variable in taken if not solver.solve([-variable])}


def checked_row(fees, named, months):
    seconds, counts = [], Counter()
    for seed in range(months):
        month = business_month(seed, fees=fees, named=named)
        spent, result = settle(month, fees)
        seconds.append(spent)
        counts.update(str(match.match) for match in result.solution)
        counts["cut short"] += result.status != "complete"
        # With fees and no customers, there are too many candidates for CaDiCaL.
        if named or not fees:
            certain = {(name, frozenset(paid)) for name, verdict, paid in result.solution if verdict == "certain"}
            truth = certain_by_brute_force(*month, FEE * fees)
            counts.update(missed=len(truth - certain), wrong=len(certain - truth))
    totals = (counts.get(name) for name in ("certain", "ambiguous", "missed", "wrong", "cut short"))
    return "yes" if fees else "no", *totals, median(seconds), max(seconds)


def checked(title, named, count):
    header = (
        "Fees",
        "Certain",
        "Ambiguous",
        "Certain, but missed",
        "Wrongly certain",
        "Cut short",
        "Median s",
        "Most s",
    )
    settle(business_month(0), False)
    table(f"{count} {title}; processor time", header, (checked_row(fees, named, count) for fees in (False, True)))


def months():
    checked("months of 400 invoices and 60 payments", True, MONTHS)


def nameless():
    checked(f"months whose payments name no customer, with a limit of {SECONDS} s", False, 5)


def growth_row(fees):
    """The large month is ten small ones together, and is compared with their mean."""
    imports = "import tracemalloc; from benchmarks.reconcile import business_month, settle\n"
    code = """settle(business_month(0), False)
month = business_month({}, {}, {fees})
seconds = min(settle(month, {fees})[0] for _ in range(3))
tracemalloc.start(); settle(month, {fees}); print(seconds, tracemalloc.get_traced_memory()[1] / 1e6)"""

    def measure(seed, scale):
        return [*map(float, in_fresh_process(imports + code.format(seed, scale, fees=fees))[0].split())]

    small_time, small_memory = (sum(each) / 10 for each in zip(*(measure(seed, 1) for seed in range(10)), strict=True))
    seconds, memory = measure(0, 10)
    return (
        "yes" if fees else "no",
        small_time,
        seconds,
        seconds / small_time,
        small_memory,
        memory,
        memory / small_memory,
    )


def growth():
    header = ("Fees", "One month, s", "Ten times, s", "Ratio", "One month, MB", "Ten times, MB", "Ratio")
    table("Ten times the customers, invoices and payments", header, map(growth_row, (False, True)))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for part in sys.argv[1:] or ("months", "growth", "nameless"):
        {"months": months, "growth": growth, "nameless": nameless}[part]()
