"""A scene turns a problem and its states into plain data for a board. It holds no rule."""

from typing import Any

from clew.brief import brief, shortened
from clew.problem import Problem, has_hook, overrides
from clew.result import Result
from clew.search.builtin import Builtin
from clew.search.trace.record import Look
from clew.view.text import printable

LONGEST_LABEL = 600


class Scene:
    """How one problem looks: by default, as its labels. A built-in's scene overrides what its board needs.

    A *mark* is what one node adds to the board. The player draws a node from the marks on the way down to it.
    """

    # Whether an edge shows its move, which a label may make plain already.
    names_moves = True

    def __init__(self, problem: Any, model: Any) -> None:
        self.problem, self.model = problem, model

    def fits(self) -> bool:
        """Say whether the instance is small enough for its board to be read."""
        return True

    def board(self) -> dict[str, Any]:
        """Return what never changes, as plain data.

        Its `kind` names a board, its `noun` says what a label is, and its `target` is the mark of a graph's goal.
        """
        return {"kind": "text"}

    def levels(self) -> list[str]:
        """Return what each depth below the root decides."""
        return []

    def key(self) -> str:
        """Say how to read a node's label, if that is not plain."""
        return ""

    def look(self, state: Any, move: Any, depth: int) -> Look:
        label, edge = self.model.label(state), self.edge(move, depth) if depth and self.names_moves else ""
        if label is None:
            label, edge = edge if depth else "start", ""
        return Look(text(label, keep="\n"), text(edge), self.mark(state, move, depth))

    def edge(self, move: Any, depth: int) -> str:
        """Write the move that leads to a node at `depth`."""
        return move if isinstance(move, str) else brief(move, 80)

    def mark(self, state: Any, move: Any, depth: int) -> Any:
        return text(brief(state), keep="\n")

    def judge(self, state: Any) -> tuple[bool, str]:
        """Call `promising` once, and if it fails, say why."""
        if type(self).why is Scene.why and not has_hook(self.model, "why") and overrides(self.model, "promising"):
            from clew.conditions import judged

            promising, why = judged(self.model.promising, state)
            return promising, text(why)
        return (True, "") if self.model.promising(state) else (False, text(self.why(state) or ""))

    def why(self, state: Any) -> str:
        """Say why a state is not promising."""
        why: str = self.model.why(state)
        return why

    def dead_end(self, state: Any) -> str:
        """Say why a promising state that has no child is no solution, if that is known."""
        return ""

    def exact_bound(self, state: Any) -> Any:
        """Return the bound before the model rounds it down, if it does."""
        return None

    def solved(self, solution: Any) -> list[Any] | None:
        """Return the marks that draw a solution as a verb returns it, if there is a board to draw it on."""
        return None

    def solution_html(self, result: Result) -> str | None:
        from clew.view.notebook import result_html

        marks = self.solved(result.solution) if result.solution is not None and self.fits() else None
        return None if marks is None else result_html(result, self.board(), marks)


class _Unstaged(Scene):
    """A built-in that is too large for its board. It is shown through its labels, and still gives its reasons."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene.problem, scene.model)
        vars(self).update(judge=scene.judge, dead_end=scene.dead_end)


def scene_of(problem: Problem[Any, Any], model: Problem[Any, Any]) -> Scene:
    """Return the scene of a problem whose plain model is `model`. A built-in that was overridden has the plain one."""
    scene: Scene | None = problem._scene(model) if isinstance(problem, Builtin) else None
    return Scene(problem, model) if scene is None else scene if scene.fits() else _Unstaged(scene)


def text(value: Any, keep: str = "") -> str:
    """Return a user's label as text of a bounded length that any output can hold."""
    return printable(shortened(str(value), LONGEST_LABEL), keep)
