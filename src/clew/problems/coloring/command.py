"""`clew color`"""

import os
import shutil
import sys
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from clew.errors import InputError
from clew.formats.graph import Graph, Timetable
from clew.formats.graph_files import FORMATS, read_graphs
from clew.formats.graph_files.maps import RegionMap
from clew.frontend import file_flags, sheets
from clew.frontend.instances import numbered_graphs, solve_each
from clew.frontend.options import Options, flag_of, searching
from clew.frontend.output import note
from clew.frontend.perform import Display, draw, perform, report, search
from clew.problems.coloring.model import Coloring, without_loops
from clew.problems.coloring.terminal import classes, one_line, painted
from clew.result import Result
from clew.search.goals import BEST, CHECK
from clew.view.text import printable

if TYPE_CHECKING:
    from rich.console import RenderableType


@searching(Coloring)
@file_flags.reading(*file_flags.GRAPH)
def command(
    options: Options,
    layout: file_flags.Reading,
    file: Annotated[str, typer.Argument(help="A graph, a map or an enrolment table, or - for standard input.")],
    colors: Annotated[
        int | None, typer.Option("--colors", "--colours", help="Use this many colours at most.", metavar="K", min=0)
    ] = None,
    drop_loops: Annotated[bool, typer.Option("--drop-loops", help="Leave out edges from a vertex to itself.")] = False,
    output: file_flags.Output = None,
    format: Annotated[str | None, file_flags.format_flag(FORMATS)] = None,
) -> int:
    """Colour a graph or a map with the fewest colours, or fit exams into the fewest slots."""
    if colors is None and options.goal not in (BEST, CHECK):
        raise InputError(f"{flag_of(options.goal)} needs --colors")
    if colors is not None and options.goal is BEST and options.flagged:
        raise InputError("--best finds the fewest colours, so leave out --colors")
    if output and not options.goal.keeps_one:
        raise InputError(f"--output writes one colouring, so it does not go with {flag_of(options.goal)}")
    graphs = read_graphs(file, directed=False, format=format, **layout)

    def solve(instance: tuple[int | None, Graph]) -> int:
        number, graph = instance
        problem = Coloring(without_loops(graph) if drop_loops else graph, colors)
        if output and number:
            raise InputError(f"--output writes one colouring, and {file} holds several graphs")
        suited, display = options.suiting(problem), _one_of_many(number) if number else _alone(graph, colors)
        if output:
            status = report(_search_and_write(problem, graph, suited, output, file), suited, display)
        else:
            status = perform(problem, suited, display)
        if graph.loops and not drop_loops:
            note("To colour the graph without its loops, give --drop-loops.")
        return status

    return solve_each(numbered_graphs(graphs, options), options, solve)


def _search_and_write(problem: Coloring, graph: Graph, options: Options, output: str, file: str) -> Result:
    """Write a row for each vertex, by colour. People number the slots of a timetable from 1."""
    header, first = (["slot", "exam"], 1) if isinstance(graph, Timetable) else (["colour", "vertex"], 0)
    draw(problem, options)
    with sheets.table_output(output, header, None, graph.labels, None, [file]) as write:
        result = search(problem, options)
        for label, color in sorted((result.solution or {}).items(), key=lambda pair: pair[1]):
            write([color + first, str(label)])
    return result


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
