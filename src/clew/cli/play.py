"""`clew play`"""

import contextlib
import sys
import threading
import time
import webbrowser
from functools import partial
from typing import Annotated

import typer

from clew.cli.userclass import blaming_user, load_problem
from clew.errors import whole_number
from clew.frontend.output import COMPLETE, note

USUAL_PORT = 8392


def command(
    problem: Annotated[
        str | None,
        typer.Argument(metavar="[FILE.py[:CLASS]]", help="A script or a problem of your own, to show first."),
    ] = None,
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[ARGUMENT]...", help="Its arguments: for a class, NAME=VALUE.")
    ] = None,
    port: Annotated[int, typer.Option(metavar="N", help="If it is busy, another is used.")] = USUAL_PORT,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.", metavar="")] = True,
) -> int:
    """Watch searches, and try the puzzles by hand, in your browser."""
    from clew.cli.script import is_script, trace_script
    from clew.frontend.exhibit import Recorded, own_exhibit
    from clew.web.catalog import EXHIBITS
    from clew.web.server import serving

    whole_number("--port", port, 0, 65535)
    exhibits = list(EXHIBITS)
    if problem is not None and is_script(problem):
        with contextlib.redirect_stdout(sys.stderr):  # Standard output is for the address.
            trace, failure = trace_script(problem, arguments or [], {})
        if failure:
            note(f"error: {failure}")
        exhibits.insert(0, Recorded(key="yours", name=trace.title, blurb="The calls of your functions.", kept=trace))
    elif problem is not None:
        exhibits.insert(0, own_exhibit(partial(load_problem, problem, arguments or []), blaming_user))
    with contextlib.suppress(KeyboardInterrupt), serving(exhibits, port) as address:
        print(address, flush=True)
        moved = f"Port {port} is not free. " if port and not address.endswith(f":{port}/") else ""
        note(f"{moved}The playground is at the address above. Ctrl-C ends it.")
        if browser:  # Opening some browsers lasts until they close.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        while True:
            time.sleep(3600)
    return COMPLETE
