"""Which condition made a function's result false, found by watching one call.

The function is called just once, since it may have effects. What ran is then matched against its source.
"""

import ast
import inspect
import linecache
import reprlib
import sys
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import count
from types import CodeType, FrameType
from typing import Any, NamedTuple


class _Fact(NamedTuple):
    """An expression, and how it came out: "true", "false" or "never true". If it `is_past`, its variables moved on."""

    node: ast.expr
    outcome: str
    is_past: bool = False


class _Source:
    """A function's syntax, and where in it each instruction comes from."""

    def __init__(self, code: CodeType, function: ast.AST, text: str) -> None:
        self.function, self._positions = function, list(code.co_positions())
        self.nodes = list(ast.walk(function))
        self.returns = [node for node in self.nodes if isinstance(node, ast.Return)]
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        # Elsewhere, to know which lines ran is enough, and that is much quicker.
        self.branches_in_line = any(isinstance(node, ast.BoolOp | ast.IfExp) for node in self.nodes)
        self._offsets: dict[ast.AST, list[int]] = {}
        self.text = cache(lambda node: " ".join((ast.get_source_segment(text, node) or "").split()))

    def offsets(self, node: Any) -> list[int]:
        """Return the instructions that lie within `node`."""
        if node not in self._offsets:
            first, last = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
            self._offsets[node] = [
                2 * index
                for index, (line, end_line, column, end_column) in enumerate(self._positions)
                if column is not None and first <= (line, column) and (end_line, end_column) <= last
            ]
        return self._offsets[node]


class _Call:
    """One call as it ran: when each instruction last began, and the latest call that it made."""

    def __init__(self, frame: FrameType, source: _Source) -> None:
        self.frame, self.source = frame, source
        self.inner: tuple[int, _Call] | None = None
        self.result: Any = None
        self._times: dict[int, int] = {}
        self._clock = count()

    def note(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._times[frame.f_lasti], self.result = next(self._clock), argument
        return self.note

    def explain(self) -> str:
        fact = self._deciding()
        if fact is None:
            ending = "ended without a return" if self.result is None else f"returned {self.result!r}"
            return f"{self.frame.f_code.co_name} {ending} at line {self.frame.f_lineno}"
        text = f"{self.source.text(fact.node)} is {fact.outcome}"
        tested = fact.node.operand if isinstance(fact.node, ast.UnaryOp) else fact.node
        if isinstance(tested, ast.Call) and self.inner and self.inner[0] in self.source.offsets(tested):
            helper = self.inner[1]
            if self.source.text(tested.func).rpartition(".")[2] == helper.frame.f_code.co_name:
                return f"{text}: {helper.explain()}"
        values = "" if fact.is_past else ", ".join(self._values(tested))
        return f"{text}, with {values}" if values else text

    def _time(self, node: ast.AST) -> int:
        return max((self._times.get(offset, -1) for offset in self.source.offsets(node)), default=-1)

    def _deciding(self) -> _Fact | None:
        source, truth = self.source, bool(self.result)
        if isinstance(source.function, ast.Lambda):
            return self._narrowed(source.function.body, truth)
        exit = next((node for node in source.returns if self.frame.f_lasti in source.offsets(node)), None)
        if exit is None or exit.value is None:
            return None if exit is None else self._guard(exit)
        statement: ast.Return | ast.Assign = exit
        if isinstance(exit.value, ast.Name):  # A flag: what matters is where it was last set.
            assignments = (node for node in source.nodes if isinstance(node, ast.Assign))
            sets = (node for node in assignments if getattr(node.targets[0], "id", "") == exit.value.id)
            statement = max((node for node in sets if self._time(node) >= 0), key=self._time, default=exit)
        value = statement.value or exit.value
        is_past = statement is not exit
        if isinstance(value, ast.Constant):
            fact = self._guard(statement, whole=is_past)
        else:
            fact = self._narrowed(value, truth, whole=is_past)
        return fact._replace(is_past=True) if fact and is_past else fact

    def _guard(self, statement: ast.stmt, whole: bool = False) -> _Fact | None:
        """Return the test that let control reach `statement`."""
        parent = self.source.parents[statement]
        block = next(each for _, each in ast.iter_fields(parent) if isinstance(each, list) and statement in each)
        if isinstance(parent, ast.If):
            return self._narrowed(parent.test, block is parent.body, whole)
        for earlier in reversed(block[: block.index(statement)]):
            exits = [node for node in ast.walk(earlier) if isinstance(node, ast.If)]
            if exits := [node for node in exits if isinstance(node.body[-1], ast.Return | ast.Continue)]:
                test = exits[-1].test
                return (
                    self._narrowed(test, False, whole)
                    if exits[-1] is earlier
                    else _Fact(test, "never true", is_past=True)
                )
        return None

    def _narrowed(self, node: ast.expr, truth: bool, whole: bool = False) -> _Fact:
        """Return the least part of an expression that made it come out as `truth`, unless it must stay `whole`."""
        if whole:
            return _Fact(node, str(truth).lower())
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not) and isinstance(node.operand, ast.BoolOp):
            return self._narrowed(node.operand, not truth)
        if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or) == truth:
            return self._narrowed(max(node.values, key=self._time), truth)
        if isinstance(node, ast.IfExp):
            taken = max(node.body, node.orelse, key=self._time)
            is_constant = isinstance(taken, ast.Constant)
            return self._narrowed(node.test, taken is node.body) if is_constant else self._narrowed(taken, truth)
        return _Fact(node, str(truth).lower())

    def _values(self, node: ast.AST) -> Iterator[str]:
        """Spell out the local variables that an expression names, and their fields that hold a number or text."""
        variables = self.frame.f_locals
        for name, field in _names_in(node):
            value = variables.get(name, len)
            if field is None:
                if not callable(value):
                    yield f"{name} = {reprlib.repr(value)}"
                continue
            # No property of the user's is run.
            is_named = isinstance(value, tuple) and field in getattr(value, "_fields", ())
            value = getattr(value, field) if is_named else inspect.getattr_static(value, field, None)
            if isinstance(value, int | float | str):
                yield f"{name}.{field} = {reprlib.repr(value)}"


@lru_cache(maxsize=1024)
def _names_in(node: ast.AST) -> list[tuple[str, str | None]]:
    """Return each `name` and `name.field` in an expression, once, from left to right."""
    if isinstance(node, ast.Name):
        return [(node.id, None)]
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
        return [(node.value.id, node.attr)]
    return list(dict.fromkeys(each for child in ast.iter_child_nodes(node) for each in _names_in(child)))


def judged(function: Callable[[Any], object], argument: Any) -> tuple[bool, str]:
    """Call `function`. Return the truth of its result and, if that is false, the condition that decided."""
    own = getattr(inspect.unwrap(getattr(function, "__func__", function)), "__code__", None)
    calls: dict[FrameType | None, _Call] = {}

    def watch(frame: FrameType, event: str, _: Any) -> Any:
        code, caller = frame.f_code, calls.get(frame.f_back)
        is_helper = own and caller and code.co_filename == own.co_filename and not code.co_name.startswith("<")
        if not (is_helper or (code is own and not calls)) or not (source := _source_of(code)):
            return None
        call = calls[frame] = _Call(frame, source)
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
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            line = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            if (getattr(node, "name", "<lambda>"), line) == (code.co_name, code.co_firstlineno):
                return _Source(code, node, text)
    return None
