"""Amounts taken or left, and how near they come to the target."""

from collections.abc import Iterable
from typing import Any

from clew.formats.amounts import written
from clew.view.items import AmountsScene


class SubsetSumScene(AmountsScene):
    def board(self) -> dict[str, Any]:
        problem = self.problem
        items = [
            {"name": written(amount), "note": self._name(item) if problem._ids else "", "size": float(amount)}
            for item, amount in ((item, problem.amounts[item]) for item in problem._order)
        ]
        goal = {"name": f"target {written(problem.target)}", "size": float(problem.target)}
        return {"kind": "items", "noun": "sum", "items": items, "goal": goal}

    def levels(self) -> list[str]:
        problem = self.problem
        return [f"{self._name(item)}: {written(problem.amounts[item])}" for item in problem._order]

    def edge(self, move: Any, depth: int) -> str:
        return written(self.problem.amounts[self.problem._order[depth - 1]]) if move else "0"

    def mark(self, state: Any, move: Any, depth: int) -> Any:
        return [move, f"sum {self.model.label(state)}"]

    def _sizes(self) -> Iterable[Any]:
        return (*self.problem.amounts, self.problem.target)

    def _total(self, items: list[int]) -> str:
        return f"sum {written(sum(self.problem.amounts[item] for item in items))}"


SCENE = SubsetSumScene
