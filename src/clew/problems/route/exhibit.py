"""The playground's tab."""

import re

from clew.formats.roads import parse_roads
from clew.frontend.exhibit import Exhibit
from clew.frontend.inputs import Field, Inputs, small
from clew.frontend.samples import Places, drawn_as
from clew.problems.route.model import Route
from clew.search.goals import LAYERS, REACHABLE, SHORTEST, Goal

_ISLAND = (
    "Harbour-Mill:19 Harbour-Forge:23 Harbour-Ferry:21 Mill-Abbey:24 Mill-Forge:17 Forge-Market:20 Ferry-Heath:26 "
    "Forge-Heath:22 Abbey-Market:18 Abbey-Tower:31 Market-Bridge:34 Heath-Quarry:21 Market-Quarry:25 "
    "Quarry-Wells:23 Quarry-Bridge:19 Tower-Bridge:20 Tower-Castle:33 Bridge-Castle:18 Wells-Castle:27"
)
_SHORT_CUT = "S-G:12 S-P:2 S-Q:6 P-Q:3 P-R:8 Q-R:2 R-G:3"
ROUTES = {
    "Island": {"from": "Harbour", "to": "Castle", "roads": _ISLAND},
    "A tempting short cut": {"from": "S", "to": "G", "roads": _SHORT_CUT},
}
_PLACES: dict[str, Places] = {
    _SHORT_CUT: {"S": (0, 1), "P": (1, 0), "Q": (2, 0.65), "R": (3, 0), "G": (4, 1)},
    _ISLAND: {
        "Harbour": (0, 3.1),
        "Mill": (1, 1.2),
        "Forge": (2.2, 2.9),
        "Ferry": (0.7, 5.2),
        "Abbey": (3.2, 0),
        "Market": (4.1, 2),
        "Heath": (3, 5),
        "Quarry": (5.1, 4.2),
        "Tower": (6.2, 0.2),
        "Bridge": (6.5, 2.4),
        "Wells": (7.3, 5.4),
        "Castle": (8.6, 2.8),
    },
}


def _route(inputs: Inputs, goal: Goal | None) -> Route:
    # Without the flag, roads are two-way but for those that are typed as arrows.
    directed = True if inputs["one_way"] else None if re.search(r"(?<!<-)>|→", inputs["roads"]) else False
    roads = small(parse_roads(inputs["roads"], "Roads", directed=directed))
    stops = {str(label): label for label in roads.labels}
    return Route(roads, *(stops.get(inputs[end], inputs[end]) for end in ("from", "to")))


EXHIBITS = (
    Exhibit(
        key="route",
        name="Route",
        blurb="Find the cheapest way: always go on from the nearest place not yet settled.",
        goals={SHORTEST: "Cheapest route", LAYERS: "Breadth first", REACHABLE: "Depth first"},
        fields=(
            Field("from", "From", "word"),
            Field("to", "To", "word"),
            Field("roads", "Roads", "text", example="a-b:5 b-c:2"),
            Field("one_way", "One-way", "flag"),
        ),
        presets=ROUTES,
        build=_route,
        dress=drawn_as("roads", _PLACES),
    ),
)
