"""Depth-first search, in the Python that compiles. It visits the nodes that the interpreter does, in the same order.

Each level is a choice point in the loop over its children, and so is the node at which a call returns. The next call
goes on from there, with the *step* that it is given. The root is the only child of a level of its own.
"""

import ctypes
from typing import Any, NamedTuple

from clew.compiler.runtime.context import FRAME_SHIFT
from clew.compiler.runtime.memory import mark, release
from clew.compiler.runtime.packing import can_change, has_pointers, hash_of, pack
from clew.compiler.runtime.primitives import (
    address_of,
    backtrack,
    choice_point,
    context,
    raw_at,
    view,
)
from clew.compiler.runtime.protocols import stir
from clew.compiler.runtime.table import cold, unchecked
from clew.search.level import level
from clew.search.tree.incumbent import OPEN, beats, keep
from clew.search.tree.merging.native import Memo, finish, is_due, knows

# What is done with a node. `PASS` goes on to its siblings even above the floor. `WEIGH` asks for its bound.
SKIP, PASS, EXPAND, VISIT, WEIGH, DIGEST, START = range(7)
# Why a call returns.
PAUSED, SOLUTION, DONE, TOO_DEEP = range(7, 11)


class Rules(NamedTuple):
    """What is built into the code. If it `may_reorder`, children that come from a set may come in another order.

    The last two are those of a merging `Plan`.
    """

    counts: bool
    optimises: bool
    is_bounded: bool
    may_reorder: bool
    merges: bool
    has_score: bool
    is_claimed: bool


class Place(ctypes.Structure):
    """Where a walk is. A path here starts with the root's index, which is zero.

    Attributes:
        depth, path: The node's depth, and the address of its path.
        floor: The walk ends rather than go on among the siblings of a node this near the root.
        fuel: The nodes that may still be visited. Without any, it follows the `route`, and then pauses.
        route, length, reached: The address of a path, its length, and how much of it has been matched.
        best, incumbency, minimizes: See `incumbent`.
        can_change: Whether states hold anything mutable. If not, every replay is sure to come to the walk's place.
        digest, scratch: The result of `DIGEST`, and the address of room to work it out.
        memo: The address of the table of finished subtrees.
    """

    _fields_ = tuple(
        (name, ctypes.c_int64)
        for names in (
            "depth path floor fuel pruned count",
            "route length reached best incumbency minimizes can_change digest scratch scratch_end memo",
        )
        for name in names.split()
    )


@unchecked
def walk(problem: Any, rules: Rules, scoring: Any, root: Any, shared: Any, address: int, entry: int) -> int:
    """Of the root, what it has in common with `shared` must not be changed."""
    place, thread = view(Place, address), context()
    memo = view(Memo, place.memo)
    if entry == DIGEST:
        place.digest = _of_frames()
    if entry != START:
        backtrack()
    state, place.depth = root, 0
    while True:
        marked, index = mark() if has_pointers(state) else None, -1
        for node in level(problem, root, state, place.depth == 0, rules.may_reorder):
            index, step = index + 1, VISIT
            while True:
                thread.laps = 0
                if step == VISIT:
                    step = _visit(problem, rules, place, node) if place.fuel else _arrive(place, index)
                if step == WEIGH:
                    is_cut = rules.is_bounded and place.incumbency != OPEN and not beats(problem.bound(node), place)
                    if rules.merges and not is_cut and is_due(memo, place):
                        is_cut = knows(memo, place, rules, scoring, problem, node)
                    step = SKIP if is_cut else EXPAND
                if step <= EXPAND:
                    break
                if step == DIGEST:
                    _add_to_digest(place, node, root)
                raw_at("q", place.path)[place.depth], place.can_change = index, can_change(node)
                if choice_point():
                    return step
                step = entry
            if step == EXPAND:
                if thread.frame > thread.frames_end:
                    return TOO_DEEP
                if choice_point():
                    raw_at("q", place.path)[place.depth] = index
                    state, place.depth = node, place.depth + 1
                    break
                step, place.depth = SKIP, place.depth - 1
            while step == SKIP and place.depth <= place.floor:
                if choice_point():
                    return DONE
        else:
            if rules.merges and memo.watched == place.depth - 1:
                finish(memo, place, rules, scoring, problem, state if can_change(state) else None)
            if marked is not None:
                release(address_of(marked))
            backtrack()


@unchecked
def _visit(problem: Any, rules: Rules, place: Any, node: Any) -> int:
    place.fuel -= 1
    if not problem.promising(node):
        place.pruned += 1
        return SKIP
    if not problem.is_solution(node):
        return WEIGH
    if rules.counts:
        place.count += 1
    elif not rules.optimises or keep(problem.value(node), place):
        return SOLUTION
    return WEIGH if problem.expand_solutions else SKIP


@cold
@unchecked
def _arrive(place: Any, index: int) -> int:
    """If the route's child does not exist, the walk comes back up, to whatever follows."""
    if place.reached >= place.length or place.depth < place.reached:
        return PAUSED
    if place.depth > place.reached or index != raw_at("q", place.route)[place.depth]:
        return PASS
    place.reached += 1
    return PAUSED if place.reached == place.length else EXPAND


@cold
@unchecked
def _of_frames() -> int:
    """Digest the numbers in the suspended calls. Addresses differ between two ways to one place."""
    code, end = 0, context().frame
    while end > context().frames:
        trailer = raw_at("q", end)[-1]
        size, pointers = trailer >> FRAME_SHIFT & (1 << FRAME_SHIFT) - 1, trailer >> 2 * FRAME_SHIFT
        end -= 8 * size
        code = stir(code, hash_of(raw_at("B", end + 8 * pointers), 8 * (size - pointers)))
    return code


@cold
@unchecked
def _add_to_digest(place: Any, node: Any, root: Any) -> None:
    if can_change(node):
        start, context().packing_limit = raw_at("B", place.scratch), place.scratch_end
        place.digest = stir(place.digest, hash_of(start, address_of(pack((node, root), start, {})) - place.scratch))
