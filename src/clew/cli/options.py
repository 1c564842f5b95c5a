"""The flags that every searching command shares."""

import functools
import inspect
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Any, cast

import typer

from clew.cli.surroundings import cluster, stopping_on_sigterm
from clew.errors import InputError
from clew.search.goals import GOALS
from clew.search.request import Keywords

VERB_FLAGS = {
    "first": ("--first", "Find one solution."),
    "solutions": ("--all", "List every solution."),
    "count": ("--count", "Count the solutions."),
    "best": ("--best", "Find the best solution."),
    "shortest": ("--shortest", "Find the solution of fewest moves or least cost."),
    "layers": ("--layers", "Count the states at each distance from the start."),
    "estimate": ("--estimate", "Estimate the size and time of a count."),
    "check": ("--check", "Look for mistakes in the problem's methods."),
}


@dataclass(frozen=True)
class Options:
    """The shared flags. `verb` is the one flagged, or else the command's first; `flagged` says which."""

    verb: str
    flagged: bool
    keywords: Keywords
    json: bool = False
    trace: str | None = None
    max_depth: int | None = None
    probes: int | None = None


def searching(*verbs: str, negative_numbers: bool = False) -> Callable[[Callable[..., int]], Callable[..., int]]:
    """Give a command the shared flags, which it receives as its argument `options`.

    The first of `verbs` is the default. With `negative_numbers`, an argument such as -45 is not taken for a flag;
    the command then passes its arguments through `refuse_unknown_flags`.
    """
    allowed = (*verbs, "check")

    def decorate(command: Callable[..., int]) -> Callable[..., int]:
        shared = _shared_parameters(allowed)

        @functools.wraps(command)
        def with_options(**given: Any) -> int:
            flags = {parameter.name.removeprefix("shared_"): given.pop(parameter.name) for parameter in shared}
            with cluster(flags.pop("scheduler")) as executor, stopping_on_sigterm():
                return command(**given, options=_options(flags | {"executor": executor}, allowed))

        own = [each for each in inspect.signature(command, eval_str=True).parameters.values() if each.name != "options"]
        parameters = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in own] + shared
        with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        vars(with_options).update(
            __signature__=inspect.Signature(parameters), context_settings={"ignore_unknown_options": negative_numbers}
        )
        return with_options

    return decorate


def refuse_unknown_flags(arguments: Iterable[str]) -> None:
    """Keep a misspelt flag from passing for an item, in a command that takes negative numbers."""
    for argument in arguments:
        if re.match(r"--?[A-Za-z]", argument):
            raise InputError(f"no such option: {argument}")


def _shared_parameters(verbs: tuple[str, ...]) -> list[inspect.Parameter]:
    def flag(name: str, kind: Any, panel: str, text: str, spelling: str = "", **more: Any) -> inspect.Parameter:
        option = typer.Option(spelling or f"--{name.replace('_', '-')}", help=text, rich_help_panel=panel, **more)
        annotation, default = (kind, False) if kind is bool else (kind | None, None)
        keyword = inspect.Parameter.KEYWORD_ONLY
        return inspect.Parameter(f"shared_{name}", keyword, default=default, annotation=Annotated[annotation, option])

    ask, limit, where, show = "What to ask", "Limits", "How to run", "Output"
    no_graph = not any(GOALS[verb].in_graph for verb in verbs)
    return [
        *(flag(verb, bool, ask, text, name, hidden=verb not in verbs) for verb, (name, text) in VERB_FLAGS.items()),
        flag("unique", bool, ask, "Count symmetric answers or states once."),
        flag("time_limit", float, limit, "Stop after this long.", metavar="SECONDS"),
        flag("node_limit", int, limit, "Stop after this many nodes.", metavar="N"),
        flag("memory_limit", str, limit, "Hold no more than this, such as 2GB.", metavar="SIZE"),
        flag("max_depth", int, limit, "With --layers: stop at this depth.", metavar="N", hidden="layers" not in verbs),
        flag("probes", int, limit, "With --estimate: how many probes.", metavar="N", hidden="estimate" not in verbs),
        flag("engine", str, where, "auto, python, compiled or specialist.", metavar="NAME"),
        flag("workers", int, where, "Cores to use. Default: all.", metavar="N"),
        flag("seed", int, where, "Seed for random choices.", metavar="N"),
        flag("checkpoint", str, where, "Save the search here, and resume from here.", metavar="FILE"),
        flag("scheduler", str, where, "Run on the Dask cluster at this address.", metavar="ADDRESS"),
        flag("spill", str, where, "Keep layers that do not fit in memory here.", metavar="DIR", hidden=no_graph),
        flag("json", bool, show, "Print the result as JSON."),
        flag("trace", str, show, "Draw the search in a .svg, .dot or .html file.", metavar="FILE"),
        flag("progress", bool | None, show, "Show a bar on a terminal. Default: yes.", "--progress/--no-progress"),
    ]


def _options(flags: dict[str, Any], allowed: tuple[str, ...]) -> Options:
    verbs = [verb for verb in VERB_FLAGS if flags.pop(verb)]
    if len(verbs) > 1:
        raise InputError(f"give only one of {' and '.join(VERB_FLAGS[verb][0] for verb in verbs)}")
    if verbs and verbs[0] not in allowed:
        choices = ", ".join(VERB_FLAGS[verb][0] for verb in allowed)
        raise InputError(f"{VERB_FLAGS[verbs[0]][0]} does not apply to this command: use {choices}")
    for name, verb in (("max_depth", "layers"), ("probes", "estimate")):
        if flags[name] is not None and verbs != [verb]:
            raise InputError(f"--{name.replace('_', '-')} goes with {VERB_FLAGS[verb][0]}")
    if flags["trace"] is not None and verbs in (["estimate"], ["check"]):
        raise InputError(f"--trace draws a search, so it does not go with {VERB_FLAGS[verbs[0]][0]}")
    own = {name: flags.pop(name) for name in ("json", "trace", "max_depth", "probes")}
    keywords = cast(Keywords, {name: value for name, value in flags.items() if value is not None})
    return Options(verbs[0] if verbs else allowed[0], bool(verbs), keywords, **own)
