"""The decorators for Clew's own Numba code. Importing this module imports Numba.

They make Numba's dispatchers themselves, since kernels are no use as plain Python, whatever `NUMBA_DISABLE_JIT` says.
"""

import pickle
import sys
from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import Any, TypeVar, cast

import llvmlite
import numba
import numpy as np
from llvmlite.binding import address_of_symbol
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from clew.compiler import cache
from clew.kernels.ingredients import describe
from clew.kernels.patience import patiently, waiter

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nopython": True, "no_cfunc_wrapper": True, "_nrt": False}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, is cached on disk, and cannot allocate.

    Arrays come in as arguments and are not reference-counted, which halves the time of a tight loop.
    """
    return cast(Function, _Kernel(function))


def helper(function: Function) -> Function:
    """Compile a function that only kernels call, and that cannot allocate."""
    return cast(Function, CPUDispatcher(function, targetoptions={**_OPTIONS, "no_cpython_wrapper": True}))


def inline(function: Function) -> Function:
    """As `helper`, and the call always vanishes into its caller."""
    options = {**_OPTIONS, "no_cpython_wrapper": True, "forceinline": True}
    return cast(Function, CPUDispatcher(function, targetoptions=options))


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function, targetoptions={**_OPTIONS, "nogil": True})
        self._cache = _KernelCache(self)

    def _compile_for_args(self, *arguments: Any) -> Any:
        """Numba calls this for types that are new to the kernel. Another process compiles what the cache lacks."""
        runner, signature = waiter.get(), tuple(map(self.typeof_pyval, arguments))
        is_named = getattr(sys.modules.get(self.__module__), self.__name__, None) is self
        if runner is not None and is_named and not self._cache.holds(signature):
            runner.wait_for_compiler(runner.compile(partial(_compile, f"{self.__module__}:{self.__name__}", signature)))
        return patiently(partial(super()._compile_for_args, *arguments))

    @global_compiler_lock  # type: ignore[untyped-decorator]
    def compile(self, signature: Any) -> Any:
        # Numba builds `min`, `int` and the like with its own decorator, which obeys the switch.
        disabled, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, 0
        try:
            return super().compile(signature)
        finally:
            numba.config.DISABLE_JIT = disabled


def _compile(name: str, signature: Any) -> None:
    resolve_name(name).compile(signature)


class _KernelCache(NullCache):  # type: ignore[misc]
    """Takes the place of Numba's cache, which watches only the kernel's own file and trusts the bytes that it reads."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    def holds(self, signature: Any) -> bool:
        return cache.read(self._name(signature)) is not None

    def load_overload(self, signature: Any, context: Any) -> Any:
        content = cache.read(self._name(signature))
        if content is None:
            return None
        symbols, parts = pickle.loads(content)
        # Setting up Numba's compiler takes as long as importing it, and few kernels need anything of it.
        if not all(map(address_of_symbol, symbols)):
            context.refresh()
        return CompileResult._rebuild(context, *parts)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # Such code holds addresses in this process.
            return
        module = compiled.library._final_module
        outside = [each.name for each in (*module.functions, *module.global_variables) if each.is_declaration]
        symbols = [name for name in outside if not name.startswith("llvm.")]
        cache.write(self._name(signature), serialize.dumps((symbols, compiled._reduce())))

    def _name(self, signature: Any) -> str:
        tools = sys.version, numba.__version__, llvmlite.__version__, np.__version__
        settings = self._dispatcher.targetctx.codegen().magic_tuple(), numba.config.OPT, numba.config.BOUNDSCHECK
        return cache.entry_name("kernel", f"{tools} {settings} {describe((self._dispatcher, signature))}")
