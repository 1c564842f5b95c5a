"""`clew hamilton`"""

from collections.abc import Hashable, Sequence
from typing import Annotated

import typer

from clew.formats.graph import Graph
from clew.formats.graph_files import FORMATS, read_graphs
from clew.frontend import file_flags
from clew.frontend.instances import numbered_graphs, solve_each
from clew.frontend.options import Options, searching
from clew.frontend.perform import Display, perform
from clew.problems.hamilton.model import Hamilton


@searching(Hamilton)
@file_flags.reading(*file_flags.GRAPH)
def command(
    options: Options,
    layout: file_flags.Reading,
    file: Annotated[str, typer.Argument(help="A graph, or - for standard input.")],
    path: Annotated[bool, typer.Option("--path", help="Do not return to the first vertex.")] = False,
    start: Annotated[str | None, typer.Option(metavar="VERTEX", help="Begin at this vertex.")] = None,
    end: Annotated[str | None, typer.Option(metavar="VERTEX", help="Find a path that finishes here.")] = None,
    directed: Annotated[
        bool | None,
        typer.Option("--directed/--undirected", help="Whether edges are one-way. Default: as the file says, or no."),
    ] = None,
    format: Annotated[str | None, file_flags.format_flag(FORMATS)] = None,
) -> int:
    """Find a cycle or a path that visits every vertex of a graph once."""
    graphs = read_graphs(file, directed=directed, format=format, **layout)

    def solve(instance: tuple[int | None, Graph]) -> int:
        number, graph = instance
        problem = Hamilton(graph, closed=not path and end is None, start=_label(graph, start), end=_label(graph, end))
        return perform(problem, options, _display(problem.closed, number))

    return solve_each(numbered_graphs(graphs, options), options, solve)


def _label(graph: Graph, typed: str | None) -> Hashable | None:
    """Find the vertex that prints as the user typed it, though its label may be a number."""
    if typed is None or typed in graph.index:
        return typed
    return next((label for label in graph.labels if str(label) == typed.strip()), typed)


def _display(closed: bool, number: int | None) -> Display:
    heading = "" if number is None else f"graph {number}: "

    def line(vertices: Sequence[Hashable]) -> str:
        return heading + " -> ".join(map(str, [*vertices, vertices[0]] if closed else vertices))

    nothing = f"{heading}{'no' if heading else 'No'} Hamiltonian {'cycle' if closed else 'path'}"
    return Display(line=line, nothing=nothing, about={} if number is None else {"graph": number})
