"""What a piece of code changes, apart from objects that it has made itself.

A word's *origins* are the objects that it may point into: `OLD` ones, or those of a parameter, by its number. One that
the code has made has none. An object's buffers count as part of it.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from clew.compiler.front.unit import Instance
from clew.compiler.ir.analysis import callees_first
from clew.compiler.ir.code import Block, Function, Literal, Op, Operand, Register
from clew.compiler.ir.types import Numbers
from clew.compiler.runtime import guards, members, memory, slots
from clew.compiler.runtime.hashtable import Table
from clew.compiler.runtime.primitives import Buffer
from clew.compiler.runtime.sets import Set

OLD = -1
Origins = frozenset[int]
_NEW, _OLD = Origins(), Origins([OLD])
# Calls of one of these on a set have the same outcome in any order.
_COMMUTING = (members.add, members.gather, Set.discard)
# These write only what Python cannot see.
_UNSEEN = (Table._find, slots.ready)


@dataclass
class Effects:
    """
    Attributes:
        writes: Each origin that is written to, with the instance that does so if that is one of the commuting.
        reads: The identity of each cell that is read, other than by those.
        results: The origins of each word that is returned.
    """

    writes: set[tuple[int, Instance | None]] = field(default_factory=set)
    reads: set[int] = field(default_factory=set)
    results: dict[int, Origins] = field(default_factory=dict)
    may_raise: bool = False


class Survey:
    """The effects of the instances of a program whose types have settled."""

    def __init__(self, instances: Iterable[Instance]) -> None:
        self.instances = {instance.function: instance for instance in instances}
        self._known: dict[Function, Effects] = {}

    def of_function(self, function: Function) -> Effects:
        if function not in self._known:
            functions, recursive = callees_first(function, done=self._known)
            self._known |= {each: Effects() for each in functions}
            # What is known of a recursion only grows, from one round to the next.
            while True:
                before = [self._known[each] for each in functions]
                for each in functions:
                    self._known[each] = self._of_instance(self.instances.get(each))
                if not recursive or before == [self._known[each] for each in functions]:
                    break
        return self._known[function]

    def _of_instance(self, instance: Instance | None) -> Effects:
        if not instance or instance.is_refused:
            return Effects({(OLD, None)}, may_raise=True)
        host, function = instance.host, instance.function
        if host.__module__ in (memory.__name__, guards.__name__):
            return Effects()
        if host in _COMMUTING:
            return Effects({(0, instance)}, may_raise=True)
        found = self.of_blocks(function.blocks, {each: Origins([at]) for at, each in enumerate(function.parameters)})
        found.may_raise = (found.may_raise or instance.may_raise) and host is not members.each_of
        found.writes = set() if host in _UNSEEN else found.writes
        return found

    def of_blocks(self, blocks: Sequence[Block], given: Mapping[Register, Origins]) -> Effects:
        """`given` has the origins of registers that are set elsewhere. Any others of those are old."""
        ops, found = [op for block in blocks for op in block.ops], Effects()
        origins = {result: _NEW for op in ops for result in op.results} | dict(given)

        def of(word: Operand) -> Origins:
            return _NEW if isinstance(word, Literal) else origins.get(word, _OLD)  # type: ignore[arg-type]

        def passed(op: Op, inner: Iterable[int]) -> Origins:
            return _NEW.union(*(_OLD if each == OLD else of(op.operands[each]) for each in inner))

        has_grown = True
        while has_grown:
            has_grown = False
            for op in ops:
                for place, result in enumerate(op.results):
                    if not (more := passed(op, self._sources(op, place))) <= origins[result]:
                        origins[result], has_grown = origins[result] | more, True
        for op in ops:
            if op.name in ("call", "generator", "next"):
                inner = self.of_function(op.detail)
                found.reads |= inner.reads
                found.may_raise |= inner.may_raise
            found.writes |= {(each, how) for target, how in self._targets(op) for each in passed(op, [target])}
            if op.name == "load" and op.detail.cell:
                found.reads.add(id(op.detail.cell.root))
            for place, word in enumerate(op.operands if op.name == "return" else ()):
                found.results[place] = found.results.get(place, _NEW) | of(word)
        return found

    def _sources(self, op: Op, place: int) -> Iterable[int]:
        """Return the operands from which a result has its origins."""
        if op.name == "call":
            return self.of_function(op.detail).results.get(place - 1, _NEW)
        if op.name in ("move", "offset", "add", "inttoptr", "ptrtoint") or (op.name == "load" and _is_part(op.detail)):
            return [0]
        return [1, 2] if op.name == "select" else [] if op.name == "generator" else _OLD

    def _targets(self, op: Op) -> Iterable[tuple[int, Instance | None]]:
        """Return the operands that are written through. All that a generator does is put down to its making."""
        if op.name in ("call", "generator"):
            return self.of_function(op.detail).writes
        if op.name in ("store", "next") or (op.name == "machine" and op.detail.startswith("llvm.mem")):
            return [(0, None)]
        return [(OLD, None)] if op.name in ("choice", "backtrack") else []


def _is_part(access: Any) -> bool:
    """Say whether a field holds a buffer, or the raw numbers that go with one. No other object shares these."""
    fields = access.cell.root.fields if access.cell else {}
    type = fields.get(str(access.region)[1:])
    if isinstance(type, Numbers):
        return any(each.cls is Buffer for each in fields.values())
    return type is not None and type.cls is Buffer
