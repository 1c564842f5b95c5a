"""What is written down of the calls: nodes, steps, variables and lines of source, all as text."""

import linecache
import os
from collections import Counter
from dataclasses import replace
from types import CodeType
from typing import Any

from clew.brief import shortened
from clew.search.trace.record import Event, Node, Step
from clew.view.text import printable

LONGEST_LABEL, LONGEST_SOURCE_LINE = 400, 200

# A file, and the number of a line in it.
Line = tuple[str, int]
# A name, and its value as text.
Variable = tuple[str, str]


class Journal:
    """Node 0 stands for the program. A call is entered and backed out of; an exception prunes it, and a hit bounds it.

    A generator is one node, which is entered again each time that it is resumed.
    """

    def __init__(self, title: str) -> None:
        self.nodes = [Node(-1, 0, title, mark=[[], []])]
        self.steps = [Step(Event.ENTER, 0)]
        self.yields: dict[int, str] = {}
        self.outermost = 0  # How many calls the program itself has made.
        self._lit: list[list[Line]] = [[]]
        self._variables: dict[Variable, int] = {}
        self._heads: dict[tuple[str, CodeType], Line] = {}
        self._listed: set[Line] = set()

    def head_of(self, code: CodeType) -> Line:
        """Return the line of a function's `def`, which may follow decorators, and list its source."""
        file, first = code.co_filename, code.co_firstlineno
        if (file, code) not in self._heads:  # Code in two files may be equal.
            linecache.checkcache(file)
            last = max(first, *(end or 0 for _, end, _, _ in code.co_positions()))
            self._listed.update(lines := [(file, line) for line in range(first, last + 1)])
            heads = (line for line in lines if linecache.getline(*line).lstrip().startswith(("def ", "async def ")))
            self._heads[file, code] = next(heads, lines[0])
        return self._heads[file, code]

    def size_with_call(self, parent: int) -> int:
        """Count the nodes that would be drawn after one more call. The program is drawn only if it makes several."""
        return len(self.nodes) + (self.outermost + (parent == 0) > 1)

    def add(self, parent: int, label: str, arguments: list[Variable], shared: list[Variable]) -> int:
        """Add the node of a call, which appears at the next step, and return its number."""
        known = self._variables
        self.outermost += parent == 0
        mark = [[known.setdefault(each, len(known)) for each in group] for group in (arguments, shared)]
        depth, label = self.nodes[parent].depth + 1, shortened(label, LONGEST_LABEL)
        self.nodes.append(Node(parent, depth, label, mark=mark, step=len(self.steps)))
        return len(self.nodes) - 1

    def step(self, event: Event, node: int, *lines: Line | None) -> None:
        self.steps.append(Step(event, node))
        self._lit.append([line for line in lines if line])

    def retract_step(self) -> None:
        del self.steps[-1], self._lit[-1]

    def drop_root(self) -> None:
        """Make the program's only call the root."""
        kept = [index for index, step in enumerate(self.steps) if step.node]
        self.nodes = [
            replace(node, parent=node.parent - 1, depth=node.depth - 1, step=node.step - 1) for node in self.nodes[1:]
        ]
        self.steps = [Step(self.steps[index].event, self.steps[index].node - 1) for index in kept]
        self._lit = [self._lit[index] for index in kept]
        self.yields = {step - 1: value for step, value in self.yields.items()}

    def scene(self) -> dict[str, Any]:
        """Return what the player needs besides the tree, and leave out the shared variables that never changed."""
        variables = list(self._variables)
        values = Counter(variables[each][0] for each in {each for node in self.nodes for each in node.mark[1]})
        for node in self.nodes:
            node.mark[1] = [each for each in node.mark[1] if values[variables[each][0]] > 1]
        lines = sorted(self._listed.union(*self._lit))
        for file in {file for file, _ in lines}:
            linecache.checkcache(file)
        rows = {line: row for row, line in enumerate(lines)}
        return {
            "kind": "calls",
            "variables": variables,
            "yields": self.yields,
            "source": [[printable(os.path.basename(file)), number, _source(file, number)] for file, number in lines],
            "lit": [[rows[line] for line in lit] for lit in self._lit],
        }


def _source(file: str, number: int) -> str:
    text = linecache.getline(file, number) or "# Python has not kept this line."
    return printable(shortened(text.rstrip().expandtabs(4), LONGEST_SOURCE_LINE))
