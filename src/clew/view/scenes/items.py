"""Problems that take or leave each item in turn. A mark is `[taken, what the choices so far add up to]`."""

from collections.abc import Iterable
from typing import Any

from clew.formats.amounts import written
from clew.search.trace.record import Look
from clew.view.scenes.base import Scene, text

MOST_ITEMS = 60


class SubsetsScene(Scene):
    def __init__(self, problem: Any, model: Any) -> None:
        super().__init__(problem, model)
        # The model's state is only a depth, so the choices on the way down are kept here.
        self._choices: list[bool] = []

    @staticmethod
    def usual_verb(problem: Any) -> str:
        return "solutions"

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


class _AmountsScene(Scene):
    """Depth k decides the item `_order[k]`, and the board lays the items out in that order."""

    def fits(self) -> bool:
        return len(self.problem._order) <= MOST_ITEMS and all(abs(size) < 1e100 for size in self._sizes())

    def solved(self, solution: Any) -> list[Any]:
        ids = self.problem._ids or range(len(self.problem._order))
        taken = [ids[item] in solution for item in self.problem._order]
        caption = self._total([item for item in self.problem._order if ids[item] in solution])
        return [[each, caption] for each in (None, *taken)]

    def _name(self, item: int) -> str:
        return text(self.problem._ids[item]) if self.problem._ids else f"item {item + 1}"

    def _sizes(self) -> Iterable[Any]:
        """Return the numbers that the board draws to scale."""
        raise NotImplementedError

    def _total(self, items: list[int]) -> str:
        raise NotImplementedError


class SubsetSumScene(_AmountsScene):
    @staticmethod
    def usual_verb(problem: Any) -> str:
        return "best" if problem.nearest else "solutions"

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


class KnapsackScene(_AmountsScene):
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
