"""Made-up months of invoices and payments, and what brute force says of them. Amounts are whole cents."""

import random
from datetime import date, timedelta
from itertools import combinations

FIRST_DAY = date(2026, 2, 1)


def small_month(seed):
    """Return invoices, payments and keywords, dense with equal amounts, credit notes and near misses."""
    rng = random.Random(seed)
    customers, top, days = "AB"[: rng.randint(1, 2)], rng.choice((3, 8, 30)), rng.choice((1, 4, 9))
    unit, nameless, undated = rng.choice((1, 1, 100)), rng.choice((0, 0, 0.3, 1)), rng.choice((0, 0, 0.2))

    def day(later):
        return None if rng.random() < undated else FIRST_DAY + timedelta(rng.randrange(days) + later)

    invoices = [
        (f"I{number}", rng.choice(customers), day(0), unit * rng.randint(0, top) * rng.choice((1, 1, 1, 1, 1, -1)))
        for number in range(rng.randint(1, 9))
    ]
    payments = []
    for number in range(rng.randint(1, 5)):
        customer = rng.choice(invoices)[1]
        own = [invoice[3] for invoice in invoices if invoice[1] == customer]
        amount = sum(rng.sample(own, rng.randint(1, min(4, len(own))))) - rng.choice((0, 0, 0, 1))
        payments.append((f"P{number}", None if rng.random() < nameless else customer, day(days // 2), amount))
    return invoices, payments, {"tolerance": rng.choice((0, 0, 1, 2)), "max_items": rng.choice((None, None, 1, 2, 3))}


def business_month(seed, scale=1, fees=False, named=True):
    """Return 400 invoices of 40 customers and 60 payments of up to six of them, or `scale` times as many of each.

    A few customers have many invoices. Some amounts are round, repeated or credits. With `fees`, a quarter of the
    payments are up to 50 cents short.
    """
    invoices, payments = [], []
    for region in range(scale):
        rng = random.Random(seed + region)
        bills = {f"Customer {region}-{rank}": [] for rank in range(40)}
        usual = {customer: rng.lognormvariate(10.7, 0.6) for customer in bills}
        for customer in [*bills, *bills, *rng.choices([*bills], [1 / (3 + rank) for rank in range(40)], k=320)]:
            amount, kind = 1_000 + int(rng.lognormvariate(0, 0.8) * usual[customer]), rng.random()
            if kind < 0.1:
                amount = round(amount, -3)
            elif kind < 0.17 and bills[customer]:
                amount = rng.choice(bills[customer])[3]
            elif kind < 0.2:
                amount //= -4
            invoices.append(
                (f"INV-{len(invoices) + 1}", customer, FIRST_DAY + timedelta(rng.randrange(-20, 52)), amount)
            )
            bills[customer].append(invoices[-1])
        while len(payments) < 60 * (region + 1):
            customer, day = rng.choice(invoices[-400:])[1], FIRST_DAY + timedelta(rng.randrange(28, 59))
            due = [invoice for invoice in bills[customer] if invoice[2] <= day]
            paid = rng.sample(due, min(len(due), rng.choice((1, 1, 2, 2, 3, 3, 4, 4, 5, 6))))
            fee = rng.choice((0, 0, 0, rng.randint(1, 50)))
            if (amount := sum(invoice[3] for invoice in paid)) >= 1_000:
                bills[customer] = [invoice for invoice in bills[customer] if invoice not in paid]
                payments.append((f"PAY-{len(payments) + 1}", customer if named else None, day, amount - fee * fees))
    return invoices, payments


def subsets_for(payment, invoices, tolerance=0, max_items=None):
    """List the sets of invoices that one payment could be for, by trying them all."""
    _, payer, day, amount = payment
    found = []
    for customer in {invoice[1] for invoice in invoices if payer in (None, invoice[1])}:
        due = [each for each in invoices if each[1] == customer and each[3] and not (day and each[2] and each[2] > day)]
        ids, amounts = [each[0] for each in due], [each[3] for each in due]
        for size in range(1, (max_items or len(due)) + 1):
            subsets = zip(combinations(ids, size), map(sum, combinations(amounts, size)), strict=True)
            found += [frozenset(subset) for subset, total in subsets if abs(total - amount) <= tolerance]
    return found


def assignments(choices, paid=frozenset()):
    """Yield every way to give each payment one of its `choices` or nothing, with no invoice paid twice."""
    if not choices:
        yield ()
        return
    for subset in [*choices[0], frozenset()]:
        if paid.isdisjoint(subset):
            yield from ((subset, *rest) for rest in assignments(choices[1:], paid | subset))


def brute_force(invoices, payments, tolerance=0, max_items=None):
    """Return each payment's verdict and likeliest invoices, by its id."""
    every = list(assignments([subsets_for(payment, invoices, tolerance, max_items) for payment in payments]))
    most = max(sum(map(bool, each)) for each in every)
    optimal = [each for each in every if sum(map(bool, each)) == most]
    amounts = {invoice[0]: invoice[3] for invoice in invoices}
    days = {invoice[0]: invoice[2] or date.min for invoice in invoices}
    ages = {name: age for age, name in enumerate(sorted(days, key=days.get))}
    turns = sorted(range(len(payments)), key=lambda at: payments[at][2] or date.max)

    def unlikeliness(assignment):
        matched = [(turn, payments[at][3], assignment[at]) for turn, at in enumerate(turns) if assignment[at]]
        ranks = sorted((sum(map(amounts.get, subset)) != amount, len(subset), turn) for turn, amount, subset in matched)
        return ranks, [(sorted(map(days.get, each)), sorted(map(ages.get, each))) for _, _, each in matched]

    truth = {}
    for payment, likeliest, seen in zip(
        payments, min(optimal, key=unlikeliness), zip(*optimal, strict=True), strict=True
    ):
        truth[payment[0]] = "ambiguous" if len(set(seen)) > 1 else "certain" if likeliest else "none", likeliest
    return truth
