"""Close the gap between the colours that are needed and the colours that are enough."""

from collections.abc import Hashable
from typing import Any

from clew.formats.graph import Graph
from clew.problems.coloring.solver.bounds import Bounds, in_order_of_use
from clew.problems.coloring.solver.cliques import seek_cliques
from clew.problems.coloring.solver.cores import Cores
from clew.problems.coloring.solver.deciding import color_with
from clew.problems.coloring.solver.greedy import by_saturation, first_fit, greedy_clique, odd_cycle
from clew.problems.coloring.solver.mycielski import seek_mycielskians
from clew.search.portfolio import MILLISECOND, Meter, Portfolio
from clew.search.protocol import Working

LONGEST_CYCLE_SHOWN = 25
# The search for a clique is cheap, often ends the matter, and makes every exact method faster. So it starts first.
HEAD_START_PER_EDGE = 1000


class ChromaticSearch:
    """Find the chromatic number of a graph without loops, or with `palette`, only whether that many colours will do."""

    def __init__(self, graph: Graph, cores: Cores, palette: int | None, meter: Meter) -> None:
        self.graph, self.cores, self.palette, self.meter = graph, cores, palette, meter
        self.bounds = Bounds(graph.size)

    @property
    def is_settled(self) -> bool:
        if self.palette is None:
            return self.bounds.lower == self.bounds.upper
        return self.is_colored or self.bounds.lower > self.palette

    @property
    def is_colored(self) -> bool:
        """Whether a colouring that meets the palette is known."""
        return self.bounds.colors is not None and (self.palette is None or self.bounds.upper <= self.palette)

    def colors(self) -> list[int]:
        """Return the best colouring, by the graph's own numbering."""
        colors = [0] * self.graph.size
        for vertex, color in zip(self.cores.original, self.bounds.colors or (), strict=True):
            colors[vertex] = color
        return in_order_of_use(colors)

    def reason(self) -> str | None:
        if self.palette is not None and self.bounds.lower > len(self.bounds.clique):
            return self.bounds.argument
        return self.bounds.reason(self.graph, self.cores.original)

    def state(self) -> tuple[Any, ...]:
        """Return the bounds as plain data, by the graph's own numbering."""
        bounds = self.bounds
        clique = [self.cores.original[vertex] for vertex in bounds.clique]
        return None if bounds.colors is None else self.colors(), clique, bounds.lower, bounds.argument

    def restore(self, state: tuple[Any, ...]) -> None:
        colors, clique, lower, argument = state
        original, chosen = self.cores.original, set(clique)
        if colors is not None:
            self.bounds.note_colors([colors[vertex] for vertex in original])
        self.bounds.note_clique([place for place, vertex in enumerate(original) if vertex in chosen])
        self.bounds.note_lower(lower, argument)

    def run(self) -> Working[None]:
        """Work until it is settled. Each better bound is followed by a yield, or by the end."""
        rows, bounds, meter = self.cores.rows, self.bounds, self.meter
        bounds.note_colors((yield from first_fit(rows, [], meter)))
        bounds.note_clique((yield from greedy_clique(rows, bounds.upper, meter)))
        if not self.is_settled and bounds.lower < 3 and (cycle := (yield from odd_cycle(rows, meter))):
            self._note_cycle(cycle)
        if not self.is_settled:
            yield ()
            yield from self._run_portfolio()

    def _note_cycle(self, cycle: list[int]) -> None:
        if len(cycle) == 3:
            self.bounds.note_clique(cycle)
        names = [str(self.graph.labels[self.cores.original[vertex]]) for vertex in cycle[:LONGEST_CYCLE_SHOWN]]
        shown = ", ".join(names) + ", ..." * (len(cycle) > len(names))
        self.bounds.note_lower(3, f"an odd cycle of {len(cycle):,} vertices ({shown}) needs 3 colours")

    def _run_portfolio(self) -> Working[None]:
        cores, bounds, meter = self.cores, self.bounds, self.meter
        portfolio, delay = Portfolio(meter), HEAD_START_PER_EDGE * len(self.graph.edges)
        portfolio.add("saturation", by_saturation(cores.rows, meter), share=2)
        portfolio.add("cliques", seek_cliques(cores, bounds, meter), share=1)
        portfolio.add("mycielskians", seek_mycielskians(cores, bounds, meter), share=0.1, delay=delay)
        asked: dict[int, float] = {}
        while not self.is_settled:
            if (shares := self._shares()) != asked:
                self._ask(portfolio, shares, max(0, delay - meter.effort))
                asked = shares
            self._learn(*portfolio.turn())
            if "cliques" in portfolio.solvers and meter.effort > 10 * delay + 50 * MILLISECOND:
                portfolio.solvers["cliques"].share = 0.05
            yield ()

    def _shares(self) -> dict[int, float]:
        """Return the numbers of colours to try, and their shares.

        One fewer than the best so far gives a better colouring or the proof. The lower bound is worth a try as well:
        it rises if that fails, and a graph that was built around a colouring is easiest with none to spare.
        """
        if self.palette is not None:
            return {self.palette: 1}
        return {self.bounds.lower: 0.3, self.bounds.upper - 1: 1}

    def _ask(self, portfolio: Portfolio, shares: dict[int, float], delay: int) -> None:
        for name in [name for name in portfolio.solvers if isinstance(name, int) and name not in shares]:
            del portfolio.solvers[name]
        for k, share in shares.items():
            if k not in portfolio.solvers:
                portfolio.add(k, color_with(k, self.cores, self.bounds, self.meter), delay=delay)
            portfolio.solvers[k].share = share

    def _learn(self, name: Hashable, result: Any) -> None:
        if result is False and isinstance(name, int):
            self.bounds.note_lower(name + 1, f"exhaustive search rules out {name} colours")
        elif result:
            self.bounds.note_colors(result)
