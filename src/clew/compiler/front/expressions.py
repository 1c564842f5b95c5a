"""Expressions, conditions, and the targets of assignments."""

import ast
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from itertools import pairwise
from typing import Any

from clew.compiler.front import attributes, names, operators, sets, tuples
from clew.compiler.front.calls import call, call_method
from clew.compiler.front.flow import Flow, Label, Unreachable, Value
from clew.compiler.front.invoking import enter
from clew.compiler.front.iteration import for_each
from clew.compiler.front.operators import as_tuple, binary, truth
from clew.compiler.front.values import as_run, boolean, cases, constant, data, parts_of, record
from clew.compiler.ir.types import NONE, Record, Union, is_tuple
from clew.compiler.refusal import Refusal
from clew.compiler.runtime import dicts, formatting, members
from clew.compiler.runtime.primitives import Keywords, choice_point

OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.MatMult: "matmul",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.USub: "neg",
    ast.UAdd: "pos",
    ast.Invert: "invert",
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
}
_CONVERSIONS = {ord("s"): str, ord("r"): repr, ord("a"): ascii}


def unlisted(node: ast.AST) -> Refusal:
    return Refusal(f"`{ast.unparse(node).splitlines()[0]}` does not compile; rewrite it more plainly")


def evaluate(flow: Flow, node: Any) -> Value:
    outer, flow.node = flow.node, node
    value = _evaluate(flow, node)
    flow.node = outer
    return value


def _evaluate(flow: Flow, node: Any) -> Value:
    match node:
        case ast.Name(name):
            return names.load(flow, node, name)
        case ast.Constant(value):
            return data(flow, value) if isinstance(value, bytes) else constant(value)
        case ast.Attribute(ast.Call(ast.Name("super"), given), name):
            return _of_super(flow, given, name)
        case ast.Attribute(holder, "__class__"):
            return call(flow, constant(type), [evaluate(flow, holder)])
        case ast.Attribute(holder, name):
            return attributes.attribute(flow, evaluate(flow, holder), mangled(flow, name))
        case ast.Call():
            return _call(flow, node)
        case ast.BinOp(left, op, right):
            return binary(flow, OPERATORS[type(op)], evaluate(flow, left), evaluate(flow, right))
        case ast.Subscript(items, key):
            return operators.get_item(flow, evaluate(flow, items), evaluate(flow, key))
        case ast.Compare():
            return _chain(flow, node)
        case ast.Tuple(items):
            return _items(flow, items)
        case ast.BoolOp():
            return _short_circuit(flow, node)
        case ast.UnaryOp(ast.Not(), operand):
            return boolean(flow.negate(truth(flow, evaluate(flow, operand))))
        case ast.UnaryOp(op, operand):
            return operators.unary(flow, OPERATORS[type(op)], evaluate(flow, operand))
        case ast.IfExp(test, then, otherwise):
            return either(flow, test, lambda: evaluate(flow, then), lambda: evaluate(flow, otherwise))
        case ast.Slice():
            bounds = (node.lower, node.upper, node.step)
            return call(flow, constant(slice), [evaluate(flow, each) if each else Value(NONE) for each in bounds])
        case ast.NamedExpr(target, given):
            assign(flow, target, named := evaluate(flow, given))
            return named
        case ast.List(items):
            return call(flow, constant(list), [_items(flow, items)])
        case ast.Set(items):
            return sets.folded(flow, node) or _set(flow, items)
        case ast.Dict():
            return _dict(flow, node)
        case ast.ListComp() | ast.SetComp() | ast.DictComp():
            return _comprehension(flow, node)
        case ast.GeneratorExp(_, [first, *_]):
            scope = flow.instance.scope.scopes[node]
            source = _source(flow, iterable(flow, first.iter), scope.is_brief)
            return enter(flow, scope, flow.instance.host, [*names.captured_by(flow, scope), source])
        case ast.Lambda():
            return function(flow, node)
        case ast.JoinedStr(pieces):
            return reduce(lambda text, piece: binary(flow, "add", text, evaluate(flow, piece)), pieces, constant(""))
        case ast.FormattedValue(given, conversion, style):
            shown = evaluate(flow, given)
            shown = call(flow, constant(_CONVERSIONS[conversion]), [shown]) if conversion > 0 else shown
            return call(flow, constant(format), [shown, evaluate(flow, style) if style else constant("")])
        case ast.Yield() | ast.YieldFrom():
            raise Refusal("using the result of `yield` does not compile; make it a statement of its own")
    raise unlisted(node)


def mangled(flow: Flow, name: str) -> str:
    if not name.startswith("__") or name.endswith("__"):
        return name
    path = flow.instance.host.__code__.co_qualname.split(".")
    classes = [each for each, inner in pairwise(path) if "<locals>" not in (each, inner)]
    return f"_{classes[-1].lstrip('_')}{name}" if classes else name


def function(flow: Flow, node: ast.Lambda | ast.FunctionDef) -> Value:
    defaults = [evaluate(flow, each) for each in (*node.args.defaults, *node.args.kw_defaults) if each]
    return names.closure(flow, flow.instance.scope.scopes[node], defaults)


def iterable(flow: Flow, node: ast.expr) -> Value:
    """Evaluate what is only looped over or searched. A list that is written out there is as good as a tuple."""
    return _items(flow, node.elts) if isinstance(node, ast.List) else evaluate(flow, node)


def _source(flow: Flow, items: Value, is_brief: bool) -> Value:
    """A generator expression asks for its first iterator at once, which makes no difference to what cannot change."""
    is_fixed = is_tuple(items.type) or items.type.python_class is range or (is_brief and sets.is_set(items.type))
    return items if is_fixed else call(flow, constant(iter), [items])


def _of_super(flow: Flow, given: Sequence[ast.expr], name: str) -> Value:
    scope = flow.instance.scope
    cls = evaluate(flow, given[0]) if given else names.outer(flow, "__class__")
    receiver = evaluate(flow, given[1]) if given else flow.read(scope.variables[scope.parameters[0]])

    def find(each: Value) -> Value:
        if found := attributes.member(flow, each.type, name, after=cls.constant):
            return attributes.bind(flow, found, each)
        if name == "__init__":
            return constant(bool)  # That of `object` does nothing.
        raise attributes.missing(each.type, name)

    return cases(flow, receiver, find)


def _pieces(flow: Flow, items: Sequence[ast.expr]) -> tuple[list[Value], Value | None]:
    """Return the first values, whose number is known, and a tuple of any others."""
    known: list[Value] = []
    rest = None
    for item in items:
        piece = (
            as_tuple(flow, iterable(flow, item.value))
            if isinstance(item, ast.Starred)
            else record([evaluate(flow, item)])
        )
        if rest or not isinstance(piece.type, Record):
            rest = binary(flow, "add", rest, piece) if rest else piece
        else:
            known += parts_of(piece)
    return known, rest


def _items(flow: Flow, items: Sequence[ast.expr]) -> Value:
    known, rest = _pieces(flow, items)
    return record(known) if not rest else binary(flow, "add", record(known), rest) if known else rest


def _call(flow: Flow, node: ast.Call) -> Value:
    match node:
        case ast.Call(ast.Attribute(ast.Call(ast.Name() as name, [number], []), "count"), [ast.Constant("1")], []) if (
            not isinstance(number, ast.Starred) and evaluate(flow, name).constant is bin
        ):
            return flow.invoke(formatting.count_ones, evaluate(flow, number))
    callee = evaluate(flow, node.func)
    (given, rest), named = _pieces(flow, node.args), dict[str, Value]()
    for keyword in node.keywords:
        value = evaluate(flow, keyword.value)
        if not keyword.arg and value.type.cls is not Keywords:
            raise Refusal("`**` does not compile in a call; name the arguments one by one")
        pairs = [[constant(keyword.arg), value]] if keyword.arg else map(parts_of, parts_of(parts_of(value)[0]))
        named |= {name.constant: each for name, each in pairs}
    if not all(isinstance(name, str) for name in named):
        raise Refusal("`**` does not compile here; name the arguments one by one")
    return call(flow, callee, given, named, rest)


def _set(flow: Flow, items: Sequence[ast.expr]) -> Value:
    made = call(flow, constant(set), [])
    for item in items:
        if isinstance(item, ast.Starred):
            call_method(flow, made, "update", iterable(flow, item.value))
        else:
            flow.invoke(members.add, made, evaluate(flow, item))
    return made


def _dict(flow: Flow, node: ast.Dict) -> Value:
    entries, keys = list(zip(node.keys, node.values, strict=True)), []
    for key, _ in entries:
        if not isinstance(key, ast.Constant) or key.value in keys:
            break
        keys.append(key.value)

    def mapping(given: ast.expr) -> Value:
        return flow.invoke(dicts.mapping, evaluate(flow, given))

    if keys:
        columns = record(list(map(constant, keys))), _items(flow, node.values[: len(keys)])
        first = [record([as_run(flow, each) for each in columns], dicts.Columns)]
    else:
        first = [mapping(entries.pop(0)[1])] if entries and not entries[0][0] else []
    made = call(flow, constant(dict), first)
    for key, value in entries[len(keys) :]:
        if key:
            call_method(flow, made, "__setitem__", evaluate(flow, key), evaluate(flow, value))
        else:
            call_method(flow, made, "update", mapping(value))
    return made


def _comprehension(flow: Flow, node: ast.ListComp | ast.SetComp | ast.DictComp) -> Value:
    source = iterable(flow, node.generators[0].iter)
    made = call(flow, constant({ast.ListComp: list, ast.SetComp: set, ast.DictComp: dict}[type(node)]), [])

    def add() -> None:
        if isinstance(node, ast.DictComp):
            call_method(flow, made, "__setitem__", evaluate(flow, node.key), evaluate(flow, node.value))
        elif isinstance(node, ast.SetComp):
            flow.invoke(members.gather, made, evaluate(flow, node.elt))
        else:
            call_method(flow, made, "append", evaluate(flow, node.elt))

    names.open_scope(flow, flow.instance.scope.scopes[node])
    clauses(flow, node, node.generators, source, add)
    return made


def clauses(
    flow: Flow, node: ast.expr, left: Sequence[ast.comprehension], source: Value, body: Callable[[], object]
) -> None:
    """Write the loops and tests of a comprehension."""

    def turn(item: Value, jumps: Any) -> None:
        assign(flow, left[0].target, item)
        for test in left[0].ifs:
            branch(flow, test, jumps.onward[0])
        if len(left) > 1:
            clauses(flow, node, left[1:], iterable(flow, left[1].iter), body)
        else:
            body()

    outer, flow.node = flow.node, left[0].target
    for_each(flow, source, flow.instance.scope.assigned_in(node), turn)
    flow.node = outer


def _chain(flow: Flow, node: ast.Compare) -> Value:
    end, left = Label(flow), evaluate(flow, node.left)
    with suppress(Unreachable):
        for op, operand in zip(node.ops, node.comparators, strict=True):
            if isinstance(op, ast.In | ast.NotIn):
                is_literal = isinstance(operand, ast.Set) and operand is node.comparators[-1]
                right = _items(flow, operand.elts) if is_literal else iterable(flow, operand)  # type: ignore[attr-defined]
                result = boolean(operators.contains(flow, right, left))
            elif isinstance(op, ast.Is | ast.IsNot):
                result = boolean(operators.identical(flow, left, right := evaluate(flow, operand)))
            else:
                result = operators.compare(flow, OPERATORS[type(op)], left, right := evaluate(flow, operand))
            result = boolean(flow.negate(truth(flow, result))) if isinstance(op, ast.NotIn | ast.IsNot) else result
            if len(node.ops) == 1:
                return result
            if operand is node.comparators[-1]:
                end.jump(result)
            end.jump_unless(truth(flow, result), result)
            left = right
    return end.arrive()


def _short_circuit(flow: Flow, node: ast.BoolOp) -> Value:
    end = Label(flow)
    leave = end.jump_if if isinstance(node.op, ast.Or) else end.jump_unless
    with suppress(Unreachable):
        for operand in node.values[:-1]:
            cases(flow, evaluate(flow, operand), lambda each: leave(truth(flow, each), each))
        end.jump(evaluate(flow, node.values[-1]))
    return end.arrive()


def either(flow: Flow, test: ast.expr, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Value:
    other, end = Label(flow), Label(flow)
    with suppress(Unreachable):
        branch(flow, test, other)
        end.jump(then())
    with suppress(Unreachable):
        other.arrive()
        end.jump(otherwise())
    return end.arrive()


def branch(flow: Flow, test: ast.expr, away: Label, goes_on_if: bool = True) -> None:
    """Jump away unless a condition is as wanted. A variable that it tests is narrowed to the families that pass."""
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return branch(flow, operand, away, not goes_on_if)
        case ast.BoolOp(op, operands) if isinstance(op, ast.And) == goes_on_if:
            for operand in operands:
                branch(flow, operand, away, goes_on_if)
            return None
        case ast.BoolOp(_, [*operands, last]):
            onward = Label(flow)
            with suppress(Unreachable):
                for operand in operands:
                    branch(flow, operand, onward, not goes_on_if)
                branch(flow, last, away, goes_on_if)
                onward.jump()
            onward.arrive()
            return None
        case ast.Call(ast.Name(choice_point.__name__)) if not flow.is_checked:
            ways = flow.new_block(), flow.new_block()
            flow.close("choice", [], *ways)
            flow.block = ways[not goes_on_if]
            away.add_edge(ways[goes_on_if])
            return None

    def test_it() -> None:
        bit = truth(flow, evaluate(flow, test))
        away.jump_unless(bit if goes_on_if else flow.negate(bit))

    return narrowing(flow, _subject(test), test_it)


def _subject(test: ast.expr) -> ast.expr:
    match test:
        case ast.Compare(subject, [ast.Is() | ast.IsNot()]) | ast.Call(
            ast.Name("isinstance" | "hasattr"), [subject, _]
        ):
            return subject
    return test


def narrowing(flow: Flow, subject: ast.expr, body: Callable[[], None]) -> None:
    """Write `body` once for each family of a variable, if `subject` is one."""
    variable = isinstance(subject, ast.Name) and names.in_register(flow, subject)
    if not variable or not isinstance(flow.read(variable).type, Union):
        return body()

    def for_member(each: Value) -> None:
        flow.variables[variable] = each
        body()

    cases(flow, flow.read(variable), for_member)
    return None


def assign(flow: Flow, target: Any, value: Value) -> None:
    outer, flow.node = flow.node, target
    match target:
        case ast.Name(name):
            names.store(flow, target, name, value)
        case ast.Subscript(items, key):
            operators.set_item(flow, evaluate(flow, items), evaluate(flow, key), value)
        case ast.Attribute(holder, name):
            attributes.set_attribute(flow, evaluate(flow, holder), mangled(flow, name), value)
        case ast.Tuple(targets) | ast.List(targets):
            star = next((place for place, each in enumerate(targets) if isinstance(each, ast.Starred)), None)
            unpacked = cases(
                flow, value, lambda each: record(tuples.unpack(flow, viewed(flow, each), len(targets), star))
            )
            parts = parts_of(unpacked)
            if star is not None:
                parts[star] = call(flow, constant(list), [parts[star]])
            for each, part in zip(targets, parts, strict=True):
                assign(flow, each.value if isinstance(each, ast.Starred) else each, part)
        case _:
            raise unlisted(target)
    flow.node = outer


def viewed(flow: Flow, items: Value) -> Value:
    """Return the items as a tuple, which must be read before anything is changed."""
    has_view = attributes.member(flow, items.type, "__view__")
    return call_method(flow, items, "__view__") if has_view else as_tuple(flow, items)
