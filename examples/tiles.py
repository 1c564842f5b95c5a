"""The 8- and 15-puzzle: slide numbered tiles into the blank, which is 0.

Try: clew run examples/tiles.py:Tiles side=3 --layers
"""

from dataclasses import dataclass

import clew


@dataclass(frozen=True)
class Tiles(clew.Problem):
    """A board is its tiles in row order. The goal is 0, 1, 2, ..., and is also the start unless one is given."""

    side: int = 4
    start: tuple[int, ...] = ()

    reversible = True

    def root(self):
        return tuple(self.start or range(self.side**2))

    def children(self, board):
        blank = board.index(0)
        row, col = divmod(blank, self.side)
        if row > 0:
            yield "down", slide(board, blank - self.side, blank)
        if row < self.side - 1:
            yield "up", slide(board, blank + self.side, blank)
        if col > 0:
            yield "right", slide(board, blank - 1, blank)
        if col < self.side - 1:
            yield "left", slide(board, blank + 1, blank)

    def is_solution(self, board):
        return all(tile == place for place, tile in enumerate(board))


class GuidedTiles(Tiles):
    """The same puzzle for A*: every tile has at least its Manhattan distance to go."""

    def heuristic(self, board):
        side = self.side
        return sum(
            abs(place // side - tile // side) + abs(place % side - tile % side)
            for place, tile in enumerate(board)
            if tile != 0
        )


def slide(board, source, blank):
    tiles = list(board)
    tiles[blank], tiles[source] = tiles[source], 0
    return tuple(tiles)


if __name__ == "__main__":
    print("8-puzzle:", clew.layers(Tiles(3)).layers)
    print("15-puzzle:", clew.layers(Tiles(4), max_depth=20).layers)
    print(*clew.shortest(GuidedTiles(3, (8, 0, 6, 5, 4, 7, 2, 3, 1))).solution)
