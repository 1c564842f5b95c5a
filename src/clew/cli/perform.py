"""Run the flagged verb on a problem, and print what comes of it."""

import sys
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from time import perf_counter
from typing import TYPE_CHECKING, Any

import clew
from clew.cli.jsontext import fields_of, to_json
from clew.cli.options import Options
from clew.cli.output import BAD_INPUT, aside, exit_status, note, say
from clew.problem import Problem
from clew.result import Estimate, Interval, Layers, Result, Status
from clew.run.wording import cut_short, duration
from clew.search.goals import GOALS, SOLUTIONS
from clew.verbs import audit_of
from clew.view.recording import checked_suffix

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
    if options.verb == "check":
        return _check(problem, options, display)
    if options.verb == "estimate":
        return _report_estimate(clew.estimate(problem, probes=options.probes, **options.keywords), options, display)
    if options.verb == "solutions":
        return _list(problem, options, display)
    return report(search(problem, options), options, display)


def draw(problem: Problem[Any, Any], options: Options) -> None:
    """Save the picture that `--trace` asks for. It is of the plain model, so it is a search of its own."""
    if options.trace is not None:
        checked_suffix(options.trace)
        clew.trace(problem, options.verb, max_depth=options.max_depth, **options.keywords).save(options.trace)


def search(problem: Problem[Any, Any], options: Options) -> Result:
    """Run a verb that gives a `Result`. After Ctrl-C, return the partial one."""
    extras = {"max_depth": options.max_depth} if options.verb == "layers" else {}
    try:
        result: Result = getattr(clew, options.verb)(problem, **extras, **options.keywords)
    except clew.Interrupted as interruption:
        result = interruption.result
        note(f"warning: {cut_short(GOALS[options.verb], result.status, None)}")
    return result


def report(result: Result, options: Options, display: Display) -> int:
    """Print a result, and return the exit status."""
    complete = result.status is Status.COMPLETE
    if options.json:
        print(to_json({**display.about, **fields_of(result)}))
    elif isinstance(result, Layers):
        say("\n".join(f"{depth}\t{size}" for depth, size in enumerate(result.layers)))
        say(f"total\t{'' if complete else '>='}{result.count}")
    elif options.verb == "count":
        say(f"{'' if complete else '>='}{result.count}")
    elif result.count:
        say(display.picture(result) if display.picture else _plain_picture(result, display))
    else:
        say(_nothing(result, display))
    if not complete and result.bound is not None and not options.json:
        note(f"No solution is better than {result.bound}.")
    return conclude(result)


def conclude(result: Result) -> int:
    """Print the statistics, and return the exit status."""
    aside(f"{result.nodes:,} nodes in {duration(result.seconds)}, {result.engine} engine")
    return exit_status(result.status)


def note_listed_earlier(result: Result, listed: int, options: Options) -> None:
    """Keep the rest of a resumed list, which may be nothing, from passing for the whole."""
    checkpoint = options.keywords.get("checkpoint")
    if checkpoint and result.status is Status.COMPLETE and result.count > listed:
        note(f"Earlier runs listed {result.count - listed:,} of {result.count:,}. To start over, delete {checkpoint}.")


def _plain_picture(result: Result, display: Display) -> str:
    line = display.line(result.solution)
    return str(line) if result.value is None else f"value {result.value}\n{line}"


def _nothing(result: Result, display: Display) -> str:
    if result.status is not Status.COMPLETE:
        return "None found before the search stopped."
    return f"{display.nothing}: {result.reason}." if result.reason else f"{display.nothing}."


def _list(problem: Problem[Any, Any], options: Options, display: Display) -> int:
    flushed, listed = 0.0, 0
    with closing(clew.solutions(problem, **options.keywords)) as stream:
        try:
            for solution in stream:
                say(to_json({**display.about, "solution": solution}) if options.json else display.line(solution))
                listed += 1
                # Solutions that come slowly are shown at once, even through a pipe.
                if perf_counter() - flushed > 0.001 or options.keywords.get("checkpoint"):
                    sys.stdout.flush()
                    flushed = perf_counter()
        except KeyboardInterrupt:
            note(f"warning: {cut_short(SOLUTIONS, Status.INTERRUPTED, None)}")
    note_listed_earlier(stream.result, listed, options)
    if not stream.result.count:
        note(_nothing(stream.result, display))
    return conclude(stream.result)


def _check(problem: Problem[Any, Any], options: Options, display: Display) -> int:
    faults, result = audit_of(problem, options.keywords)
    if options.json:
        print(to_json({**display.about, "status": result.status, "nodes": result.nodes, "faults": faults}))
    else:
        say("\n".join(map(str, faults)) or f"No faults in {result.nodes:,} nodes.")
    return BAD_INPUT if faults else exit_status(result.status)


def _report_estimate(estimate: Estimate, options: Options, display: Display) -> int:
    def row(name: str, interval: Interval, write: Callable[[float], str]) -> str:
        return f"{name:<10}{write(interval.mean)}  ({write(interval.low)} to {write(interval.high)})"

    def number(size: float) -> str:
        return f"{size:,.0f}" if size < 1e9 else f"{size:.3g}"

    if options.json:
        print(to_json({**display.about, **fields_of(estimate)}))
    else:
        met = estimate.solutions.mean > 0
        say(row("nodes", estimate.nodes, number))
        say(row("solutions", estimate.solutions, number) if met else "solutions unknown: no probe met one")
        say(f"{row('time', estimate.seconds, duration)} on the {estimate.engine} engine")
    aside(f"95% intervals from {estimate.probes:,} probes")
    return exit_status(estimate.status)
