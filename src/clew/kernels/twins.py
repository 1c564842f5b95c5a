"""Compile a plain function, so that one source runs both ways. Importing this module imports Numba."""

from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any

from clew.kernels.kernel import inline, kernel


def compiled_twin(function: Callable[..., Any], meanings: Mapping[Any, Any]) -> Any:
    """Return `function` as a kernel, with the plain functions that it calls by name inlined.

    `meanings` has the compiled stand-in for each of those whose own source will not do.
    """
    helpers = dict(meanings)

    def calling_compiled_helpers(caller: Any) -> Callable[..., Any]:
        names = dict(caller.__globals__)
        for name in caller.__code__.co_names:
            if isinstance(callee := names.get(name), FunctionType):
                if callee not in helpers:
                    helpers[callee] = inline(calling_compiled_helpers(callee))
                names[name] = helpers[callee]
        return FunctionType(caller.__code__, names, caller.__name__)

    return kernel(calling_compiled_helpers(function))
