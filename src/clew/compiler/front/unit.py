"""A whole program while its types are inferred.

A function is translated once for each list of argument types that it is called with. Each such *instance* assumes
what is known so far about fields and about the functions that it calls. When that grows, it goes stale and is
translated again. Knowledge only grows, so this ends, and then no code has met a value that it does not allow for.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from types import FunctionType
from typing import Any, NamedTuple

from clew.compiler.codec.catalogue import Catalogue
from clew.compiler.front.scopes import Scope
from clew.compiler.front.world import World
from clew.compiler.ir.code import Block, Function, Op
from clew.compiler.ir.types import NEVER, Cell, Generator, Type
from clew.compiler.llvm import machine
from clew.compiler.refusal import Ground, Refusal
from clew.compiler.runtime.context import EXHAUSTED
from clew.compiler.runtime.table import is_ours, traits_of

MOST_TRANSLATIONS, MOST_INSTANCES = 100, 5000
UNSETTLED = "the types of the values never settle; give each variable one kind of value"
# The bits for each operation that has overflowed, by its code and by the user's line if it is to hold only for that.
Widths = dict[tuple[Hashable, str], int]


class Fault(NamedTuple):
    """Why code fails. Only an `exception` can be caught. `site` names an operation that has overflowed.

    `kept` is the variable that has what makes the exception; see `raising`.
    """

    cause: str = Ground.ERROR.value
    ground: Ground = Ground.ERROR
    exception: Any = None
    site: Any = None
    kept: Any = None


class Step(NamedTuple):
    """Where a generator is asked for an item. `head` is the top of the loop, if a `for` does so."""

    op: Op
    generator: Generator
    head: Block | None


def is_runtime(function: FunctionType) -> bool:
    """Say whether a function is Clew's own, so that its user's lines are to blame for what goes wrong in it."""
    return is_ours(function) or "unchecked" in traits_of(function)


class Instance:
    """`host` is the live function that is or encloses this one. `result` is what it returns or yields.

    Attributes:
        calls: The instances that it calls, each with the line of the first call.
        is_refused: Whether it, or any that it calls, has `refusals`.
        needs_closing: Whether it is a generator that may be suspended inside a `finally`.
        may_raise: Whether its own lines may fail, other than by an overflow.
        is_unordered: Whether its order may not be Python's, and it can be asked for every item with no other effect.
        must_finish: Whether `any` and `all` must then do so, since it may raise.
        shares_yields: Whether it may yield a mutable object that it still holds.
        is_resumed_plainly: Whether it yields nowhere in a `try`, and returns no value.
        widened_for: The user's line for which this part of `runtime` has wider integers, if any.
    """

    def __init__(self, scope: Scope, host: FunctionType, parameters: Sequence[Type], parent: "Instance | None") -> None:
        self.scope, self.host, self.parameters, self.parent = scope, host, tuple(parameters), parent
        self.is_runtime, self.result = is_runtime(host), NEVER
        traits = traits_of(host) & {"unchecked"} if scope.parent else traits_of(host)
        name = getattr(scope.node, "name", "anonymous") if scope.parent else host.__qualname__
        if scope.is_generator:
            is_screened = not self.is_runtime and isinstance(scope.node, ast.FunctionDef) and machine.has_wide_vectors()
            traits |= {"generator", "screened"} if is_screened else {"generator"}
        self.function = Function(name, traits)
        self.is_stale, self.is_active, self.is_recursive, self.is_refused, self.needs_closing = True, *[False] * 4
        self.translations, self.widened_for = 0, ""
        self.may_raise = self.is_unordered = self.must_finish = self.shares_yields = False
        self.is_resumed_plainly = True
        self.steps: list[Step] = []
        self.calls: dict[Instance, int] = {}
        self.callers: dict[Instance, None] = {}
        self.refusals: list[tuple[str, str, int]] = []
        # What its earlier translations have learnt, by node of syntax.
        self.cells: dict[Hashable, Cell] = defaultdict(Cell)
        self.types: dict[Hashable, Type] = {}

    def place(self, line: int) -> str:
        return "" if self.is_runtime else f"{self.host.__code__.co_filename}, line {line}"

    def tell_callers(self) -> None:
        for caller in self.callers:
            caller.is_stale = True
        self.callers = {}


class Unit:
    """`widths` has the bits for each operation that overflowed in an earlier translation.

    If it `is_guarded`, the program gives up rather than change given data that is not its own.
    """

    def __init__(
        self,
        catalogue: Catalogue,
        world: World,
        widths: Widths,
        translate: Callable[["Unit", Instance], None],
    ) -> None:
        self.lattice, self.world, self.widths, self._translate = catalogue, world, widths, translate
        self._widened_lines = {line for _, line in widths}
        self.is_guarded = False
        self.faults: dict[Fault, int] = {}
        self.places: dict[str, int] = {"": 0}
        self.closure_classes: dict[Hashable, type] = {}
        self._instances: dict[Hashable, Instance] = {}

    def status(self, fault: Fault) -> int:
        return self.faults.setdefault(fault, EXHAUSTED + 1 + len(self.faults))

    def instance(
        self, scope: Scope, host: FunctionType, types: tuple[Type, ...], caller: Instance | None, line: int = 0
    ) -> Instance:
        """Return the instance for these arguments, translated unless that is under way."""
        place = (caller.place(line) or caller.widened_for) if caller and is_runtime(host) else ""
        place = place if place in self._widened_lines else ""
        instance = self._instances.get((scope, host, types, place)) or self._enclosing(scope, host, types, caller)
        if not instance:
            if len(self._instances) > MOST_INSTANCES:
                raise Refusal(UNSETTLED)
            instance = self._instances[scope, host, types, place] = Instance(scope, host, types, caller)
            instance.widened_for = place
        instance.is_recursive |= instance.is_active
        self._refresh(instance)
        return instance

    def settle(self, entry: Instance) -> None:
        while stale := [instance for instance in reached_from(entry) if instance.is_stale]:
            for instance in stale:
                self._refresh(instance)

    def _enclosing(self, scope: Scope, host: FunctionType, types: Sequence[Type], caller: Instance | None) -> Any:
        """A user's function that calls itself stays one instance, whose parameters widen."""
        while caller and (caller.scope is not scope or caller.host is not host or caller.is_runtime):
            caller = caller.parent
        if caller:
            caller.is_recursive = True
            if (wider := tuple(map(self.lattice.grown, caller.parameters, types))) != caller.parameters:
                caller.parameters, caller.is_stale = wider, True
                caller.tell_callers()
        return caller

    def _refresh(self, instance: Instance) -> None:
        while instance.is_stale and not instance.is_active:
            instance.translations += 1
            if instance.translations > MOST_TRANSLATIONS:
                raise Refusal(UNSETTLED, instance.place(instance.scope.node.lineno))
            before = instance.result, instance.is_refused, instance.needs_closing
            instance.is_stale, instance.is_active = False, True
            try:
                self._translate(self, instance)
            finally:
                instance.is_active = False
            if (instance.result, instance.is_refused, instance.needs_closing) != before:
                instance.tell_callers()


def reached_from(entry: Instance) -> Iterator[Instance]:
    """Yield each instance after those that it calls."""
    seen, stack = {entry}, [(entry, iter(entry.calls))]
    while stack:
        if callee := next((each for each in stack[-1][1] if each not in seen), None):
            seen.add(callee)
            stack.append((callee, iter(callee.calls)))
        else:
            yield stack.pop()[0]


def refusals_in(entry: Instance) -> Iterator[tuple[Refusal, bool]]:
    """Yield every refusal at the user's own line, and whether that lies in a helper of the first function called."""
    queue: list[tuple[Instance, str, Any, bool]] = [(entry, "", None, False)]
    seen = set()
    for instance, place, outermost, is_in_helper in queue:
        if not instance.is_runtime:
            outermost = outermost or instance.host
            place, is_in_helper = "", instance.host is not outermost
        if (instance, place) not in seen:
            seen.add((instance, place))
            for cause, own_place, line in instance.refusals:
                yield Refusal(cause, own_place or instance.place(line) or place), is_in_helper
            queue += [
                (callee, instance.place(line) or place, outermost, is_in_helper)
                for callee, line in instance.calls.items()
                if callee.is_refused
            ]
