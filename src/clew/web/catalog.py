"""The tabs of the built-in problems."""

from clew.frontend.exhibit import Exhibit
from clew.problems.registry import FOLDERS, part

EXHIBITS: list[Exhibit] = [each for name in FOLDERS if (module := part(name, "exhibit")) for each in module.EXHIBITS]
