"""The syntax tree of a live function.

A file can change after it was imported. So its text counts only if it compiles to the very code that is running.
"""

import __future__

import ast
import functools
import linecache
import warnings
from collections.abc import Iterator
from types import CodeType, FunctionType

from clew.compiler.refusal import Refusal

Definition = ast.FunctionDef | ast.Lambda
_AGAIN = "<compiled again>"


def definition_of(function: FunctionType) -> Definition:
    code = function.__code__
    for is_retry in (False, True):
        if is_retry:
            linecache.checkcache(code.co_filename)
        text = "".join(linecache.getlines(code.co_filename, function.__globals__))
        if definition := _find(text, code):
            return definition
    if not text:
        cause = f"the source of {code.co_qualname} cannot be read; define it in a file or a notebook"
    else:
        cause = f"the source of {code.co_qualname} is not the code that is running; if it was edited, load it again"
    raise Refusal(cause, f"{code.co_filename}, line {code.co_firstlineno}")


@functools.lru_cache(maxsize=512)
def _find(text: str, code: CodeType) -> Definition | None:
    flags = code.co_flags & __future__.annotations.compiler_flag
    for statement, compiled in _compilations(text, flags, code.co_firstlineno):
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
