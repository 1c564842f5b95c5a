"""The flags that every searching command shares."""

import functools
import inspect
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Any, cast, get_args

import typer

from clew.errors import InputError
from clew.frontend.cluster import cluster
from clew.frontend.deadline import Deadline
from clew.frontend.jsontext import to_json
from clew.frontend.output import AT_A_LIMIT, note, say
from clew.problem import Problem
from clew.result import Layers, Result, Status
from clew.search.builtin import Builtin
from clew.search.goals import BEST, CHECK, COUNT, ESTIMATE, FIRST, LAYERS, SHORTEST, SOLUTIONS, Goal
from clew.search.request import Keywords, make_request
from clew.verbs import default_goal
from clew.view.trace import TRACED

GOAL_FLAGS = {
    FIRST: ("--first", "Find one solution."),
    SOLUTIONS: ("--all", "List every solution."),
    COUNT: ("--count", "Count the solutions."),
    BEST: ("--best", "Find the best solution."),
    SHORTEST: ("--shortest", "Find the solution of fewest moves or least cost."),
    LAYERS: ("--layers", "Count the states at each distance from the start."),
    ESTIMATE: ("--estimate", "Estimate the size and time of a count."),
    CHECK: ("--check", "Look for mistakes in the problem's methods."),
}

Command = Callable[..., int]


@dataclass(frozen=True)
class Options:
    """The shared flags. `goal` is the one flagged, or else the problem's default; `flagged` says which."""

    goal: Goal
    flagged: bool
    deadline: Deadline
    settings: Keywords
    checkpoint: str | None = None
    json: bool = False
    trace: str | None = None
    max_depth: int | None = None
    probes: int | None = None

    def keywords(self) -> Keywords:
        """Return the keywords for a search that starts now."""
        return {**self.settings, "checkpoint": self.checkpoint, "time_limit": self.deadline.left()}

    def suiting(self, problem: Problem[Any, Any]) -> "Options":
        """Choose the goal by the instance, where none is flagged."""
        return self if self.flagged else replace(self, goal=default_goal(problem))


def searching(kind: type[Builtin[Any, Any]] | None, *, negative_numbers: bool = False) -> Callable[[Command], Command]:
    """Give the command of a built-in, or of any problem, the shared flags. It receives them as its argument `options`.

    With `negative_numbers`, an argument such as -45 is not taken for a flag; the command then passes its arguments
    through `refuse_unknown_flags`.
    """
    allowed = [goal for goal in ((*kind._goals, CHECK) if kind else GOAL_FLAGS) if goal in GOAL_FLAGS]

    def decorate(command: Command) -> Command:
        shared = _shared_parameters(allowed)

        @functools.wraps(command)
        def with_options(**given: Any) -> int:
            flags = {parameter.name.removeprefix("shared_"): given.pop(parameter.name) for parameter in shared}
            with cluster(flags.pop("scheduler")) as executor:
                options = _options(flags | {"executor": executor}, allowed)
                try:
                    with options.deadline.enforced():
                        return command(**given, options=options)
                except KeyboardInterrupt:
                    if not options.deadline.rang:
                        raise
                    return _out_of_time(options)

        own = [each for each in inspect.signature(command, eval_str=True).parameters.values() if each.name != "options"]
        parameters = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in own] + shared
        for held, *details in (get_args(parameter.annotation) for parameter in parameters):
            if held in (bool, bool | None):  # Some releases of Typer show `<bool>`, as if a switch took a value.
                details[0].metavar = ""
        with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        vars(with_options).update(
            __signature__=inspect.Signature(parameters), context_settings={"ignore_unknown_options": negative_numbers}
        )
        return with_options

    return decorate


def flag_of(goal: Goal) -> str:
    return GOAL_FLAGS[goal][0]


def refuse_unknown_flags(arguments: Iterable[str]) -> None:
    """Keep a misspelt flag from passing for an item, in a command that takes negative numbers."""
    for argument in arguments:
        if re.match(r"--?[A-Za-z]", argument):
            raise InputError(f"no such option: {argument}")


def _shared_parameters(goals: list[Goal]) -> list[inspect.Parameter]:
    def flag(name: str, kind: Any, panel: str, text: str, spelling: str = "", **more: Any) -> inspect.Parameter:
        option = typer.Option(spelling or f"--{name.replace('_', '-')}", help=text, rich_help_panel=panel, **more)
        annotation, default = (kind, False) if kind is bool else (kind | None, None)
        keyword = inspect.Parameter.KEYWORD_ONLY
        return inspect.Parameter(f"shared_{name}", keyword, default=default, annotation=Annotated[annotation, option])

    ask, limit, where, show = "What to ask", "Limits", "How to run", "Output"
    no_graph = not any(goal.in_graph for goal in goals)
    return [
        *(
            flag(goal.name, bool, ask, text, name, hidden=goal not in goals)
            for goal, (name, text) in GOAL_FLAGS.items()
        ),
        flag("unique", bool, ask, "Count symmetric answers or states once."),
        flag("time_limit", float, limit, "Stop after this long.", metavar="SECONDS"),
        flag("node_limit", int, limit, "Stop after this many nodes.", metavar="N"),
        flag("memory_limit", str, limit, "Hold no more than this, such as 2GB.", metavar="SIZE"),
        flag("max_depth", int, limit, "With --layers: stop at this depth.", metavar="N", hidden=LAYERS not in goals),
        flag("probes", int, limit, "With --estimate: how many probes.", metavar="N", hidden=ESTIMATE not in goals),
        flag("engine", str, where, "auto, python, compiled or specialist.", metavar="NAME"),
        flag("merge", bool | None, where, "Search below equal states once. Default: if it pays.", "--merge/--no-merge"),
        flag("workers", int, where, "Cores to use. Default: all.", metavar="N"),
        flag("seed", int, where, "Seed for random choices.", metavar="N"),
        flag("checkpoint", str, where, "Save the search here, and resume from here.", metavar="FILE"),
        flag("scheduler", str, where, "Run on the Dask cluster at this address.", metavar="ADDRESS"),
        flag("spill", str, where, "Keep layers that do not fit in memory here.", metavar="DIR", hidden=no_graph),
        flag("json", bool, show, "Print the result as JSON."),
        flag("trace", str, show, "Draw the search in a .svg, .dot, .html or .json file.", metavar="FILE"),
        flag("progress", bool | None, show, "Show a bar on a terminal. Default: yes.", "--progress/--no-progress"),
    ]


def _options(flags: dict[str, Any], allowed: list[Goal]) -> Options:
    flagged = [goal for goal in GOAL_FLAGS if flags.pop(goal.name)]
    if len(flagged) > 1:
        raise InputError(f"give only one of {' and '.join(map(flag_of, flagged))}")
    goal = flagged[0] if flagged else allowed[0]
    if goal not in allowed:
        raise InputError(f"{flag_of(goal)} does not apply to this command: use {', '.join(map(flag_of, allowed))}")
    for name, owner in (("max_depth", LAYERS), ("probes", ESTIMATE)):
        if flags[name] is not None and goal is not owner:
            raise InputError(f"--{name.replace('_', '-')} goes with {flag_of(owner)}")
    if flags["trace"] is not None and goal not in TRACED:
        raise InputError(f"--trace draws a search, so it does not go with {flag_of(goal)}")
    own = {name: flags.pop(name) for name in ("checkpoint", "json", "trace", "max_depth", "probes")}
    settings = cast(Keywords, {name: value for name, value in flags.items() if value is not None})
    return Options(goal, bool(flagged), Deadline(make_request(goal, settings).time_limit), settings, **own)


def _out_of_time(options: Options) -> int:
    """Report a search that never began as one that found nothing."""
    note("warning: the time limit was reached while reading the input, so nothing was searched")
    if options.json and not options.goal.lists:
        kind = Layers if options.goal is LAYERS else Result
        print(to_json(kind(status=Status.TIME_LIMIT, seconds=options.deadline.spent())))
    elif options.goal is COUNT:
        say(">=0")
    return AT_A_LIMIT
