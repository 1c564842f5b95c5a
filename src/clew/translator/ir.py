"""LLVM's assembly language, as much of it as the translator writes.

Every value is a scalar `Word`, and values meet through stack *slots* rather than phi nodes. That keeps the
analysis in `frames` short, and LLVM puts the slots back into registers.
"""

import operator
import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

BIT, INTEGER, DOUBLE, POINTER = "i1", "i64", "double", "ptr"
WORD_BYTES = 8
# A function is copied into its callers if that adds at most this many instructions. Otherwise LLVM decides.
MOST_INLINED = 2000
STORE = "store {0}, {1}"
_ODDS = {True: "i32 2000, i32 1", False: "i32 1, i32 2000"}

_PREDICATES = {
    "eq": operator.eq,
    "ne": operator.ne,
    "slt": operator.lt,
    "sle": operator.le,
    "sgt": operator.gt,
    "sge": operator.ge,
}
_NEUTRAL = {"add": 0, "sub": 0, "mul": 1, "sdiv": 1}


class Word:
    """A register or a literal. It formats with its type, as most operands do; `.text` is the bare name."""

    __slots__ = ("literal", "text", "type")

    def __init__(self, type: str, text: str, literal: int | None = None) -> None:
        self.type, self.text, self.literal = type, text, literal

    def __format__(self, _: str) -> str:
        return f"{self.type} {self.text}"


Operand = Word | int


def word(operand: Operand, type: str = INTEGER) -> Word:
    return operand if isinstance(operand, Word) else Word(type, str(int(operand)), int(operand))


def double(number: float) -> Word:
    return Word(DOUBLE, "0x" + struct.pack(">d", number).hex())


def zero(type: str) -> Word:
    return Word(type, "zeroinitializer")


TRUE, FALSE = word(1, BIT), word(0, BIT)


class Instruction(NamedTuple):
    result: Word | None
    template: str
    operands: Sequence[Word]

    @property
    def opcode(self) -> str:
        return self.template.partition(" ")[0]

    def __str__(self) -> str:
        text = self.template.format(*self.operands)
        return f"  {self.result.text} = {text}" if self.result else f"  {text}"


class Block:
    """Straight-line code. Its `exit` is kept apart, so that more can be added before it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.body: list[Instruction] = []
        self.exit: Instruction | None = None
        self.successors: list[Block] = []


class Function:
    """A function being written, at the end of `block`. Whatever is in `entry` is available everywhere."""

    def __init__(self, head: str, parameters: Iterable[str], declarations: dict[str, str]) -> None:
        self._head, self._declarations, self._numbers = head, declarations, count()
        self.parameters = [self.register(type) for type in parameters]
        self.callers, self.may_recurse = 0, False
        self.blocks: list[Block] = []
        self.slots: dict[Word, str] = {}
        self.entry = self.block = self.new_block()
        start = self.new_block()
        self.jump(start)
        self.block = start

    def __str__(self) -> str:
        size = sum(len(block.body) + 1 for block in self.blocks)
        inlines = not self.may_recurse and 0 < size * self.callers <= MOST_INLINED
        parameters = ", ".join(map(format, self.parameters))
        lines = [f"define {self._head}({parameters}) nounwind {'alwaysinline' * inlines} {{"]
        for block in self.blocks:
            lines += [f"{block.name}:", *map(str, block.body), str(block.exit)]
        return "\n".join([*lines, "}"])

    def register(self, type: str) -> Word:
        return Word(type, f"%r{next(self._numbers)}")

    def new_block(self) -> Block:
        self.blocks.append(Block(f"b{len(self.blocks)}"))
        return self.blocks[-1]

    @contextmanager
    def inside(self, block: Block) -> Iterator[None]:
        """Write at the end of another block for a moment."""
        current, self.block = self.block, block
        try:
            yield
        finally:
            self.block = current

    def emit(self, type: str, template: str, *operands: Operand) -> Word:
        result = self.register(type)
        self.block.body.append(Instruction(result, template, [word(operand) for operand in operands]))
        return result

    def perform(self, template: str, *operands: Word) -> None:
        self.block.body.append(Instruction(None, template, operands))

    def op(self, name: str, left: Operand, right: Operand) -> Word:
        """Apply a binary instruction as the machine does, with no check."""
        left = word(left)
        right = word(right, left.type)
        if right.literal is not None and right.literal == _NEUTRAL.get(name):
            return left
        if name == "add" and left.literal == 0:
            return right
        return self.emit(left.type, name + " {0}, {1.text}", left, right)

    def compare(self, predicate: str, left: Operand, right: Operand) -> Word:
        left, right = word(left), word(right)
        if left.literal is not None and right.literal is not None and predicate in _PREDICATES:
            return word(_PREDICATES[predicate](left.literal, right.literal), BIT)
        return self.emit(BIT, f"{'fcmp' if left.type == DOUBLE else 'icmp'} {predicate} {{0}}, {{1.text}}", left, right)

    def negate(self, condition: Word) -> Word:
        return self.op("xor", condition, TRUE) if condition.literal is None else word(not condition.literal, BIT)

    def select(self, condition: Word, then: Operand, otherwise: Operand) -> Word:
        if condition.literal is not None:
            return word(then if condition.literal else otherwise)
        return self.emit(word(then).type, "select {0}, {1}, {2}", condition, then, otherwise)

    def least(self, left: Operand, right: Operand) -> Word:
        return self.select(self.compare("slt", left, right), left, right)

    def greatest(self, left: Operand, right: Operand) -> Word:
        return self.select(self.compare("sgt", left, right), left, right)

    def cast(self, how: str, operand: Word, type: str) -> Word:
        return operand if operand.type == type else self.emit(type, f"{how} {{0}} to {type}", operand)

    def call(self, type: str, name: str, *operands: Operand, attributes: str = "") -> Word:
        """Call a function of this module, of LLVM or of the C library."""
        words = [word(operand) for operand in operands]
        self._declarations.setdefault(name, f"declare {type} @{name}({', '.join(each.type for each in words)})")
        holes = ", ".join(f"{{{index}}}" for index in range(len(words)))
        escaped = type.replace("{", "{{").replace("}", "}}")
        return self.emit(type, f"call {escaped} @{name}({holes}) {attributes}", *words)

    def reserve(self, words: int) -> Word:
        """Return the address of some words on the machine's stack."""
        with self.inside(self.entry):
            return self.emit(POINTER, f"alloca [{words} x i64]")

    def slot(self, type: str, initial: Operand | None = None) -> Word:
        with self.inside(self.entry):
            slot = self.emit(POINTER, f"alloca {type}")
        self.slots[slot] = type
        if initial is not None:
            self.store(initial, slot)
        return slot

    def load(self, address: Word, type: str | None = None) -> Word:
        type = type or self.slots[address]
        return self.emit(type, f"load {type}, {{0}}", address)

    def store(self, operand: Operand, address: Word) -> None:
        self.perform(STORE, word(operand), address)

    def offset(self, address: Word, index: Operand, unit: str = INTEGER) -> Word:
        if word(index).literal == 0:
            return address
        return self.emit(POINTER, f"getelementptr {unit}, {{0}}, {{1}}", address, index)

    def load_words(self, address: Word, layout: Iterable[str]) -> list[Word]:
        return [self.load(self.offset(address, index), type) for index, type in enumerate(layout)]

    def store_words(self, words: Iterable[Operand], address: Word) -> None:
        for index, each in enumerate(words):
            self.store(each, self.offset(address, index))

    def copy_words(self, source: Word, count: Operand, target: Word) -> None:
        name = "llvm.memcpy.p0.p0.i64"
        self._declarations[name] = f"declare void @{name}(ptr, ptr, i64, i1)"
        size = self.op("mul", count, WORD_BYTES)
        self.perform(
            f"call void @{name}(ptr align 8 {{0.text}}, ptr align 8 {{1.text}}, {{2}}, i1 0)", target, source, size
        )

    def jump(self, target: Block) -> None:
        self.close(f"br label %{target.name}", successors=[target])

    def branch(self, condition: Word, then: Block, otherwise: Block, *, likely: bool | None = None) -> None:
        template = f"br {{0}}, label %{then.name}, label %{otherwise.name}"
        if likely is not None:
            template += ', !prof !{{!"branch_weights", ' + _ODDS[likely] + "}}"
        self.close(template, condition, successors=[then, otherwise])

    def go_on_if(self, condition: Word, otherwise: Block, *, likely: bool | None = None) -> None:
        """Branch, and go on writing on the side where `condition` holds."""
        onward = self.new_block()
        self.branch(condition, onward, otherwise, likely=likely)
        self.block = onward

    def switch(self, number: Word, targets: Sequence[Block]) -> None:
        cases = " ".join(f"i64 {index}, label %{target.name}" for index, target in enumerate(targets[:-1]))
        self.close(f"switch {{0}}, label %{targets[-1].name} [{cases}]", number, successors=targets)

    def close(self, template: str, *operands: Word, successors: Iterable[Block] = ()) -> None:
        self.block.exit, self.block.successors = Instruction(None, template, operands), list(successors)
