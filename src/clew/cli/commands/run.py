"""`clew run`"""

from dataclasses import replace
from typing import Annotated

import typer

from clew.cli.options import Options, searching
from clew.cli.perform import perform
from clew.cli.userclass import blaming_user, load_problem
from clew.errors import warn
from clew.problem import overrides
from clew.verbs import default_goal


@searching("first", "solutions", "count", "best", "shortest", "layers", "estimate")
def command(
    options: Options,
    problem: Annotated[str, typer.Argument(metavar="FILE.py:CLASS", help="A subclass of clew.Problem.")],
    arguments: Annotated[list[str] | None, typer.Argument(metavar="[NAME=VALUE]...", help="Its arguments.")] = None,
) -> int:
    """Search a problem of your own.

    With no verb: --best if the class has a value, --shortest if it is a graph, and otherwise --first.
    """
    with blaming_user():
        instance = load_problem(problem, arguments or [])
        options = options if options.flagged else replace(options, verb=default_goal(instance).name)
        if options.verb not in ("layers", "check") and not overrides(instance, "is_solution"):
            warn(f"{type(instance).__name__} defines no is_solution(self, state), so nothing is a solution")
        return perform(instance, options)
