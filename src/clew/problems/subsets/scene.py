"""Items taken or left. A mark is `[taken, the subset so far]`."""

from typing import Any

from clew.search.trace.record import Look
from clew.view.items import MOST_ITEMS
from clew.view.scene import Scene, text


class SubsetsScene(Scene):
    def __init__(self, problem: Any, model: Any) -> None:
        super().__init__(problem, model)
        # The model's state is only a depth, so the choices on the way down are kept here.
        self._choices: list[bool] = []

    def fits(self) -> bool:
        return len(self.problem.items) <= MOST_ITEMS

    def board(self) -> dict[str, Any]:
        return {"kind": "items", "noun": "subset", "items": [{"name": text(item)} for item in self.problem.items]}

    def levels(self) -> list[str]:
        return [f"take {text(item)}?" for item in self.problem.items]

    def look(self, state: Any, move: Any, depth: int) -> Look:
        self._choices[max(depth - 1, 0) :] = [move] if depth else []
        names = [text(item) for item in self.model.answer(state, self._padded())]
        label = ("" if all(len(text(item)) == 1 for item in self.problem.items) else " ").join(names) or "∅"
        edge = "" if not depth else "yes" if move else "no"
        return Look(label, edge, [move, text("{" + ", ".join(names) + "}")])

    def _padded(self) -> tuple[bool, ...]:
        return (*self._choices, *[False] * (len(self.problem.items) - len(self._choices)))


SCENE = SubsetsScene
