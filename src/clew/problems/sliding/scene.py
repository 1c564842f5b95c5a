"""Sliding pieces. A piece lies at its first cell in reading order. A mark is `[where it lay, where it lies now]`."""

from typing import Any

from clew.kernels.bitsets import members
from clew.view.scene import Scene, text


class SlidingBlocksScene(Scene):
    names_moves = False
    style = "blocks"

    def board(self) -> dict[str, Any]:
        problem = self.problem
        kinds = {kind for (kind, _), place in problem._places.number.items() if place in problem._targets}
        heroes = {place for (kind, _), place in problem._places.number.items() if kind in kinds}
        pieces = [
            {"name": text(name), "cells": [*members(problem._covers[place])], "hero": place in heroes}
            for place, name in problem._names.items()
        ]
        return {
            "kind": "blocks",
            "style": self.style,
            "rows": problem._places.height,
            "cols": problem._places.width,
            "walls": [*members(problem._places.walls)],
            "goal": [[*members(problem._covers[place])] for place in problem._targets],
            "pieces": pieces,
        }

    def mark(self, state: Any, move: Any, depth: int) -> Any:
        return [next(members(self.problem._covers[place])) for place in move] if depth else None

    def solved(self, solution: Any) -> list[Any]:
        problem, marks = self.problem, []
        at = {name: place for place, name in problem._names.items()}
        for name, headings in solution:
            start = at[name]
            at[name] = problem._slid(start, headings)
            marks.append(self.mark(None, (start, at[name]), 1))
        return marks


SCENE = SlidingBlocksScene
