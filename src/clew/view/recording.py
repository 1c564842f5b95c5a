"""A recorded search, and the plain data in which it is saved."""

import json
from collections import Counter
from dataclasses import dataclass, field, fields
from enum import StrEnum
from functools import cached_property
from typing import Any

from clew.result import Status
from clew.search.goals import GOALS, LAYERS, Goal
from clew.search.trace.record import Event, Node, Step

FORMAT, VERSION = "clew-trace", 1
# The verb and the order of a recording of a program's calls.
CALLS = "calls"


class Kind(StrEnum):
    """What became of a node."""

    WAITING = "waiting"
    ENTERED = "entered"
    PRUNED = "pruned"
    BOUNDED = "bounded"
    SOLUTION = "solution"


_KINDS = {
    Event.ENTER: Kind.ENTERED,
    Event.PRUNE: Kind.PRUNED,
    Event.BOUND: Kind.BOUNDED,
    Event.WORSE: Kind.BOUNDED,
    Event.SOLUTION: Kind.SOLUTION,
}


@dataclass(frozen=True, kw_only=True, repr=False)
class Recording:
    """A search as it happened.

    Attributes:
        title: The problem, as it prints.
        verb: The verb that searched.
        order: `"tree"` for backtracking. In a graph: `"depth"`, `"breadth"` or `"cost"`. For a program, `"calls"`.
        reversible: Whether a search by layers needs to hold only three of them.
        status: `complete`, unless a limit cut the search.
        summary: What the search found, in a sentence.
        nodes: The nodes, in the order in which the search came to them.
        steps: What the search did, as `(event, number of a node)`.
        levels: What each depth below the root decides, where the problem says.
        key: How to read a node's label.
        scene: The board, as plain data. Each node's `mark` says what to draw on it.
    """

    title: str
    verb: str
    order: str
    reversible: bool
    status: Status
    summary: str
    nodes: list[Node]
    steps: list[Step]
    levels: list[str] = field(default_factory=list)
    key: str = ""
    scene: dict[str, Any] = field(default_factory=dict)

    @property
    def goal(self) -> Goal:
        """What the search was for. A tree of calls, like `layers`, seeks nothing."""
        return LAYERS if self.verb == CALLS else GOALS[self.verb]

    @property
    def cut(self) -> bool:
        """Whether the recording ends before the search would have."""
        return self.status is not Status.COMPLETE

    @property
    def layers(self) -> list[int]:
        """How many nodes lie at each depth."""
        return list(Counter(node.depth for node in self.nodes).values())

    @cached_property
    def kinds(self) -> list[Kind]:
        """What became of each node: its first event, so that a solution stays one when the search goes on below."""
        kinds = [Kind.WAITING] * len(self.nodes)
        for event, node in self.steps:
            if kinds[node] is Kind.WAITING or event is Event.PRUNE:  # A call may raise after it is entered.
                kinds[node] = _KINDS.get(event, Kind.WAITING)
        return kinds

    def _data(self) -> dict[str, Any]:
        data = {"format": FORMAT, "version": VERSION, **{each.name: getattr(self, each.name) for each in fields(self)}}
        return data | {"nodes": [_row(node) for node in self.nodes]}

    def _json(self) -> str:
        return json.dumps(self._data(), separators=(",", ":"), allow_nan=False)


def _row(node: Node) -> dict[str, Any]:
    optional = ("edge", "mark", "value", "bound", "answer", "why")
    given = {name: value for name in optional if (value := getattr(node, name)) not in (None, "")}
    return {"parent": node.parent, "step": node.step, "label": node.label, **given}
