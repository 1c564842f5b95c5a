"""The progress bar. Importing this module imports Rich, so the runner does that only when a search is long."""

from abc import ABC, abstractmethod
from collections import deque
from html import escape
from importlib import import_module
from time import perf_counter

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from clew.brief import grouped
from clew.run.signals import Signals
from clew.run.wording import duration
from clew.search.protocol import Tally


class Bar(ABC):
    """How far a search has come, on one line that vanishes when it ends."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, int]] = deque(maxlen=40)

    def show(self, tally: Tally, seconds: float, fraction: float | None, remark: str | None = None) -> None:
        parts = [duration(seconds), f"{tally.nodes:,} nodes"]
        if tally.layers:
            parts.append(f"depth {len(tally.layers) - 1}")
        elif tally.found and tally.found.value is not None:
            parts.append(f"best {tally.found.value}")
        elif tally.count:
            parts.append(f"{grouped(tally.count)} found")
        if fraction:
            parts[:1] = f"{int(100 * fraction)}%", f"ETA {duration(self._time_left(tally, seconds, fraction))}"
        if remark:
            parts.append(remark)
        self._draw(" · ".join(part if part.isprintable() else ascii(part) for part in parts), fraction)

    @abstractmethod
    def hide(self) -> None: ...

    @abstractmethod
    def _draw(self, text: str, fraction: float | None) -> None: ...

    def _time_left(self, tally: Tally, seconds: float, fraction: float) -> float:
        # The recent rate, since compiling, resuming and a change of engine all make the overall rate mislead.
        self._recent.append((perf_counter(), tally.nodes))
        (then, before), (now, nodes) = self._recent[0], self._recent[-1]
        so_far = nodes * (now - then) / (nodes - before) if nodes > before else seconds
        return so_far * max(0.0, 1 - fraction) / fraction


class TerminalBar(Bar):
    """On standard error."""

    def __init__(self) -> None:
        super().__init__()
        columns = BarColumn(bar_width=20), TextColumn("{task.description}", markup=False)
        self._progress = Progress(
            *columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
        )
        self._line = self._progress.add_task("", total=None)

    def hide(self) -> None:
        self._progress.stop()

    def _draw(self, text: str, fraction: float | None) -> None:
        signals = Signals()
        with signals.deferred():  # Interrupted while it draws, Rich cannot put the terminal back.
            self._progress.update(self._line, description=text, completed=fraction or 0, total=1 if fraction else None)
            self._progress.start()
            self._progress.refresh()
        if signals.received:
            raise KeyboardInterrupt


class NotebookBar(Bar):
    """As one output of the cell, which is updated in place. It needs no widgets."""

    def __init__(self) -> None:
        super().__init__()
        self._output = import_module("IPython.display").display({"text/plain": ""}, raw=True, display_id=True)
        self._shown = False

    def hide(self) -> None:
        if self._shown:
            self._output.update({"text/plain": ""}, raw=True)
            self._shown = False

    def _draw(self, text: str, fraction: float | None) -> None:
        bar = f'<progress value="{fraction:.3f}">' if fraction else "<progress>"
        self._shown = True
        self._output.update({"text/plain": text, "text/html": f"{bar}</progress> {escape(text)}"}, raw=True)
