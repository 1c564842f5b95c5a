"""Amounts taken or left, and how near they come to the target."""

from collections.abc import Iterable
from typing import Any

from clew.formats.amounts import written
from clew.view.items import AmountsScene
from clew.view.text import counted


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

    def why(self, state: Any) -> str:
        model, (level, total, size, _) = self.model, state
        now, low, high = (written(each * model._unit) for each in (total, model._low, model._high))
        if size > model._most:
            return f"{counted(size, 'item')} {'is' if size == 1 else 'are'} more than the {model._most} allowed"
        if level == model._n and model._low <= total <= model._high:
            return f"no item is left, and this subset of sum {now} was reported higher up"
        if level == model._n:
            return f"no item is left, and {now} is " + (f"over {high}" if total > model._high else f"short of {low}")
        following, fall, rise = (
            written(each[level] * model._unit) for each in (model._sorted, model._fall, model._rise)
        )
        if total + model._rise[level] < model._low:
            return f"{now} + all that the rest can add, {rise}, is short of {low}"
        if model._sorted[level] >= 0 and total + model._sorted[level] > model._high:
            return f"{now} + the next item {following} is over {high}"
        if total + model._fall[level] > model._high:
            return f"{now} + all that the rest can take off, {fall}, is over {high}"
        return f"it has {counted(size, 'item')}, and no more are allowed"

    def _sizes(self) -> Iterable[Any]:
        return (*self.problem.amounts, self.problem.target)

    def _total(self, items: list[int]) -> str:
        return f"sum {written(sum(self.problem.amounts[item] for item in items))}"


SCENE = SubsetSumScene
