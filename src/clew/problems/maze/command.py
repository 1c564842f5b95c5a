"""`clew maze`"""

import math
import re
import textwrap
from collections.abc import Mapping
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from clew.errors import InputError, warn
from clew.formats.mazes import Cell, Grid, as_grid, read_grid, read_scenarios, with_open
from clew.formats.text import name_of
from clew.frontend.file_flags import Encoding, file_flag
from clew.frontend.instances import length_text, names_a_file, perform_each
from clew.frontend.options import Options, searching
from clew.frontend.output import aside, terminal_width
from clew.frontend.perform import Display, perform
from clew.problems.maze.model import Maze
from clew.result import Result, Status
from clew.search.goals import SHORTEST
from clew.view.text import counted

if TYPE_CHECKING:
    from rich.text import Text

# Scenario files round their lengths to six digits.
PUBLISHED_PRECISION = 1e-5


@searching(Maze)
def command(
    options: Options,
    maze: Annotated[
        str, typer.Argument(help="A text maze or MovingAI map, - for standard input, or rows such as S#/.G.")
    ],
    start: Annotated[str | None, typer.Option("--start", "--from", help="Default: S.", metavar="ROW,COL")] = None,
    goal: Annotated[str | None, typer.Option("--goal", "--to", help="Default: G.", metavar="ROW,COL")] = None,
    diagonal: Annotated[
        bool | None,
        typer.Option("--diagonal/--no-diagonal", help="Allow diagonal steps. Default: only on a MovingAI map."),
    ] = None,
    scenario: Annotated[str | None, typer.Option(help="Answer each query of a .scen file.", metavar="FILE")] = None,
    open: Annotated[int | None, file_flag("--open", "Which of 0 and 1 is open. Default: 0.", "DIGIT")] = None,
    encoding: Encoding = None,
) -> int:
    """Find the shortest path through a maze."""
    is_drawn = not names_a_file(maze) and re.fullmatch(r"[#.SGE01 _]+(/[#.SGE01 _]+)+|[#.]*[SG][#.SG]+", maze)
    ends = _cell(start, "--start"), _cell(goal, "--goal")
    grid = with_open(as_grid(maze) if is_drawn else read_grid(maze, encoding), open, *ends)
    diagonal = grid.octile if diagonal is None else diagonal
    if scenario is None:
        problem = Maze(grid, *ends, diagonal=diagonal)
        return perform(problem, options, Display(picture=partial(_picture, grid), nothing="No path"))
    if start or goal or options.goal is not SHORTEST:
        raise InputError("--scenario gives the starts and the goals, and asks for shortest paths")
    return _run_scenarios(grid, diagonal, scenario, options)


def _cell(text: str | None, flag: str) -> Cell | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"\W*?(-?[0-9]{1,9})[\s,:;]+(-?[0-9]{1,9})\W*", text)):
        raise InputError(f"{flag} takes a row and a column, such as 3,0, not {text!r}")
    return int(match[1]), int(match[2])


def _picture(grid: Grid, result: Result) -> "Text":
    from rich.text import Text

    from clew.problems.maze.terminal import directions, maze_picture

    width, path = terminal_width(), result.solution
    # Each run stays in one piece.
    runs = textwrap.wrap(re.sub(r" (?=\d)", "\0", directions(path)), width, break_on_hyphens=False)
    length = f", of length {length_text(result.value)}" if result.value != len(path) - 1 else ""
    summary = f"The shortest path takes {counted(len(path) - 1, 'step')}{length}."
    lines = [*(line.replace("\0", " ") for line in runs), summary]
    return Text("\n").join([maze_picture(grid, path, width), *map(Text, lines)])


def _run_scenarios(grid: Grid, diagonal: bool, source: str, options: Options) -> int:
    instances = []
    for query in read_scenarios(source, grid):
        try:
            problem = Maze(grid, query.start, query.goal, diagonal=diagonal)
        except InputError as error:
            raise InputError(f"{name_of(source)}, line {query.line}: {error}") from None
        instances.append((problem, {"start": query.start, "goal": query.goal, "published": Decimal(query.length)}))
    agreements: list[bool] = []

    def compare(about: Mapping[str, Any], result: Result) -> None:
        if result.status is Status.COMPLETE:
            published = float(about["published"])
            found = (
                math.isclose(result.value, published, rel_tol=PUBLISHED_PRECISION) if result.count else published <= 0
            )
            agreements.append(found)

    status = perform_each(instances, options, compare)
    if not all(agreements):
        cause = "" if diagonal else ", perhaps because those allow diagonal steps"
        warn(f"{agreements.count(False):,} of {len(agreements):,} lengths differ from the published ones{cause}")
    aside(f"{sum(agreements):,} of {len(instances):,} lengths agree with the published ones")
    return status
