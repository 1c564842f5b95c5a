"""The scripts and styles of pages. Each lies in a folder called static, beside the code that it belongs to."""

from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]


@cache
def assets() -> dict[str, Path]:
    """Return every such file, by its path within the package."""
    paths = sorted(PACKAGE.glob("**/static/**/*.*"))
    return {path.relative_to(PACKAGE).as_posix(): path for path in paths}


def scripts() -> dict[str, str]:
    """Return the paths of the scripts that a scene's `kind` calls for, by names such as "graph.board"."""
    return {path.stem: name for name, path in assets().items() if path.match("*.*.js")}


def styles(folder: str) -> str:
    """Return the style sheets in the folders that match a pattern, as one."""
    return "".join(read(name) for name, path in assets().items() if path.match(f"{folder}/*.css"))


def read(name: str) -> str:
    return assets()[name].read_text(encoding="utf-8")
