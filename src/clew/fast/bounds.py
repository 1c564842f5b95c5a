"""Whether a function is sure to be brief: it does not recurse, and its loops have small bounds.

This decides only when to compile, never what a call does.
"""

import ast
import builtins
import inspect
from collections import ChainMap, deque
from collections.abc import Sequence
from contextlib import suppress
from math import inf
from types import FunctionType
from typing import Any

from clew.compiler.front.source import definition_of
from clew.compiler.originals import original_of
from clew.compiler.refusal import Refusal
from clew.compiler.runtime.table import is_library

# The interpreter takes about a tenth of a second over so many nodes of syntax.
MOST_STEPS = 10**7
_SIZED = (tuple, list, str, range, dict, set, frozenset)
_METHODS = {name for cls in (*_SIZED, int, float, deque) for name in dir(cls)}
_UNKNOWN: Any = object()


def is_brief(function: FunctionType, given: Sequence[Any]) -> bool:
    return _Steps(function, given, {}).total <= MOST_STEPS


class _Steps:
    """Counts the nodes of syntax that a call may evaluate. `known` has the count for each function met so far."""

    def __init__(self, function: FunctionType, given: Sequence[Any], known: dict[Any, float]) -> None:
        code, self._known = function.__code__, known
        self._arguments = dict(zip(code.co_varnames[: code.co_argcount], given, strict=False))
        self._outer = ChainMap(dict.fromkeys(code.co_varnames + code.co_cellvars, _UNKNOWN), function.__globals__)
        self._outer.maps.append(vars(builtins))
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):
                self._outer[name] = cell.cell_contents
        self.total = known[function] = inf
        with suppress(Refusal):
            body = definition_of(function).body
            self.total = known[function] = sum(map(self._of, body if isinstance(body, list) else [body]))

    def _of(self, node: ast.AST) -> float:
        steps = 1 + sum(map(self._of, ast.iter_child_nodes(node)))
        match node:
            case ast.While():
                return inf
            case ast.For(_, items):
                return steps * self._turns(items)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                for clause in node.generators:
                    steps *= self._turns(clause.iter)
            case ast.Call(callee, _, named):
                if (function := self._value(callee, self._arguments)) is _UNKNOWN:
                    return steps if isinstance(callee, ast.Attribute) and callee.attr in _METHODS else inf
                is_looping = function in (map, filter) or any(each.arg == "key" for each in named)
                receiver = [self._value(callee.value, self._arguments)] if isinstance(callee, ast.Attribute) else []
                return inf if is_looping else steps + self._of_call(function, receiver)
        return steps

    def _of_call(self, function: Any, given: Sequence[Any]) -> float:
        function = getattr(function, "__func__", function)
        function = original_of(function.__init__ if isinstance(function, type) else function)  # type: ignore[misc]
        if not isinstance(function, FunctionType):
            return inf if hasattr(function, "__wrapped__") else 0
        if is_library(function) or function.__code__.co_filename == "<string>":
            return 0
        return self._known[function] if function in self._known else _Steps(function, given, self._known).total

    def _turns(self, items: ast.expr) -> float:
        match items:
            case ast.Tuple(parts) | ast.List(parts) | ast.Set(parts):
                return inf if any(isinstance(each, ast.Starred) for each in parts) else max(1, len(parts))
            case ast.Call(ast.Name("range"), bounds):
                return 1 + sum(map(self._magnitude, bounds[:2]))
            case ast.Call(ast.Name("enumerate" | "reversed" | "sorted" | "zip"), [first, *_]):
                return self._turns(first)
        # A list or a dict may be filled later.
        return 1 + len(value) if type(value := self._value(items, {})) in _SIZED and len(value) else inf

    def _magnitude(self, number: ast.expr) -> float:
        match number:
            case ast.UnaryOp(_, operand):
                return self._magnitude(operand)
            case ast.BinOp(left, ast.Add() | ast.Sub(), right):
                return self._magnitude(left) + self._magnitude(right)
        return min(abs(value), MOST_STEPS) if type(value := self._value(number, {})) is int else inf

    def _value(self, node: ast.expr, arguments: dict[str, Any]) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return arguments[name] if name in arguments else self._outer.get(name, _UNKNOWN)
            case ast.Attribute(holder, name) if (value := self._value(holder, arguments)) is not _UNKNOWN:
                return inspect.getattr_static(value, name, _UNKNOWN)
        return _UNKNOWN
