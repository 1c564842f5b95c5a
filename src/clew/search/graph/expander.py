"""A problem's moves as a C function, for the packed engine's kernels. `packed` describes what goes in and out."""

from operator import index
from typing import Any

from clew.compiler.ir.types import BOOL, NEVER, Int, Record, Run, Type, is_tuple
from clew.compiler.program import EACH_CALL, Exactly, Own, Whole, compile_call
from clew.compiler.refusal import Ground
from clew.compiler.runtime.memory import mark, release
from clew.compiler.runtime.packing import admitted, from_words
from clew.compiler.runtime.primitives import Box, address_of, context, give_up, indexes, raw_at
from clew.compiler.runtime.table import literal, unchecked
from clew.compiler.workspace import Workspace
from clew.search.graph.records import Shape, Unpackable
from clew.search.graph.space import Space
from clew.search.level import child_of

# What the function returns if the entries do not fit. Any other failure is a lower number.
NO_ROOM = -1


class Expander:
    """`address` is the function's. Any number of threads may call it, each with a workspace of its own."""

    def __init__(self, space: Space) -> None:
        (like := Box()).value, rules = space.root, Exactly((space.seeks, space.is_symmetric))
        self._program = compile_call(_expand, Whole(space.problem), rules, Own(like), *[EACH_CALL] * 4)
        self.shape = _shape(self._program.arguments[2].cell.root.fields["value"])
        self.address = self.workspace().code

    def workspace(self) -> Workspace:
        return Workspace(self._program)

    def why(self, status: int) -> Exception:
        return self._program.why(status)


def _shape(type: Type) -> Shape:
    if type is NEVER or type is BOOL or (isinstance(type, Int) and type.bits == 64):
        return bool if type is BOOL else int
    if not is_tuple(type):
        what = "an integer of more than 64 bits" if isinstance(type, Int) else type
        raise Unpackable(
            f"a state holds {what}, which cannot be packed; use only integers and tuples", "", Ground.LIMIT
        )
    if isinstance(type, Record):
        return (type.cls, *map(_shape, type.items))
    assert isinstance(type, Run)
    return [_shape(type.item)]


@literal
@unchecked
def _expand(problem: Any, rules: Any, like: Any, parents: int, count: int, entries: int, room: int) -> int:
    (seeks, is_symmetric), row, out = rules, raw_at("q", parents), raw_at("q", entries)
    for parent in range(count):
        marked, place = mark(), -1
        for step in problem.children(from_words(like.value, row + 1)):
            child, place, context().laps = admitted(like, child_of(step)), place + 1, 0
            if seeks and len(step) == 3:
                give_up()
            if problem.promising(child):
                key = admitted(like, problem.canonical(child)) if is_symmetric else child
                if address_of(out + (2 + (size := _size(key)))) > entries + 8 * room:
                    return NO_ROOM
                out[0], out[1] = parent << 32 | place << 1 | bool(seeks and problem.is_solution(child)), size
                out = _write(key, out + 2)
        release(address_of(marked))
        row += 1 + row[0]
    return address_of(out) - entries >> 3


@unchecked
def _size(value: Any) -> int:
    size = 1
    if isinstance(value, tuple):
        for place in indexes(len(value)):
            size += _size(value[place])
    return size


@unchecked
def _write(value: Any, out: Any) -> Any:
    if not isinstance(value, tuple):
        if not isinstance(value, int):
            give_up()
        out[0] = index(value)
        return out + 1
    out[0], out = len(value), out + 1
    for place in indexes(len(value)):
        out = _write(value[place], out)
    return out
