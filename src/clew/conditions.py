"""Which condition made a function's result false, found by watching one call.

The function is called just once, since it may have effects. The instructions that ran, in the order in which each last
ran, are its *route*. The route is matched against the source, once for all the calls that take it.
"""

import ast
import inspect
import linecache
import sys
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from types import CodeType, FrameType
from typing import Any, NamedTuple

from clew.brief import brief

_FUNCTIONS = ast.FunctionDef | ast.Lambda | ast.GeneratorExp
_JUMPS = ast.Return | ast.Break | ast.Continue
_EFFECTS = ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Delete | ast.Expr
_LONGEST_VALUE = 80


class _Verdict(NamedTuple):
    """What decided, in words. It comes with the variables worth showing, and any call in it that could say more."""

    text: str
    names: tuple[tuple[str, str | None], ...] = ()
    callee: str = ""
    call_offsets: frozenset[int] = frozenset()
    is_current: bool = True  # Whether all that the call was given is still as it was.


class _Source:
    """A function's syntax, and where in it each instruction comes from."""

    def __init__(self, code: CodeType, function: _FUNCTIONS, text: str) -> None:
        self.function, self._text, self._positions = function, text, list(code.co_positions())
        self.nodes = list(ast.walk(function))
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        # Elsewhere, to know which lines ran is enough, and that is much quicker.
        lines = [node.lineno for node in self.nodes if isinstance(node, ast.stmt)]
        self.branches_in_line = len(set(lines)) < len(lines) or any(
            isinstance(node, ast.BoolOp | ast.IfExp) for node in self.nodes
        )
        self.offsets = cache(self._offsets)

    def text(self, node: ast.expr) -> str:
        written = ast.get_source_segment(self._text, node)
        return written if written and "\n" not in written else ast.unparse(node)

    def _offsets(self, node: Any) -> frozenset[int]:
        """Return the instructions that lie within `node`."""
        first, last = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
        return frozenset(
            2 * index
            for index, (line, end_line, column, end_column) in enumerate(self._positions)
            if column is not None and first <= (line, column) and (end_line, end_column) <= last
        )

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield `node` and all that holds it, from the inside out."""
        yield node
        while node in self.parents:
            yield (node := self.parents[node])


class _Route:
    """Reads one route through a function. A node's *time* is its latest place on the route, or -1."""

    def __init__(self, source: _Source, route: tuple[int, ...]) -> None:
        self.source, self._route = source, route

    def verdict(self, truth: bool) -> _Verdict | None:
        function = self.source.function
        if not isinstance(function, ast.FunctionDef):
            return self._narrowed(function.body if isinstance(function, ast.Lambda) else function.elt, truth)
        exit = self._latest(node for node in self.source.nodes if isinstance(node, ast.Return))
        if exit is None:
            return None
        is_fixed = exit.value is None or isinstance(exit.value, ast.Constant)
        return self._guard(exit) if is_fixed else self._narrowed(exit.value, truth)

    def _time(self, node: ast.AST) -> int:
        offsets = self.source.offsets(node)
        return max((time for time, offset in enumerate(self._route) if offset in offsets), default=-1)

    def _latest(self, nodes: Iterator[Any]) -> Any:
        """Return the statement that began last, if any did."""
        began = {node: time for node in nodes if (time := self._time(_head(node))) >= 0}
        return max(began, key=began.__getitem__, default=None)

    def _guard(self, exit: ast.Return) -> _Verdict | None:
        """Return the last test that could have kept control from `exit`, unless an exception or a pattern did."""
        holders = set(self.source.around(exit))

        def steers(node: ast.AST) -> bool:
            if node in holders:
                return isinstance(node, ast.If | ast.While | ast.ExceptHandler | ast.Match)
            has_jump = (isinstance(each, _JUMPS) for each in ast.walk(node))
            return isinstance(node, ast.If | ast.Try | ast.Match) and any(has_jump)

        fork = self._latest(filter(steers, self.source.nodes))
        if not isinstance(fork, ast.If | ast.While):
            return None
        taken = max(map(self._time, fork.body))
        truth = taken > self._time(fork.test)
        loops = (each for each in self.source.around(fork) if isinstance(each, ast.For | ast.While))
        breaks = (isinstance(each, ast.Break) for each in (fork.body if truth else fork.orelse))
        if holders.issuperset(loops) or any(breaks):
            return self._narrowed(fork.test, truth)
        # A loop ran to its end, so its last round decided nothing.
        return _Verdict(f"{self.source.text(fork.test)} is never true") if taken < 0 else None

    def _narrowed(self, node: ast.expr, truth: bool) -> _Verdict:
        """Return the least part of an expression that made it come out as `truth`."""
        text = self._stated(node, truth)
        match node:
            case ast.UnaryOp(op=ast.Not(), operand=ast.BoolOp() | ast.Name()):
                return self._narrowed(node.operand, not truth)
            case ast.BoolOp() if isinstance(node.op, ast.Or) == truth:
                return self._narrowed(max(node.values, key=self._time), truth)
            case ast.IfExp():
                taken = max(node.body, node.orelse, key=self._time)
                is_constant = isinstance(taken, ast.Constant)
                return self._narrowed(node.test, taken is node.body) if is_constant else self._narrowed(taken, truth)
            case ast.Name() if flag := self._flag(node, truth):
                return flag
        changed = self._touched_after(node)
        names = tuple(name for name in _names_in(node) if name[0] not in changed)
        if isinstance(node, ast.BoolOp) and not truth:  # As in `not path or is_safe(path)`, the last says most.
            node = node.values[-1]
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            node, truth = node.operand, not truth
        if not isinstance(node, ast.Call):
            return _Verdict(text, names)
        callee = self.source.text(node.func).rpartition(".")[2]
        has_witness = callee == ("any" if truth else "all") and isinstance(node.args[0], ast.GeneratorExp)
        is_current = changed.isdisjoint(name for name, _ in _names_in(node))
        return _Verdict(text, names, "<genexpr>" if has_witness else callee, self.source.offsets(node), is_current)

    def _flag(self, name: ast.Name, truth: bool) -> _Verdict | None:
        """Return what gave a variable its value, if that was a plain assignment of a condition or a constant."""
        stores = (node for node in self.source.nodes if isinstance(node, ast.Name) and node.id == name.id)
        setter = self._latest(self._statement(node) for node in stores if isinstance(node.ctx, ast.Store))
        if not isinstance(setter, ast.Assign) or not isinstance(setter.targets[0], ast.Name):
            return None
        if self._time(setter) >= self._time(_head(self._statement(name))):
            return None
        fork = self.source.parents[setter]
        if isinstance(fork, ast.If) and isinstance(getattr(setter.value, "value", None), bool):
            if self._time(fork.test) > self._time(setter):  # The route holds only a later round of the test.
                return _Verdict(self._stated(fork.test, setter in fork.body))
            return self._narrowed(fork.test, setter in fork.body)
        is_condition = isinstance(setter.value, ast.Compare | ast.BoolOp | ast.UnaryOp | ast.Call)
        if is_condition and (name.id, None) not in _names_in(setter.value):
            return self._narrowed(setter.value, truth)
        return None

    def _stated(self, node: ast.expr, truth: bool) -> str:
        return f"{self.source.text(node)} is {str(truth).lower()}"

    def _statement(self, node: ast.AST) -> ast.AST:
        return next((each for each in self.source.around(node) if isinstance(each, ast.stmt)), node)

    def _touched_after(self, node: ast.expr) -> set[str]:
        """Return the variables that may have changed since `node` was evaluated."""
        now = self._time(_head(self._statement(node)))
        later = [each for each in self.source.nodes if isinstance(each, _EFFECTS) and self._time(each) > now]
        loops = (each for each in self.source.nodes if isinstance(each, ast.For))
        targets = [loop.target for loop in loops if self._time(_head(loop.body[0])) > now]
        return {name for part in (*later, *targets) for name in _written(part)}


def _head(statement: ast.AST) -> ast.AST:
    """Return the part of a statement that chooses among its blocks, or else all of it."""
    heads = (part for name, part in ast.iter_fields(statement) if name in ("test", "iter", "subject"))
    return next(heads, statement)


def _written(node: ast.AST) -> Iterator[str]:
    """Yield the variables that a statement assigns, assigns a part of, or hands to a call made for its effect."""
    for each in ast.walk(node):
        if isinstance(each, ast.Expr) or isinstance(getattr(each, "ctx", None), ast.Store | ast.Del):
            yield from (name for name, _ in _names_in(each))
        elif isinstance(each, ast.Call) and isinstance(each.func, ast.Attribute):
            yield from (name for name, _ in _names_in(each.func))


def _names_in(node: ast.AST) -> list[tuple[str, str | None]]:
    """Return each `name` and `name.field` in an expression, once, from left to right, but not those that it binds."""
    if isinstance(node, ast.Name):
        return [(node.id, None)]
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
        return [(node.value.id, node.attr)]
    bound = {name for loop in getattr(node, "generators", ()) for name, _ in _names_in(loop.target)}
    found = (each for child in ast.iter_child_nodes(node) for each in _names_in(child))
    return [each for each in dict.fromkeys(found) if each[0] not in bound]


@lru_cache(maxsize=4096)
def _verdict(source: _Source, route: tuple[int, ...], truth: bool) -> _Verdict | None:
    return _Route(source, route).verdict(truth)


class _Call:
    """One call as it ran: its route, and the latest call that it made."""

    def __init__(self, frame: FrameType, source: _Source) -> None:
        self.frame, self.source = frame, source
        self.inner: tuple[int, _Call] | None = None
        self.result: Any = None
        self._variables: dict[str, Any] = {}
        self._route: dict[int, None] = {}

    def note(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "return":
            self.result, self._variables = argument, dict(frame.f_locals)
        elif event == "exception" and argument[0] is GeneratorExit:  # Its last item was the one that decided.
            frame.f_trace = None
            return None
        self._route.pop(offset := frame.f_lasti, None)
        self._route[offset] = None
        return self.note

    def explain(self, with_values: bool = True) -> str:
        verdict = _verdict(self.source, tuple(self._route), bool(self.result))
        if verdict is None:
            ending = "ended without a return" if self.result is None else f"returned {brief(self.result)}"
            return f"{self.frame.f_code.co_name} {ending} at line {self.frame.f_lineno}"
        offset, inner = self.inner or (-1, self)
        if offset in verdict.call_offsets and inner.frame.f_code.co_name == verdict.callee:
            return f"{verdict.text}: {inner.explain(with_values and verdict.is_current)}"
        values = ", ".join(self._values(verdict)) if with_values else ""
        return f"{verdict.text}, with {values}" if values else verdict.text

    def _values(self, verdict: _Verdict) -> Iterator[str]:
        """Spell out the local variables that it names, and their fields that hold a number or text."""
        for name, field in verdict.names:
            value = self._variables.get(name, len)
            if field is None:
                if not callable(value):
                    yield f"{name} = {brief(value, _LONGEST_VALUE)}"
                continue
            # No property of the user's is run.
            is_named = isinstance(value, tuple) and field in getattr(value, "_fields", ())
            value = getattr(value, field) if is_named else inspect.getattr_static(value, field, None)
            if isinstance(value, int | float | str):
                yield f"{name}.{field} = {brief(value, _LONGEST_VALUE)}"


def judged(function: Callable[[Any], object], argument: Any) -> tuple[bool, str]:
    """Call `function`. Return the truth of its result and, if that is false, the condition that decided."""
    own = getattr(inspect.unwrap(getattr(function, "__func__", function)), "__code__", None)
    calls: dict[FrameType | None, _Call] = {}

    def watch(frame: FrameType, event: str, _: Any) -> Any:
        code, caller = frame.f_code, calls.get(frame.f_back)
        is_helper = own and caller and code.co_filename == own.co_filename
        if not (is_helper or (code is own and not calls)) or not (source := _source_of(code)):
            return None
        call = calls[frame] = calls.get(frame) or _Call(frame, source)  # A generator comes back for each item.
        if caller:
            caller.inner = caller.frame.f_lasti, call
        frame.f_trace = call.note  # Python 3.13 ignores the next line unless this comes first.
        frame.f_trace_opcodes = source.branches_in_line
        return call.note

    sys._getframe().f_trace_opcodes = True  # Python 3.12 reports no instructions unless this comes first.
    previous = sys.gettrace()
    sys.settrace(watch)
    try:
        result = function(argument)
    finally:
        sys.settrace(previous)
    if result:
        return True, ""
    first = next(iter(calls.values()), None)
    return False, first.explain() if first else f"{own.co_name if own else 'it'} returned {result!r}"


@lru_cache(maxsize=256)
def _source_of(code: CodeType) -> _Source | None:
    linecache.checkcache(code.co_filename)
    text = "".join(linecache.getlines(code.co_filename))
    try:
        tree = ast.parse(text)
    except SyntaxError:
        return None
    sources = []
    for node in ast.walk(tree):
        if isinstance(node, _FUNCTIONS):
            name = getattr(node, "name", "<lambda>" if isinstance(node, ast.Lambda) else "<genexpr>")
            line = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            if (name, line) == (code.co_name, code.co_firstlineno):
                sources.append(_Source(code, node, text))
    # Of several on one line, it is the innermost that holds the instructions.
    return max(reversed(sources), key=lambda source: len(source.offsets(source.function)), default=None)
