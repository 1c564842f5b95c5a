"""What the methods can see of their sets and tallies.

A set's order depends on all that was ever in it, and on the process, and no copy can bring it back. Most sets are
only asked what they hold, and then that does no harm. In the same way a `Counter` or a `defaultdict` keeps a key after
it is unmarked, which does no harm if it is only indexed. So this follows values back, by name, from each place where
the code could tell. A *name* is that of a variable, a field or a function, in any scope, or one with a fixed index, as
in `state[0]`.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from clew.compiler.front.source import Definition, definition_of
from clew.compiler.refusal import Refusal
from clew.problem import METHODS
from clew.search.history.holders import ATOMS
from clew.search.history.reach import Reach

Named = list[tuple[str, Any]]

MOST_FIELDS = 16
_NUMERIC = frozenset({"abs", "bool", "int", "isinstance", "len", "range"})
_COPYING = frozenset({"copy", "deepcopy", "difference", "frozenset", "intersection", "set", "sorted", "union"})
_CHANGING = frozenset(
    {"add", "clear", "discard", "pop", "remove", "update"}
    | {"difference_update", "intersection_update", "symmetric_difference_update"}
)
_BY_KEY = frozenset({"get", "pop"})
# What these give does not depend on the order of their arguments, unless a `key` makes ties.
_BLIND = _NUMERIC | _COPYING | _CHANGING | {"max", "min", "sum", "append", "get", "_replace", "replace"}
_BLIND |= {"isdisjoint", "issubset", "issuperset"}


class Visibility:
    """Where some source cannot be read, every answer is the cautious one."""

    def __init__(self, reach: Reach) -> None:
        # For each name, those whose values may flow into it; and of those, the ones that it may be or be part of.
        self._sources, self._aliases = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
        # The names that the code goes through, that it uses as a whole, and that it changes in place.
        self._looped, self._inspected, self._changed = set[str](), set[str](), set[str]()
        self._states: set[str] = set()
        self._traced: frozenset[str] = frozenset()
        # Only generated methods are in a file with no name, unless all the code came from a string.
        written = [function for function in reach.functions if function.__code__.co_filename != "<string>"]
        try:
            nodes = [node for function in written for node in ast.walk(definition_of(function))]
        except Refusal:
            nodes = []
        self._is_read, self._may_change = bool(nodes), reach.mentions(_CHANGING)
        classes = {each.__name__ for each in reach.objects() if isinstance(each, type) and reach.code.owns(each)}
        functions = defaultdict[str, list[Definition]](list)
        for node in nodes:
            if isinstance(node, ast.FunctionDef):
                functions[node.name].append(node)
                self._note_function(node)
        self._traced = frozenset(name for name, found in functions.items() if _is_traced(name, found))
        # A set's `pop` takes no argument.
        others = {node.func for node in nodes if isinstance(node, ast.Call) and node.args and _name(node.func) == "pop"}
        for node in nodes:
            self._note_flows(node, functions)
            self._looped.update(*map(_origins, _gone_through(node, classes | functions.keys())))
            self._inspected.update(*map(_origins, _looked_at(node, classes | functions.keys())))
            if node not in others:
                self._changed.update(*(_origins(each, alias=True) for each in _changed_in_place(node)))

    def among(self, collections: list[Any], named: Named, state: Any = None) -> list[Any]:
        """Return the sets whose order, and the tallies whose keys, may matter, given the values of some names."""
        if not self._is_read:
            return collections
        looped = self._reached(self._looped, self._sources, named, state)
        inspected = looped | self._reached(self._inspected, self._sources, named, state)
        return [each for each in collections if id(each) in (inspected if isinstance(each, dict) else looped)]

    def changes_any(self, sets: list[Any], named: Named) -> bool:
        """Say whether the code may both go through one of these sets and change it."""
        if not self._is_read:
            return self._may_change
        changed = self._reached(self._changed, self._aliases, named, None)
        sets = [each for each in sets if id(each) in changed]
        return bool(sets and self.among(sets, named))

    @property
    def goes_through_state(self) -> bool:
        """Whether the code may loop over a set that a state holds."""
        names = list(self._looped)
        for name in names:
            names += {*self._sources.get(name, ()), name.partition("[")[0]}.difference(names)
        return not self._is_read or not self._states.isdisjoint(names)

    def _reached(self, seeds: set[str], sources: dict[str, set[str]], named: Named, state: Any) -> set[int]:
        named = named + [(name, state) for name in self._states if state is not None]
        records = [(name, value) for name, value in named if isinstance(value, tuple) and len(value) <= MOST_FIELDS]
        named += [(f"{name}[{index}]", item) for name, value in records for index, item in enumerate(value)]
        known, names = {name for name, value in named if not callable(value)}, list(seeds)
        for name in names:
            if name not in known:
                names += {*sources.get(name, ()), name.partition("[")[0]}.difference(names)
        wanted = set(names)
        return _ids_within(value for name, value in named if name in wanted)

    def _note_function(self, function: ast.FunctionDef) -> None:
        for node in ast.walk(function):
            if isinstance(node, ast.Return | ast.Yield) and node.value:
                self._flows(node.value, ast.Name(function.name))
        for state in _parameters(function)[:2][-1:] if function.name in METHODS - {"root"} else ():
            self._states.add(state)
            self._flows(ast.Name("root"), ast.Name(state))

    def _note_flows(self, node: ast.AST, functions: dict[str, list[Definition]]) -> None:
        match node:
            case ast.For() | ast.comprehension():
                self._flows(ast.Starred(node.iter), node.target)
            case ast.Assign():
                self._flows(node.value, *node.targets)
            case ast.AugAssign() | ast.AnnAssign() | ast.NamedExpr() if node.value:
                self._flows(node.value, node.target)
            case ast.Call():
                for definition in functions.get(_name(node.func), ()):
                    names = _parameters(definition)
                    # Unless its first parameter is called `self`, an attribute may be a method or a plain function.
                    is_bound = isinstance(node.func, ast.Attribute)
                    starts = [1] if names[:1] in (["self"], ["cls"]) else [0, 1] if is_bound else [0]
                    given = (pair for start in starts for pair in zip(names[start:], node.args, strict=False))
                    for name, value in chain(given, ((each.arg or "", each.value) for each in node.keywords)):
                        self._flows(value, ast.Name(name))

    def _flows(self, value: ast.expr, *targets: ast.expr) -> None:
        for target in targets:
            if isinstance(target, ast.Tuple) and all(isinstance(each, ast.Name) for each in target.elts):
                for index, each in enumerate(target.elts):
                    self._flows(ast.Subscript(value, ast.Constant(index)), each)
            else:
                for name in _origins(target):
                    self._sources[name] |= _origins(value)
                    self._aliases[name] |= _origins(value, alias=True, traced=self._traced)


def _gone_through(node: ast.AST, own: set[str]) -> Iterator[ast.expr]:
    """Yield what `node` may go through in order. `own` names the functions and classes whose code is read too."""
    match node:
        case ast.For() | ast.comprehension():
            yield node.iter
        case ast.Starred() | ast.YieldFrom() | ast.FormattedValue() | ast.AugAssign(op=ast.Add()):
            yield node.value
        case ast.Call():
            name, arguments = _name(node.func), [*node.args, *(each.value for each in node.keywords)]
            if name not in own and (name not in _BLIND or any(each.arg == "key" for each in node.keywords)):
                yield from arguments
            if isinstance(node.func, ast.Attribute) and name == "pop" and not arguments:
                yield node.func.value


def _looked_at(node: ast.AST, own: set[str]) -> Iterator[ast.expr]:
    """Yield the variables and fields that `node` uses as a whole, rather than index them or pass them on."""
    match node:
        case ast.Call() if _name(node.func) not in own:
            operands = [*node.args, *([node.func.value] if isinstance(node.func, ast.Attribute) else [])]
        case ast.Compare() | ast.BoolOp() | ast.UnaryOp() | ast.BinOp() | ast.Dict():
            operands = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
        case ast.If() | ast.IfExp() | ast.While() | ast.Assert():
            operands = [node.test]
        case ast.Return() if node.value:
            operands = [node.value]
        case _:
            operands = []
    return (each for each in operands if isinstance(each, ast.Name | ast.Attribute) or _has_fixed_index(each))


def _changed_in_place(node: ast.AST) -> Iterator[ast.expr]:
    if isinstance(node, ast.Attribute) and node.attr in _CHANGING:
        yield node.value
    elif isinstance(node, ast.AugAssign) and isinstance(node.op, ast.BitOr | ast.BitAnd | ast.BitXor | ast.Sub):
        yield from () if isinstance(node.value, ast.Constant) else [node.target]


def _parameters(function: Definition) -> list[str]:
    return [each.arg for each in (*function.args.posonlyargs, *function.args.args)]


def _name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _has_fixed_index(node: ast.AST) -> bool:
    return isinstance(node, ast.Subscript) and isinstance(node.value, ast.Name) and isinstance(node.slice, ast.Constant)


def _is_traced(name: str, definitions: list[Definition]) -> bool:
    """Say whether the methods of this name pass nothing to a call that might keep it, as `append` does."""
    calls = (node for each in definitions for node in ast.walk(each) if isinstance(node, ast.Call))
    stores = any(node.args and _name(node.func) not in _BY_KEY | _NUMERIC for node in calls)
    return not (
        stores or any(hasattr(cls, name) for cls in (dict, list)) or any(each.args.vararg for each in definitions)
    )


def _origins(node: ast.AST, *, alias: bool = False, traced: frozenset[str] = frozenset()) -> set[str]:
    """Return the names of the things that a value may be or be part of, and unless `alias`, take its order from.

    The arguments of a `traced` function are left out, since its own code says which of them it returns.
    """
    origins = partial(_origins, alias=alias, traced=traced)
    match node:
        case ast.Name() | ast.Attribute():
            return {_name(node)}
        case ast.Subscript(value=ast.Name(id=name), slice=ast.Constant(value=int(index))):
            return {f"{name}[{index}]"}
        case ast.Subscript():
            return origins(node.value)
        case ast.Compare() | ast.UnaryOp():
            return set()
        case ast.comprehension():
            return origins(node.iter)
        case ast.BinOp() | ast.SetComp() | ast.Set() if alias:
            return set()
        case ast.Call() if _name(node.func) in _NUMERIC | (_COPYING if alias else {"sorted"}):
            return set()
        case ast.Call(func=ast.Attribute() as method):
            given = node.args[1:] if alias and method.attr in _BY_KEY else node.args
            if method.attr in traced and not any(isinstance(each, ast.Starred) for each in node.args):
                given = []
            return {method.attr}.union(*map(origins, (method.value, *given))) - {"self"}
    return set().union(*map(origins, ast.iter_child_nodes(node)))


def _ids_within(values: Iterable[Any]) -> set[int]:
    met, queue = set[int](), list(values)
    for value in queue:
        if isinstance(value, tuple | list | dict | set | frozenset) and id(value) not in met:
            met.add(id(value))
            for held in (value, value.values() if isinstance(value, dict) else ()):
                queue += () if ATOMS.issuperset(map(type, held)) else held
    return met
