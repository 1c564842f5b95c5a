"""Memory that Windows commits as it is touched.

Windows counts all of a mapping against its commit limit, used or not, and a search on many cores asks for several
times the machine's memory. So the addresses are only reserved. The first touch of a chunk then faults, and a handler
commits the chunk and lets the code go on.
"""

import ctypes
import functools
import sys
import weakref
from ctypes import c_size_t, c_uint32, c_void_p
from typing import Any

from clew.compiler.llvm import machine
from clew.compiler.runtime.guards import STACK_STEP

assert sys.platform == "win32"

CHUNK_BYTES = STACK_STEP
_COMMIT, _RESERVE, _RELEASE, _READ_WRITE = 0x1000, 0x2000, 0x8000, 4
_ACCESS_VIOLATION, _CONTROL_FLOW_GUARD = 0xC0000005, 7
# The protection of pages that are only reserved means nothing, so a rare one, for reading alone, tells which are ours.
_MARK = 2
# It may run on a program's own stack and without the GIL, so it cannot be Python.
_HANDLER = f"""declare i64 @VirtualQuery(i64, ptr, i64)
declare i64 @VirtualAlloc(i64, i64, i32, i32)

define i32 @commit(ptr %exception) nounwind {{
  %region = alloca {{i64, i64, i32, [7 x i32]}}
  %record = load ptr, ptr %exception
  %code = load i32, ptr %record
  %is_fault = icmp eq i32 %code, u{_ACCESS_VIOLATION:#x}
  br i1 %is_fault, label %fault, label %other
fault:
  %field = getelementptr i8, ptr %record, i64 40
  %address = load i64, ptr %field
  store {{i64, i64, i32}} zeroinitializer, ptr %region
  call i64 @VirtualQuery(i64 %address, ptr %region, i64 48)
  %found = load {{i64, i64, i32}}, ptr %region
  %protection = extractvalue {{i64, i64, i32}} %found, 2
  %kind_field = getelementptr i8, ptr %region, i64 40
  %kind = load i32, ptr %kind_field
  %is_private = icmp eq i32 %kind, u0x20000
  %is_marked = icmp eq i32 %protection, {_MARK}
  %is_ours = select i1 %is_marked, i1 %is_private, i1 false
  br i1 %is_ours, label %ours, label %other
ours:
  %base = extractvalue {{i64, i64, i32}} %found, 1
  %offset = sub i64 %address, %base
  %within = and i64 %offset, {CHUNK_BYTES - 1}
  %chunk = sub i64 %address, %within
  %committed = call i64 @VirtualAlloc(i64 %chunk, i64 {CHUNK_BYTES}, i32 {_COMMIT}, i32 {_READ_WRITE})
  %goes_on = icmp ne i64 %committed, 0
  %verdict = sext i1 %goes_on to i32
  ret i32 %verdict
other:
  ret i32 0
}}"""

_kernel = ctypes.WinDLL("kernel32")
_kernel.VirtualAlloc.restype, _kernel.VirtualAlloc.argtypes = c_void_p, (c_void_p, c_size_t, c_uint32, c_uint32)


def allocate(size: int) -> Any:
    """Return a buffer of zeros."""
    if size > CHUNK_BYTES and _handles_faults():
        address = _kernel.VirtualAlloc(None, -(-size // CHUNK_BYTES) * CHUNK_BYTES, _RESERVE, _MARK)
    else:
        address = _kernel.VirtualAlloc(None, size, _RESERVE | _COMMIT, _READ_WRITE)
    if not address:
        raise MemoryError
    buffer = (ctypes.c_char * size).from_address(address)
    weakref.finalize(buffer, _kernel.VirtualFree, c_void_p(address), c_size_t(0), _RELEASE).atexit = False
    return buffer


@functools.cache
def _handles_faults() -> bool:
    """Install the handler. A program that embeds Python may forbid going on from a fault on a stack of our own."""
    policy, this_process = c_uint32(), c_void_p(-1)
    _kernel.GetProcessMitigationPolicy(this_process, _CONTROL_FLOW_GUARD, ctypes.byref(policy), c_size_t(4))
    if policy.value & 1:
        return False
    _kernel.AddVectoredExceptionHandler(True, c_void_p(machine.load(_HANDLER, "commit")))
    return True
