"""What the tabs' examples are written with."""

from collections.abc import Callable, Mapping
from math import cos, pi, sin
from typing import Any

from clew.frontend.inputs import Inputs

Places = Mapping[str, tuple[float, float]]


def rows(picture: str) -> str:
    return "/".join(picture.split())


def ring(names: str, radius: float, turn: float = 0) -> dict[str, tuple[float, float]]:
    """Place some names evenly round a circle, clockwise from the top, turned by a share of one gap."""
    angles = {name: 2 * pi * (index + turn) / len(names) for index, name in enumerate(names)}
    return {name: (round(radius * sin(angle), 3), round(-radius * cos(angle), 3)) for name, angle in angles.items()}


def drawn_as(field: str, places: Mapping[str, Places]) -> Callable[[dict[str, Any], Inputs], dict[str, Any]]:
    """Return a `dress` that draws a graph as it is usually drawn, if `places` knows the text in `field`."""

    def dress(scene: dict[str, Any], inputs: Inputs) -> dict[str, Any]:
        known = places.get(inputs[field])
        return {**scene, "places": [known[name] for name in scene["names"]]} if known else scene

    return dress


PETERSEN = "0-1-2-3-4-0 0-5 1-6 2-7 3-8 4-9 5-7-9-6-8-5"
PETERSEN_PLACES = ring("01234", 2) | ring("56789", 1)
