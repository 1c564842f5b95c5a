"""The compiled engines: the interpreter's searches, run by the machine code that `clew.jit.translate` writes.

Importing this loads neither the translator nor LLVM.
"""

from typing import Any

from clew.engines.branch import Branch
from clew.engines.compiled.search import CompiledSearch
from clew.engines.request import Request
from clew.engines.search import TaskSearch
from clew.problem import Problem


def tree_search(problem: Problem[Any, Any], request: Request) -> TaskSearch[Branch]:
    """Return the tree search for `request.engine`, which is "compiled" or "auto"."""
    return CompiledSearch(problem, request)
