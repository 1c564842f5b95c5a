"""`clew color`"""

import os
import shutil
import sys
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated

import typer

from clew.cli.graph_flags import ColumnsFlag, FormatFlag, HeaderFlag, SeparatorFlag, SheetFlag, column_pair
from clew.cli.options import VERB_FLAGS, Options, searching
from clew.cli.output import COMPLETE, INTERRUPTED, note
from clew.cli.perform import Display, perform
from clew.errors import InputError
from clew.formats.graph import Graph, Timetable
from clew.formats.graph_files import read_graphs
from clew.formats.graph_files.maps import RegionMap
from clew.problems.coloring.model import Coloring, without_loops
from clew.result import Result
from clew.view.coloring import classes, one_line, painted
from clew.view.text import printable

if TYPE_CHECKING:
    from rich.console import RenderableType


@searching("best", "first", "solutions", "count", "estimate")
def command(
    options: Options,
    file: Annotated[str, typer.Argument(help="A graph, a map or an enrolment table, or - for standard input.")],
    colors: Annotated[
        int | None, typer.Option("--colors", "--colours", help="Use this many colours at most.", metavar="K", min=0)
    ] = None,
    drop_loops: Annotated[bool, typer.Option("--drop-loops", help="Leave out edges from a vertex to itself.")] = False,
    format: FormatFlag = None,
    sheet: SheetFlag = None,
    separator: SeparatorFlag = None,
    header: HeaderFlag = None,
    columns: ColumnsFlag = None,
) -> int:
    """Colour a graph or a map with the fewest colours, or fit exams into the fewest slots."""
    options = _with_verb(options, colors)
    graphs = read_graphs(
        file,
        directed=False,
        format=format,
        sheet=sheet,
        separator=separator,
        header=header,
        columns=column_pair(columns),
    )
    first_two = list(islice(graphs, 2))
    if first_two[1:] and (options.trace or options.keywords.get("checkpoint")):
        raise InputError("--trace and --checkpoint are for one graph, and this file holds several")
    status = COMPLETE
    for number, graph in enumerate(chain(first_two, graphs), 1):
        display = _one_of_many(number) if first_two[1:] else _alone(graph, colors)
        status = max(status, perform(Coloring(without_loops(graph) if drop_loops else graph, colors), options, display))
        if graph.loops and not drop_loops:
            note("To colour the graph without its loops, give --drop-loops.")
        if status == INTERRUPTED:
            break
    return status


def _with_verb(options: Options, colors: int | None) -> Options:
    if colors is None and options.verb not in ("best", "check"):
        raise InputError(f"{VERB_FLAGS[options.verb][0]} needs --colors")
    if colors is not None and options.verb == "best" and options.flagged:
        raise InputError("--best finds the fewest colours, so leave out --colors")
    return replace(options, verb="first") if colors is not None and not options.flagged else options


def _alone(graph: Graph, colors: int | None) -> Display:
    thing, unit = ("timetable", "slot") if isinstance(graph, Timetable) else ("colouring", "colour")
    within = "" if colors is None else f" with {colors} {unit}{'s' * (colors != 1)}"
    return Display(line=one_line, picture=partial(_picture, graph), nothing=f"No {thing}{within}")


def _one_of_many(number: int) -> Display:
    def line(colors: dict[object, int]) -> str:
        return f"graph {number}: {one_line(colors)}"

    def summary(result: Result) -> str:
        return line(result.solution) if result.value is None else f"graph {number}: {_size(result)}"

    return Display(line=line, picture=summary, nothing=f"graph {number}: no colouring", about={"graph": number})


def _picture(graph: Graph, result: Result) -> "RenderableType":
    lines = classes(graph, result.solution)
    if result.value is not None:
        lines.insert(0, f"{'Fewest slots' if isinstance(graph, Timetable) else 'Chromatic number'}: {_size(result)}")
    if result.reason and (result.bound or 0) > 1:
        lines.append(f"At least {result.bound}, as {printable(result.reason)}.")
    text = "\n".join(lines)
    if not isinstance(graph, RegionMap) or not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        return text
    from rich.console import Group

    drawing = painted(graph, result.solution, shutil.get_terminal_size().columns)
    return text if drawing is None else Group(drawing, printable(text, keep="\n"))


def _size(result: Result) -> str:
    return str(result.value) if result.bound == result.value else f"between {result.bound or 1} and {result.value}"
