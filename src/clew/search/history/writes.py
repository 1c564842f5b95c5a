"""Finding, in the source, a write to a field or a global. One by way of another name is missed."""

import ast
from typing import Any

from clew.compiler.front.source import definition_of
from clew.compiler.refusal import Refusal
from clew.search.history.reach import Reach

_CHANGING = frozenset(
    {"append", "appendleft", "extend", "insert", "pop", "popleft", "popitem", "remove", "discard", "add", "clear"}
    | {"update", "setdefault", "sort", "reverse"}
)


def first_write(reach: Reach) -> str:
    """Return the file and line of one that the search may make, if there is any."""
    own = {id(each) for base in type(reach.problem).__mro__ for each in vars(base).values()}
    for function in reach.functions:
        if function.__name__ not in ("root", "answer") and (line := _line_of_write(function, id(function) in own)):
            return f"{function.__code__.co_filename}, line {line}"
    return ""


def _line_of_write(function: Any, is_method: bool) -> int | None:
    try:
        nodes = list(ast.walk(definition := definition_of(function)))
    except Refusal:
        return None
    parameters = [node.arg for node in nodes if isinstance(node, ast.arg)]
    assigned = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    modules = {name for name, value in function.__globals__.items() if isinstance(value, type(ast))}
    local = {*parameters, *assigned, *modules} - {each.arg for each in definition.args.args[:is_method]}
    for node in nodes:
        match node:
            case ast.Global(names) if assigned.intersection(names):
                return node.lineno
            case ast.Attribute(held, ctx=ast.Store() | ast.Del()) | ast.Subscript(held, ctx=ast.Store() | ast.Del()):
                pass
            case ast.Expr(ast.Call(ast.Attribute(ast.Attribute() | ast.Subscript() as held, name))) if (
                name in _CHANGING
            ):
                pass
            case _:
                continue
        while isinstance(held, ast.Attribute | ast.Subscript):
            held = held.value
        if isinstance(held, ast.Name) and held.id not in local:
            return node.lineno
    return None
