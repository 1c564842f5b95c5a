"""A recording as a still picture sees it: which nodes to show, their text, and the colours of each kind."""

import re
import unicodedata
from typing import NamedTuple

from clew.brief import shortened
from clew.search.trace.record import Event, Node
from clew.view.recording import CALLS, Kind, Recording

BEATEN, FOLDED = "beaten", "folded"
MOST_LINES, LONGEST_LINE, LONGEST_EDGE = 8, 24, 12


class Ink(NamedTuple):
    line: str
    fill: str
    text: str
    meaning: str


INKS: dict[str, Ink] = {
    Kind.ENTERED: Ink("#39404e", "#ffffff", "#1d2330", "entered"),
    Kind.WAITING: Ink("#8b909b", "#ffffff", "#5d6472", "never expanded"),
    Kind.PRUNED: Ink("#c4432f", "#fdf0ec", "#9c2f1e", "not promising"),
    Kind.BOUNDED: Ink("#b9770e", "#fdf3d9", "#7a4d00", "cannot beat the best"),
    BEATEN: Ink("#157a52", "#e0f4ea", "#0f5c3d", "best for a while"),
    Kind.SOLUTION: Ink("#157a52", "#157a52", "#ffffff", "solution"),
    FOLDED: Ink("#8b909b", "#eeece6", "#5d6472", "folded: no solution in this many nodes"),
}
_CALL_MEANINGS: dict[str, str] = {Kind.ENTERED: "call", Kind.PRUNED: "raised", Kind.BOUNDED: "found in the cache"}
_PIECES = re.compile(rf"\S.{{0,{LONGEST_LINE - 1}}}(?= |$)|\S{{{LONGEST_LINE}}}")


class Shown(NamedTuple):
    """One node of a picture.

    Attributes:
        parent: Its parent's place among those shown.
        kind: A `Kind`, or `BEATEN` for a solution of `best` that a later one beat.
        hidden: How many nodes below it are folded away.
        bounded: Whether the bound ended its branch, which a solution's may too.
        on_thread: Whether it leads to a solution; in `best`, to the best one.
    """

    parent: int
    depth: int
    kind: str
    label: str
    edge: str
    hidden: int
    bounded: bool
    on_thread: bool
    why: str


def shown_nodes(trace: Recording, *, fold: bool = False) -> list[Shown]:
    """Return the nodes in order. With `fold`, leave out those below a node whose subtree failed."""
    solutions = [node for event, node in trace.steps if event is Event.SOLUTION]
    bounded = {node for event, node in trace.steps if event in (Event.BOUND, Event.WORSE)}
    thread = _with_ancestors(trace, solutions[-1:] if trace.goal.optimises else solutions)
    # Where a search was cut, the subtrees that it was in have not failed.
    unfolded = _with_ancestors(trace, [0, *solutions, *([trace.steps[-1].node] if trace.cut else [])])
    below = [0] * len(trace.nodes)
    for number in reversed(range(1, len(below))):
        below[trace.nodes[number].parent] += below[number] + 1
    beaten = set(solutions[:-1] if trace.goal.optimises else [])
    places, shown = {-1: -1}, list[Shown]()
    for number, node in enumerate(trace.nodes):
        if not fold or not number or node.parent in unfolded:
            places[number] = len(shown)
            hidden = below[number] if fold and number not in unfolded else 0
            kind = BEATEN if number in beaten else trace.kinds[number]
            label = f"{node.label}\n{node.bound or node.value}" if trace.order == "cost" else node.label
            label, why = _call_texts(node) if trace.order == CALLS else (label, node.why)
            facts = (kind, label, node.edge, hidden, number in bounded, number in thread, why)
            shown.append(Shown(places[node.parent], node.depth, *facts))
    return shown


def _call_texts(node: Node) -> tuple[str, str]:
    """Return a call in at most three lines, above any value that it returned, and all of it for a tooltip."""
    lines = _PIECES.findall(node.label)
    lines = lines if len(lines) <= 3 else [*lines[:2], f"{lines[2]}…"]
    value = [f"→ {node.value}"] if node.value not in ("", "None") else []
    whole = filter(None, [node.label, node.value and f"→ {node.value}", node.why])
    return "\n".join(shortened(line, LONGEST_LINE) for line in lines + value), "\n".join(whole)


def meaning(trace: Recording, kind: str) -> str:
    if trace.order == CALLS:
        return _CALL_MEANINGS[kind]
    is_best = kind == Kind.SOLUTION and trace.goal.optimises
    return "the best" + " so far" * trace.cut if is_best else INKS[kind].meaning


def lines_of(label: str) -> list[str]:
    """Return as much of a label as a node holds."""
    lines = label.split("\n")
    kept = lines if len(lines) <= MOST_LINES else [*lines[: MOST_LINES - 1], "…"]
    return [shortened(line, LONGEST_LINE) for line in kept]


def keeps_columns(labels: list[str]) -> bool:
    """Say whether labels are drawings in characters, such as rows of tiles, which need a font of one width."""
    rows = labels[0].split("\n")
    if len(rows) > 1:
        return len(set(map(len, rows))) == 1
    return len(rows[0]) > 3 and len(set(map(len, labels))) == 1 < len(labels)


def ems(text: str) -> float:
    """Guess the width of text, in units of its font size."""
    return sum(1.0 if unicodedata.east_asian_width(character) in "WF" else 0.6 for character in text)


def _with_ancestors(trace: Recording, nodes: list[int]) -> set[int]:
    found: set[int] = set()
    for node in nodes:
        while node >= 0 and node not in found:
            found.add(node)
            node = trace.nodes[node].parent
    return found
