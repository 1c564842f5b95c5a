"""`clew subsets`"""

from typing import Annotated

import typer

from clew.formats.text import read_text
from clew.frontend.file_flags import Encoding
from clew.frontend.options import Options, refuse_unknown_flags, searching
from clew.frontend.perform import Display, perform
from clew.problems.subsets.model import Subsets


@searching(Subsets, negative_numbers=True)
def command(
    options: Options,
    items: Annotated[list[str] | None, typer.Argument(help="The items, or - to read them from standard input.")] = None,
    encoding: Encoding = None,
) -> int:
    """List every subset of some items."""
    items = items or []
    refuse_unknown_flags(items)
    if items == ["-"]:
        items = read_text("-", encoding).split()
    return perform(Subsets(items), options, Display(line=lambda chosen: "{" + ", ".join(chosen) + "}"))
