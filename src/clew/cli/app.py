"""Find the command, run it, and turn every way it can end into a message and an exit status."""

import contextlib
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer

from clew.cli.streams import prepared
from clew.errors import ClewWarning, InputError
from clew.frontend.output import BAD_INPUT, COMPLETE, INTERRUPTED, note
from clew.frontend.prompt import answering
from clew.run import threads
from clew.version import __version__


def main() -> NoReturn:
    """Run the command line of this process, and exit."""
    sys.set_int_max_str_digits(0)
    sys.stdout, sys.stderr = prepared(sys.stdout), prepared(sys.stderr)
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has all it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = COMPLETE
    if threads.busy():  # A stopped search left the compiler at work, and nobody wants to wait for it.
        os._exit(status)
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", ClewWarning)
        warnings.showwarning = lambda message, *_: note(f"warning: {message}")
        try:
            return answering(_invoke, arguments)
        except typer.Exit as end:
            return end.exit_code
        except typer.TyperException as error:
            note(f"error: {error.format_message()}")
            note("Try --help.")
        except InputError as error:
            note(f"error: {error}")
        except BrokenPipeError:
            raise
        except OSError as error:
            note(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        except KeyboardInterrupt:
            with contextlib.suppress(OSError):
                note("interrupted")
            return INTERRUPTED
        return BAD_INPUT


def _invoke(arguments: list[str]) -> int:
    command = typer.main.get_command(_build(arguments[0] if arguments else ""))
    with command.make_context("clew", arguments or ["--help"]) as context:
        return int(command.invoke(context) or COMPLETE)


def _build(wanted: str) -> typer.Typer:
    """Make the application. If `wanted` names a command, load no other."""
    app = typer.Typer(add_completion=False, context_settings={"help_option_names": ["-h", "--help"]})

    @app.callback()
    def clew(
        version: Annotated[bool, typer.Option("--version", help="Show the version.", callback=_show_version)] = False,
    ) -> None:
        """Exhaustive search: find, list, count or optimise, on every core."""

    for name, command in sorted(_commands(wanted)):
        app.command(name, context_settings=getattr(command, "context_settings", None))(command)
    return app


def _commands(wanted: str) -> Iterator[tuple[str, Any]]:
    own = ("play", "run", "trace")
    if wanted in own:
        yield wanted, import_module(f"clew.cli.{wanted}").command
        return
    from clew.problems.registry import FOLDERS, part

    if wanted in FOLDERS:
        yield wanted, part(wanted, "command").command
        return
    for name in (*own, *FOLDERS):
        yield from _commands(name)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"clew {__version__}")
        raise typer.Exit()
