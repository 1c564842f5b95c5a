"""Finding the calls of `tuple` that need not copy their list, since nothing can reach it afterwards.

tiles = list(board)
tiles[blank], tiles[source] = tiles[source], 0
return tuple(tiles)
"""

import ast
from collections.abc import Iterator
from typing import Any

from clew.compiler.front.unit import Instance

_REPEATING = ast.For, ast.While, ast.ListComp, ast.SetComp, ast.DictComp
_DEFERRING = ast.FunctionDef, ast.Lambda, ast.GeneratorExp


def is_spent(instance: Instance, call: ast.AST) -> bool:
    """Say whether the argument is a local variable that got a new list in this block, and has lent it to nobody."""
    scope, host = instance.scope, instance.host
    match call:
        case ast.Call(ast.Name("tuple"), [ast.Name() as last]) if variable := scope.names[last]:
            names = {*host.__code__.co_freevars, *(each.name for each in scope.names.values() if each)}
            is_builtin = "list" not in names and "list" not in host.__globals__
            return variable.scope is scope and is_builtin and _is_last_of_new(scope.node, last)
    return False


def _is_last_of_new(function: ast.AST, last: ast.Name) -> bool:
    mentions = list(_mentions(function, last.id, ()))
    (_, *around_first), *between, (final, *around_last) = mentions if len(mentions) > 1 else mentions * 2
    match around_first[0]:
        case ast.Assign([ast.Name()], ast.Call(ast.Name("list")) | ast.List() | ast.ListComp()) if final is last:
            assignment, owner = around_first[:2]
        case _:
            return False
    block = next(each for _, each in ast.iter_fields(owner) if isinstance(each, list) and assignment in each)
    statement = next(each for each in around_last if isinstance(each, ast.stmt))
    return (
        assignment.targets[0] is mentions[0][0]
        and all(_keeps_it(*each[:3]) and not {assignment, statement} & {*each} for each in between)
        and all(_stays_in(block, each, _DEFERRING) for each in between)
        and _stays_in(block, around_last, _DEFERRING + _REPEATING)
    )


def _mentions(node: ast.AST, name: str, around: tuple[ast.AST, ...]) -> Iterator[tuple[Any, ...]]:
    """Yield each node that has the name, followed by all that it is in."""
    if name in (getattr(node, field, None) for field in ("id", "arg", "name", "asname", "rest")):
        yield node, *around
    for child in ast.iter_child_nodes(node):
        yield from _mentions(child, name, (node, *around))


def _keeps_it(name: ast.AST, parent: ast.AST, grandparent: ast.AST) -> bool:
    if isinstance(parent, ast.Attribute):
        is_called = isinstance(grandparent, ast.Call) and grandparent.func is parent
        return is_called and not parent.attr.startswith("_")
    return isinstance(parent, ast.Subscript) and parent.value is name


def _stays_in(block: list[ast.AST], around: Any, barred: tuple[type, ...]) -> bool:
    for each in around:
        if isinstance(each, barred):
            return False
        if each in block:
            return True
    return False
