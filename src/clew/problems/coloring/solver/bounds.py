"""What is known of the chromatic number."""

from collections.abc import Iterable, Sequence

from clew.formats.graph import Graph, Timetable


class Bounds:
    """`lower` colours are needed, and `colors` makes do with `upper`. Vertices are numbered as in `Cores`.

    Attributes:
        clique: The largest clique found.
        argument: Why `lower` colours are needed, if the clique does not show it.
    """

    def __init__(self, size: int) -> None:
        self.colors: list[int] | None = None
        self.lower, self.upper = 0, size + 1
        self.clique: list[int] = []
        self.argument = ""

    def note_colors(self, colors: Sequence[int]) -> None:
        if (used := len(set(colors))) < self.upper:
            self.colors, self.upper = in_order_of_use(colors), used

    def note_clique(self, clique: Sequence[int]) -> None:
        if len(clique) > len(self.clique):
            self.clique = list(clique)
            self.lower = max(self.lower, len(clique))

    def note_lower(self, lower: int, argument: str) -> None:
        if lower > self.lower:
            self.lower, self.argument = lower, argument

    def reason(self, graph: Graph, original: Sequence[int]) -> str | None:
        """Say why no fewer than `lower` colours will do."""
        size, clique = len(self.clique), sorted(original[vertex] for vertex in self.clique)
        names = ", ".join(str(graph.labels[vertex]) for vertex in clique)
        if self.lower > size:
            return f"{self.argument}; the largest clique found has {size} vertices: {names}"
        if size < 2:
            return f"{names} needs a colour" if clique else None
        if isinstance(graph, Timetable):
            return f"these {size} exams all clash with one another: {names}"
        return f"these {size} vertices are a clique, each adjacent to all the others: {names}"


def in_order_of_use(colors: Iterable[int]) -> list[int]:
    """Rename colours so that they first occur in the order 0, 1, 2, ..."""
    names: dict[int, int] = {}
    return [names.setdefault(color, len(names)) for color in colors]
