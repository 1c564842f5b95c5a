"""Tables with a road in each row: its ends, its cost, and which ways it leads."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from operator import eq

from clew.errors import InputError, warn
from clew.formats.amounts import Amount, is_number, quoted, written
from clew.formats.codes import NO, YES, ask_about_code, codes
from clew.formats.columns import NAME_NAMES, NUMBER_NAMES, SIGNS, choose, figures, numeric_columns, rough
from clew.formats.damage import refuse_failed_cells
from clew.formats.graph import Edge, Graph
from clew.formats.graph_files import edge_lists
from clew.formats.graph_files.common import named_graph
from clew.formats.layout import Choice, Conditions
from clew.formats.questions import Answer, Question
from clew.formats.tables import Row, Table, loosely, plain_name

COST_NAMES = (
    *("cost", "distance", "dist", "length", "time", "duration", "price", "fare"),
    *("km", "miles", "metres", "meters", "hours", "minutes", "mins", "seconds"),
)
# These limit a road, or say how fast it is.
_NO_COST_NAMES = ("max", "limit", "speed", "lanes", "capacity", "line")
_ONE_WAY_NAMES = ("oneway", "one way", "directed", "einbahn", "einbahnstrasse", "sens unique", "sentido unico")
_TWO_WAY_NAMES = ("twoway", "two way", "bidirectional")

_MEASURE = re.compile(r"(?:\d[\d.,]* ?[^\W\d]{1,8}\.? ?)+\d*")

# Whether an edge leads forward, and whether it leads back.
Ways = tuple[bool, bool]


@dataclass(frozen=True)
class Costs:
    """The user's word on costs and directions.

    Attributes:
        weight: The column of costs, or `None` for no costs. By default it is the one column that can hold them.
        reverse_weight: The column of costs from the second end to the first. A negative cost then closes that way.
        one_way_where: The rows that lead only from the first end to the second.
    """

    weight: Choice | None = ""
    reverse_weight: Choice | None = None
    one_way_where: Conditions = ()


def read(table: Table, costs: Costs) -> Graph:
    table = table.narrowed()
    ends = edge_lists.ends_of(table)
    pairs = list(zip(*map(table.cells, ends), strict=True))
    if not all(map(all, pairs)):
        table = replace(table, rows=[row for row in table.rows if _is_edge(table, row, ends)])
        pairs = list(filter(all, pairs))
    if not pairs:
        raise InputError(f"{table.name}: there is no edge in it: each row should name two stops, and perhaps a cost")
    graph = named_graph(pairs, table)
    ways, used = _ways(table, costs, ends)
    column, back = _cost_columns(table, costs, used)
    paid = [each for each in (column, back) if each is not None]
    for code in codes(table, {*used, *paid}, plain=table.layout.directed is not None):
        may = "may say which roads are one-way or open, or give their units"
        raise ask_about_code(table, code, may, one_way_where="{} are one-way".format)
    refuse_failed_cells(table, paid)
    amounts = [table.numbers(each).amounts for each in paid]
    if back is not None:
        ways = [(there >= 0, again >= 0) for there, again in zip(amounts[0], amounts[1], strict=True)]
    elif amounts:
        graph = with_costs(graph, amounts[0], lambda at: table.where(table.rows[at]))
    if ways is None and table.layout.directed is None:
        _ask_if_each_way(table, graph)
    by = " and ".join(map(table.heading, paid)) if paid and costs.weight is not None else ""
    between = " and ".join(map(table.heading, ends))
    roads = f"{len(pairs):,} road{'s' * (len(pairs) != 1)}"
    table.tell(f"{roads} between columns {between}, " + (f"costs from {by}" if by else "counted in stops"))
    graph = graph if ways is None else _oriented(graph, ways, amounts or [[1] * len(pairs)])
    return graph if by else replace(graph, weights=None)


def _is_edge(table: Table, row: Row, ends: tuple[int, int]) -> bool:
    if all(row.cell(end) for end in ends):
        return True
    if row.filled > 1:
        raise Question(
            f"{table.where(row)}: an end of the edge is missing", Answer("it is no road", skip_rows=[row.line])
        )
    if table.width > 1:
        warn(f"{table.where(row)}: left out, as it names no edge")
    return False


def _ways(table: Table, costs: Costs, ends: tuple[int, int]) -> tuple[list[Ways] | None, set[int]]:
    """Return which ways each road leads, if the user or a header says, and the columns that are then spoken for."""
    # A "one-way fare" is a cost.
    free = [
        at for at in range(table.width) if at not in (*ends, *table.ignored) and not table.is_called(at, COST_NAMES)
    ]
    named = [column for column in free if table.is_called(column, (*_ONE_WAY_NAMES, *_TWO_WAY_NAMES))]
    used = {*ends, *named, *table.tested(costs.one_way_where)}
    if costs.one_way_where:
        return [(True, not is_one_way) for is_one_way in map(table.test(costs.one_way_where), table.rows)], used
    if not named or table.layout.directed is not None:
        return None, used
    # OpenStreetMap writes -1 for a road that leads only back.
    says_one_way = table.is_called(named[0], _ONE_WAY_NAMES)
    known = (
        dict.fromkeys(YES, (True, not says_one_way)) | dict.fromkeys(NO, (True, says_one_way)) | {"-1": (False, True)}
    )
    cells = table.cells(named[0])
    ways = {cell: known.get(loosely(cell)) for cell in set(cells)}
    if named[1:] or None in ways.values():
        raise ask_about_code(table, named[0], "is not a plain yes or no", one_way_where="{} are one-way".format)
    return [ways[cell] or (True, True) for cell in cells], used


def _cost_columns(table: Table, costs: Costs, used: set[int]) -> tuple[int | None, int | None]:
    """Return the column of costs, and that of the costs of the way back. Without costs, these still close roads."""
    numeric = [column for column in numeric_columns(table, durations=True) if column not in used]
    named = (column for column in numeric if table.is_called(column, ("reverse", "rcost")))
    back = next(named, None) if costs.reverse_weight is None else table.column(costs.reverse_weight)
    used, numeric = used if back is None else {*used, back}, [column for column in numeric if column != back]
    if costs.weight is None and back is None:
        return None, None
    # As with a networkx graph, "weight" is asked for whether or not there is such a thing.
    has_weight = "weight" in (table.title(column).casefold() for column in range(table.width))
    if not costs.weight or (costs.weight == "weight" and not has_weight):
        column = _likely_cost(table, numeric, used)
    elif (column := table.column(costs.weight)) in used:
        raise InputError(f"{table.name}: the weight {costs.weight!r} names a column that does not hold costs")
    if column is None or (table.layout.directed is not None and costs.reverse_weight is None):
        return column, None
    for other in numeric if back is None else ():
        if other != column and _may_lead_back(table, column, other):
            doubt = f"{table.name}: column {table.heading(other)} may hold the costs of the way back"
            choice = table.choice(other)
            raise Question(doubt, Answer("it does", reverse_weight=choice), Answer("it does not", ignore=[str(choice)]))
    return column, back


def _likely_cost(table: Table, numeric: list[int], used: set[int]) -> int | None:
    """Return the one column that may hold costs, or ask. One that cannot be read, as `1h30`, is still the costs."""
    found = figures(table, numeric, ("weight", *COST_NAMES)) if table.header else numeric
    unlikely = [column for column in found if table.is_called(column, _NO_COST_NAMES)]
    for column in sorted(set(range(table.width)) - {*used, *numeric, *table.settled}) if not found else ():
        cells = [cell for cell in table.sample().cells(column) if cell]
        is_unread = cells and all(map(_MEASURE.fullmatch, cells)) and not table.is_called(column, NAME_NAMES)
        if is_unread or table.is_called(column, COST_NAMES) or (not table.header and any(map(is_number, cells))):
            return column
    if not found:
        # What looks like a serial number or a constant may be the costs, for want of others.
        unnamed = (column for column in numeric if not table.is_called(column, (*NUMBER_NAMES, "year")))
        found = unlikely = [column for column in unnamed if not SIGNS.issuperset(table.cells(column))]
    stops = [Answer("count stops", "--fewest-stops", weight=None)] * (found == unlikely)
    return choose(table, found, "weight", "the costs", *stops) if found else None


def _may_lead_back(table: Table, column: int, other: int) -> bool:
    """Say whether a second column is like the costs, but for roads that it closes, or mostly repeats them."""
    there, back = (rough(table.sample(), each) for each in (column, other))
    words, others = (set(plain_name(table.title(each)).split()) for each in (column, other))
    return (
        not {"-1", "-1.0"}.isdisjoint(table.cells(other))
        or bool(words and words < others)
        or len(there) > sum(map(eq, there, back)) >= max(2, len(there) / 2)
    )


def _ask_if_each_way(table: Table, graph: Graph) -> None:
    """Ask about a table that lists roads in both directions, unless it then does not matter how it is read."""
    listed = set(graph.edges)
    turned = [at for at, (u, v) in enumerate(graph.edges) if (v, u) in listed and u != v]
    least: dict[Edge, Amount] = {}
    for at in turned:
        cost = graph.weights[at] if graph.weights else 1
        least[graph.edges[at]] = min(cost, least.get(graph.edges[at], cost))
    uneven = [at for at in turned if least[graph.edges[at]] != least[graph.edges[at][::-1]]]
    # Where most roads have a row for each direction, one that has not may be one-way.
    is_paired = 2 * len(turned) > len(graph.edges)
    lone = [at for at, (u, v) in enumerate(graph.edges) if (v, u) not in listed] if is_paired else []
    if odd := uneven or lone:
        cause = "has another cost each way" if uneven else "is listed in one direction, and most are in both"
        raise Question(
            f"{table.where(table.rows[odd[0]])}: this road {cause}",
            Answer("each row leads from its first stop to its second", "--one-way", directed=True),
            Answer("each row leads both ways", "--two-way", directed=False),
        )


def with_costs(graph: Graph, costs: Sequence[Amount], where: Callable[[int], str]) -> Graph:
    for index, cost in enumerate(costs):
        if cost < 0:
            first, second = (quoted(str(graph.labels[end])) for end in graph.edges[index])
            fault = f"the edge from {first} to {second} costs {written(cost)}"
            raise InputError(f"{where(index)}: {fault}: a cost may not be negative")
    return replace(graph, weights=tuple(costs))


def _oriented(graph: Graph, ways: list[Ways], costs: Sequence[Sequence[Amount]]) -> Graph:
    """Replace each edge by an arc for each way that it leads, at the first of `costs` there and the last back."""
    arcs = [
        (arc, cost)
        for (u, v), there, back, way in zip(graph.edges, costs[0], costs[-1], ways, strict=True)
        for arc, cost, leads in zip(((u, v), (v, u)), (there, back), way, strict=True)
        if leads
    ]
    return Graph(graph.labels, tuple(arc for arc, _ in arcs), True, tuple(cost for _, cost in arcs))
