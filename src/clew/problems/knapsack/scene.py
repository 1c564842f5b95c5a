"""Items packed or left, and how much room they take."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from clew.formats.amounts import written
from clew.search.trace.record import Look, figure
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

    def look(self, state: Any, move: Any, depth: int) -> Look:
        profit, weight, bound = self.model.label(state).split("\n")
        caption = f"profit {profit} · weight {weight}"
        if self.model.promising(state):
            exact = self.exact_bound(state)
            bound = bound if exact == self.model.bound(state) else figure(exact)
            caption += f" · bound {bound}"
        return Look(f"{profit}\n{weight}\n{bound}", self.edge(move, depth) if depth else "", [move, caption])

    def why(self, state: Any) -> str:
        weight = state.weight * self.model._weight_unit
        return f"weight {written(weight)} is over the capacity {written(self.problem.capacity)}"

    def exact_bound(self, state: Any) -> Fraction:
        """Give two more decimals than the values have, unless that would pass for a value that a packing can have."""
        exact, unit = self._fractional_bound(state), Fraction(1 * self.model._value_unit)
        units = round(exact / unit, 2)
        return exact if units.denominator == 1 else units * unit

    def _fractional_bound(self, state: Any) -> Fraction:
        """Fill the room that is left, densest items first, and top it up with a fraction of the next."""
        rows = [(Fraction(value), Fraction(weight)) for _, value, weight in self._rows()[state.level :] if value > 0]
        profit = Fraction(self.model.value(state))
        room = Fraction(self.problem.capacity) - Fraction(state.weight * self.model._weight_unit)
        for value, weight in rows:
            if weight > room:
                return profit + value * room / weight
            profit, room = profit + value, room - weight
        return profit

    def _rows(self) -> list[tuple[int, Any, Any]]:
        return [(item, self.problem.values[item], self.problem.weights[item]) for item in self.problem._order]

    def _sizes(self) -> Iterable[Any]:
        return (*self.problem.weights, self.problem.capacity)

    def _total(self, items: list[int]) -> str:
        profit, weight = (sum(each[item] for item in items) for each in (self.problem.values, self.problem.weights))
        return f"profit {written(profit)} · weight {written(weight)}"


SCENE = KnapsackScene
