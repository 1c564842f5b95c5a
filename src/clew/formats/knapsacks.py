"""Knapsack instances: spreadsheets, and the three layouts in which benchmarks are published.

plain     `n capacity`, then `profit weight` for each item, and perhaps a line of 0s and 1s
Jooken    `n`, then `id profit weight` for each item, then `capacity`
Pisinger  blocks: a name, `n N`, `c CAPACITY`, `z OPTIMUM`, `time T`, then `id,profit,weight,chosen`, then `-----`
"""

import re
from collections.abc import Sequence
from itertools import compress, pairwise
from typing import Any, NamedTuple

from clew.errors import InputError
from clew.formats.amounts import Amount, Column, exact, is_number, quoted, read_column
from clew.formats.goods import read_goods
from clew.formats.layout import Choice, Conditions, Layout
from clew.formats.tables import Row, Table, Text, load
from clew.formats.text import Source, name_of, read_bytes

_OR_TABLE = "for a table with no header, choose the value column and the weight column"
_BLOCK_START = re.compile(r"^\s*n[ \t,;]+\d+[\s,;]+c[ \t,;]+\d", re.MULTILINE | re.IGNORECASE)


class Instance(NamedTuple):
    """One knapsack. A spreadsheet has no `capacity`, and only Pisinger's blocks state an `optimum`.

    Only a spreadsheet may say how many of each item there are, and which are `required`.
    """

    name: str
    values: Column
    weights: Column
    rows: Sequence[Row]
    ids: Sequence[str | int] | None = None
    capacity: Amount | None = None
    optimum: Amount | None = None
    table: Table | None = None
    quantities: Sequence[int] | None = None
    required: Sequence[bool] | None = None

    def limit(self, capacity: object, called: str = "capacity") -> Amount:
        """Return the user's `capacity`, or else the file's. To the user it is `called` by a keyword or a flag."""
        if capacity is not None:
            return exact(capacity, called, self.weights)
        if self.capacity is None:
            raise InputError(f"{self.name} states no capacity: give one with {called}{'=' * called.isalpha()}")
        return self.capacity

    def by_id(self) -> tuple[object, object]:
        """Return the values and the weights, as mappings if the items have ids."""
        values, weights = self.values.amounts, self.weights.amounts
        if self.ids is None:
            return values, weights
        return dict(zip(self.ids, values, strict=True)), dict(zip(self.ids, weights, strict=True))

    def stock(self) -> dict[str, Any]:
        """Return the quantities and the required items, named as `by_id` names them."""
        names = self.ids or range(len(self.values.amounts))
        counts = dict(zip(names, self.quantities, strict=True)) if self.quantities and self.ids else self.quantities
        return {"quantities": counts, "required": list(compress(names, self.required or ()))}


def read_knapsacks(
    source: Source,
    *,
    instance: str | int | None = None,
    value_column: Choice | None = None,
    weight_column: Choice | None = None,
    quantity_column: Choice | None = None,
    require_where: Conditions = (),
    **layout: Any,
) -> list[Instance]:
    """Read one `instance`, or all. If a column is chosen, the file is a spreadsheet whatever it looks like."""
    file = load(read_bytes(source), name := name_of(source), Layout(**layout), of_numbers=True)
    is_sheet = value_column or weight_column or quantity_column or require_where or file.layout.choices()
    if isinstance(file, Text) and not is_sheet and (instances := _published(file.text, name, file.layout.decimal)):
        return _selected(instances, instance, name)
    table = file.table() if isinstance(file, Text) else file
    goods = read_goods(table, value_column, weight_column, quantity_column, require_where)
    return _selected([_checked(table, Instance(name, rows=goods.table.rows, **goods._asdict()))], instance, name)


def _selected(instances: list[Instance], choice: str | int | None, name: str) -> list[Instance]:
    if choice is None:
        return instances
    for number, instance in enumerate(instances, 1):
        if str(choice) in (instance.name, str(number)):
            return [instance]
    raise InputError(f"{name}: no instance is called {choice!r}; give a name, or a number up to {len(instances)}")


def _published(text: str, name: str, decimal: str | None) -> list[Instance]:
    """Read a published layout, or return nothing if the text begins like none."""
    in_blocks = _BLOCK_START.search(text, 0, 2000)
    head = _words(text[:2000].rpartition("\n")[0] or text[:2000], spaced_numbers=True)[:2]
    if not in_blocks and not (head and len(head[0].cells) <= 2 and all(map(is_number, head[0].cells))):
        return []
    spaced = not in_blocks and bool(re.search(r"\d(?:[ \t]+|[ \t]*;[ \t]*)\d", text[:2000]))
    table = Table(name, _words(text, spaced_numbers=spaced), " ")
    if in_blocks:
        return _blocks(table)
    first, *rest = table.rows
    if len(first.cells) > 2 or (len(first.cells) == 1 and rest and len(rest[0].cells) != 3):
        return []
    return [_plain(table, decimal) if len(first.cells) == 2 else _jooken(table, decimal)]


def _words(text: str, *, spaced_numbers: bool) -> list[Row]:
    """Cut lines into words. Between spaced numbers, a comma that has digits on both sides is part of a number."""
    gap = re.compile(r'(?:[\s;|"]|,(?!\d)|(?<!\d),)+' if spaced_numbers else r'[\s;|",]+')
    rows = (Row(at, tuple(filter(None, gap.split(line)))) for at, line in enumerate(text.split("\n"), 1))
    return [row for row in rows if row.cells and not row.cells[0].startswith("#")]


def _plain(table: Table, decimal: str | None) -> Instance:
    first, *rows = table.rows
    count = _count(table, first, first.cells[0])
    if len(rows) == count + 1 and len(rows[-1].cells) == count and set(rows[-1].cells) <= {"0", "1"}:
        rows.pop()
    _expect(table, first, count, rows, (2,), f"; {_OR_TABLE}")
    return _instance(table, table.name, rows, 0, first, decimal)


def _jooken(table: Table, decimal: str | None) -> Instance:
    first, last, rows = table.rows[0], table.rows[-1], table.rows[1:-1]
    if len(last.cells) != 1 or last is first:
        raise InputError(f"{table.where(last)}: the last line should be the capacity alone")
    _expect(table, first, _count(table, first, first.cells[0]), rows, (3,))
    return _instance(table, table.name, rows, 1, last, decimal)


def _blocks(table: Table) -> list[Instance]:
    rows = [row for row in table.rows if row.cells[0].strip("-")]
    starts = [index for index, row in enumerate(rows) if row.cells[0].lower() == "n"]
    names = [index - 1 if index and not is_number(rows[index - 1].cells[0]) else index for index in starts]
    if stray := [row for row in rows[: names[0]] if is_number(row.cells[0])]:
        raise InputError(f"{table.where(stray[0])}: an item comes before the line `n`")
    return [_block(table, rows[start:end], number) for number, (start, end) in enumerate(pairwise([*names, None]), 1)]


def _block(table: Table, rows: Sequence[Row], number: int) -> Instance:
    named = rows[0].cells[0].lower() != "n"
    fields: dict[str, Row] = {}
    items = []
    for row in rows[named:]:
        if (key := row.cells[0].lower()) in ("n", "c", "z", "time") and key not in fields and len(row.cells) > 1:
            fields[key] = row
        elif is_number(key):
            items.append(row)
        else:
            raise InputError(
                f"{table.where(row)}: expected `id,profit,weight,chosen`, not {quoted(' '.join(row.cells))}"
            )
    for key in "nc":
        if key not in fields or len(fields[key].cells) != 2:
            raise InputError(f"{table.where(rows[0])}: this instance needs a line `{key} NUMBER`")
    _expect(table, fields["n"], _count(table, fields["n"], fields["n"].cells[1]), items, (4, 3))
    instance = _instance(table, " ".join(rows[0].cells) if named else str(number), items, 1, fields["c"], None)
    return instance._replace(optimum=table.numbers(1, [fields["z"]]).amounts[0]) if "z" in fields else instance


def _count(table: Table, row: Row, text: str) -> int:
    if not re.fullmatch("[0-9]{1,12}", text):
        raise InputError(f"{table.where(row)}: {quoted(text)} is not a number of items; {_OR_TABLE}")
    return int(text)


def _expect(table: Table, at: Row, count: int, rows: Sequence[Row], widths: tuple[int, ...], advice: str = "") -> None:
    for row in rows:
        if len(row.cells) not in widths or len(row.cells) != len(rows[0].cells):
            raise InputError(f"{table.where(row)}: expected {widths[0]} numbers, not {quoted(' '.join(row.cells))}")
    if len(rows) != count:
        raise InputError(f"{table.where(at)}: this announces {count:,} items, but {len(rows):,} follow{advice}")


def _instance(
    table: Table, name: str, rows: Sequence[Row], values_at: int, limit: Row, decimal: str | None
) -> Instance:
    """Read the values at a column, the weights beside them, and the capacity at the end of the row `limit`."""
    places = [*rows, *rows, limit]
    texts = [*(row.cells[values_at + side] for side in (0, 1) for row in rows), limit.cells[-1]]
    numbers = read_column(texts, lambda index: table.where(places[index]), decimal)
    values, weights = (numbers._replace(amounts=numbers.amounts[at : at + len(rows)]) for at in (0, len(rows)))
    if (capacity := numbers.amounts[-1]) < 0:
        raise InputError(f"{table.where(limit)}: the capacity must be zero or more")
    ids = [int(cell) if re.fullmatch("[0-9]{1,18}", cell := row.cells[0]) else cell for row in rows]
    has_ids = values_at > 0 and len(set(ids)) == len(ids)
    return _checked(table, Instance(name, values, weights, rows, ids if has_ids else None, capacity))


def _checked(table: Table, instance: Instance) -> Instance:
    for row, weight in zip(instance.rows, instance.weights.amounts, strict=True):
        if weight < 0:
            raise InputError(f"{table.where(row)}: a weight must be zero or more, not {weight}")
    return instance
