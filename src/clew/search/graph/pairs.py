"""Seeing from its text that a `children` which returns its moves gives no costs with them."""

import ast
from contextlib import suppress
from functools import lru_cache
from types import FunctionType

from clew.compiler.front.source import definition_of
from clew.compiler.refusal import Refusal


@lru_cache(maxsize=64)
def gives_only_pairs(function: object) -> bool:
    """Say whether every move is spelt out as a pair: in a `yield`, a display, a comprehension or an `append`."""
    if isinstance(function, FunctionType):
        with suppress(Refusal):
            nodes = list(ast.walk(definition := definition_of(function)))
            if isinstance(definition, ast.Lambda):
                return _are_pairs(definition.body, nodes)
            sources = [node.value for node in nodes if isinstance(node, ast.Return | ast.YieldFrom) and node.value]
            yields = [node.value for node in nodes if isinstance(node, ast.Yield)]
            return all(map(_is_pair, yields)) and all(_are_pairs(each, nodes) for each in sources)
    return False


def _is_pair(node: ast.expr | None) -> bool:
    return isinstance(node, ast.Tuple) and [isinstance(each, ast.Starred) for each in node.elts] == [False, False]


def _are_pairs(node: ast.expr, nodes: list[ast.AST]) -> bool:
    match node:
        case ast.List(items) | ast.Tuple(items):
            return all(map(_is_pair, items))
        case ast.ListComp(item) | ast.GeneratorExp(item):
            return _is_pair(item)
        case ast.Name(name):
            uses = sum(isinstance(each, ast.Name) and each.id == name for each in nodes)
            kinds = [type(each) for each in nodes if _keeps_pairs(each, name)]
            return ast.Assign in kinds and len(kinds) == uses
    return False


def _keeps_pairs(node: ast.AST, name: str) -> bool:
    """Say whether this is a use of the name that can put nothing but pairs in its list."""
    match node:
        case ast.Assign([ast.Name(used)], items):
            return used == name and _are_pairs(items, [])
        case ast.Call(ast.Attribute(ast.Name(used), "append"), [item]):
            return used == name and _is_pair(item)
        case ast.Return(ast.Name(used)):
            return used == name
    return False
