"""`clew run`"""

from typing import Annotated

import typer

from clew.cli.userclass import blaming_user, load_problem
from clew.frontend.options import Options, searching
from clew.frontend.perform import perform


@searching(None)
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
        return perform(instance, options.suiting(instance))
