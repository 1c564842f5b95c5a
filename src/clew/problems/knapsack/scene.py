"""Items packed or left, and how much room they take."""

from collections.abc import Iterable
from typing import Any

from clew.formats.amounts import written
from clew.view.items import AmountsScene


class KnapsackScene(AmountsScene):
    def board(self) -> dict[str, Any]:
        problem = self.problem
        items = [
            {
                "name": written(value),
                "note": f"weight {written(weight)}",
                "tag": self._name(item),
                "size": float(weight),
            }
            for item, value, weight in self._rows()
        ]
        goal = {"name": f"capacity {written(problem.capacity)}", "size": float(problem.capacity)}
        return {"kind": "items", "items": items, "goal": goal}

    def levels(self) -> list[str]:
        rows = (
            f"{self._name(item)}\n{written(value)}, weight {written(weight)}" for item, value, weight in self._rows()
        )
        return list(rows)

    def key(self) -> str:
        return "Each node: profit, weight, bound."

    def edge(self, move: Any, depth: int) -> str:
        return "take" if move else "leave"

    def mark(self, state: Any, move: Any, depth: int) -> Any:
        profit, weight, bound = self.model.label(state).split("\n")
        return [
            move,
            f"profit {profit} · weight {weight}" + (f" · bound {bound}" if self.model.promising(state) else ""),
        ]

    def _rows(self) -> list[tuple[int, Any, Any]]:
        return [(item, self.problem.values[item], self.problem.weights[item]) for item in self.problem._order]

    def _sizes(self) -> Iterable[Any]:
        return (*self.problem.weights, self.problem.capacity)

    def _total(self, items: list[int]) -> str:
        profit, weight = (sum(each[item] for item in items) for each in (self.problem.values, self.problem.weights))
        return f"profit {written(profit)} · weight {written(weight)}"


SCENE = KnapsackScene
