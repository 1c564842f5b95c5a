"""Recordings and results in Jupyter. Each lives in a sandboxed frame, apart from the notebook's styles and scripts."""

import json
from html import escape
from typing import Any

from clew.brief import brief
from clew.result import Result, Status
from clew.search.trace.record import figure
from clew.view.page import page, player_html
from clew.view.recording import Recording


def trace_html(trace: Recording) -> str:
    return _frame(player_html(trace), trace.title, "width:100%;height:660px")


def result_html(result: Result, scene: dict[str, Any], marks: list[Any]) -> str:
    """Return a solution on its board."""
    facts = [] if result.value is None else [f"value {figure(result.value)}"]
    facts.append("complete" if result.status is Status.COMPLETE else f"cut short: {result.status.value}")
    caption = f"<div><code>{escape(brief(result.solution, 200))}</code> ({escape(', '.join(facts))})</div>"
    board = page("Solution", json.dumps({"scene": scene, "marks": marks}), "still.js", scene["kind"])
    return _frame(board, "The solution on its board", "width:100%;max-width:440px;height:380px") + caption


def _frame(document: str, title: str, size: str) -> str:
    style = f"{size};border:0;border-radius:12px"
    return (
        f'<iframe sandbox="allow-scripts" title="{escape(title)}" style="{style}" srcdoc="{escape(document)}"></iframe>'
    )
