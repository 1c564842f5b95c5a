"""`clew hamilton`"""

from collections.abc import Hashable, Sequence
from itertools import chain, islice
from typing import Annotated

import typer

from clew.cli.graph_flags import ColumnsFlag, FormatFlag, HeaderFlag, SeparatorFlag, SheetFlag, column_pair
from clew.cli.options import Options, searching
from clew.cli.output import COMPLETE, INTERRUPTED
from clew.cli.perform import Display, perform
from clew.errors import InputError
from clew.formats.graph import Graph
from clew.formats.graph_files import read_graphs
from clew.problems.hamilton.model import Hamilton
from clew.view.tours import route


@searching("first", "solutions", "count", "estimate")
def command(
    options: Options,
    file: Annotated[str, typer.Argument(help="A graph, or - for standard input.")],
    path: Annotated[bool, typer.Option("--path", help="Do not return to the first vertex.")] = False,
    start: Annotated[str | None, typer.Option(metavar="VERTEX", help="Begin at this vertex.")] = None,
    directed: Annotated[
        bool | None,
        typer.Option("--directed/--undirected", help="Whether edges are one-way. Default: as the file says, or no."),
    ] = None,
    format: FormatFlag = None,
    sheet: SheetFlag = None,
    separator: SeparatorFlag = None,
    header: HeaderFlag = None,
    columns: ColumnsFlag = None,
) -> int:
    """Find a cycle or a path that visits every vertex of a graph once."""
    pair = column_pair(columns)
    graphs = read_graphs(
        file, directed=directed, format=format, sheet=sheet, separator=separator, header=header, columns=pair
    )
    first_two = list(islice(graphs, 2))
    if first_two[1:] and (options.trace or options.keywords.get("checkpoint")):
        raise InputError("--trace and --checkpoint are for one graph, and this file holds several")
    status = COMPLETE
    for number, graph in enumerate(chain(first_two, graphs), 1):
        problem = Hamilton(graph, closed=not path, start=_label(graph, start))
        status = max(status, perform(problem, options, _display(not path, number if first_two[1:] else None)))
        if status == INTERRUPTED:
            break
    return status


def _label(graph: Graph, typed: str | None) -> Hashable | None:
    """Find the vertex that prints as the user typed it, though its label may be a number."""
    if typed is None or typed in graph.index:
        return typed
    return next((label for label in graph.labels if str(label) == typed.strip()), typed)


def _display(closed: bool, number: int | None) -> Display:
    heading = "" if number is None else f"graph {number}: "

    def line(vertices: Sequence[Hashable]) -> str:
        return heading + route(vertices, closed=closed)

    nothing = f"{heading}{'no' if heading else 'No'} Hamiltonian {'cycle' if closed else 'path'}"
    return Display(line=line, nothing=nothing, about={} if number is None else {"graph": number})
