"""The syntax tree of a live function.

A file can change after it was imported. So its text counts only if it compiles to the very code that is running.
Clew's own files are taken on trust, since a first search needs many functions from them.
"""

import __future__

import ast
import functools
import linecache
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType

from clew.compiler.refusal import Refusal
from clew.errors import PACKAGE_FOLDER

Definition = ast.FunctionDef | ast.Lambda
_AGAIN = "<compiled again>"
# IPython compiles the bodies of `%%time` and `%%timeit` under these names, and files no text under them.
_TIMED = ("<timed exec>", "<timed eval>", "<magic-timeit>")
_CELL_MAGIC = "get_ipython().run_cell_magic("


def definition_of(function: FunctionType) -> Definition:
    code, text = function.__code__, ""
    if code.co_filename.startswith(PACKAGE_FOLDER) and (
        definition := _parse_alone(code.co_filename, code.co_firstlineno, code.co_name)
    ):
        return definition
    for text in _timed_cells() if code.co_filename in _TIMED else _versions_of_file(function):
        if definition := _find(text, code, is_local=code.co_filename == "<magic-timeit>"):
            return definition
    if not text:
        cause = f"the source of {code.co_qualname} cannot be read; define it in a file or a notebook"
    else:
        cause = f"the source of {code.co_qualname} is not the code that is running; if it was edited, load it again"
    raise Refusal(cause, f"{code.co_filename}, line {code.co_firstlineno}")


@functools.cache
def _parse_alone(file: str, first_line: int, name: str) -> Definition | None:
    """Parse only the lines of the `def` that starts here, keeping their numbers and columns."""
    lines = linecache.getlines(file)[first_line - 1 :]
    if not lines or name == "<lambda>":
        return None
    indent, is_in_body, end = len(lines[0]) - len(lines[0].lstrip()), False, 0
    for line in lines:
        if not line[: indent + 1].isspace() and not line.lstrip().startswith(("#", ")")):
            if is_in_body:
                break
            is_in_body = line.startswith("def ", indent)
        end += 1
    opening = "\n" * (first_line - 2) + "if True:\n" if indent else "\n" * (first_line - 1)
    with suppress(SyntaxError):  # Text in brackets or quotes may stand further left.
        node = ast.parse(opening + "".join(lines[:end])).body[0]
        node = node.body[0] if isinstance(node, ast.If) else node
        if isinstance(node, ast.FunctionDef) and node.name == name:
            return node
    return None


def _versions_of_file(function: FunctionType) -> Iterator[str]:
    file = function.__code__.co_filename
    yield "".join(linecache.getlines(file, function.__globals__))
    linecache.checkcache(file)
    yield "".join(linecache.getlines(file, function.__globals__))


def _timed_cells() -> Iterator[str]:
    """Yield the bodies of the notebook's cell magics, the latest first. IPython files each cell as one call."""
    if not (shell := "IPython" in sys.modules and sys.modules["IPython"].get_ipython()):
        return
    for entry in reversed(list(linecache.cache.values())):
        if len(entry) == 4 and entry[2] and entry[2][0].startswith(_CELL_MAGIC):
            text = "".join(entry[2])
            with suppress(SyntaxError, ValueError, IndexError):
                while text.startswith(_CELL_MAGIC):  # Magics may be stacked.
                    text = shell.transform_cell(ast.literal_eval(text.removeprefix(_CELL_MAGIC[:-1]))[2])
                yield text


@functools.lru_cache(maxsize=512)
def _find(text: str, code: CodeType, *, is_local: bool) -> Definition | None:
    flags = code.co_flags & __future__.annotations.compiler_flag
    compilations = _as_local(text, flags, code) if is_local else _compilations(text, flags, code.co_firstlineno)
    for statement, compiled in compilations:
        if code in compiled:
            found = [node for node in ast.walk(statement) if isinstance(node, Definition) and _defines(node, code)]
            # Lambdas may share a line. One that encloses the right one comes before it.
            return found[-1] if found else None
    return None


def _compilations(text: str, flags: int, line: int) -> Iterator[tuple[ast.AST, set[CodeType]]]:
    """Compile the statements at `line` within their module, and then alone, as a notebook does. The two differ."""
    try:
        module, compiled = _compile_module(text, flags)
        near = [each for each in module.body if _first_line(each) <= line <= (each.end_lineno or line)]
        part = ast.Module(near, [])
        yield part, compiled
        yield part, _compile(part, flags)
    except (SyntaxError, ValueError):
        return


def _as_local(text: str, flags: int, code: CodeType) -> Iterator[tuple[ast.AST, set[CodeType]]]:
    """Compile the text as the body of a function, as `%%timeit` does. Its setup may have bound any free name."""
    with suppress(SyntaxError, ValueError):
        module = ast.parse(f"def inner({', '.join(code.co_freevars)}): pass")
        inner = module.body[0]
        assert isinstance(inner, ast.FunctionDef)
        inner.body += (cell := _compile_module(text, flags)[0]).body
        yield cell, _compile(module, flags)


@functools.lru_cache(maxsize=16)
def _compile_module(text: str, flags: int) -> tuple[ast.Module, set[CodeType]]:
    # Its warnings were given when the file was loaded. `catch_warnings` would also lose those of other threads.
    warnings.filterwarnings("ignore", module=_AGAIN)
    module = ast.parse(text, _AGAIN)
    return module, _compile(module, flags)


def _compile(module: ast.Module, flags: int) -> set[CodeType]:
    codes = [compile(module, _AGAIN, "exec", flags | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)]
    for code in codes:
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return set(codes)


def _first_line(node: ast.stmt | ast.expr) -> int:
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])


def _defines(node: Definition, code: CodeType) -> bool:
    if _first_line(node) != code.co_firstlineno or getattr(node, "name", "<lambda>") != code.co_name:
        return False
    if isinstance(node, ast.FunctionDef):
        return True
    first, last = (node.body.lineno, node.body.col_offset), (node.body.end_lineno, node.body.end_col_offset)
    starts = [(line, column) for line, _, column, end in code.co_positions() if end and column != node.col_offset]
    return bool(starts) and all(first <= start <= last for start in starts)
