"""The patterns of `match`."""

import ast
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from clew.compiler.front import attributes, names, operators, tuples
from clew.compiler.front.calls import call, call_method
from clew.compiler.front.exceptions import handled_by
from clew.compiler.front.expressions import evaluate, viewed
from clew.compiler.front.flow import Flow, Label, Unreachable, Value
from clew.compiler.front.values import cases, constant, integer, size_of
from clew.compiler.refusal import Refusal

# `int(x)` and the like match the whole subject.
_WHOLE = (bool, bytes, dict, float, frozenset, int, list, set, str, tuple)


def match(flow: Flow, pattern: ast.pattern, subject: Value, away: Label) -> None:
    """Jump away unless the pattern matches. Its names are bound only once the whole of it has."""
    _match(flow, pattern, subject, away)
    for node in ast.walk(pattern):
        if name := getattr(node, "name", None) or getattr(node, "rest", None):
            names.store(flow, node, name, flow.read((match, name)))


def _match(flow: Flow, pattern: Any, subject: Value, away: Label) -> None:
    match pattern:
        case ast.MatchValue(wanted):
            away.jump_unless(operators.truth(flow, operators.compare(flow, "eq", subject, evaluate(flow, wanted))))
        case ast.MatchSingleton(wanted):
            away.jump_unless(operators.identical(flow, subject, constant(wanted)))
        case ast.MatchAs(ast.MatchClass() as inner, name):
            cases(flow, subject, lambda each: _match(flow, inner, each, away) or _bind(flow, name, each))  # type: ignore[func-returns-value]
        case ast.MatchAs(inner, name):
            if inner:
                _match(flow, inner, subject, away)
            _bind(flow, name, subject)
        case ast.MatchStar(name):
            _bind(flow, name, call(flow, constant(list), [subject]) if name else subject)
        case ast.MatchOr(choices):
            matched = Label(flow)
            with suppress(Unreachable):
                for choice in choices:
                    other = Label(flow)
                    with suppress(Unreachable):
                        _match(flow, choice, subject, other)
                        matched.jump()
                    other.arrive()
                away.jump()
            matched.arrive()
        case _:
            write = {ast.MatchSequence: _sequence, ast.MatchMapping: _mapping, ast.MatchClass: _instance}[type(pattern)]
            cases(flow, subject, lambda each: write(flow, pattern, each, away))


def _bind(flow: Flow, name: str | None, value: Value) -> None:
    flow.variables[match, name] = value


def _sequence(flow: Flow, pattern: Any, subject: Value, away: Label) -> None:
    cls, count = attributes.python_class(subject.type), len(pattern.patterns)
    if not issubclass(cls, Sequence) or issubclass(cls, str | bytes | bytearray):
        away.jump()
    star = next((place for place, each in enumerate(pattern.patterns) if isinstance(each, ast.MatchStar)), None)
    items, (test, least) = viewed(flow, subject), ("eq", count) if star is None else ("ge", count - 1)
    away.jump_unless(operators.truth(flow, operators.compare(flow, test, integer(size_of(items)), constant(least))))
    for inner, part in zip(pattern.patterns, tuples.unpack(flow, items, count, star), strict=True):
        _match(flow, inner, part, away)


def _mapping(flow: Flow, pattern: Any, subject: Value, away: Label) -> None:
    if not issubclass(attributes.python_class(subject.type), Mapping):
        away.jump()
    keys = [evaluate(flow, key) for key in pattern.keys]
    for key in keys:
        away.jump_unless(operators.contains(flow, subject, key))
    for inner, key in zip(pattern.patterns, keys, strict=True):
        _match(flow, inner, operators.get_item(flow, subject, key), away)
    if pattern.rest:
        _bind(flow, pattern.rest, rest := call(flow, constant(dict), [subject]))
        for key in keys:
            call_method(flow, rest, "__delitem__", key)


def _instance(flow: Flow, pattern: Any, subject: Value, away: Label) -> None:
    cls = evaluate(flow, pattern.cls)
    away.jump_unless(operators.truth(flow, call(flow, constant(isinstance), [subject, cls])))
    fields = list(getattr(cls.constant, "__match_args__", [None] * issubclass(cls.constant, _WHOLE)))
    if len(pattern.patterns) > len(fields):
        raise Refusal(f"this pattern has more items than {cls.constant.__name__} takes")
    for name, inner in zip(
        fields[: len(pattern.patterns)] + pattern.kwd_attrs, pattern.patterns + pattern.kwd_patterns, strict=True
    ):
        _match(flow, inner, _attribute(flow, subject, name) if name else subject, away)


def _attribute(flow: Flow, subject: Value, name: str) -> Value:
    failed, found = Label(flow), Label(flow)
    with suppress(Unreachable), handled_by(flow, failed):
        found.jump(attributes.attribute(flow, subject, name))
    with suppress(Unreachable):
        failed.arrive()
        flow.fail("a pattern asks for an attribute that cannot be read")
    return found.arrive()
