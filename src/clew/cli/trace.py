"""`clew trace`"""

from pathlib import Path
from typing import Annotated

import typer

from clew.cli.script import trace_script
from clew.cli.userclass import blaming_user, load_problem, names_class
from clew.errors import InputError
from clew.frontend.output import exit_status, note
from clew.search.request import Keywords
from clew.view.trace import checked_suffix, trace


def command(
    script: Annotated[str, typer.Argument(metavar="SCRIPT.py", help="A script of your own, or FILE.py:CLASS.")],
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[ARGUMENT]...", help="Its arguments. Put -- before any flag.")
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="A .svg, .dot, .html or .json file. Default: SCRIPT.trace.html."
        ),
    ] = None,
    node_limit: Annotated[
        int | None, typer.Option(metavar="N", help="Stop after this many calls. Default: 40,000.")
    ] = None,
    time_limit: Annotated[float | None, typer.Option(metavar="SECONDS", help="Stop after this long.")] = None,
) -> int:
    """Run a script as it is, and draw the calls of its functions."""
    name = f"{Path(script).stem}.trace.html" if output is None else output
    checked_suffix(name)
    path = Path(name).absolute()  # The script may change folder.
    if not path.parent.is_dir():
        raise InputError(f"{name}: no such folder")
    limits, failure = Keywords(node_limit=node_limit, time_limit=time_limit), None
    if names_class(script):
        with blaming_user():
            recording = trace(load_problem(script, arguments or []), **limits)
    else:
        recording, failure = trace_script(script, arguments or [], limits)
    recording.save(path)
    note(f"{name}: {recording.summary}")
    if failure:
        raise failure
    return exit_status(recording.status)
