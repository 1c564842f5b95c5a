"""Colourings in the terminal: as classes of vertices, and as a painted map."""

import colorsys
from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING

from clew.formats.graph import Graph, Timetable
from clew.formats.graph_files.maps import SEA, RegionMap
from clew.view.text import printable

if TYPE_CHECKING:
    from rich.text import Text

Colors = Mapping[Hashable, int]

# Okabe and Ito's colours, which colour-blind readers can tell apart, and on which black text can be read.
_PALETTE = ("#e69f00", "#56b4e9", "#f0e442", "#009e73", "#cc79a7", "#d55e00")
_GOLDEN_TURN = 0.381966


def one_line(colors: Colors) -> str:
    """
    >>> one_line({"a": 0, "b": 1})
    'a=0 b=1'
    """
    return " ".join(f"{printable(str(label))}={color}" for label, color in colors.items())


def classes(graph: Graph, colors: Colors) -> list[str]:
    """Write a line for each colour. People number the slots of a timetable from 1."""
    members: dict[int, list[str]] = {}
    for label, color in colors.items():
        members.setdefault(color, []).append(printable(str(label)))
    word, first = ("slot", 1) if isinstance(graph, Timetable) else ("colour", 0)
    return [f"{word} {color + first}: {', '.join(members[color])}" for color in sorted(members)]


def painted(regions: RegionMap, colors: Colors, columns: int) -> "Text | None":
    """Draw the map, each region named once if there is room. Return `None` if it is wider than `columns`."""
    from rich.cells import cell_len, set_cell_size
    from rich.text import Text

    names = [printable(str(label)) for label in regions.labels]
    width = min(1 + max(map(cell_len, names), default=1), columns // len(regions.grid[0]))
    if not width:
        return None
    picture, unnamed = Text(no_wrap=True), set(range(regions.size))
    for row in regions.grid:
        for region in row:
            is_named = region in unnamed and cell_len(names[region]) <= width
            unnamed.discard(region)
            style = "" if region == SEA else f"black on {_paint(colors[regions.labels[region]])}"
            picture.append(set_cell_size(names[region] if is_named else "", width), style)
        picture.append("\n")
    return picture


def _paint(color: int) -> str:
    if color < len(_PALETTE):
        return _PALETTE[color]
    return "#" + "".join(f"{round(255 * part):02x}" for part in colorsys.hls_to_rgb(color * _GOLDEN_TURN % 1, 0.8, 0.7))
