"""Depth-first search as one loop of machine code, with the problem's methods inlined.

It visits the nodes that the interpreter does, in the same order. Between calls it rests at a node, which the
context describes:

    depth, path   the node's path; `frame` is the top of a stack of `depth` suspended calls of `children`
    deepest       the room in that stack
    floor         the search ends rather than go on among the siblings of an ancestor this near the root
    fuel          the nodes that may still be visited
    route, goal   while a task's path is being replayed: that path and its length, of which `reached` is matched
    incumbency    for `best`, an `Incumbency`
    digest        after `Entry.DIGEST`: that of the present place
"""

import operator
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Protocol

from clew.compiler.refusal import Refusal, place_of
from clew.problem import Problem, overrides
from clew.translator import laps, memory
from clew.translator.context import Status
from clew.translator.digest import has_scratch, mix_frames, mix_value
from clew.translator.flow import Unreachable, Value
from clew.translator.frames import Suspension, detours, write_frames
from clew.translator.ir import DOUBLE, INTEGER, POINTER, Block, Word
from clew.translator.operations import lists
from clew.translator.operations.comparisons import compare, truth
from clew.translator.operations.values import cases, convert, from_image
from clew.translator.program import Pass, Program, translate
from clew.translator.screening import screen
from clew.translator.types import NEVER, Record, Type

_VALUE = "best value"


class Goal(Protocol):
    """What the walk asks of a search's goal. One that neither counts nor optimises is given each solution."""

    @property
    def counts(self) -> bool: ...

    @property
    def optimises(self) -> bool: ...


class Entry(IntEnum):
    """Where a call takes up the search."""

    REPLAY = 0  # At the root, with no fuel. It pauses at the first node of the task.
    VISIT = 1  # At a node that has not been counted.
    AFTER_SOLUTION = 2
    NEXT = 3  # With no fuel: pass over all that lies below the node, and pause at the next, or at the `route`.
    DIGEST = 4


class Incumbency(IntEnum):
    OPEN = 0  # There is no best value yet.
    STRICT = 1
    TIES_WIN = 2


@dataclass(frozen=True)
class Walker:
    """The entry point takes the context, an `Entry`, and the address of the best value, which is of `value_type`.

    Unless it `marks` data that a state holds, every replay is sure to come to the walk's place.
    """

    program: Program
    frame_words: int
    value_type: Type
    marks: bool


def translate_walker(problem: Problem[Any, Any], goal: Goal) -> Walker:
    writers: list[_Writer] = []

    def write(each_pass: Pass) -> None:
        writers[:] = [_Writer(each_pass, goal)]
        writers[0].write()

    program = translate(problem, [INTEGER, POINTER], write)
    return Walker(program, writers[0].frame_words, writers[0].flow.inference.type_at(_VALUE), writers[0].marks)


class _Writer:
    def __init__(self, each_pass: Pass, goal: Goal) -> None:
        self.methods, self.problem, self.flow, self.goal = each_pass, each_pass.problem, each_pass.flow, goal
        flow, self.type = self.flow, each_pass.state_type
        _, self.entry, self.best = flow.parameters
        # The current node's state. Between calls it is kept in the image, where it starts as the root.
        self.current = flow.reserve(self.type.size)
        self.expand, self.pop, self.backtrack, self.arrive, self.solution = (flow.new_block() for _ in range(5))
        self.suspensions: list[Suspension] = []
        self.frame_words = 0
        self.marks = has_scratch(self.type) and bool(flow.inference.facts(lists.CHANGES))
        self._base: Word | None = None

    def write(self) -> None:
        flow = self.flow
        visit, after_solution, digesting, frames, digested = (flow.new_block() for _ in range(5))
        digest = flow.slot(INTEGER)
        with flow.inside(flow.entry):
            kept = flow.offset(flow.get("image"), flow.unit.offset_of(self.methods.root, self.type))
        flow.copy_words(kept, self.type.size, self.current)
        flow.switch(self.entry, [self._expand_or_pause(), visit, after_solution, self.backtrack, digesting])
        self._fill(digesting, lambda: self._write_digest(digest, frames))
        with flow.inside(digested):
            flow.set("digest", flow.load(digest))
            flow.jump(flow.exit_with(Status.DONE))
        self._fill(frames, lambda: flow.jump(digested))
        self._fill(self.expand, self._write_expansion)
        self._fill(visit, lambda: self._visit(self._state(), self.backtrack, flow.jump))
        self._fill(after_solution, lambda: self._after_solution(self._state(), self.backtrack, flow.jump))
        self._fill(self.solution, lambda: flow.bail(Status.SOLUTION))
        self._fill(self.arrive, self._write_arrival)
        self._fill(self.backtrack, self._write_backtrack)
        for status in (Status.PAUSED, Status.SOLUTION):
            with flow.inside(flow.exit_with(status)):
                flow.copy_words(self.current, self.type.size, kept)
        self.methods.leave()
        if not flow.inference.has_grown:
            screen(flow, detours(self.suspensions))
            layouts = write_frames(flow, self.suspensions, self.pop, lambda: memory.release(flow, self._base))
            self.frame_words = max(map(len, layouts), default=0) + 1
            if self.marks:
                self._fill(frames, lambda: mix_frames(flow, layouts, digest, digested))

    def _write_digest(self, digest: Word, then: Block) -> None:
        flow = self.flow
        flow.store(0, digest)
        if self.marks:
            with flow.at("digest"):
                mix_value(flow, self._state(), digest)
                root = from_image(flow, (self.methods.root,), Record((self.type,)))
                mix_value(flow, Value(root.type, root.words), digest)
        flow.jump(then)

    def _expand_or_pause(self) -> Block:
        flow, block = self.flow, self.flow.new_block()
        with flow.inside(block):
            flow.branch(
                flow.compare("slt", flow.get("reached"), flow.get("goal")), self.expand, flow.exit_with(Status.PAUSED)
            )
        return block

    def _fill(self, block: Block, write: Callable[[], object]) -> None:
        self.flow.block, self.flow.variables = block, {}
        with suppress(Unreachable):
            write()

    def _state(self) -> Value:
        return Value(self.type, self.flow.load_words(self.current, self.type.layout))

    def _write_expansion(self) -> None:
        """Run `children` on the current node. A child that is not expanded in turn costs no frame."""
        flow = self.flow
        flow.require(flow.compare("slt", flow.get("depth"), flow.get("deepest")), Status.STACK_FULL)
        laps.restart(flow)
        self._base, index = memory.mark(flow), flow.slot(INTEGER, -1)
        self.methods.each_child(self._state(), lambda child: self._write_child(child, index))
        memory.release(flow, self._base)
        flow.jump(self.backtrack)

    def _write_child(self, child: Value, index: Word) -> None:
        flow, variables, suspension = self.flow, dict(self.flow.variables), Suspension(self.flow.new_block())
        self.suspensions.append(suspension)

        def descend(target: Block) -> None:
            flow.store_words(child.words, self.current)
            flow.store(flow.load(index), flow.offset(flow.get("path"), flow.get("depth")))
            flow.increase("depth")
            suspension.pushes.append(flow.block)
            flow.jump(target)

        flow.store(flow.op("add", flow.load(index), 1), index)
        with suppress(Unreachable):
            self._visit(child, suspension.resumption, descend)
        flow.block, flow.variables = flow.new_block(), variables
        with flow.inside(suspension.resumption):
            flow.jump(flow.blocks[-1])
        memory.guard(flow, self._base)
        laps.restart(flow)

    def _visit(self, state: Value, skip: Block, go: Callable[[Block], None]) -> None:
        """Count and judge a node. Then either `skip` it, or make it the current node and `go` somewhere."""
        flow, out_of_fuel = self.flow, self.flow.new_block()
        with flow.inside(out_of_fuel):
            go(self.arrive)
        flow.go_on_if(flow.compare("sgt", flow.get("fuel"), 0), out_of_fuel, likely=True)
        flow.increase("fuel", -1)
        if overrides(self.problem, "promising"):
            flow.go_on_if(self._briefly(lambda: self.methods.holds("promising", state)), skip)
        flow.increase("promising")
        if overrides(self.problem, "is_solution"):
            is_solution = self._briefly(lambda: self.methods.holds("is_solution", state))
            ordinary = flow.new_block()
            flow.go_on_if(is_solution, ordinary)
            with suppress(Unreachable):
                self._record(state, go)
                flow.jump(ordinary if self.problem.expand_solutions else skip)
            flow.block = ordinary
        self._expand_if_worthwhile(state, skip, go)

    def _record(self, state: Value, go: Callable[[Block], None]) -> None:
        """Count a solution, or return to the caller with it. One that is no better than the best is passed over."""
        flow = self.flow
        if self.goal.counts:
            flow.increase("count")
            return
        passed = flow.new_block()
        if self.goal.optimises:
            flow.go_on_if(self._briefly(lambda: self._improves(state)), passed)
        go(self.solution)
        if not self.goal.optimises:
            raise Unreachable
        flow.block = passed

    def _after_solution(self, state: Value, skip: Block, go: Callable[[Block], None]) -> None:
        if self.problem.expand_solutions and not self.goal.counts:
            self._expand_if_worthwhile(state, skip, go)
        else:
            self.flow.jump(skip)

    def _expand_if_worthwhile(self, state: Value, skip: Block, go: Callable[[Block], None]) -> None:
        flow = self.flow
        if self.goal.optimises and overrides(self.problem, "bound"):
            worthwhile = flow.new_block()
            flow.go_on_if(flow.compare("ne", flow.get("incumbency"), Incumbency.OPEN), worthwhile, likely=True)
            with suppress(Unreachable):
                flow.branch(
                    self._briefly(lambda: self._beats(self._comparable("bound", state), "bound")), worthwhile, skip
                )
            flow.block = worthwhile
        go(self.expand)

    def _briefly(self, judge: Callable[[], Word]) -> Word:
        """Return what `judge` finds, and give back the memory that it took."""
        laps.restart(self.flow)
        mark = memory.mark(self.flow)
        verdict = judge()
        memory.release(self.flow, mark)
        return verdict

    def _comparable(self, method: str, state: Value) -> Value:
        """Ask for a value or a bound, and leave it to the interpreter to refuse a NaN."""
        value = self.methods.ask(method, state)
        for word in value.words:
            if word.type == DOUBLE:
                self.flow.require(self.flow.compare("ord", word, word))
        return value

    def _improves(self, state: Value) -> Word:
        flow, value = self.flow, self._comparable("value", state)
        type = flow.inference.widen(_VALUE, value.type)
        if POINTER in type.layout:
            raise Refusal(
                f"a `value` that is {type} of any length does not compile; return a number",
                place_of(self.problem, "value"),
            )
        is_open = flow.compare("eq", flow.get("incumbency"), Incumbency.OPEN)
        improves = flow.slot(is_open.type, is_open)
        flow.when(flow.negate(is_open), lambda: flow.store(self._beats(value, "value"), improves))

        def keep() -> None:
            flow.store_words(convert(flow, value, type).words, self.best)
            flow.set("incumbency", Incumbency.STRICT)

        flow.when(flow.load(improves), keep)
        return flow.load(improves)

    def _beats(self, value: Value, method: str) -> Word:
        flow, type = self.flow, self.flow.inference.type_at(_VALUE)
        if type is NEVER:
            flow.bail()
        strictly, or_equal = (operator.lt, operator.le) if self.problem.minimize else (operator.gt, operator.ge)

        def against(best: Value) -> Value:
            ties_win = flow.compare("eq", flow.get("incumbency"), Incumbency.TIES_WIN)
            return flow.choose(
                ties_win, lambda: compare(flow, or_equal, value, best), lambda: compare(flow, strictly, value, best)
            )

        with flow.at(_VALUE, place_of(self.problem, method)):
            return truth(flow, cases(flow, Value(type, flow.load_words(self.best, type.layout)), against))

    def _write_backtrack(self) -> None:
        """Go on with the current node's next sibling."""
        flow = self.flow
        flow.require(flow.compare("sgt", flow.get("depth"), flow.get("floor")), Status.DONE)
        self._resume_parent()

    def _resume_parent(self) -> None:
        flow = self.flow
        flow.increase("depth", -1)
        flow.jump(self.pop)

    def _write_arrival(self) -> None:
        """A node is reached with no fuel left. Pause at it, unless it comes before the task's first node."""
        flow, paused, earlier = self.flow, self.flow.exit_with(Status.PAUSED), self.flow.new_block()
        level = flow.get("reached")
        flow.go_on_if(flow.compare("slt", level, flow.get("goal")), paused)
        # If the route's child does not exist, the search has come back up, to whatever follows.
        flow.go_on_if(flow.compare("sgt", flow.get("depth"), level), paused)
        flow.go_on_if(flow.compare("eq", flow.get("depth"), flow.op("add", level, 1)), earlier)
        here, wanted = (flow.load(flow.offset(flow.get(name), level), INTEGER) for name in ("path", "route"))
        flow.go_on_if(flow.compare("eq", here, wanted), earlier)
        flow.increase("reached")
        flow.jump(self._expand_or_pause())
        flow.block = earlier
        self._resume_parent()
