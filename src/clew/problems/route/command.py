"""`clew route`"""

from collections.abc import Hashable
from functools import partial
from itertools import pairwise
from typing import Annotated

import typer

from clew.errors import InputError
from clew.formats.amounts import written
from clew.formats.graph import Graph
from clew.formats.roads import read_roads
from clew.formats.tables import loosely
from clew.frontend import file_flags, sheets
from clew.frontend.file_flags import file_flag
from clew.frontend.options import Options, searching
from clew.frontend.perform import Display, perform
from clew.problems.route.model import Route
from clew.result import Result
from clew.search.goals import LAYERS, SHORTEST
from clew.view.text import counted


@searching(Route)
@file_flags.reading(*file_flags.GRAPH, "decimal")
def command(
    options: Options,
    layout: file_flags.Reading,
    file: Annotated[str, typer.Argument(help="A table of edges, a DIMACS .gr file, or - for standard input.")],
    source: Annotated[str, typer.Option("--from", help="The first stop.", metavar="STOP")],
    target: Annotated[str | None, typer.Option("--to", help="The last stop.", metavar="STOP")] = None,
    fewest_stops: Annotated[bool, typer.Option("--fewest-stops", help="Count stops, not costs.")] = False,
    directed: Annotated[
        bool | None, typer.Option("--one-way/--two-way", help="Which way edges lead. Default: one-way only in DIMACS.")
    ] = None,
    weight: Annotated[str | None, file_flag("--weight", "The column of costs.", "COLUMN")] = None,
    reverse_weight: Annotated[str | None, file_flag("--reverse-weight", "The costs of the way back.", "COLUMN")] = None,
    one_way_where: Annotated[
        list[str] | None, file_flag("--one-way-where", "The rows that are one-way.", "COLUMN=VALUE")
    ] = None,
    names: Annotated[str | None, file_flag("--names", "A table of the stops' id and name.", "FILE")] = None,
) -> int:
    """Find the route of least cost or fewest stops."""
    if fewest_stops and weight:
        raise InputError("give only one of --fewest-stops and --weight")
    if target is None and options.goal is SHORTEST:
        raise InputError("say where the route ends, with --to")
    graph = read_roads(
        file,
        weight=None if fewest_stops or options.goal is LAYERS else weight or "",
        directed=directed,
        names=names,
        reverse_weight=reverse_weight,
        one_way_where=one_way_where or (),
        **layout,
    )
    problem = Route(graph, _label(graph, source), None if target is None else _label(graph, target))
    costed = graph.weights is not None and any(cost != 1 for cost in graph.weights)
    return perform(problem, options, Display(picture=partial(_itinerary, problem, costed), nothing="No route"))


def _label(graph: Graph, text: str) -> Hashable:
    """Return the stop that is written so, in any letter case if that leaves no doubt."""
    for plain in (str, loosely):
        if len(found := [label for label in graph.labels if plain(str(label)) == plain(text)]) == 1:
            return found[0]
    return text


def _itinerary(problem: Route, costed: bool, result: Result) -> str:
    stops = result.solution
    marks = ["●", *["○"] * (len(stops) - 2), "●"]
    rows: list[list[sheets.Cell]] = [[f"{mark} {stop}"] for mark, stop in zip(marks, stops, strict=False)]
    if not costed:
        return f"{sheets.aligned(rows)}\n{counted(len(stops) - 1, 'stop')}, the fewest possible."
    total = 0
    rows[0] += ["", ""]
    for row, leg in zip(rows[1:], pairwise(stops), strict=True):
        total += problem.cost(*leg)
        row += [problem.cost(*leg), total]
    summary = f"The least cost is {written(result.value)}, with {counted(len(stops) - 1, 'stop')}."
    return f"{sheets.aligned([['', 'leg', 'total'], *rows])}\n{summary}"
