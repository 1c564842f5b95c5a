"""Names: which belong to a function, and what the others refer to."""

import ast
import builtins
import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from types import FunctionType
from typing import NoReturn

from clew.compiler.refusal import Refusal
from clew.translator.flow import Flow, Label, Syntax, Value
from clew.translator.library import prelude
from clew.translator.operations.values import bound, constant

_FUNCTIONS = (ast.FunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.GeneratorExp)


def _stray(_: Value) -> NoReturn:
    raise AssertionError("Python allows no `return` or `yield` here")


@dataclass(eq=False)
class Scope:
    """One inlined call of a function, or one run of a comprehension.

    Attributes:
        node: Its definition.
        function: The live function in whose source that stands, and whose globals and closure it sees.
        parent: The scope whose text encloses it, if that is being translated too.
        caller: The scope that called it.
        loops: Where `break` and `continue` lead, innermost last.
    """

    flow: Flow
    node: ast.AST
    function: FunctionType
    parent: "Scope | None"
    caller: "Scope | None"
    on_return: Callable[[Value], object] = _stray
    on_yield: Callable[[Value], object] = _stray
    loops: list[tuple[Label, Label]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._site, self._names = self.flow.inference.site(self.flow.site, self.node), local_names(self.node)
        for name in self._names:  # A loop may bring control here again, and each call starts afresh.
            self.flow.variables.pop((self._site, name), None)

    @property
    def syntax(self) -> Syntax:
        return self.flow.unit.syntax

    def within(self, comprehension: ast.AST) -> "Scope":
        return Scope(self.flow, comprehension, self.function, self, self.caller)

    def callers(self) -> Iterator["Scope"]:
        """Yield this scope and all that led to it."""
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent if isinstance(scope.node, _COMPREHENSIONS) else scope.caller

    def place(self, node: ast.stmt | ast.expr) -> str | None:
        """Name a line of the user's. What goes wrong in the prelude is blamed on the line that called it."""
        return None if is_prelude(self.function) else f"{self.function.__code__.co_filename}, line {node.lineno}"

    def read(self, name: str) -> Value:
        if owner := self._owner(name):
            return bound(self.flow, self.flow.read((owner._site, name)))
        function, name = self.function, self.mangled(name)
        try:
            if name in function.__code__.co_freevars and function.__closure__:
                data = function.__closure__[function.__code__.co_freevars.index(name)].cell_contents
            else:
                data = function.__globals__[name] if name in function.__globals__ else vars(builtins)[name]
        except (KeyError, ValueError):
            self.flow.bail()
        return constant(self.flow, data)

    def write(self, name: str, value: Value) -> None:
        owner = self._owner(name)
        if owner is None:
            raise Refusal(f"`{name}` outlives the search, so it cannot be changed; keep what changes in the state")
        self.flow.variables[owner._site, name] = value

    def mangled(self, name: str) -> str:
        """Return a name as Python reads it here: within a class, `__name` is private."""
        outer = self.function.__code__.co_qualname.split(".")
        classes = [each for each, following in pairwise(outer) if "<locals>" not in (each, following)]
        is_private = name.startswith("__") and not name.endswith("__")
        return f"_{classes[-1].lstrip('_')}{name}" if is_private and classes else name

    def _owner(self, name: str) -> "Scope | None":
        if name in self._names:
            return self
        return self.parent._owner(name) if self.parent else None


def is_prelude(function: FunctionType) -> bool:
    return function.__globals__ is vars(prelude)


@functools.lru_cache(maxsize=1024)
def local_names(node: ast.AST) -> frozenset[str]:
    if isinstance(node, _COMPREHENSIONS):
        targets = (each for loop in node.generators for each in ast.walk(loop.target))
        return frozenset(each.id for each in targets if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store))
    assert isinstance(node, _FUNCTIONS)
    names, outer = {each.arg for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg)}, set()
    for each in _own_nodes(node):
        match each:
            case ast.Name(ctx=ast.Store() | ast.Del()):
                names.add(each.id)
            case ast.FunctionDef() | ast.ClassDef():
                names.add(each.name)
            case ast.alias():
                names.add(each.asname or each.name.partition(".")[0])
            case ast.Nonlocal() | ast.Global():
                outer.update(each.names)
    return frozenset(names - outer)


@functools.lru_cache(maxsize=1024)
def is_generator(node: ast.FunctionDef | ast.Lambda) -> bool:
    return any(isinstance(each, ast.Yield | ast.YieldFrom) for each in _own_nodes(node))


def _own_nodes(function: ast.FunctionDef | ast.Lambda) -> list[ast.AST]:
    """Return the nodes of a function's body, but not those of inner functions, nor the targets of comprehensions."""
    nodes: list[ast.AST] = [*function.body] if isinstance(function.body, list) else [function.body]
    for node in nodes:
        if isinstance(node, ast.comprehension):
            nodes += [node.iter, *node.ifs]
        else:
            nodes += ast.iter_child_nodes(node.args if isinstance(node, _FUNCTIONS) else node)
    return nodes
