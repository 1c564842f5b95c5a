"""A spreadsheet of things to pack or projects to fund: values, weights, and perhaps quantities and must-haves."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from clew.errors import InputError
from clew.formats.amounts import Column, is_number, scan
from clew.formats.codes import ask_about_code, codes
from clew.formats.columns import (
    example,
    figures,
    is_constant,
    is_product,
    may_count_rows,
    numeric_columns,
    rough,
    runs,
    underived,
)
from clew.formats.damage import refuse_broken_rows
from clew.formats.items import id_column, read_ids, read_items, with_header
from clew.formats.layout import Choice, Conditions
from clew.formats.questions import Answer, Question
from clew.formats.tables import Table, plain_name

_VALUES = "value values profit profits benefit score priority utility return revenue npv worth gain points"
_WEIGHTS = "weight weights cost costs size mass volume hours effort duration budget investment capex"
VALUE_NAMES = (*_VALUES.split(), "wert", "nutzen", "valeur", "valor", "beneficio", "价值", "v", "p")
WEIGHT_NAMES = (*_WEIGHTS.split(), "gewicht", "kosten", "poids", "cout", "coste", "peso", "重量", "time", "kg", "w")
_QUANTITY_NAMES = ("quantity", "qty", "stock", "copies", "count", "available")
_NAMES = (*VALUE_NAMES, *WEIGHT_NAMES, "price")


class Goods(NamedTuple):
    """`table` has a row for each item."""

    table: Table
    values: Column
    weights: Column
    ids: list[str] | None
    quantities: list[int] | None
    required: list[bool] | None


def read_goods(
    table: Table, value: Choice | None, weight: Choice | None, quantity: Choice | None, require_where: Conditions
) -> Goods:
    table = with_header(table, _NAMES, value, weight, quantity)
    if not table.rows:
        raise InputError(f"{table.name}: there are no items in it")
    refuse_broken_rows(table)
    counted = [] if quantity is None else [table.column(quantity)]
    settled = {*counted, *table.tested(require_where)}
    numeric = [column for column in numeric_columns(table, durations=True) if column not in settled]
    columns = _value_and_weight(table, numeric, value, weight)
    items, (values, weights, *counts) = read_items(table, [*columns, *counted])
    _account_for_figures(
        items, columns, numeric, is_chosen=value is not None or weight is not None, is_counted=bool(counted)
    )
    for column in codes(items, {*columns, *settled}):
        may = "may say which items must or can be taken, or give their units"
        raise ask_about_code(items, column, may, require_where="{} must be taken".format)
    names = id_column(items, [*columns, *counted])
    if names is not None:
        _account_for_links(items, names, {*columns, *numeric, *settled, *table.settled})
    roles = zip(("values", "weights", "quantities"), [*columns, *counted], strict=False)
    table.tell(
        f"{len(items.rows):,} items, " + ", ".join(f"{role} from column {table.heading(at)}" for role, at in roles)
    )
    return Goods(
        items,
        values,
        weights._replace(unit=weights.unit or _unit_in(table.title(columns[1]))),
        read_ids(items, names),
        _whole(items, counts[0]) if counts else None,
        list(map(table.test(require_where), items.rows)) if require_where else None,
    )


def _value_and_weight(table: Table, numeric: list[int], *choices: Choice | None) -> list[int]:
    """Headers say which is which. If they name neither, or several, ask."""
    chosen = [[] if choice is None else [table.column(choice)] for choice in choices]
    if all(chosen):
        return [*chosen[0], *chosen[1]]
    found = figures(table, numeric, _NAMES)
    free = [column for column in (found if found[1:] else numeric) if [column] not in chosen]
    values, weights = (
        own or [column for column in free if table.is_called(column, names)]
        for own, names in zip(chosen, (VALUE_NAMES, WEIGHT_NAMES), strict=True)
    )
    unnamed = [column for column in free if column not in (*values, *weights)]
    others = [column for column in unnamed if table.is_called(column, ("price",))] or unnamed or free
    if values or weights:
        values, weights = _likeliest(table, values, weights, numeric), _likeliest(table, weights, values, numeric)
    else:
        others = free
    pairs = [(one, other) for one in values or others for other in weights or others if one != other]
    if not pairs:
        raise InputError(f"{table.name}: a column of values and a column of weights are needed")
    if pairs[1:]:
        answers = (Answer("", value_column=table.choice(a), weight_column=table.choice(b)) for a, b in pairs[:12])
        headings = ", ".join(map(table.heading, sorted({column for pair in pairs for column in pair})))
        raise Question(
            f"{table.name}: say which of the columns {headings} is the value, and which is limited", *answers
        )
    return list(pairs[0])


def _likeliest(table: Table, own: list[int], opposite: list[int], numeric: list[int]) -> list[int]:
    """A constant gives way. So does a unit cost to the total beside it, unless the value is by the unit too."""
    own = [column for column in own if not is_constant(table, column)] or own
    totals = underived(table, own, numeric)
    words = {word for column in own if column not in totals for word in plain_name(table.title(column)).split()}
    return own if any(table.is_called(column, words) for column in opposite) else totals


def _account_for_figures(
    items: Table, used: Sequence[int], numeric: Sequence[int], is_chosen: bool, is_counted: bool
) -> None:
    """Ask about further numbers: they may be quantities or, if the user chose no column, what was meant."""
    spare = figures(items, (column for column in numeric if column not in used), _QUANTITY_NAMES)
    spare += [column for column in numeric if column not in (*used, *spare) and _is_a_number_of(items, column)]
    values = {column: rough(items, column) for column in {*used, *numeric} if spare}
    for column in spare:
        own, others = values[column], [each for each in values if each != column]
        # A factor of a figure is part of it already.
        is_factor = any(is_product(values[total], own, values[b]) for total in used for b in others if b != total)
        if len(numeric) == items.width and may_count_rows(items, column):  # Nothing else names the items.
            continue
        if is_factor or set(own) == {1} or any(own[2:] and (own == values[at] or runs(own, values[at])) for at in used):
            continue
        cells = set(filter(is_number, items.cells(column)))
        are_whole = not is_counted and all(map(str.isdecimal, cells)) and not items.is_called(column, _NAMES)
        are_counts = are_whole and (items.is_called(column, _QUANTITY_NAMES) or all(len(cell) < 3 for cell in cells))
        is_derived = any(is_product(own, values[a], values[b]) for a, b in combinations(others, 2))
        is_derived |= any(is_product(own, values[a], [b and 1 / b for b in values[c]]) for a, c in (used, used[::-1]))
        if are_counts or not (is_chosen or is_derived):
            raise _question(items, column, used, are_whole, is_chosen)


def _is_a_number_of(items: Table, column: int) -> bool:
    """Say whether a column called "number" counts pieces: its numbers are small, and do not run down the rows."""
    cells = [cell.zfill(2) for cell in items.cells(column)]
    is_small = all(len(cell) == 2 for cell in cells)
    return is_small and cells != sorted(set(cells)) and items.is_called(column, ("number", "no", "num"))


def _question(items: Table, column: int, used: Sequence[int], are_whole: bool, is_chosen: bool) -> Question:
    choice, value, weight = (items.choice(each) for each in (column, *used))
    answers = [Answer("up to so many of each item may be taken", quantity_column=choice)] * are_whole
    if not is_chosen:
        answers.append(Answer("they are what is limited", weight_column=choice, ignore=[str(weight)]))
        answers.append(Answer("they are the values", value_column=choice, ignore=[str(value)]))
    besides = "besides the values in {} and the weights in {}".format(*map(items.heading, used))
    doubt = f"{items.name}: {besides}, column {items.heading(column)} holds numbers, such as {example(items, column)}"
    return Question(doubt, *answers, Answer("they make no difference", ignore=[str(choice)]))


def _account_for_links(items: Table, names: int, used: set[int]) -> None:
    """Ask about a column that names other items, as one of prerequisites does."""
    ids = items.cells(names)
    known = set(ids) - {""}
    for column in sorted(set(range(items.width)) - used):
        if any(cell in known and cell != own for cell, own in zip(items.cells(column), ids, strict=True)):
            doubt = f"{items.name}: column {items.heading(column)} names other items, but each is taken on its own"
            raise Question(doubt, Answer("it makes no difference", ignore=[str(items.choice(column))]))


def _unit_in(title: str) -> str:
    """Return the unit in a header such as `Weight (kg)`, against which the capacity's is checked."""
    number = scan(f"1 {title.rpartition('(')[2].rstrip(')')}") if title.endswith(")") else None
    return number.unit if number else ""


def _whole(items: Table, quantities: Column) -> list[int]:
    for row, quantity in zip(items.rows, quantities.amounts, strict=True):
        if quantity < 0 or quantity != int(quantity):
            raise InputError(f"{items.where(row)}: a quantity must be a whole number, zero or more, not {quantity}")
    return list(map(int, quantities.amounts))
