"""The 2x2x2 cube: how many positions lie each number of turns from the solved one?

Try: clew run examples/pocket_cube.py:PocketCube --layers

One corner stays put, so only the three faces away from it turn, and no position is counted again in another attitude.
"""

from dataclasses import dataclass

import clew

# The seven places are URF, UFL, ULB, UBR, DFR, DLF and DRB. For a clockwise quarter turn of each face: the place that
# each corner comes from, and the thirds of a turn by which it twists.
FACES = "URF"
SOURCES = ((3, 0, 1, 2, 4, 5, 6), (4, 1, 2, 0, 6, 5, 3), (1, 5, 2, 3, 0, 4, 6))
TWISTS = ((0, 0, 0, 0, 0, 0, 0), (2, 0, 0, 1, 1, 0, 2), (1, 2, 0, 0, 2, 1, 0))


@dataclass(frozen=True)
class PocketCube(clew.Problem):
    """A cube is which corner lies in each place, and how each is twisted. A move is a face and its quarter turns."""

    half_turns: bool = True

    reversible = True

    def root(self):
        return tuple(range(7)), (0,) * 7

    def children(self, cube):
        for face in range(3):
            corners, twists = cube
            for quarters in range(1, 4):
                corners = tuple(corners[source] for source in SOURCES[face])
                twists = tuple((twists[SOURCES[face][place]] + TWISTS[face][place]) % 3 for place in range(7))
                if quarters != 2 or self.half_turns:
                    yield (FACES[face], quarters), (corners, twists)


if __name__ == "__main__":
    for name, cube in ("half turns", PocketCube()), ("quarter turns", PocketCube(half_turns=False)):
        result = clew.layers(cube)
        print(f"{result.count:,} positions, at most {len(result.layers) - 1} {name} from solved: {result.layers}")
