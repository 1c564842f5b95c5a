"""Run the flagged verb on a problem, and print what comes of it."""

import math
import sys
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from time import perf_counter
from typing import TYPE_CHECKING, Any

from clew import verbs
from clew.brief import grouped
from clew.errors import Interrupted
from clew.frontend.jsontext import fields_of, to_json
from clew.frontend.options import Options
from clew.frontend.output import BAD_INPUT, aside, exit_status, note, say
from clew.problem import Problem
from clew.result import Estimate, Interval, Layers, Result, Status
from clew.run.wording import cut_short, duration
from clew.search.goals import CHECK, ESTIMATE, LAYERS
from clew.view.trace import checked_suffix, trace

if TYPE_CHECKING:
    from rich.console import RenderableType


def plain_line(solution: Any) -> str:
    """Write a solution on one line: a sequence as its items, and anything else as Python prints it."""
    return " ".join(map(str, solution)) if type(solution) in (tuple, list) and solution else str(solution)


@dataclass(frozen=True)
class Display:
    """How a command shows its answers.

    Attributes:
        line: One solution of `--all`.
        picture: A result that has a solution. By default, its value if it has one, and its `line`.
        nothing: What to say when there is no solution.
        about: More keys for each JSON object, such as which of a file's instances it is about.
    """

    line: Callable[[Any], "RenderableType"] = plain_line
    picture: Callable[[Result], "RenderableType"] | None = None
    nothing: str = "No solution"
    about: Mapping[str, Any] = field(default_factory=dict)


def perform(problem: Problem[Any, Any], options: Options, display: Display | None = None) -> int:
    """Search, print, and return the exit status."""
    display = display or Display()
    draw(problem, options)
    if options.goal is CHECK:
        return _check(problem, options, display)
    if options.goal is ESTIMATE:
        return _report_estimate(verbs.estimate(problem, probes=options.probes, **options.keywords()), options, display)
    if options.goal.lists:
        return _list(problem, options, display)
    return report(search(problem, options), options, display)


def draw(problem: Problem[Any, Any], options: Options) -> None:
    """Save the picture that `--trace` asks for. It is of the plain model, so it is a search of its own."""
    if options.trace is not None:
        checked_suffix(options.trace)
        trace(problem, options.goal.name, max_depth=options.max_depth, **options.keywords()).save(options.trace)


def search(problem: Problem[Any, Any], options: Options) -> Result:
    """Run a verb that gives a `Result`. After Ctrl-C, return the partial one."""
    extras = {"max_depth": options.max_depth} if options.goal is LAYERS else {}
    try:
        result: Result = getattr(verbs, options.goal.name)(problem, **extras, **options.keywords())
    except Interrupted as interruption:
        result = interruption.result
        note(f"warning: {cut_short(options.goal, result.status, None)}")
    return result


def report(result: Result, options: Options, display: Display) -> int:
    """Print a result, and return the exit status."""
    complete = result.status is Status.COMPLETE
    if options.json:
        print(to_json({**display.about, **fields_of(result)}))
    elif isinstance(result, Layers):
        say("\n".join(f"{depth}\t{size}" for depth, size in enumerate(result.layers)))
        say(f"total\t{'' if complete else '>='}{result.count}")
        if complete and result.reason:
            note(f"warning: {result.reason}")
    elif options.goal.counts:
        say(f"{'' if complete else '>='}{result.count}")
    elif result.count:
        say(display.picture(result) if display.picture else _plain_picture(result, display))
    else:
        say(nothing_found(result, display))
    if not complete and result.bound is not None and not options.json:
        note(f"No solution is better than {result.bound}.")
    return conclude(result)


def conclude(result: Result) -> int:
    """Print the statistics, and return the exit status."""
    aside(f"{grouped(result.nodes)} nodes in {duration(result.seconds)}, {result.engine} engine")
    return exit_status(result.status)


def list_solutions(
    problem: Problem[Any, Any], options: Options, show: Callable[[int, Any], object], most: int | None = None
) -> Result:
    """Call `show` with each solution and its number from 1, up to `most` of them, and say how the search ended."""
    flushed, listed = 0.0, 0
    with closing(verbs.solutions(problem, **options.keywords())) as stream:
        try:
            for listed, solution in enumerate(islice(stream, most), 1):
                show(listed, solution)
                # Solutions that come slowly are shown at once, even through a pipe.
                if perf_counter() - flushed > 0.001 or options.checkpoint:
                    sys.stdout.flush()
                    flushed = perf_counter()
        except KeyboardInterrupt:
            note(f"warning: {cut_short(options.goal, Status.INTERRUPTED, None)}")
    result, checkpoint = stream.result, options.checkpoint
    # The rest of a resumed list, which may be nothing, must not pass for the whole.
    if checkpoint and result.status is Status.COMPLETE and result.count > listed:
        note(f"Earlier runs listed {result.count - listed:,} of {result.count:,}. To start over, delete {checkpoint}.")
    return result


def _plain_picture(result: Result, display: Display) -> str:
    line = display.line(result.solution)
    return str(line) if result.value is None else f"value {result.value}\n{line}"


def nothing_found(result: Result, display: Display) -> str:
    if result.status is not Status.COMPLETE:
        return "None found before the search stopped."
    return f"{display.nothing}: {result.reason}." if result.reason else f"{display.nothing}."


def _list(problem: Problem[Any, Any], options: Options, display: Display) -> int:
    def show(number: int, solution: Any) -> None:
        say(to_json({**display.about, "solution": solution}) if options.json else display.line(solution))

    result = list_solutions(problem, options, show)
    if not result.count:
        note(nothing_found(result, display))
    return conclude(result)


def _check(problem: Problem[Any, Any], options: Options, display: Display) -> int:
    faults, result = verbs.audit_of(problem, options.keywords())
    if options.json:
        print(to_json({**display.about, "status": result.status, "nodes": result.nodes, "faults": faults}))
    else:
        say("\n".join(map(str, faults)) or f"No faults in {result.nodes:,} nodes.")
    return BAD_INPUT if faults else exit_status(result.status)


def _report_estimate(estimate: Estimate, options: Options, display: Display) -> int:
    def row(name: str, interval: Interval, write: Callable[[float], str]) -> str:
        mean, low, high = map(write, (interval.mean, interval.low, interval.high))
        if interval.high < math.inf:
            return f"{name:<10}{mean}  ({low} to {high})"
        if 0 < interval.mean < math.inf:
            return f"{name:<10}{mean}  (at least {low}, with no upper end)"
        return f"{name:<10}unknown" + (f"  (at least {low})" if interval.low else "")

    def number(size: float) -> str:
        return f"{size:,.0f}" if size < 1e9 else f"{size:.3g}"

    if options.json:
        print(to_json({**display.about, **fields_of(estimate)}))
    else:
        met = estimate.solutions.mean > 0 or not estimate.probes
        say(row("nodes", estimate.nodes, number))
        say(row("solutions", estimate.solutions, number) if met else "solutions unknown: no probe met one")
        how = " at most, since a count merges the states that recur" if estimate.merges else ""
        say(f"{row('time', estimate.seconds, duration)} on the {estimate.engine} engine{how}")
    aside(f"95% intervals from {estimate.probes:,} probes" + (f"; {estimate.reason}" if estimate.reason else ""))
    return exit_status(estimate.status)
