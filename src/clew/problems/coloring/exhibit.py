"""The playground's tabs."""

from typing import Any

from clew.errors import InputError
from clew.formats.graph_files import parse_graph
from clew.frontend.exhibit import Exhibit, menu
from clew.frontend.inputs import Field, Inputs, small, typed_edges
from clew.frontend.samples import PETERSEN, PETERSEN_PLACES, Places, drawn_as, ring, rows
from clew.problems.coloring.model import Coloring
from clew.search.goals import BEST, FIRST, SOLUTIONS, Goal

_AUSTRALIA = """
    ..........NNN....Q......
    .......WW.NNNN...QQ.....
    ......WWWNNNNN...QQ.....
    .....WWWWNNNNNQ.QQQQ....
    ...WWWWWWNNNNNQQQQQQ....
    .WWWWWWWWNNNNNQQQQQQQ...
    WWWWWWWWWNNNNNQQQQQQQQ..
    WWWWWWWWWNNNNNQQQQQQQQQ.
    WWWWWWWWWSSSSSSSQQQQQQQQ
    WWWWWWWWWSSSSSSSQQQQQQQQ
    .WWWWWWWWSSSSSSSEEEEEEEE
    .WWWWWWWWSSSSSSSEEEEEEEE
    ..WWWWWW....SSSSEEEEEEE.
    ..WWWW.......SSSVVEEEEE.
    ...............SVVVVEE..
    ................VVVVVV..
    ........................
    ..................TTT...
    ...................TT...
"""
_SHIRES = """
    ..AAAAAABBBBBBB...
    .AAAAAAABBBBBBBCC.
    AAAAADDDDDBBBCCCCC
    AAAADDDDDDDCCCCCCC
    EEEEDDDDDDDCCCCCC.
    EEEEEDDDDFFFFCCGGG
    .EEEEEEFFFFFFFGGGG
    .EEEHHHHFFFFFGGGGG
    ..HHHHHHHHIIIIGGG.
    ...HHHHHHIIIIIIG..
    .....HHH..IIII....
"""
MAPS = {
    "Australia": {"map": rows(_AUSTRALIA), "colors": "3"},
    "Nine shires": {"map": rows(_SHIRES), "colors": "4"},
    "Nine shires in three colours": {"map": rows(_SHIRES), "colors": "3"},
}

_SQUARE, _WHEEL = "1-2 1-3 1-4 2-3 3-4", "u-v-w-x-y-u z-u z-v z-w z-x z-y"
COLORINGS = {
    "Textbook": {"edges": _SQUARE, "colors": "3"},
    "Petersen": {"edges": PETERSEN, "colors": "3"},
    "Odd wheel": {"edges": _WHEEL, "colors": "3"},
}
_PLACES: dict[str, Places] = {
    _SQUARE: {"1": (0, 0), "2": (1, 0), "3": (1, 1), "4": (0, 1)},
    PETERSEN: PETERSEN_PLACES,
    _WHEEL: ring("uvwxy", 1) | {"z": (0, 0)},
}
_COLORS = Field("colors", "Colours", "number", least=1, most=10)
_GOALS = menu(FIRST, SOLUTIONS) | {BEST: "Fewest colours"}


def _colors(inputs: Inputs, goal: Goal | None) -> Any:
    return None if goal is BEST else inputs["colors"]


def _map(inputs: Inputs, goal: Goal | None) -> Coloring:
    regions = small(parse_graph(inputs["map"], "Map", format="map", header=False))
    if not regions.size:
        raise InputError("draw a map, with each region in a letter of its own")
    return Coloring(regions, _colors(inputs, goal))


EXHIBITS = (
    Exhibit(
        key="map",
        name="Map",
        blurb="Colour the regions so that no two with a border look alike.",
        goals=_GOALS,
        fields=(_COLORS, Field("map", "Map", "rows", most=60)),
        presets=MAPS,
        build=_map,
    ),
    Exhibit(
        key="color",
        name="Colouring",
        blurb="Colour the vertices so that the ends of each edge differ.",
        goals=_GOALS,
        fields=(_COLORS, Field("edges", "Edges", "text", example="a-b b-c-d")),
        presets=COLORINGS,
        build=lambda inputs, goal: Coloring(typed_edges(inputs["edges"], directed=False), _colors(inputs, goal)),
        dress=drawn_as("edges", _PLACES),
    ),
)
