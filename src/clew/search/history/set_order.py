"""Which sets the methods can see the order of.

A set's order depends on all that was ever in it, and on the process. Most sets are only asked what they hold, and
then that does no harm. So this follows values back, by name, from each place where the code goes through something.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from clew.compiler.refusal import Refusal
from clew.compiler.source import Definition, definition_of
from clew.problem import METHODS
from clew.search.history.reach import Reach

MOST_FIELDS = 16
# What these give does not depend on the order of their arguments, unless a `key` makes ties.
_BLIND = frozenset(
    {"abs", "bool", "frozenset", "int", "isinstance", "len", "max", "min", "range", "set", "sorted", "sum"}
    | {"add", "append", "discard", "get", "isdisjoint", "issubset", "issuperset", "remove", "update"}
    | {"copy", "deepcopy", "difference", "intersection", "union", "_replace", "replace"}
)
_PLAIN = frozenset({"abs", "bool", "int", "isinstance", "len", "range"})


class SetOrder:
    """A *name* is that of a variable, a field or a function, in any scope, or one with a fixed index: `state[0]`."""

    def __init__(self, reach: Reach) -> None:
        # For each name, those whose values may flow into it.
        self._sources: dict[str, set[str]] = defaultdict(set)
        # The names that the code goes through, unless its source cannot be read; and those that stand for a state.
        self._seen: set[str] | None = None
        self._states: set[str] = set()
        try:
            written = [function for function in reach.functions if function.__code__.co_filename != "<string>"]
            nodes = [node for function in written for node in ast.walk(definition_of(function))]
        except Refusal:
            return
        self._classes = {each.__name__ for each in reach.objects() if isinstance(each, type) and reach.code.owns(each)}
        self._functions = defaultdict[str, list[Definition]](list)
        for node in nodes:
            if isinstance(node, ast.FunctionDef):
                self._functions[node.name].append(node)
                self._sources[node.name].update(*(_origins(each) for each in _results(node)))
                self._states.update(_parameters(node)[:1] if node.name in METHODS else ())
        if written:  # Only generated methods are in a file with no name, unless all the code came from a string.
            self._seen = set().union(*(_origins(each) for node in nodes for each in self._gone_through(node)))

    def among(self, sets: list[Any], named: list[tuple[str, Any]], state: Any = None) -> list[Any]:
        """Return those of `sets` whose order may matter, given the values that some names have."""
        if self._seen is None:
            return sets
        named = named + [(name, state) for name in self._states]
        records = [(name, value) for name, value in named if isinstance(value, tuple) and len(value) <= MOST_FIELDS]
        named += [(f"{name}[{index}]", item) for name, value in records for index, item in enumerate(value)]
        known, names = {name for name, _ in named}, list(self._seen)
        for name in names:
            if name not in known:
                names += {*self._sources[name], name.partition("[")[0]}.difference(names)
        wanted = set(names)
        inside = _ids_within(value for name, value in named if name in wanted)
        return [each for each in sets if id(each) in inside]

    def _gone_through(self, node: ast.AST) -> Iterator[ast.expr]:
        """Yield what `node` may go through, and note what flows where."""
        match node:
            case ast.For() | ast.comprehension():
                self._flows(ast.Starred(node.iter), node.target)
                yield node.iter
            case ast.Assign():
                self._flows(node.value, *node.targets)
            case ast.AugAssign() | ast.AnnAssign() | ast.NamedExpr() if node.value:
                self._flows(node.value, node.target)
            case ast.Starred() | ast.YieldFrom() | ast.FormattedValue():
                yield node.value
            case ast.Call():
                name, arguments = _name(node.func), [*node.args, *(each.value for each in node.keywords)]
                for definition in self._functions.get(name, ()):
                    self._pass(node, definition)
                is_blind = name in _BLIND and all(each.arg != "key" for each in node.keywords)
                if not is_blind and name not in self._functions and name not in self._classes:
                    yield from arguments
                if isinstance(node.func, ast.Attribute) and name == "pop" and not arguments:
                    yield node.func.value

    def _pass(self, call: ast.Call, definition: Definition) -> None:
        given = zip(_parameters(definition), call.args, strict=False)
        for name, value in chain(given, ((each.arg or "", each.value) for each in call.keywords)):
            self._sources[name] |= _origins(value)

    def _flows(self, value: ast.expr, *targets: ast.expr) -> None:
        for target in targets:
            if isinstance(target, ast.Tuple) and all(isinstance(each, ast.Name) for each in target.elts):
                for index, each in enumerate(target.elts):
                    self._flows(ast.Subscript(value, ast.Constant(index)), each)
            else:
                for name in _origins(target):
                    self._sources[name] |= _origins(value)


def _parameters(function: Definition) -> list[str]:
    names = [each.arg for each in (*function.args.posonlyargs, *function.args.args)]
    return names[1:] if names[:1] in (["self"], ["cls"]) else names


def _results(function: ast.FunctionDef) -> Iterator[ast.expr]:
    return (node.value for node in ast.walk(function) if isinstance(node, ast.Return | ast.Yield) and node.value)


def _name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _origins(node: ast.AST) -> set[str]:
    """Return the names of the things that a value may be, be part of, or take its order from."""
    match node:
        case ast.Name() | ast.Attribute():
            return {_name(node)}
        case ast.Subscript(value=ast.Name(id=name), slice=ast.Constant(value=int(index))):
            return {f"{name}[{index}]"}
        case ast.Subscript():
            return _origins(node.value)
        case ast.Compare():
            return set()
        case ast.Call() if _name(node.func) in _PLAIN or _name(node.func) == "sorted":
            return set()
        case ast.Call(func=ast.Attribute() as method):
            return {method.attr}.union(_origins(method.value) - {"self"}, *map(_origins, node.args))
    return set().union(*map(_origins, ast.iter_child_nodes(node)))


def _ids_within(values: Iterable[Any]) -> set[int]:
    met, queue = set[int](), list(values)
    for value in queue:
        if isinstance(value, tuple | list | dict | set | frozenset) and id(value) not in met:
            met.add(id(value))
            queue += chain(value, value.values() if isinstance(value, dict) else ())
    return met
