"""From LLVM's assembly to a function in memory, by way of a cache on disk.

An entry is named by a hash of the assembly itself, so no edit to a class, a helper or a constant can be missed.
"""

import ctypes
import functools
import re
import sys
import threading
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from clew.compiler import cache
from clew.version import __version__

_lock = threading.Lock()
# Code is never unloaded, since a thread that a stopped search left behind may still be inside it.
_engines: dict[str, Any] = {}


def load(assembly: str, entry_point: str) -> int:
    """Return the address of one of the module's functions."""
    with _lock:
        if assembly not in _engines:
            machine, processor = _target_machine()
            name = cache.entry_name("code", f"{__version__} {llvmlite.__version__} {processor} {assembly}")
            if (code := cache.read(name)) is None:
                code = _compile(assembly, machine)
                cache.write(name, code)
            _bind_library(assembly)
            _engines[assembly] = _link(code, machine)
        return int(_engines[assembly].get_function_address(entry_point))


@functools.cache
def has_wide_vectors() -> bool:
    """Say whether this processor can compare and shift several 64-bit words at once, each in its own way."""
    # Every 64-bit ARM has NEON, though not every system says so.
    return llvm.get_process_triple().startswith(("aarch64", "arm64")) or has_masked_loads()


@functools.cache
def has_masked_loads() -> bool:
    """Say whether it can load just some lanes of a vector. Elsewhere LLVM would branch on each lane."""
    return "+avx2" in _features().split(",")


def _target_machine() -> tuple[Any, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, processor, features = llvm.get_process_triple(), llvm.get_host_cpu_name(), _features()
    target = llvm.Target.from_triple(triple)
    relocation = "static" if target.name.startswith("x86") else "default"
    machine = target.create_target_machine(processor, features, opt=2, reloc=relocation, jit=True)
    return machine, f"{triple} {processor} {features}"


def _features() -> str:
    try:
        return str(llvm.get_host_cpu_features().flatten())
    except RuntimeError:  # Some systems do not tell.
        return ""


def _compile(assembly: str, machine: Any) -> bytes:
    with llvm.create_context() as context, llvm.parse_assembly(assembly, context) as module:
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        # The standard pipeline simplifies code again at each level of inlining. This takes a third of its time, and
        # the result is as fast. A search's loops are short, so unrolling them costs more than it saves.
        options = llvm.create_pipeline_tuning_options(speed_level=1)
        options.loop_unrolling = False
        builder, inlining = llvm.create_pass_builder(machine, options), llvm.create_new_module_pass_manager()
        inlining.add_sroa_pass()
        inlining.add_simplify_cfg_pass()
        inlining.add_always_inliner_pass()
        inlining.add_global_dead_code_eliminate_pass()
        inlining.run(module, builder)
        simplifying = builder.getFunctionPassManager()
        for function in module.functions:
            if not function.is_declaration:
                simplifying.run(function, builder)
        return bytes(machine.emit_object(module))


def _bind_library(assembly: str) -> None:
    """Windows has several C libraries, which round differently. LLVM would take any, and not always Python's."""
    if sys.platform == "win32":
        for name in re.findall(r"^declare double @(\w+)\(", assembly, re.MULTILINE):
            llvm.add_symbol(name, ctypes.cast(ctypes.cdll.ucrtbase[name], ctypes.c_void_p).value)


def _link(code: bytes, machine: Any) -> Any:
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine
