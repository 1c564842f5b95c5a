"""What is known of the chromatic number."""

from collections.abc import Hashable, Iterable, Sequence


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

    def reason(self, labels: Sequence[Hashable], original: Sequence[int]) -> str | None:
        """Say why no fewer than `lower` colours will do."""
        names = ", ".join(str(labels[vertex]) for vertex in sorted(original[vertex] for vertex in self.clique))
        if self.lower > len(self.clique):
            return f"{self.argument}; the largest clique found has {len(self.clique)} vertices: {names}"
        if self.lower < 2:
            return f"the vertex {names} needs a colour" if names else None
        return f"a clique of {self.lower} vertices, all adjacent, needs {self.lower} colours: {names}"


def in_order_of_use(colors: Iterable[int]) -> list[int]:
    """Rename colours so that they first occur in the order 0, 1, 2, ..."""
    names: dict[int, int] = {}
    return [names.setdefault(color, len(names)) for color in colors]
