"""Files of many instances."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, TypeVar

from clew.errors import InputError
from clew.formats.graph import Graph
from clew.frontend.options import Options
from clew.frontend.output import COMPLETE, INTERRUPTED, exit_status, say
from clew.frontend.perform import Display, report, search
from clew.problem import Problem
from clew.result import Result, Status
from clew.search.goals import CHECK, Goal

T = TypeVar("T")


def names_a_file(argument: str) -> bool:
    """Tell a path from a board. A path that leads nowhere is known by its suffix, so that the error says so."""
    stem, _, suffix = argument.rpartition(".")
    has_suffix = suffix in ("txt", "csv", "tsv", "map") and stem[-1:].isalnum()
    return argument == "-" or has_suffix or os.path.isfile(argument)


def solve_each(instances: Iterable[T], options: Options, solve: Callable[[T], int]) -> int:
    """Solve one instance after another, each with a time limit of its own, and return the worst exit status."""
    status = COMPLETE
    for instance in instances:
        if (status := max(status, solve(instance))) == INTERRUPTED:
            break
        options.deadline.restart()
    return status


def numbered_graphs(graphs: Iterator[Graph], options: Options) -> Iterable[tuple[int | None, Graph]]:
    """Number the graphs of a file from 1, unless there is only one."""
    first_two = list(islice(graphs, 2))
    if len(first_two) < 2:
        return [(None, graph) for graph in first_two]
    if options.trace or options.checkpoint:
        raise InputError("--trace and --checkpoint are for one graph, and this file holds several")
    return enumerate(chain(first_two, graphs), 1)


def perform_each(
    instances: Iterable[tuple[Problem[Any, Any], Mapping[str, Any]]],
    options: Options,
    inspect: Callable[[Mapping[str, Any], Result], None] = lambda about, result: None,
) -> int:
    """Search each graph problem, and print a line: what it is about, and its length or its number of states."""
    if options.goal is CHECK or options.trace or options.checkpoint:
        raise InputError("--check, --trace and --checkpoint take one instance, and this file holds several")

    def solve(instance: tuple[Problem[Any, Any], Mapping[str, Any]]) -> int:
        problem, about = instance
        result = search(problem, options)
        if options.json:
            report(result, options, Display(about=about))
        else:
            say("\t".join([*map(_plain, about.values()), _outcome(result, options.goal)]))
        inspect(about, result)
        return exit_status(result.status)

    return solve_each(instances, options, solve)


def length_text(length: float) -> str:
    return f"{length:.8f}".rstrip("0").rstrip(".")


def _plain(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value)


def _outcome(result: Result, goal: Goal) -> str:
    if result.status is not Status.COMPLETE:
        return f">={result.count if goal.counts else length_text(result.bound or 0)}"
    return str(result.count) if goal.counts else length_text(result.value) if result.count else "none"
