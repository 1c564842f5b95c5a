"""What the scenes that take or leave each item share. A mark is `[taken, what the choices so far add up to]`."""

from collections.abc import Iterable
from typing import Any

from clew.view.scene import Scene, text

MOST_ITEMS = 60


class AmountsScene(Scene):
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
