"""The slips that show before a search starts: a member that is missing, misspelt, silent or has no `self`."""

import ast
import inspect
import linecache
from contextlib import suppress
from functools import cache
from types import MethodType
from typing import Any

from clew.errors import InputError
from clew.problem import FLAGS, Problem, has_hook, overrides
from clew.search.bytecode import code_of, constant_results, is_generated, place
from clew.search.goals import CHECK, SHORTEST, Goal
from clew.search.slips.spelling import is_read, meant_by
from clew.search.usercode import is_users_file

# A helper may have the name of a method that the goal never calls, or one like it.
_ALWAYS_CALLED = ("root", "children", "promising", "answer", "label")
# No helper is likely to come near these, so a near miss is one whatever the goal.
_DISTINCTIVE = FLAGS | {"is_solution", "heuristic", "canonical"}


def refuse_slips(problem: Problem[Any, Any], goal: Goal) -> None:
    """Raise an `InputError` for the first slip. Only what is read from names and from code objects is cached."""
    called = _called_for(goal)
    for owner in (problem, *type(problem).__mro__):
        if owner is Problem:
            continue
        for name, member in meant_by(tuple(getattr(owner, "__dict__", ()))):
            if name == member:
                if member in called:
                    _vet_method(problem, member, goal)
            elif (member in called or member in _DISTINCTIVE) and _is_near_miss(problem, name, member):
                raise InputError(
                    f"{_place_of(problem, name)}{type(problem).__name__} has `{name}`, which nothing reads, and no "
                    f"`{member}`: {'write minimize = True' if name.startswith('max') else 'is it misspelt?'}"
                )
    for member in ("root", "children", *goal.needs):
        if not overrides(problem, member):
            signature = "root(self)" if member == "root" else f"{member}(self, state)"
            kind = type(problem).__name__
            raise InputError(f"{_place_of(problem)}{kind} must define {signature}, which `{goal}` needs")
    if goal.optimises or goal in (SHORTEST, CHECK):
        vet_hook(problem, "dominance", goal.name)


def vet_hook(problem: Problem[Any, Any], name: str, verb: str) -> None:
    """Refuse a method that has the name of a hook which this verb calls, but cannot take its arguments."""
    if has_hook(problem, name) and not _takes_arguments_of(name, problem, name):
        raise InputError(
            f"{_place_of(problem, name)}`{verb}` calls {type(problem).__name__}.{name} as {name}(self, state), "
            "but it takes other arguments: if it is a helper of your own, rename it"
        )


@cache
def _called_for(goal: Goal) -> frozenset[str]:
    extras = ("is_solution", "value", "bound") if goal is CHECK else ("bound",) if goal.optimises else ()
    costs = ("cost", "heuristic") if goal is SHORTEST else ()
    return frozenset((*_ALWAYS_CALLED, *goal.needs, *extras, *costs, *(("canonical",) if goal.in_graph else ())))


def _vet_method(problem: Problem[Any, Any], member: str, goal: Goal) -> None:
    method = getattr(problem, member)
    if (code := code_of(method)) is None:
        return
    model = getattr(Problem, member).__code__
    if (
        code.co_argcount == model.co_argcount - 1
        and type(method) is MethodType
        and not code.co_flags & inspect.CO_VARARGS
        and "self" not in code.co_varnames[: code.co_argcount]
    ):
        cause = f"lacks `self`: write def {member}({', '.join(('self', *code.co_varnames[: code.co_argcount]))})"
    # `check` runs the methods, and lists one that is silent among its faults.
    elif goal is CHECK or member in ("root", "children", "answer", "label"):
        return
    elif (results := constant_results(code)) == frozenset({None}):
        cause = "never returns anything: is a `return` missing?"
    elif results == frozenset({None, False}) and member in ("promising", "is_solution"):
        cause = "returns False or nothing, so it is never true: is a `return True` missing?"
    else:
        return
    raise InputError(f"{place(code)}{type(problem).__name__}.{member} {cause}")


def _is_near_miss(problem: Problem[Any, Any], name: str, member: str) -> bool:
    """Say whether `name` holds what would suit `member`, which is undefined, and serves no other purpose."""
    held = inspect.getattr_static(problem, name)
    if member in FLAGS:
        owners = [owner for owner in (problem, *type(problem).__mro__) if owner is not Problem]
        is_defined = any(member in getattr(owner, "__dict__", ()) for owner in owners)
        if inspect.ismemberdescriptor(held):
            held = getattr(problem, name, None)
        # A flag that asks for the default does no harm.
        suits = isinstance(held, int) and held == (not name.startswith("max"))
    else:
        is_defined = overrides(problem, member)
        suits = (callable(held) or isinstance(held, classmethod)) and _takes_arguments_of(member, problem, name)
    return suits and not is_defined and not is_read(problem, name)


def _takes_arguments_of(member: str, problem: Problem[Any, Any], name: str) -> bool:
    try:
        inspect.signature(getattr(problem, name)).bind(*range(getattr(Problem, member).__code__.co_argcount - 1))
    except (TypeError, ValueError):
        return False
    return True


def _place_of(problem: Problem[Any, Any], name: str = "") -> str:
    """Say where `name` is set, or else where the class begins. With no source, the nearest is its first method."""
    if code := code_of(getattr(problem, name, None)):
        return place(code)
    kind = next((kind for kind in type(problem).__mro__ if name in vars(kind)), type(problem))
    codes = (code for code in map(code_of, vars(kind).values()) if code and not is_generated(code))
    own = (code for code in codes if kind.__name__ in code.co_qualname or is_users_file(code.co_filename))
    method = next(own, None)
    with suppress(OSError, TypeError, SyntaxError, ValueError):
        file = method.co_filename if method else inspect.getfile(kind)
        nodes = ast.walk(ast.parse("".join(linecache.getlines(file))))
        classes = [node for node in nodes if isinstance(node, ast.ClassDef) and node.name == kind.__name__]
        above = [node for node in classes if not method or node.lineno <= method.co_firstlineno]
        body = max(above, key=lambda node: node.lineno)
        uses = (node for node in ast.walk(body) if name == getattr(node, "id", getattr(node, "attr", None)))
        return f"{file}, line {getattr(next(uses, body), 'lineno', 0)}: "
    return place(method or code_of(problem.children))
