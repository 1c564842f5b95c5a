"""The playground's tab."""

from clew.frontend.exhibit import Exhibit, menu
from clew.frontend.inputs import Field, typed_edges
from clew.frontend.samples import PETERSEN, PETERSEN_PLACES, drawn_as, ring
from clew.problems.hamilton.model import Hamilton
from clew.search.goals import FIRST, SOLUTIONS

_TOWNS = "A-B-C-D-E-F-A A-G B-G C-G E-G"
_DODECAHEDRON = "a-b-c-d-e-a a-f b-h c-j d-l e-n f-g-h-i-j-k-l-m-n-o-f g-p i-q k-r m-s o-t p-q-r-s-t-p"
CYCLES = {"Seven towns": {"edges": _TOWNS}, "Dodecahedron": {"edges": _DODECAHEDRON}, "Petersen": {"edges": PETERSEN}}
_PLACES = {
    _TOWNS: ring("ABCDEF", 1, -1.5) | {"G": (0, 0)},
    _DODECAHEDRON: ring("abcde", 3.3) | ring("fhjln", 2.25) | ring("gikmo", 1.85, 0.5) | ring("pqrst", 0.9, 0.5),
    PETERSEN: PETERSEN_PLACES,
}


EXHIBITS = (
    Exhibit(
        key="hamilton",
        name="Hamilton",
        blurb="Visit every vertex once, and come home.",
        goals=menu(FIRST, SOLUTIONS),
        fields=(Field("edges", "Edges", "text", example="a-b b-c-d"), Field("closed", "Come home", "flag", "1")),
        presets=CYCLES,
        build=lambda inputs, goal: Hamilton(typed_edges(inputs["edges"]), closed=inputs["closed"]),
        dress=drawn_as("edges", _PLACES),
    ),
)
