"""`clew reconcile`"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any

import typer

from clew.errors import InputError, Interrupted, whole_number
from clew.formats.amounts import Amount, Scale, exact, total, written
from clew.formats.text import some
from clew.frontend import file_flags, sheets
from clew.frontend.deadline import Deadline
from clew.frontend.jsontext import to_json
from clew.frontend.options import Options, flag_of, searching
from clew.frontend.output import note, say
from clew.frontend.perform import Display, conclude, draw, perform
from clew.problems.reconciliation.files import read_month
from clew.problems.reconciliation.files.side import SIDES
from clew.problems.reconciliation.model import MATCHES, Entry, Match, Reconciliation, Verdict
from clew.result import Result, Status
from clew.run.wording import cut_short

DEFAULT_SECONDS = 30.0
HEADER = ("payment", "paid on", "paid", "match", "customer", "invoice", "dated", "amount", "difference")


@searching(Reconciliation)
@file_flags.reading("customer_column", "date_column", "date_order", *file_flags.LEDGER, "negate", files=SIDES)
def command(
    options: Options,
    layout: file_flags.Reading,
    invoices: Annotated[str, typer.Argument(help="A spreadsheet of the open invoices and credit notes.")],
    payments: Annotated[str, typer.Argument(help="A spreadsheet of the payments.")],
    max_items: Annotated[int | None, typer.Option(help="The most invoices of one payment.", metavar="N")] = None,
    tolerance: Annotated[str, typer.Option(help="Allow a sum this far from a payment.", metavar="AMOUNT")] = "0",
    unknown_customers: Annotated[
        str | None, typer.Option(help="Whose invoices a payer who has none may pay: any or none.", metavar="WHOSE")
    ] = None,
    similar_names: Annotated[
        str | None, typer.Option(help="Whether Acme and Acme Ltd are the same or different.", metavar="WORD")
    ] = None,
    output: file_flags.Output = None,
) -> int:
    """Match every payment to the invoices that it pays, and say which matches are certain.

    The search stops after 30 seconds, unless --time-limit says otherwise.

    A flag for reading is for both files. For one, write it as in --invoices-sheet or --payments-sheet.
    """
    if options.settings.get("time_limit") is None:
        options = replace(options, deadline=Deadline(DEFAULT_SECONDS))
    if output and options.flagged:
        raise InputError(f"--output writes the matches, so it does not go with {flag_of(options.goal)}")
    names = {"unknown_customers": unknown_customers, "similar_names": similar_names}
    month = read_month(invoices, payments, shows_dates=bool(output), **names | layout)
    paid = month.paid
    problem = Reconciliation(
        month.invoices,
        month.payments,
        tolerance=exact(tolerance, "--tolerance", paid.figures),
        max_items=None if max_items is None else whole_number("--max-items", max_items),
    )
    if options.flagged:
        return perform(problem, options, Display(line=_assignment))
    draw(problem, options)
    entries = problem.invoices + problem.payments
    with sheets.table_output(output, HEADER, paid.table, entries, paid.figures.mark, [invoices]) as write:
        result = _search(problem, options)
        statement = _Statement(problem, result.solution)
        for row in statement.rows() if output else ():
            write(row)
    if options.json:
        print("\n".join(to_json(match._asdict()) for match in result.solution))
    else:
        say(f"{sheets.aligned(statement.table())}\n{statement.summary()}")
    if result.status is not Status.COMPLETE:
        note(statement.unsettled())
    return conclude(result)


def _search(problem: Reconciliation, options: Options) -> Result:
    try:
        return problem.matches(**options.keywords())
    except Interrupted as interruption:
        note(f"warning: {cut_short(MATCHES, Status.INTERRUPTED, None)}")
        return interruption.result


def _assignment(solution: dict[Any, tuple[Any, ...]]) -> str:
    return "; ".join(f"{payment}: {', '.join(invoices)}" for payment, invoices in solution.items()) or "nothing"


class _Statement:
    """The matches as a bookkeeper reads them."""

    def __init__(self, problem: Reconciliation, matches: Sequence[Match]) -> None:
        scale = Scale.of([entry.amount for entry in problem.invoices + problem.payments])

        def padded(entry: Entry) -> Entry:
            """Give every amount as many decimals as any has."""
            return entry._replace(amount=scale.whole(entry.amount) * scale)

        unpaid = {invoice.id: padded(invoice) for invoice in problem.invoices}
        self._lines = [
            (padded(payment), match.match, [unpaid.pop(name) for name in match.invoices])
            for payment, match in zip(problem.payments, matches, strict=True)
        ]
        self._unpaid = [invoice for invoice in unpaid.values() if invoice.amount]

    def table(self) -> list[list[sheets.Cell]]:
        """Make a row for each payment, without the columns that are empty."""
        rows: list[list[sheets.Cell]] = [["payment", "customer", "paid", "difference", "match", "invoices"]]
        for payment, verdict, invoices in self._lines:
            customer, names = (invoices or [payment])[0].customer, ", ".join(str(each.id) for each in invoices)
            gap = _difference(payment, invoices)
            rows.append([str(payment.id), str(customer or ""), payment.amount, gap, verdict.value, names])
        filled = [at for at, (_, *cells) in enumerate(zip(*rows, strict=True)) if set(cells) != {""}]
        return [[row[at] for at in filled] for row in rows]

    def rows(self) -> Iterator[list[sheets.Cell]]:
        """Make a row for each paid invoice and for what is left. Each amount stands once, so that columns add up."""
        for payment, verdict, invoices in self._lines:
            name, day, amount = _cells(payment)
            for place, invoice in enumerate(invoices):
                paid, gap = ("", "") if place else (amount, _difference(payment, invoices))
                yield [name, day, paid, verdict.value, str(invoice.customer or ""), *_cells(invoice), gap]
            if not invoices:
                yield [name, day, amount, verdict.value, str(payment.customer or ""), "", "", "", ""]
        for invoice in self._unpaid:
            yield ["", "", "", "unpaid", str(invoice.customer or ""), *_cells(invoice), ""]

    def summary(self) -> str:
        counts = Counter(verdict for _, verdict, _ in self._lines)
        verdicts = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in Verdict if counts[verdict])
        unmatched = [payment for payment, _, invoices in self._lines if not invoices]
        left = f"{_counted(unmatched, 'payment')} and {_counted(self._unpaid, 'invoice')}"
        return f"{len(self._lines):,} payment{'s' * (len(self._lines) > 1)}: {verdicts}. Left: {left}."

    def unsettled(self) -> str:
        names = [str(payment.id) for payment, verdict, _ in self._lines if verdict is Verdict.UNSETTLED]
        doubt = (
            f"Not settled: {some(names)}"
            if names
            else "All are settled, but an ambiguous one may have a likelier match"
        )
        return f"{doubt}. A longer --time-limit, a lower --max-items or each payment's customer would help."


def _cells(entry: Entry) -> list[sheets.Cell]:
    return [str(entry.id), entry.date or "", entry.amount]


def _difference(payment: Entry, invoices: list[Entry]) -> Amount | str:
    """Return how much more was paid than was owed, or a blank if nothing."""
    scale = Scale.of([entry.amount for entry in (payment, *invoices)])
    gap = scale.whole(payment.amount) - sum(scale.whole(invoice.amount) for invoice in invoices)
    return gap * scale if gap and invoices else ""


def _counted(entries: list[Entry], noun: str) -> str:
    amount = f" ({written(total([entry.amount for entry in entries]))})" if entries else ""
    return f"{len(entries):,} {noun}{'s' * (len(entries) != 1)}{amount}"
