"""Matches of a ledger as a bookkeeper reads them: by id and row, with a word on whether there are others."""

import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import clew
from clew.formats.amounts import Amount, Scale, total, written
from clew.formats.ledgers import Ledger
from clew.frontend.options import Options
from clew.frontend.output import note
from clew.frontend.sheets import Cell, aligned
from clew.problems.subset_sum.model import SubsetSum
from clew.result import Status
from clew.search.request import Keywords
from clew.view.text import printable

# How long the other matches are counted, once the answer is known.
COUNTING_SECONDS = 2.5
COUNTING: Keywords = {"node_limit": 100_000_000, "time_limit": COUNTING_SECONDS, "progress": False}


class Matches:
    """Shows the matches of one ledger and target. `write` takes the rows of a CSV file."""

    def __init__(self, ledger: Ledger, target: Amount) -> None:
        self.ledger, self.target, self.amounts = ledger, target, ledger.figures.amounts
        self.header = ["row" if ledger.rows else "item", *["id"] * bool(ledger.ids), "amount"]
        self.write: Callable[[Sequence[Cell]], object] = lambda row: None
        self._indexes: dict[Any, int] = {name: at for at, name in enumerate(ledger.ids or range(len(self.amounts)))}
        self._uses = Counter(self.amounts)

    def rows(self, match: Sequence[Any]) -> list[list[Any]]:
        ids, rows = self.ledger.ids, self.ledger.rows
        indexes = (self._indexes[name] for name in match)
        return [[rows[at].line if rows else at + 1, *([ids[at]] if ids else []), self.amounts[at]] for at in indexes]

    def save(self, number: int, match: Sequence[Any]) -> None:
        for row in self.rows(match):
            self.write([number, *row])

    def about(self, match: Sequence[Any]) -> dict[str, Any]:
        """Return what JSON says of a match besides its ids."""
        rows = self.rows(match)
        places = {"rows": [row[0] for row in rows]} if self.ledger.rows else {}
        return {**places, "amounts": [row[-1] for row in rows], "total": total([row[-1] for row in rows])}

    def line(self, match: Sequence[Any]) -> str:
        rows = self.rows(match)
        terms = " + ".join(map(self._term, rows)) or "nothing"
        return f"{terms if self.ledger.ids else terms.replace('+ -', '- ')} = {self._total(rows)}"

    def block(self, match: Sequence[Any], title: str) -> str:
        """Write a match as a small table, or on one line if its amounts came from no rows."""
        if not self.ledger.rows or not match:
            return self.line(match)
        rows = self.rows(match)
        heading = f"{title}: {len(rows):,} item{'s' * (len(rows) > 1)}, total {self._total(rows)}"
        return f"{heading}\n{aligned([self.header, *rows], '  ')}"

    def explain_none(self, problem: SubsetSum) -> None:
        """Suggest what to try. A spreadsheet often holds more decimals than it shows."""
        shown = Scale(10 ** max(2, Scale.of([self.target]).places or 0), None)
        for name, at in self._indexes.items():
            if self.ledger.rows and shown.whole(self.amounts[at]) * shown != self.amounts[at]:
                note(f"Row {self.rows([name])[0][0]} holds {written(self.amounts[at])}: more decimals than the target.")
                break
        if not problem.nearest:
            note("Try --nearest for the closest sum, or --tolerance to allow a difference.")

    def _term(self, row: list[Any]) -> str:
        if self.ledger.ids:
            return f"{printable(row[1])} ({written(row[-1])})"
        return written(row[-1]) + f" ({self.header[0]} {row[0]})" * bool(self.ledger.rows or self._uses[row[-1]] > 1)

    def _total(self, rows: list[list[Any]]) -> str:
        amount = total([row[-1] for row in rows])
        scale = Scale.of([amount, self.target])
        gap = scale.whole(amount) - scale.whole(self.target)
        return written(amount) + f", {written(abs(gap) * scale)} {'over' if gap > 0 else 'short'}" * bool(gap)


def count_briefly(problem: SubsetSum, known: int, options: Options) -> tuple[int, bool]:
    """Return how many matches there are at least, given that there are `known`, and whether that is all of them."""
    keywords = COUNTING.copy()
    keywords.update({"memory_limit": options.settings.get("memory_limit"), "workers": options.settings.get("workers")})
    if (left := options.deadline.left()) is not None:
        keywords["time_limit"] = min(COUNTING_SECONDS, left)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", clew.ClewWarning)
        try:
            result = clew.count(problem, **keywords)
        except clew.Interrupted as interruption:  # The answer is known, and must not be lost for the sake of a remark.
            result = interruption.result
    return max(known, result.count), result.status is Status.COMPLETE


def uniqueness(count: int, complete: bool, shown: int, near: bool) -> str:
    """Say whether a match, or if `near` the closest subset, can be relied on."""
    if count == 1 and not complete:
        return "Other combinations were not ruled out: --count settles it."
    if count == 1:
        return "No other combination comes as close." if near else "This is the only match."
    number = f"{count:,}" if count < 10**15 else f"10^{len(str(count)) - 1}"
    number = number if complete and count < 10**15 else f"at least {number}"
    advice = " Narrow them with --max-items, or list them with --all." * (count > shown)
    fit = "come as close" if near else "match"
    return f"The match is ambiguous: {number} combinations {fit}, so any one may be a coincidence.{advice}"
