"""Functions, as blocks of operations on machine words.

A word has a *kind*, which is its type in LLVM. A register may be written in several places. If it is written in only
one, that place dominates all its uses. The operations are:

    move, select, icmp, fcmp, and LLVM's arithmetic and casts, under their own names
    load base, index / store base, index, word     `detail` is an `Access`
    offset base, bytes                              a pointer into the same object
    machine ...                                     calls the intrinsic or C function that `detail` names
    generator ...                                   makes a generator of the function in `detail`
    catches status                                  whether that is one of the exceptions in `detail`
    keep ...                                        keeps pointers where the collector can see them

A block ends with one of these, whose `targets` follow the arrow. A *status* is a number that says what went wrong.

    jump -> block          branch bit -> then, otherwise        switch word -> one for each number in `detail`
    return ...             fail status                          unreachable
    call ... -> returned, failed                    the results are the status, and then what `detail` returns
    next generator -> item, exhausted, failed       the same, for what it yields
    yield ... -> resumed
    choice -> at once, on backtracking              saves all that is live; `backtrack` restores the latest
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple

BIT, WORD, DOUBLE, POINTER = "i1", "i64", "double", "ptr"
# A pointer to a suspended call. It has a kind of its own until the passes have dealt with generators.
GENERATOR = "generator"
WORD_BYTES = 8


class Register:
    __slots__ = ("kind",)

    def __init__(self, kind: str) -> None:
        self.kind = kind


class Literal(NamedTuple):
    kind: str
    value: Any


class Static(NamedTuple):
    """A word of the data that the program was given, which never changes. The context holds it."""

    kind: str
    entry: Any
    word: int


class Late(NamedTuple):
    """A literal that is known only once the types have settled, such as the size of an object."""

    kind: str
    compute: Callable[[], int]


Operand = Register | Literal | Static | Late
TRUE, FALSE = Literal(BIT, 1), Literal(BIT, 0)
CONTEXT = Literal(POINTER, "%context")


def word(number: int) -> Literal:
    return Literal(WORD, number)


def words_in(kind: str) -> int:
    """Return the room that a word of this kind takes in memory."""
    return -(-int(kind[1:]) // 64) if kind[0] == "i" else 1


class Access(NamedTuple):
    """The place `base + index * stride + offset`, in bytes. Places in different regions never overlap."""

    stride: int
    offset: int
    region: Hashable
    is_immutable: bool = False
    cell: Any = None

    @property
    def is_fixed(self) -> bool:
        """Whether the place keeps its value for as long as it is in use. Ask only once the types have settled."""
        return self.is_immutable or (self.cell is not None and self.cell.is_constant)


class Op:
    __slots__ = ("detail", "name", "operands", "results", "targets")

    def __init__(
        self,
        name: str,
        results: Sequence[Register] = (),
        operands: Sequence[Operand] = (),
        detail: Any = None,
        targets: Sequence["Block"] = (),
    ) -> None:
        self.name, self.results, self.operands, self.detail, self.targets = name, results, operands, detail, targets


class Block:
    __slots__ = ("ops",)

    def __init__(self, *ops: Op) -> None:
        self.ops = list(ops)

    @property
    def exit(self) -> Op:
        return self.ops[-1]


class Function:
    """`results` are the kinds that it returns or yields. `traits` are those of `runtime.table`."""

    def __init__(self, name: str, traits: frozenset[str] = frozenset()) -> None:
        self.name, self.traits = name, traits
        self.parameters: list[Register] = []
        self.results: Sequence[str] = ()
        self.blocks = [Block()]
        self.may_fail = True

    def ops(self) -> Iterator[Op]:
        return (op for block in self.blocks for op in block.ops)


def jump(target: Block) -> Op:
    return Op("jump", targets=[target])


def moves(targets: Sequence[Register], sources: Sequence[Operand]) -> list[Op]:
    return [Op("move", [target], [source]) for target, source in zip(targets, sources, strict=True)]
