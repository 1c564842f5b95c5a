"""Proving from the source that an item of the state is only a running total, which `value` returns.

A total is added to on the way down, and nothing else asks what it is. So of two states that differ only there, the one
with the better total has the better of every pair of solutions below. That holds for rounded sums too. `bound` may use
it freely, since a true bound changes no answer.
"""

import ast
from collections.abc import Iterator
from typing import Any

from clew.compiler.front.source import definition_of
from clew.compiler.refusal import Refusal
from clew.problem import Problem, overrides


def running_total(problem: Problem[Any, Any]) -> int | None:
    """Return the place of such an item in a state that is a tuple, if one can be shown."""
    names = [name for name in ("children", "value", "promising", "is_solution") if overrides(problem, name)]
    try:
        functions = {name: getattr(problem, name).__func__ for name in names}
        methods = {name: definition_of(function) for name, function in functions.items()}
    except (Refusal, AttributeError):
        return None
    if any(hasattr(each, "__wrapped__") for each in functions.values()):
        return None
    sizes = {len(child.elts) if isinstance(child, ast.Tuple) else 0 for child in _children(methods["children"])}
    size = sizes.pop() if len(sizes) == 1 else 0
    return next((place for place in range(size) if _is_total(methods, place, size)), None)


def _children(method: Any) -> Iterator[ast.expr | None]:
    """Yield what is written as each child. `None` stands for one that is not written out."""
    for node in ast.walk(method):
        match node:
            case ast.Yield(ast.Tuple([move, ast.Tuple(items) as child, *_])):
                yield None if any(isinstance(each, ast.Starred) for each in (move, *items)) else child
            case ast.Yield() | ast.YieldFrom() | ast.Return(ast.expr()):
                yield None


def _is_total(methods: dict[str, Any], place: int, size: int) -> bool:
    for name, method in methods.items():
        results: list[Any] = []
        if name == "children":
            results = [child.elts[place] for child in _children(method)]  # type: ignore[union-attr]
        elif name == "value":
            results = [node.value for node in ast.walk(method) if isinstance(node, ast.Return)]
        if not _Uses(method, place, size).only_feed(results) or (name == "value" and not results):
            return False
    return "value" in methods


class _Uses:
    """Where one method reads the item. Each read must be a term of a sum that is a result, or has a name of its own."""

    def __init__(self, method: Any, place: int, size: int) -> None:
        self._nodes, self._place, self._size = list(ast.walk(method)), place, size
        self._parameters = [node.arg for node in self._nodes if isinstance(node, ast.arg)]
        positional = method.args.posonlyargs + method.args.args
        self._state = positional[1].arg if len(positional) == 2 else None
        self._names: set[str] = set()
        self._allowed: set[ast.AST] = set()

    def only_feed(self, results: list[Any]) -> bool:
        """Say whether each of these is the item plus something else, and nothing else depends on it."""
        if not self._state or self._parameters.count(self._state) > 1:
            return False
        if results and any(isinstance(node, ast.FunctionDef | ast.ClassDef) for node in self._nodes[1:]):
            return False  # What an inner function returns or yields would pass for a result.
        for node in sorted(self._nodes, key=lambda node: getattr(node, "lineno", 0)):
            self._note(node)
        if not all(map(self._is_sum, results)) or self._names.intersection(self._parameters):
            return False
        read = {node.id for node in self._nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
        watched = {self._state, *self._names & read}
        is_plain = not any(isinstance(node, ast.Match | ast.Nonlocal | ast.Global) for node in self._nodes)
        names = (node for node in self._nodes if isinstance(node, ast.Name))
        return is_plain and all(node in self._allowed for node in names if node.id in watched or node.id == "locals")

    def _note(self, node: ast.AST) -> None:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Name(self._state) as state) if len(targets) == self._size:
                if isinstance(own := targets[self._place], ast.Name) and ast.Starred not in map(type, targets):
                    self._name(own)
                    self._allowed.add(state)
            case ast.Assign([ast.Name() as target], value) if self._is_sum(value):
                self._name(target)
            case ast.Subscript(ast.Name(self._state) as state) if self._index(node) not in (None, self._place):
                self._allowed.add(state)

    def _name(self, target: ast.Name) -> None:
        self._names.add(target.id)
        self._allowed.add(target)

    def _is_sum(self, node: Any) -> bool:
        """Allow the one term that is the item, if there is one."""
        match node:
            case ast.Name(name) if name in self._names:
                self._allowed.add(node)
            case ast.Subscript(ast.Name(self._state) as state) if self._index(node) == self._place:
                self._allowed.add(state)
            case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
                return self._is_sum(left) or (isinstance(sign, ast.Add) and self._is_sum(right))
            case _:
                return False
        return True

    def _index(self, node: ast.Subscript) -> int | None:
        try:
            return range(self._size).index(range(self._size)[ast.literal_eval(node.slice)])
        except (ValueError, TypeError, IndexError):
            return None
