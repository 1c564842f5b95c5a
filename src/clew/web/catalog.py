"""The built-in problems as exhibits."""

from typing import Any

import clew
from clew.errors import InputError
from clew.problems import (
    Coloring,
    Hamilton,
    Knapsack,
    KnightsTour,
    Maze,
    Queens,
    Route,
    RushHour,
    SlidingBlocks,
    Subsets,
    SubsetSum,
)
from clew.problems.sliding.classics import CLASSICS
from clew.view.scenes.grids import MazeScene
from clew.web import samples
from clew.web.exhibit import VERB_NAMES, Exhibit
from clew.web.games.knight import KnightGame
from clew.web.games.queens import QueensGame
from clew.web.games.sliding import SlidingGame
from clew.web.inputs import Field, Inputs, graph, number, numbers, regions, square, words


def _verbs(*verbs: str, **renamed: str) -> dict[str, str]:
    return {**{verb: VERB_NAMES[verb] for verb in verbs}, **renamed}


def _queens(inputs: Inputs, verb: str) -> Queens:
    squares = [square(name, inputs["n"], inputs["n"]) for name in words(inputs["fixed"], "queens")]
    if len(dict(squares)) < len(squares):
        raise InputError("two of the given queens stand in one row")
    return Queens(inputs["n"], fixed=dict(squares))


def _knight(inputs: Inputs, verb: str) -> KnightsTour:
    start = inputs["start"] if verb != "play" and inputs["start"] else None
    return KnightsTour(inputs["rows"], inputs["cols"], start=start, closed=inputs["closed"] and verb != "play")


def _knapsack(inputs: Inputs, verb: str) -> Knapsack:
    values, weights = numbers(inputs["values"], "values"), numbers(inputs["weights"], "weights")
    return Knapsack(values, weights, number(inputs["capacity"], "the capacity"))


def _colors(inputs: Inputs, verb: str) -> Any:
    return None if verb == "best" else inputs["colors"]


def _route(inputs: Inputs, verb: str) -> Route:
    return Route(graph(inputs["roads"], directed=inputs["one_way"], costs=True), inputs["from"], inputs["to"])


def _placed(scene: dict[str, Any], inputs: Inputs) -> dict[str, Any]:
    """Draw a sample graph as it is usually drawn, for as long as it has the sample's vertices."""
    known = next((each for each in samples.PLACES if each.keys() == set(scene.get("names", ()))), None)
    return {**scene, "places": [known[name] for name in scene["names"]]} if known else scene


def _with_way(scene: dict[str, Any], inputs: Inputs) -> dict[str, Any]:
    """Add the shortest way, to draw once a search that looks for none has ended."""
    maze = Maze(inputs["grid"], diagonal=inputs["diagonal"])
    way = clew.shortest(maze, engine="python", progress=False).solution if maze.goal else None
    return {**scene, "way": MazeScene(maze, maze).solved(way or ())}


_COLORS = Field("colors", "Colours", "number", least=1, most=10)
_COLORING_VERBS = _verbs("first", "solutions", best="Fewest colours")

EXHIBITS = (
    Exhibit(
        key="queens",
        name="Queens",
        blurb="Place a queen in every row, so that none attacks another.",
        verbs=_verbs("first", "solutions"),
        fields=(
            Field("n", "Size", "number", "4", 4, 12),
            Field("fixed", "Given queens", "word", watching_only=True, example="b4 d3"),
        ),
        build=_queens,
        game=QueensGame,
    ),
    Exhibit(
        key="subsets",
        name="Subsets",
        blurb="Take or leave each item in turn: the smallest search there is.",
        verbs=_verbs("solutions"),
        fields=(Field("items", "Items", "text", "a b c"),),
        build=lambda inputs, verb: Subsets(words(inputs["items"].replace(",", " "), "items")),
    ),
    Exhibit(
        key="subset-sum",
        name="Subset sum",
        blurb="Which amounts add up to the target? Turn back when it is out of reach.",
        verbs=_verbs("solutions", "first", best="Fewest items"),
        fields=(Field("amounts", "Amounts", "text"), Field("target", "Target", "word")),
        presets=samples.SUMS,
        build=lambda inputs, verb: SubsetSum(
            numbers(inputs["amounts"], "amounts"), number(inputs["target"], "the target")
        ),
    ),
    Exhibit(
        key="knapsack",
        name="Knapsack",
        blurb="Pack the most value. Turn back when even fractions of items could not beat the best.",
        verbs=_verbs("best", solutions="All packings"),
        fields=(
            Field("values", "Values", "text"),
            Field("weights", "Weights", "text"),
            Field("capacity", "Capacity", "word"),
        ),
        presets=samples.KNAPSACKS,
        build=_knapsack,
    ),
    Exhibit(
        key="map",
        name="Map",
        blurb="Colour the regions so that no two with a border look alike.",
        verbs=_COLORING_VERBS,
        fields=(_COLORS, Field("map", "Map", "rows", most=60)),
        presets=samples.MAPS,
        build=lambda inputs, verb: Coloring(regions(inputs["map"])[0], _colors(inputs, verb)),
        dress=lambda scene, inputs: {**scene, **regions(inputs["map"])[1]},
    ),
    Exhibit(
        key="color",
        name="Colouring",
        blurb="Colour the vertices so that the ends of each edge differ.",
        verbs=_COLORING_VERBS,
        fields=(_COLORS, Field("edges", "Edges", "text", example="a-b b-c-d")),
        presets=samples.COLORINGS,
        build=lambda inputs, verb: Coloring(graph(inputs["edges"]), _colors(inputs, verb)),
        dress=_placed,
    ),
    Exhibit(
        key="hamilton",
        name="Hamilton",
        blurb="Visit every vertex once, and come home.",
        verbs=_verbs("first", "solutions"),
        fields=(Field("edges", "Edges", "text", example="a-b b-c-d"), Field("closed", "Come home", "flag", "1")),
        presets=samples.CYCLES,
        build=lambda inputs, verb: Hamilton(graph(inputs["edges"]), closed=inputs["closed"]),
        dress=_placed,
    ),
    Exhibit(
        key="knight",
        name="Knight",
        blurb="Jump to every square exactly once.",
        verbs=_verbs("first", "solutions"),
        fields=(
            Field("rows", "Rows", "number", "5", 3, 10),
            Field("cols", "Columns", "number", "5", 3, 10),
            Field("start", "Start", "word", "e5", watching_only=True, example="anywhere"),
            Field("closed", "Closed", "flag", watching_only=True),
        ),
        build=_knight,
        game=KnightGame,
    ),
    Exhibit(
        key="maze",
        name="Maze",
        blurb="Draw walls, or drag S and G. Breadth first holds three layers, and forgets the rest.",
        verbs={"layers": "Breadth first", "shortest": "A*", "reachable": "Depth first"},
        fields=(Field("diagonal", "Diagonal steps", "flag"), Field("grid", "Maze", "rows", most=80)),
        presets=samples.MAZES,
        build=lambda inputs, verb: Maze(inputs["grid"], diagonal=inputs["diagonal"]),
        dress=_with_way,
    ),
    Exhibit(
        key="route",
        name="Route",
        blurb="Find the cheapest way: always go on from the nearest place not yet settled.",
        verbs={"shortest": "Cheapest route", "layers": "Breadth first", "reachable": "Depth first"},
        fields=(
            Field("from", "From", "word"),
            Field("to", "To", "word"),
            Field("roads", "Roads", "text", example="a-b:5 b-c:2"),
            Field("one_way", "One-way", "flag"),
        ),
        presets=samples.ROUTES,
        build=_route,
        dress=_placed,
    ),
    Exhibit(
        key="klotski",
        name="Klotski",
        blurb="Slide the blocks until the largest can leave by the gate.",
        verbs=_verbs("shortest", "layers"),
        fields=(Field("layout", "Layout", "rows", most=8),),
        presets={f"{each.pinyin} {each.simplified}": {"layout": each.layout} for each in CLASSICS},
        build=lambda inputs, verb: SlidingBlocks(inputs["layout"]),
        game=SlidingGame,
    ),
    Exhibit(
        key="rush-hour",
        name="Rush Hour",
        blurb="Cars go forward and back. Drive the red one out.",
        verbs=_verbs("shortest", "layers"),
        fields=(Field("board", "Board", "rows", most=8),),
        presets=samples.TRAFFIC,
        build=lambda inputs, verb: RushHour(inputs["board"]),
        game=SlidingGame,
    ),
)
