"""A user's script, run as `python script.py` would run it, while its calls are recorded."""

import ast
import builtins
import os
import re
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType

from clew.cli.userclass import blaming_user
from clew.errors import InputError, warn
from clew.search.request import Keywords
from clew.view.text import printable
from clew.view.trace import Trace, record_calls


def trace_script(file: str, arguments: Sequence[str], limits: Keywords) -> tuple[Trace, InputError | None]:
    """Return the trace, and the mistake that ended the script if one did. A script that calls nothing is refused."""
    path = Path(file).resolve()
    if not path.is_file():
        raise InputError(f"{file}: no such file")
    with blaming_user():
        code = compile(path.read_bytes(), path, "exec")

    def program() -> None:
        with _as_main(path, [file, *arguments]) as module:
            exec(code, vars(module))

    trace, error = record_calls(program, printable(path.name), str(path), limits, titled=True)
    failure = None
    if isinstance(error, Exception):
        try:
            with blaming_user():
                raise error
        except InputError as blamed:
            failure = blamed
    elif isinstance(error, SystemExit) and error.code:
        warn(f"{file} exited with {'status' if isinstance(error.code, int) else 'the message:'} {error.code}")
    if not trace.scene["source"] and not trace.cut:
        hint = f"call one at its top level, or name a problem as {file}:Class"
        raise failure or InputError(f"{file} called no function of its own, so there is nothing to draw: {hint}")
    return trace, failure


@contextmanager
def _as_main(path: Path, argv: list[str]) -> Iterator[ModuleType]:
    """Lend a script the process. It ends when its threads do, since many a deep recursion is given a thread."""
    module = ModuleType("__main__")
    module.__file__ = str(path)
    lent = {name: getattr(sys, name) for name in ("argv", "path", "stdin", "stdout", "stderr")}
    main, folder, threads = sys.modules["__main__"], os.getcwd(), set(threading.enumerate())
    sys.modules["__main__"], sys.argv, sys.path = module, argv, [str(path.parent), *sys.path]
    try:
        yield module
        for thread in set(threading.enumerate()) - threads:
            if not thread.daemon and not thread.name.startswith("ThreadPoolExecutor"):  # A pool waits for more work.
                thread.join()
    finally:
        with suppress(ValueError, AttributeError):  # The script may have closed it, or done away with it.
            sys.stdout.flush()
        sys.modules["__main__"] = main
        vars(sys).update(lent)
        os.chdir(folder)


def is_script(file: str) -> bool:
    """Say, without running it, whether a file can define no problem: every base class is its own or Python's."""
    try:
        nodes = list(ast.walk(ast.parse(Path(file).read_bytes())))
    except (OSError, SyntaxError, ValueError):
        return False
    plain, imported = {*vars(builtins), *(node.name for node in nodes if isinstance(node, ast.ClassDef))}, set[str]()
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                package = (getattr(node, "module", None) or alias.name).partition(".")[0]
                (plain if package in sys.stdlib_module_names else imported).add(alias.asname or alias.name)
    bases = [base for node in nodes if isinstance(node, ast.ClassDef) for base in node.bases]
    return all(re.split(r"\W", ast.unparse(base))[0] in plain - imported for base in bases)
