"""Which pattern databases a puzzle gets, after Korf and Felner (2002).

A *pattern* is some named tiles. Its *table* holds, for each way to place them, the fewest moves that take them home.
An *additive* table counts only the moves of its own tiles, so those of disjoint patterns may be added. Where most
moves are made by other tiles, as among walls or unnamed tiles, that says little. Such puzzles also get tables that
know where the gap is, and count every move.

A *view* is tables whose sum is a lower bound, looked up in the position or in a mirror image of it.
"""

from typing import NamedTuple

from clew.problems.sliding.solver.tiles.puzzle import Puzzle

# To fill an additive table, sets of cells must fit a machine word.
MOST_CELLS = 63
# If it takes more tables with the gap to cover the named tiles, each knows too few to be worth its look-ups.
MOST_WITH_GAP = 4


class Pattern(NamedTuple):
    """An entry's index is a number with a cell for each digit: lowest the gap's, if any, then each tile's in turn."""

    homes: tuple[int, ...]
    is_additive: bool

    def entries(self, cells: int) -> int:
        return int(cells ** (len(self.homes) + (not self.is_additive)))

    @property
    def is_distance(self) -> bool:
        """Say whether the table is just how far one tile is from home."""
        return self.is_additive and len(self.homes) == 1


class View(NamedTuple):
    patterns: tuple[Pattern, ...]
    image: list[int]


def plain_views(puzzle: Puzzle) -> list[View]:
    """Return the Manhattan distance, which goes round walls and needs no preparation to speak of."""
    return [View(tuple(Pattern((home,), True) for home in puzzle.starts), list(range(puzzle.size)))]


def views_within(puzzle: Puzzle, entries: int) -> list[View]:
    """Return the best views whose tables of each sort have so many entries. The first view has every named tile."""
    sums = [_additive(puzzle, entries), *((pattern,) for pattern in _with_gap(puzzle, entries))]
    views: dict[object, View] = {}
    for image in puzzle.symmetries():
        for patterns in sums:
            # An image in which the same tiles go together would give the same bound.
            tiles = frozenset((frozenset(map(image.index, homes)), is_additive) for homes, is_additive in patterns)
            views.setdefault(tiles, View(patterns, image))
    return list(views.values())


def _additive(puzzle: Puzzle, entries: int) -> tuple[Pattern, ...]:
    def fits(tiles: int) -> bool:
        whole, rest = divmod(len(puzzle.starts), tiles)
        # To fill a table takes three sets of cells for each of its entries.
        return bool(max(3, whole) * puzzle.size**tiles + puzzle.size**rest <= entries)

    choices = range(2, len(puzzle.starts) + 1) if puzzle.size <= MOST_CELLS else ()
    return tuple(Pattern(homes, True) for homes in _disjoint(puzzle, max(filter(fits, choices), default=1)))


def _with_gap(puzzle: Puzzle, entries: int) -> list[Pattern]:
    """These are never added, so they may overlap, and all be of full size."""
    named = list(puzzle.starts)

    def fits(tiles: int) -> bool:
        count = -(-len(named) // tiles)
        return bool(count <= MOST_WITH_GAP and count * puzzle.size ** (tiles + 1) <= entries)

    if puzzle.is_regular or not (tiles := max(filter(fits, range(1, len(named) + 1)), default=0)):
        return []
    return [Pattern(_grown(puzzle, homes, named, tiles), False) for homes in _disjoint(puzzle, tiles)]


def _disjoint(puzzle: Puzzle, tiles: int) -> list[tuple[int, ...]]:
    """Tiles hinder their neighbours most, so patterns are compact. The smallest is left over next to the gap."""
    away = puzzle.distances(min(puzzle.rests))
    left, patterns = sorted(puzzle.starts, key=lambda home: -away[home]), []
    while left:
        patterns.append(homes := _grown(puzzle, (left[0],), left, tiles))
        left = [home for home in left if home not in homes]
    return patterns


def _grown(puzzle: Puzzle, homes: tuple[int, ...], choices: list[int], tiles: int) -> tuple[int, ...]:
    while len(homes) < min(tiles, len(choices)):
        spreads = {home: sum(map(puzzle.distances(home).__getitem__, homes)) for home in choices if home not in homes}
        homes += (min(spreads, key=spreads.__getitem__),)
    return tuple(sorted(homes))
