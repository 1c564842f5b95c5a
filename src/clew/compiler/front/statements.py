"""Statements, and whole functions."""

import ast
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from clew.compiler.front import attributes, exceptions, invoking, names, operators, patterns, raising, values
from clew.compiler.front.calls import call, call_method
from clew.compiler.front.expressions import (
    OPERATORS,
    assign,
    branch,
    clauses,
    either,
    evaluate,
    function,
    iterable,
    mangled,
    unlisted,
)
from clew.compiler.front.flow import SPOILT, Flow, Label, Loop, Unreachable, Value
from clew.compiler.front.iteration import Jumps, for_each
from clew.compiler.front.leaving import is_unshared
from clew.compiler.front.scopes import SOURCE
from clew.compiler.front.unit import Fault, Instance, Unit
from clew.compiler.front.values import constant, python_value
from clew.compiler.ir.checker import EXITS
from clew.compiler.ir.code import Block, Operand, Register, jump
from clew.compiler.ir.types import NEVER, UNBOUND, Generator, Type
from clew.compiler.refusal import Ground, Refusal
from clew.compiler.runtime import guards


class _Caught:
    """What `except ... as error` binds. It can only be raised again."""

    __implements__ = Exception


def translate(unit: Unit, instance: Instance) -> None:
    instance.calls, instance.refusals, instance.steps, instance.may_raise = {}, [], [], False
    Statements(unit, instance).write()
    instance.is_refused = bool(instance.refusals) or any(callee.is_refused for callee in instance.calls)


class Statements(Flow):
    def __init__(self, unit: Unit, instance: Instance) -> None:
        super().__init__(unit, instance)
        self._returned = Label(self)
        self._loops: list[Jumps] = []
        self._caught: list[Operand] = []
        # A yield is written last, when the type of all that is yielded is known.
        self._yields: list[tuple[Block, Value, Block]] = []
        self._refused: dict[Block, Block] = {}

    def convert(self, value: Value, type: Type) -> Value:
        return values.convert(self, value, type)

    def invoke(self, function: Any, *arguments: Value) -> Value:
        return invoking.invoke(self, function, arguments)

    def write(self) -> None:
        scope, node = self.instance.scope, self.instance.scope.node
        keys = [*map(names.key_of, scope.captured), *(scope.variables[name] for name in scope.parameters)]
        given = [Value(type, [Register(kind) for kind in type.layout]) for type in self.instance.parameters]
        self.function.parameters = [word for each in given for word in each.words]  # type: ignore[misc]
        self.variables = dict(zip(keys, given, strict=True))
        with suppress(Unreachable):
            names.open_scope(self, scope)
            self.run(node.body if isinstance(node, ast.FunctionDef) else [node])
            self._returned.jump()
        self.node, self.handler = node, None
        self._write_results()
        self.finish()
        for block in self.function.blocks:
            if not block.ops or block.exit.name not in EXITS:
                block.ops.append(jump(self._refused.get(block) or self.failure(Fault())))

    def _write_results(self) -> None:
        instance, returned = self.instance, SPOILT
        with suppress(Unreachable):
            returned = self._returned.arrive()
        results = self._yields if instance.scope.is_generator else [(self.block, returned, self.block)]
        if instance.scope.is_generator and returned is not SPOILT:
            self.do("return")
        type = self.lattice.join_all(value.type for _, value, _ in results)
        instance.result = self.lattice.grown(instance.result, type) if instance.is_recursive else type
        self.function.results = instance.result.layout
        for self.block, value, resumption in results:
            with suppress(Unreachable):
                if value.type is not NEVER:
                    name, targets = ("yield", [resumption]) if instance.scope.is_generator else ("return", [])
                    self.close(name, self.convert(value, instance.result).words, *targets)

    def run(self, statements: Sequence[Any]) -> None:
        for statement in statements:
            variables, outer = dict(self.variables), self.node
            self.node = statement
            try:
                self._execute(statement)
            except Refusal as refusal:
                self._go_on_refused(statement, refusal, variables)
            self.node = outer

    def _go_on_refused(self, statement: Any, refusal: Refusal, variables: Any) -> None:
        """Fail here, and translate what follows where nothing leads, so that its own refusals are found too."""
        if refusal.cause:
            self.instance.refusals.append((refusal.cause, refusal.place, self.node.lineno))
            self._refused[self.block] = self.failure(Fault(refusal.cause, Ground.SUBSET))
        # To `runtime` it must not seem to return None. To the user's line it may, so that its other branches compile.
        answers_runtime = isinstance(statement, ast.Return) and self.instance.parent and self.instance.parent.is_runtime
        if self.instance.is_runtime or answers_runtime:
            raise Unreachable
        spoilt = dict.fromkeys(self.instance.scope.assigned_in(statement), SPOILT)
        self.block, self.variables = self.new_block(), variables | spoilt
        if isinstance(statement, ast.If | ast.For | ast.While | ast.With):
            end = Label(self)
            self._loops.append(Jumps((end, len(self.cleanups)), (end, len(self.cleanups))))
            for part in (statement.body, getattr(statement, "orelse", []), []):
                self.block, self.variables = self.new_block(), variables | spoilt
                with suppress(Unreachable):
                    self.run(part)
            self._loops.pop()

    def _execute(self, node: Any) -> None:
        match node:
            case ast.Assign(targets, given):
                value = evaluate(self, given)
                for target in targets:
                    assign(self, target, value)
            case ast.Return(given):
                value = evaluate(self, given) if given else constant(None)
                self.instance.is_resumed_plainly &= not self.instance.scope.is_generator or value.constant is None
                exceptions.unwind(self, 0)
                self._returned.jump(None if self.instance.scope.is_generator else value)
            case ast.If(test, then, otherwise):
                either(self, test, lambda: self.run(then), lambda: self.run(otherwise))
            case ast.Expr(ast.Yield(given)):
                self._yield(evaluate(self, given) if given else constant(None), given)
            case ast.Expr(ast.YieldFrom(given)):
                items = iterable(self, given)
                is_passed_on = isinstance(items.type, Generator) and not items.type.instance.is_runtime
                for_each(self, items, (), lambda item, _: self._yield(item, None, is_passed_on=is_passed_on))
            case ast.Expr(ast.Constant()) | ast.Pass() | ast.Global() | ast.Nonlocal() | ast.AnnAssign(value=None):
                pass
            case ast.Expr(given):
                evaluate(self, given)
            case ast.AugAssign():
                self._update(node)
            case ast.AnnAssign(target, _, given):
                assign(self, target, evaluate(self, given))
            case ast.For(_, items, _, otherwise):
                changing = self.instance.scope.assigned_in(node)
                for_each(
                    self,
                    iterable(self, items),
                    changing,
                    lambda *turn: self._turn(node, *turn),
                    lambda: self.run(otherwise),
                )
            case ast.While():
                self._while(node)
            case ast.Break() | ast.Continue():
                label, depth = self._loops[-1].out if isinstance(node, ast.Break) else self._loops[-1].onward
                exceptions.unwind(self, depth)
                label.jump()
            case ast.FunctionDef(name, decorator_list=decorators):
                wrappers, value = [evaluate(self, each) for each in decorators], function(self, node)
                for wrapper in reversed(wrappers):
                    value = call(self, wrapper, [value])
                names.store(self, node, name, value)
            case ast.Lambda(_, given):
                self._returned.jump(evaluate(self, given))
            case ast.GeneratorExp(given, generators):
                source = self.read(self.instance.scope.variables[SOURCE])
                clauses(self, node, generators, source, lambda: self._yield(evaluate(self, given), given))
            case ast.Delete(targets):
                for target in targets:
                    self._delete(target)
            case ast.Assert(test):
                if not sys.flags.optimize:
                    either(self, test, lambda: None, lambda: self.fail(AssertionError))
            case ast.Raise():
                self._raise(node)
            case ast.Try(finalbody=[]):
                self._try(node)
            case ast.Try(finalbody=last):
                exceptions.protected(self, lambda: self._try(node), lambda: self.run(last))
            case ast.Match():
                self._match(node)
            case ast.Import() | ast.ImportFrom(level=0):
                self._import(node)
            case _:
                raise unlisted(node)

    def _yield(self, value: Value, node: ast.expr | None, *, is_passed_on: bool = False) -> None:
        if self.lattice.is_script and not self.instance.is_runtime:
            self.instance.shares_yields |= not is_passed_on and not is_unshared(node, value.type)
            self.instance.is_resumed_plainly &= not self.handler
        self.instance.needs_closing |= bool(self.cleanups)
        self._yields.append((self.block, value, resumption := self.new_block()))
        self.block = resumption

    def _update(self, node: ast.AugAssign) -> None:
        def updated(old: Value) -> Value:
            return operators.binary(self, OPERATORS[type(node.op)], old, evaluate(self, node.value), in_place=True)

        match node.target:
            case ast.Name(name):
                assign(self, node.target, updated(names.load(self, node.target, name)))
            case ast.Subscript(given, place):
                items, key = evaluate(self, given), evaluate(self, place)
                operators.set_item(self, items, key, updated(operators.get_item(self, items, key)))
            case ast.Attribute(given, name):
                holder, name = evaluate(self, given), mangled(self, name)
                attributes.set_attribute(self, holder, name, updated(attributes.attribute(self, holder, name)))

    def _turn(self, node: ast.For | ast.While, item: Value | None, jumps: Jumps) -> None:
        self._loops.append(jumps)
        try:
            if item and isinstance(node, ast.For):
                assign(self, node.target, item)
            self.run(node.body)
        finally:
            self._loops.pop()

    def _while(self, node: ast.While) -> None:
        loop, ended, depth = Loop(self, self.instance.scope.assigned_in(node)), Label(self), len(self.cleanups)
        with suppress(Unreachable):
            branch(self, node.test, ended)
            if not self.instance.is_runtime:
                self.invoke(guards.lap)
            self._turn(node, None, Jumps((loop, depth), (loop.end, depth)))
            loop.jump()
        with suppress(Unreachable):
            ended.arrive()
            self.run(node.orelse)
            loop.end.jump()
        loop.end.arrive()

    def _match(self, node: ast.Match) -> None:
        subject, end = evaluate(self, node.subject), Label(self)
        with suppress(Unreachable):
            for case in node.cases:
                other = Label(self)
                with suppress(Unreachable):
                    patterns.match(self, case.pattern, subject, other)
                    if case.guard:
                        branch(self, case.guard, other)
                    self.run(case.body)
                    end.jump()
                other.arrive()
            end.jump()
        end.arrive()

    def _delete(self, target: ast.expr) -> None:
        match target:
            case ast.Subscript(items, key):
                call_method(self, evaluate(self, items), "__delitem__", evaluate(self, key))
            case ast.Name(name) if (variable := names.in_register(self, target)) and not variable.is_boxed:
                names.load(self, target, name)
                names.store(self, target, name, Value(UNBOUND))
            case _:
                raise unlisted(self.node)

    def _raise(self, node: ast.Raise) -> None:
        if not node.exc:
            if self._caught:
                exceptions.raise_again(self, self._caught[-1])
            self.fail()
        given = node.exc.args if isinstance(node.exc, ast.Call) else []
        if self.lattice.is_script and not self.instance.is_runtime and not node.cause and not self._caught:
            made = node.exc if isinstance(node.exc, ast.Call) else ast.Call(node.exc, [], [])
            is_named = not any(isinstance(each, ast.Call) for each in ast.walk(made.func)) and not made.keywords
            if is_named and raising.is_ending(cls := evaluate(self, made.func).constant):
                raising.end(self, cls, cls, evaluate(self, ast.copy_location(ast.Tuple(made.args), node)))
        # The message is left out, unless making it may have an effect.
        if any(isinstance(each, ast.Call | ast.NamedExpr) for part in given for each in ast.walk(part)):
            self.fail()
        raised = evaluate(self, node.exc.func if isinstance(node.exc, ast.Call) else node.exc)
        if raised.type.cls is _Caught:
            exceptions.raise_again(self, raised.word)
        cls = raised.constant
        self.fail(cls if isinstance(cls, type) and issubclass(cls, BaseException) else "")

    def _try(self, node: ast.Try) -> None:
        handler, end = Label(self), Label(self)
        with suppress(Unreachable):
            with exceptions.handled_by(self, handler if node.handlers else self.handler):
                self.run(node.body)
            self.run(node.orelse)
            end.jump()
        with suppress(Unreachable):
            status = exceptions.arrive(self, handler)
            for clause in node.handlers:
                classes, other = (
                    python_value(evaluate(self, clause.type).type) if clause.type else BaseException,
                    Label(self),
                )
                if classes is ...:
                    raise Refusal("`except` compiles only with classes that are written out")
                other.jump_unless(exceptions.catches(self, status, classes))
                with suppress(Unreachable):
                    self._handle(clause, status)
                    end.jump()
                other.arrive()
            exceptions.raise_again(self, status)
        end.arrive()

    def _handle(self, clause: ast.ExceptHandler, status: Operand) -> None:
        if clause.name:
            names.store(self, clause, clause.name, values.record([values.integer(status)], _Caught))
        self._caught.append(status)
        try:
            self.run(clause.body)
        finally:
            self._caught.pop()

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            module = getattr(node, "module", alias.name)
            if module not in sys.modules:
                raise Refusal("`import` does not compile here; move it to the top of the file")
            name = alias.asname or alias.name.partition(".")[0]
            value = constant(sys.modules[module if alias.asname or isinstance(node, ast.ImportFrom) else name])
            names.store(
                self, alias, name, attributes.attribute(self, value, alias.name) if hasattr(node, "module") else value
            )
