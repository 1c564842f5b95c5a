"""Statements. Each leaves the flow where the next begins, or raises `Unreachable` if control never gets there."""

import ast
from collections.abc import Callable, Iterable
from contextlib import suppress

from clew.compiler.refusal import Refusal
from clew.translator import calls, expressions, laps, subset
from clew.translator.flow import Label, Unreachable, Value
from clew.translator.operations import iteration, lists, operators
from clew.translator.operations.sequences import Slice
from clew.translator.operations.values import NOTHING, cannot, integer, narrow
from clew.translator.scope import Scope, is_prelude
from clew.translator.types import List


def execute(scope: Scope, body: Iterable[ast.stmt]) -> None:
    for node in body:
        with scope.flow.translating(node, scope.place(node)):
            if type(node) not in subset.STATEMENTS:
                raise subset.unlisted_syntax(node)
            _execute(scope, node)


def _execute(scope: Scope, node: ast.stmt) -> None:
    flow, evaluate, test = scope.flow, expressions.evaluate, expressions.test
    match node:
        case ast.Assign(targets, value):
            result = evaluate(scope, value)
            for target in targets:
                assign(scope, target, result)
        case ast.AnnAssign(target, _, value) if value:
            assign(scope, target, evaluate(scope, value))
        case ast.AugAssign():
            _update(scope, node)
        case ast.Delete(targets):
            for target in targets:
                _delete(scope, target)
        case ast.Expr(ast.Yield(value)):
            scope.on_yield(evaluate(scope, value) if value else NOTHING)
        case ast.Expr(ast.YieldFrom(value)):
            iteration.iterate(flow, evaluate(scope, value), scope.on_yield)
        case ast.Expr(value) if not isinstance(value, ast.Constant):
            evaluate(scope, value)
        case ast.If(condition, body, otherwise):
            flow.choose(test(scope, condition), lambda: execute(scope, body), lambda: execute(scope, otherwise))
        case ast.For() | ast.While():
            _loop(scope, node)
        case ast.Break():
            scope.loops[-1][0].jump()
        case ast.Continue():
            scope.loops[-1][1].jump()
        case ast.Return(value):
            scope.on_return(evaluate(scope, value) if value else NOTHING)
        case ast.FunctionDef():
            scope.write(node.name, calls.closure(scope, node))
        case ast.Assert(condition) if __debug__:
            flow.require(test(scope, condition))
        case ast.Raise():
            flow.bail()


def _loop(scope: Scope, node: ast.For | ast.While) -> None:
    flow, after = scope.flow, Label(scope.flow)

    def run_body() -> None:
        onward = Label(flow)
        scope.loops.append((after, onward))
        with suppress(Unreachable):
            execute(scope, node.body)
            onward.jump()
        scope.loops.pop()
        onward.arrive()

    with suppress(Unreachable):
        if isinstance(node, ast.For):
            iteration.iterate(flow, expressions.evaluate(scope, node.iter), _assigning(scope, node.target, run_body))
        else:
            with flow.loop() as loop:
                loop.end.jump_unless(expressions.test(scope, node.test))
                run_body()
                if not is_prelude(scope.function):
                    laps.count(flow)
        execute(scope, node.orelse)
        after.jump()
    after.arrive()


def _assigning(scope: Scope, target: ast.expr, then: Callable[[], None]) -> iteration.Body:
    def body(item: Value) -> None:
        assign(scope, target, item)
        then()

    return body


def assign(scope: Scope, target: ast.expr, value: Value) -> None:
    with scope.flow.at(target, scope.place(target)):
        match target:
            case ast.Name(name):
                scope.write(name, value)
            case ast.Subscript(container, index):
                operands = expressions.evaluate(scope, container), expressions.index(scope, index)
                operators.assign_subscript(scope.flow, *operands, value)
            case ast.Tuple(targets) | ast.List(targets):
                for each, item in zip(targets, _unpack(scope, targets, value), strict=True):
                    assign(scope, each.value if isinstance(each, ast.Starred) else each, item)
            case _:
                raise _unchangeable(target)


def _unpack(scope: Scope, targets: list[ast.expr], value: Value) -> list[Value]:
    flow = scope.flow
    before = next((position for position, target in enumerate(targets) if isinstance(target, ast.Starred)), None)
    if before is None:
        return iteration.unpack(flow, value, len(targets))
    items, after = iteration.to_tuple(flow, value), len(targets) - 1 - before
    if len(targets) > 1:
        operators.subscript(flow, items, integer(len(targets) - 2))  # Bails if there are too few.
    middle = operators.subscript(flow, items, Slice(integer(before), integer(-after) if after else NOTHING, NOTHING))
    return [
        iteration.to_list(flow, middle) if position is None else operators.subscript(flow, items, integer(position))
        for position in [*range(before), None, *range(-after, 0)]
    ]


def _update(scope: Scope, node: ast.AugAssign) -> None:
    flow = scope.flow

    def updated(old: Value) -> Value:
        new = operators.in_place(flow, expressions.operation(node.op), old, expressions.evaluate(scope, node.value))
        return narrow(flow, new)

    match node.target:
        case ast.Name(name):
            scope.write(name, updated(scope.read(name)))
        case ast.Subscript(container, index):
            operands = expressions.evaluate(scope, container), expressions.index(scope, index)
            operators.assign_subscript(flow, *operands, updated(operators.subscript(flow, *operands)))
        case _:
            raise _unchangeable(node.target)


def _delete(scope: Scope, target: ast.expr) -> None:
    if not isinstance(target, ast.Subscript):
        raise Refusal("`del` compiles only for items of a list; leave it out")
    container = expressions.evaluate(scope, target.value)
    if not isinstance(container.type, List):
        raise cannot("`del` on", container)
    match expressions.index(scope, target.slice):
        case Slice() as cut:
            lists.delete_slice(scope.flow, container, cut)
        case Value() as index:
            lists.pop(scope.flow, container, index)
        case _:
            scope.flow.bail()


def _unchangeable(target: ast.expr) -> Refusal:
    return Refusal(f"assigning to `{ast.unparse(target)}` does not compile; keep what changes in the state, in a list")
