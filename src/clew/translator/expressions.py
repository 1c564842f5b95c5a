"""Expressions. Their parts are evaluated in Python's order, and only those that Python would evaluate."""

import ast
import operator
from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce

from clew.compiler.refusal import Refusal
from clew.translator import attributes, calls, subset
from clew.translator.flow import UNKNOWN, Value
from clew.translator.ir import FALSE, TRUE, Word
from clew.translator.operations import comparisons, iteration, lists, operators, tables, text
from clew.translator.operations.comparisons import truth
from clew.translator.operations.numbers import Operator
from clew.translator.operations.sequences import Slice
from clew.translator.operations.values import NOTHING, boolean, constant, narrow, record
from clew.translator.scope import Scope
from clew.translator.types import FORMATTED, OBJECT, Table

_OPERATIONS: dict[type[ast.AST], Operator] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.MatMult: operator.matmul,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def operation(node: ast.AST) -> Operator:
    return _OPERATIONS[type(node)]


def evaluate(scope: Scope, node: ast.expr, *, may_be_wide: bool = False) -> Value:
    """`may_be_wide` lets a constant such as `2**63` through, so that `2**63 - 1` can be worked out."""
    with scope.flow.translating(node, scope.place(node)):
        if type(node) not in subset.EXPRESSIONS:
            raise subset.unlisted_syntax(node)
        value = _evaluate(scope, node)
        return value if may_be_wide else narrow(scope.flow, value)


def _evaluate(scope: Scope, node: ast.expr) -> Value:
    flow, part, operand = scope.flow, partial(evaluate, scope), partial(evaluate, scope, may_be_wide=True)
    match node:
        case ast.Constant(data):
            return constant(flow, data)
        case ast.Name(name):
            return scope.read(name)
        case ast.Attribute(owner, name):
            return attributes.attribute(flow, scope, part(owner), scope.mangled(name))
        case ast.Subscript(container, key):
            return operators.subscript(flow, part(container), index(scope, key))
        case ast.Call():
            return calls.call(scope, node)
        case ast.UnaryOp(ast.Not(), _):
            return boolean(flow, test(scope, node))
        case ast.UnaryOp(sign, value):
            return operators.unary(flow, operation(sign), operand(value) if isinstance(sign, ast.USub) else part(value))
        case ast.BinOp(left, sign, right):
            return operators.binary(flow, operation(sign), operand(left), operand(right))
        case ast.BoolOp(sign, values):
            return _short_circuit(scope, values, isinstance(sign, ast.And))
        case ast.Compare(left, signs, others):
            return _chain(scope, part(left), list(zip(signs, others, strict=True)))
        case ast.IfExp(condition, then, otherwise):
            return flow.choose(test(scope, condition), lambda: part(then), lambda: part(otherwise))
        case ast.NamedExpr(target, value):
            scope.write(target.id, result := part(value))
            return result
        case ast.Tuple(items):
            return display(scope, items)
        case ast.List(items):
            return iteration.to_list(flow, display(scope, items)) if items else lists.new_list(flow)
        case ast.Set() | ast.Dict():
            return _table(scope, node)
        case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
            produce = partial(_comprehend, scope, node, part(node.generators[0].iter))
            if isinstance(node, ast.ListComp):
                return iteration.build_list(flow, produce)
            lazy = iteration.stream(flow, produce)
            return calls.call_library(flow, scope, "set", [lazy], {}) if isinstance(node, ast.SetComp) else lazy
        case ast.Lambda():
            return calls.closure(scope, node)
        case ast.JoinedStr():
            return _f_string(scope, node)
    raise AssertionError(f"{node} is in the allow-list but not translated")


def test(scope: Scope, node: ast.expr) -> Word:
    """Evaluate an expression for its truth alone, so that the sides of `and` and `or` need no common type."""
    flow = scope.flow
    match node:
        case ast.UnaryOp(ast.Not(), inner):
            return flow.negate(test(scope, inner))
        case ast.BoolOp(sign, [first, *rest]):
            remainder = ast.BoolOp(sign, rest) if len(rest) > 1 else rest[0]
            is_and = isinstance(sign, ast.And)
            sides = [lambda: boolean(flow, test(scope, remainder)), lambda: boolean(flow, FALSE if is_and else TRUE)]
            return truth(flow, flow.choose(test(scope, first), *(sides if is_and else reversed(sides))))
    value = evaluate(scope, node)
    with flow.translating(node, scope.place(node)):
        return truth(flow, value)


def _short_circuit(scope: Scope, nodes: Sequence[ast.expr], is_and: bool) -> Value:
    first = evaluate(scope, nodes[0])
    if len(nodes) == 1:
        return first
    sides = [lambda: _short_circuit(scope, nodes[1:], is_and), lambda: first]
    return scope.flow.choose(truth(scope.flow, first), *(sides if is_and else reversed(sides)))


def _chain(scope: Scope, left: Value, links: Sequence[tuple[ast.cmpop, ast.expr]]) -> Value:
    flow, (sign, node) = scope.flow, links[0]
    right = evaluate(scope, node)
    if type(sign) in _OPERATIONS:
        result = comparisons.compare(flow, operation(sign), left, right)
    else:
        is_identity = isinstance(sign, ast.Is | ast.IsNot)
        holds = comparisons.identical(flow, left, right) if is_identity else operators.contains(flow, right, left)
        result = boolean(flow, holds if isinstance(sign, ast.Is | ast.In) else flow.negate(holds))
    if len(links) == 1:
        return result
    return flow.choose(truth(flow, result), lambda: _chain(scope, right, links[1:]), lambda: result)


def index(scope: Scope, node: ast.expr) -> operators.Index:
    def axis(node: ast.expr) -> Value | Slice:
        if not isinstance(node, ast.Slice):
            return evaluate(scope, node)
        return Slice(*(evaluate(scope, bound) if bound else NOTHING for bound in (node.lower, node.upper, node.step)))

    if isinstance(node, ast.Tuple) and any(isinstance(each, ast.Slice) for each in node.elts):
        return [axis(each) for each in node.elts]
    return axis(node)


def display(scope: Scope, nodes: Sequence[ast.expr]) -> Value:
    """Return the tuple of some items, which may be starred."""
    flow, pieces = scope.flow, []
    if not any(isinstance(node, ast.Starred) for node in nodes):
        return record([evaluate(scope, node) for node in nodes])
    for node in nodes:
        with flow.at(node):
            is_starred = isinstance(node, ast.Starred)
            value = evaluate(scope, node.value if isinstance(node, ast.Starred) else node)
            pieces.append(iteration.to_tuple(flow, value) if is_starred else record([value]))
    return reduce(partial(operators.binary, flow, operator.add), pieces)


def _table(scope: Scope, node: ast.Set | ast.Dict) -> Value:
    """A set or dict of constants can be read. Another set of keys is scratch, and the rest can only serve as moves."""
    nodes = (
        node.elts
        if isinstance(node, ast.Set)
        else [each for pair in zip(node.keys, node.values, strict=True) for each in pair]
    )
    if None in nodes:
        raise Refusal("`**` does not compile; name the items one by one")
    given = display(scope, [each for each in nodes if each])
    if (items := given.constant) is UNKNOWN:
        is_scratch = isinstance(node, ast.Set) and tables.is_key(given.type)
        return calls.call_library(scope.flow, scope, "set", [given], {}) if is_scratch else Value(OBJECT)
    try:
        table = dict(zip(items[::2], items[1::2], strict=True)) if isinstance(node, ast.Dict) else set(items)
    except TypeError:
        scope.flow.bail()
    # Python may build a set of literals in an order of its own, so this one's order is not to be relied on.
    value = constant(scope.flow, table)
    return (
        Value(replace(value.type, is_ordered=False), value.words)
        if isinstance(value.type, Table) and value.type.is_set
        else value
    )


def _comprehend(
    scope: Scope, node: ast.ListComp | ast.SetComp | ast.GeneratorExp, first: Value, body: iteration.Body
) -> None:
    flow = scope.flow
    clauses: list[ast.comprehension | ast.expr] = []
    for loop in node.generators:
        clauses += [loop, *loop.ifs]

    def nest(clauses: Sequence[ast.comprehension | ast.expr]) -> None:
        if not clauses:
            body(evaluate(inner, node.elt))
        elif isinstance(clause := clauses[0], ast.expr):
            flow.when(test(inner, clause), lambda: nest(clauses[1:]))
        else:

            def step(item: Value) -> None:
                scope.syntax.assign(inner, clause.target, item)
                nest(clauses[1:])

            with flow.at(clause):
                iteration.iterate(flow, first if clause is node.generators[0] else evaluate(inner, clause.iter), step)

    with flow.at(node, scope.place(node)):
        inner = scope.within(node)
        nest(clauses)


def _f_string(scope: Scope, node: ast.JoinedStr) -> Value:
    if all(isinstance(part, ast.Constant) for part in node.values):
        return constant(scope.flow, "".join(str(part.value) for part in node.values if isinstance(part, ast.Constant)))
    for part in node.values:
        if isinstance(part, ast.FormattedValue):
            value = evaluate(scope, part.value)
            if part.format_spec:
                specification = evaluate(scope, part.format_spec)
                text.formatted(format, value if part.conversion < 0 else Value(FORMATTED), specification)
    return Value(FORMATTED)
