"""The decorators for Clew's own Numba code. Importing this module imports Numba."""

import contextlib
import functools
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache

from clew.kernels.patience import patiently

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, is cached on disk, and cannot allocate.

    Arrays come in as arguments and are not reference-counted, which halves the time of a tight loop.
    """
    dispatcher = njit(function, nogil=True, no_cfunc_wrapper=True, _nrt=False)
    with contextlib.suppress(RuntimeError, OSError):  # No folder can be written: compile at each run.
        dispatcher._cache = _KernelCache(function)
    compile_for = dispatcher._compile_for_args
    dispatcher._compile_for_args = lambda *arguments: patiently(lambda: compile_for(*arguments))
    return cast(Function, dispatcher)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call, and that cannot allocate."""
    return cast(Function, njit(function, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True))


def inline(function: Function) -> Function:
    """As `helper`, and the call always vanishes into its caller."""
    return cast(Function, njit(function, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True))


class _KernelCache(FunctionCache):  # type: ignore[misc]
    """Numba's cache, which here also notices an edit to a helper in another file, and survives damage."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return super()._index_key(signature, codegen), _sources_digest(self._py_func)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # Unpickling a damaged entry can raise anything.
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(signature, compiled)


@functools.cache
def _sources_digest(function: Callable[..., Any]) -> str:
    """Digest the files of `function` and of all compiled code that it reaches by a global name."""
    reached, queue = {function}, [function]
    for caller in queue:
        for name in caller.__code__.co_names:
            named = caller.__globals__.get(name)
            callee = getattr(named, "py_func", None) or getattr(named, "_defn", None)
            if callee is not None and callee not in reached:
                reached.add(callee)
                queue.append(callee)
    files = sorted({each.__code__.co_filename for each in reached})
    return hashlib.sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()
