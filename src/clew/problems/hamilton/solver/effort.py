"""What the methods that look for one cycle have in common, so that they can take turns."""

from dataclasses import dataclass

from clew.formats.graph import Edge
from clew.search.protocol import Working

# A method ends with the edges of a cycle, with no edges if there is no cycle, or with `None` if it gives up.
Method = Working[list[Edge] | None]


@dataclass
class Effort:
    """The work that one method has done. A unit is about a microsecond, but is counted, never timed."""

    spent: float = 0.0
