"""The count for a whole graph, from the counts of its independent parts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import factorial, perm


@dataclass(frozen=True)
class Product:
    """For each number of colours in `palettes`, the colourings of the parts that have been counted.

    A count up to renaming follows from the counts with 0 to k colours by Burnside's lemma, so it needs them all.
    """

    palettes: Sequence[int]
    values: tuple[int, ...]
    unique: bool

    @classmethod
    def empty(cls, k: int, size: int, unique: bool) -> "Product":
        palettes = range(min(k, size) + 1) if unique else [k]
        return cls(palettes, (1,) * len(palettes), unique)

    def times(self, colorings: Callable[[int], int]) -> "Product":
        """Multiply by a part, given its colourings for any number of colours."""
        values = (value and value * colorings(k) for k, value in zip(self.palettes, self.values, strict=True))
        return replace(self, values=tuple(values))

    def times_classes(self, partitions: Sequence[int]) -> "Product":
        """Multiply by a part that falls into j colour classes in `partitions[j]` ways."""
        return self.times(lambda k: sum(ways * perm(k, classes) for classes, ways in enumerate(partitions) if ways))

    def total(self) -> int:
        """Return the count. If the values are only lower bounds, so is this."""
        if not self.unique:
            return self.values[0]
        # A renaming leaves alone just the colourings that use none of the colours it moves.
        k, total, ways, derangements = len(self.values) - 1, 0, 1, 1
        for moved, value in enumerate(reversed(self.values)):
            total += ways * derangements * value
            ways = ways * (k - moved) // (moved + 1)
            derangements = (moved + 1) * derangements + (1 if moved % 2 else -1)
        return total // factorial(k)
