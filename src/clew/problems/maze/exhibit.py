"""The playground's tab."""

from typing import Any

import clew
from clew.frontend.exhibit import Exhibit
from clew.frontend.inputs import Field, Inputs
from clew.frontend.samples import rows
from clew.problems.maze.model import Maze
from clew.problems.maze.scene import MazeScene
from clew.search.goals import LAYERS, REACHABLE, SHORTEST

_ROOMS = """
    ..........#..............
    ..........#..............
    ...#......#....#######...
    ...#......#..........#...
    ...#.................#...
    ...#.................#.G.
    ...#####..#..........#...
    ..........#....#.....####
    ..........#....#.........
    ......S...#....#.........
    ..........#....#.........
    ..........#....######....
    ####...####..............
    .........................
    .........................
    ....#######....#.....#...
    ..........#....#.....#...
    ..........#....#######...
    ..........#..............
"""
_LABYRINTH = """
    S....#.........#.........
    ####.###.###.#.#.#######.
    ...#...#.#...#.#.....#...
    .#####.#.#.#########.#.##
    .......#.#...#.....#.#...
    .#.#.###.###.#.#.#.#.###.
    .#.#.#...#.#...#...#...#.
    ##.#.#.###.#####.#####.#.
    ...#.#.....#...#.......#.
    .###.#######.#.#.#######.
    ...#.....#...#.........#.
    .#.#.###.#.###.#######.#.
    .#.....#...#.#.....#...#.
    .#.###.#####.#####.###.#.
    .#.#.....#.......#...#.#.
    .#.#.###.#.#.#######.###.
    .#.#...............#.#...
    .#.#############.###.#.#.
    ...............#.......#G
"""
MAZES = {
    "Rooms": {"grid": rows(_ROOMS)},
    "Labyrinth": {"grid": rows(_LABYRINTH)},
    "Open field": {"grid": "/".join(["." * 25] * 9 + ["......S...........G......"] + ["." * 25] * 9)},
}


def _with_way(scene: dict[str, Any], inputs: Inputs) -> dict[str, Any]:
    """Add the shortest way, to draw once a search that looks for none has ended."""
    maze = Maze(inputs["grid"], diagonal=inputs["diagonal"])
    way = clew.shortest(maze, engine="python", progress=False).solution if maze.goal else None
    return {**scene, "way": MazeScene(maze, maze).solved(way or ())}


EXHIBITS = (
    Exhibit(
        key="maze",
        name="Maze",
        blurb="Draw walls, or drag S and G. Breadth first holds three layers, and forgets the rest.",
        goals={LAYERS: "Breadth first", SHORTEST: "A*", REACHABLE: "Depth first"},
        fields=(Field("diagonal", "Diagonal steps", "flag"), Field("grid", "Maze", "rows", most=80)),
        presets=MAZES,
        build=lambda inputs, goal: Maze(inputs["grid"], diagonal=inputs["diagonal"]),
        dress=_with_way,
    ),
)
