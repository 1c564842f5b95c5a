"""Recordings and results in Jupyter. Each lives in a sandboxed frame, apart from the notebook's styles and scripts."""

import json
from html import escape
from typing import Any

from clew.problem import Problem
from clew.result import Result, Status
from clew.search.trace.record import brief, figure
from clew.view.page import page, player_html
from clew.view.recording import Trace
from clew.view.scenes import scene_of


def trace_html(trace: Trace) -> str:
    return _frame(player_html(trace), trace.title, "width:100%;height:660px")


def result_html(problem: Problem[Any, Any], result: Result) -> str | None:
    """Return the solution on its board, or `None` if there is no solution or no board that can show it."""
    if result.solution is None:
        return None
    scene = scene_of(problem, problem)
    marks = scene.solved(result.solution)
    if marks is None:
        return None
    facts = [] if result.value is None else [f"value {figure(result.value)}"]
    facts.append("complete" if result.status is Status.COMPLETE else f"cut short: {result.status.value}")
    caption = f"<div><code>{escape(brief(result.solution, 200))}</code> ({escape(', '.join(facts))})</div>"
    data = json.dumps({"scene": scene.board(), "marks": marks})
    board = page("Solution", data, "still.js", ("theme.css", "boards.css"))
    return _frame(board, "The solution on its board", "width:100%;max-width:440px;height:380px") + caption


def _frame(document: str, title: str, size: str) -> str:
    style = f"{size};border:0;border-radius:12px"
    return (
        f'<iframe sandbox="allow-scripts" title="{escape(title)}" style="{style}" srcdoc="{escape(document)}"></iframe>'
    )
