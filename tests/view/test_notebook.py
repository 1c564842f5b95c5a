"""What a real Jupyter kernel shows."""

import re

from jupyter_client.manager import run_kernel

CELL = """
import clew
from clew.problems import Queens
from clew.run import runner

runner.BAR_DELAY_SECONDS, runner.BAR_SECONDS = 0, 0.01
clew.count(Queens(9), engine="python", workers=1, progress={})
"""


def test_a_search_shows_its_bar_and_then_one_short_line():
    def outputs(code):
        messages = []
        client.execute_interactive(code, output_hook=messages.append, timeout=120)
        return [(each["msg_type"], each["content"]["data"]) for each in messages if "data" in each["content"]]

    with run_kernel() as client:
        shown, quiet = outputs(CELL.format(True)), outputs(CELL.format(False))
        [(_, packing)] = outputs("clew.best(clew.problems.Knapsack([1] * 99, [1] * 99, 90), progress=False)")
    (first, _), *bars, (_, cleared), (last, result) = shown
    assert (first, {kind for kind, _ in bars}, last) == ("display_data", {"update_display_data"}, "execute_result")
    assert any(re.match(r'<progress value="0\.\d+"></progress> \d+% · ETA ', data["text/html"]) for _, data in bars)
    assert cleared == {"text/plain": ""}
    assert re.fullmatch(r"<Result: complete, count 352, 72,379 nodes in [\d.]+ s>", result["text/plain"])
    assert [kind for kind, _ in quiet] == ["execute_result"]
    assert packing["text/plain"].startswith("<Result: complete, value 90, solution (")
    assert len(packing["text/plain"]) < 120
