"""Which variable each name stands for, and how inner functions get at the variables of outer ones.

An inner function takes a copy of a variable that cannot change while it lives. Any other is shared through a `Box`.
Comprehensions run in line, so they have variables of their own but are no functions.
"""

import ast
import functools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

# These have finished with a generator expression or a lambda by the time that they return.
CONSUMERS = frozenset(
    {"all", "any", "dict", "frozenset", "list", "max", "min", "next", "set", "sorted", "sum", "tuple"}
)
# What a generator expression calls its first iterator.
SOURCE = ".0"
FUNCTIONS = (ast.FunctionDef, ast.Lambda, ast.GeneratorExp)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp)


@dataclass(eq=False)
class Variable:
    """
    Attributes:
        is_shared: Whether an inner function assigns to it. If not, its owner need not read its box.
        is_sure: Whether it is bound whenever an inner function runs.
    """

    name: str
    scope: "Scope"
    is_boxed: bool = False
    is_shared: bool = False
    is_sure: bool = False


@dataclass(eq=False)
class Scope:
    """`names` and `scopes` are by node, for the whole of the outermost function. A name of `None` is not its own."""

    node: Any
    parent: "Scope | None"
    names: dict[ast.AST, Variable | None]
    scopes: dict[ast.AST, "Scope"]
    loops: tuple[ast.AST, ...] = ()
    stores: dict[Variable, list[int]] = field(default_factory=dict)
    variables: dict[str, Variable] = field(default_factory=dict)
    captured: list[Variable] = field(default_factory=list)
    declared: dict[str, type] = field(default_factory=dict)
    is_generator: bool = False
    is_brief: bool = False  # It is written as an argument of one of the `CONSUMERS`.

    @property
    def function(self) -> "Scope":
        return self.parent.function if self.parent and isinstance(self.node, _COMPREHENSIONS) else self

    @functools.cached_property
    def parameters(self) -> list[str]:
        if isinstance(self.node, ast.GeneratorExp):
            return [SOURCE]
        given = self.node.args
        return [
            each.arg for each in (*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg) if each
        ]

    def assigned_in(self, node: Any) -> list[Variable]:
        """Return the variables that are assigned anywhere in the lines of a node."""
        return [
            each for each, lines in self.stores.items() if any(node.lineno <= line <= node.end_lineno for line in lines)
        ]


class _Use(NamedTuple):
    node: Any
    name: str
    scope: Scope
    statement: Any
    loops: tuple[ast.AST, ...]


@functools.lru_cache(maxsize=1024)
def scope_of(definition: ast.AST, consumers: frozenset[str] = CONSUMERS) -> Scope:
    resolver = _Resolver(consumers)
    scope = resolver.enter(definition, None, definition, ())
    resolver.resolve(scope)
    return scope


def _binds(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    if isinstance(node, ast.FunctionDef | ast.ExceptHandler | ast.MatchAs | ast.MatchStar):
        return node.name
    return node.rest if isinstance(node, ast.MatchMapping) else None


class _Resolver:
    def __init__(self, consumers: frozenset[str]) -> None:
        self._consumers = consumers
        self._uses: list[_Use] = []
        self._consumed: dict[ast.AST, str] = {}
        self._walrus: set[ast.AST] = set()

    def enter(self, node: Any, parent: Scope | None, statement: Any, loops: tuple[ast.AST, ...]) -> Scope:
        scope = Scope(node, parent, parent.names if parent else {}, parent.scopes if parent else {}, loops)
        scope.scopes[node], scope.is_generator = scope, isinstance(node, ast.GeneratorExp)
        if isinstance(node, FUNCTIONS):
            scope.variables = {name: Variable(name, scope, is_sure=True) for name in scope.parameters}
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            outside = [*getattr(node, "decorator_list", ()), *node.args.defaults, *node.args.kw_defaults]
            for part in filter(None, outside) if parent else ():
                self._visit(part, parent, statement, loops)  # type: ignore[arg-type]
            parts, loops = node.body if isinstance(node.body, list) else [node.body], ()
        else:
            first, *later = node.generators
            self._visit(first.iter, parent, statement, loops)  # type: ignore[arg-type]
            results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
            parts, loops = [first.target, *first.ifs, *later, *results], (*loops, node)
        for part in parts:
            self._visit(part, scope, statement, loops)
        return scope

    def _visit(self, node: Any, scope: Scope, statement: Any, loops: tuple[ast.AST, ...]) -> None:
        kind = type(node)
        if kind is ast.Name:
            return self._uses.append(_Use(node, node.id, scope, statement, loops))
        statement = node if isinstance(node, ast.stmt) else statement
        if name := _binds(node):
            self._uses.append(_Use(node, name, scope, statement, loops))
        if kind in FUNCTIONS or kind in _COMPREHENSIONS:
            self.enter(node, scope, statement, loops)
            return None
        if kind is ast.For or kind is ast.While:
            loops = (*loops, node)
        elif kind is ast.Yield or kind is ast.YieldFrom:
            scope.is_generator = True
        elif kind is ast.Global or kind is ast.Nonlocal:
            scope.declared |= dict.fromkeys(node.names, kind)
        elif kind is ast.NamedExpr:
            self._walrus.add(node.target)
        elif kind is ast.Call and (consumer := self._consumer(node.func)) is not None:
            self._consumed |= dict.fromkeys(
                [*node.args[:1], *(each.value for each in node.keywords if each.arg == "key")], consumer
            )
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr_context) and child is not getattr(node, "annotation", None):
                self._visit(child, scope, statement, loops)
        return None

    def _consumer(self, function: ast.expr) -> str | None:
        match function:
            case ast.Name(name) if name in self._consumers:
                return name
            case ast.Attribute(ast.Constant(str()), "join"):
                return ""
        return None

    def resolve(self, outermost: Scope) -> None:
        stores: dict[Variable | None, list[_Use]] = {}
        for use in filter(lambda use: _binds(use.node), self._uses):
            owner = use.scope
            while use.node in self._walrus and not isinstance(owner.node, ast.FunctionDef | ast.Lambda):
                owner = owner.parent  # type: ignore[assignment]
            if use.name not in owner.declared:
                owner.variables.setdefault(use.name, Variable(use.name, owner))
        for use in self._uses:
            variable = use.scope.names[use.node] = _find(use.scope, use.name)
            if _binds(use.node):
                stores.setdefault(variable, []).append(use)
                if variable and variable.scope.function is use.scope.function:
                    use.scope.function.stores.setdefault(variable, []).append(use.node.lineno)
        for node, scope in outermost.scopes.items():
            scope.is_brief = node in self._consumed and not _find(scope.parent, self._consumed[node])
        captures: dict[Variable, list[list[Scope]]] = {}
        for use in self._uses:
            if (variable := use.scope.names[use.node]) and (chain := list(_between(use.scope, variable))):
                captures.setdefault(variable, []).append(chain)
                variable.is_shared |= bool(_binds(use.node))
                for scope in chain:
                    scope.captured += [variable] * (variable not in scope.captured)
        for variable, chains in captures.items():
            self._judge(variable, chains, stores.get(variable, []))

    def _judge(self, variable: Variable, chains: list[list[Scope]], stores: list[_Use]) -> None:
        def precedes(store: _Use, scope: Scope) -> bool:
            return bool(store.statement.end_lineno < scope.node.lineno)

        def is_fixed(chain: list[Scope]) -> bool:
            if all(scope.is_brief for scope in chain) and not any(store.node in self._walrus for store in stores):
                return True
            return all(precedes(store, chain[-1]) and not {*store.loops} & {*chain[-1].loops} for store in stores)

        variable.is_boxed = variable.is_shared or not all(map(is_fixed, chains))
        if stores and not variable.is_sure and isinstance(owner := variable.scope.node, ast.FunctionDef):
            first = stores[0]
            is_plain = isinstance(first.statement, ast.Assign | ast.FunctionDef) and first.node not in self._walrus
            is_early = all(precedes(first, chain[-1]) or first.node is chain[-1].node for chain in chains)
            variable.is_sure = is_plain and is_early and first.statement in owner.body


def _find(scope: Scope | None, name: str) -> Variable | None:
    while scope and name not in scope.variables and scope.declared.get(name) is not ast.Global:
        scope = scope.parent
    return scope.variables.get(name) if scope else None


def _between(scope: Scope, variable: Variable) -> Iterator[Scope]:
    """Yield the functions from a use of a variable out to its owner, which is left out."""
    while (scope := scope.function) is not variable.scope.function:
        yield scope
        scope = scope.parent  # type: ignore[assignment]
