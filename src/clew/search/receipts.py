"""Entries in the cache which say that a tier's kernels are there, since to look for the kernels would take Numba.

A receipt is only a hint: if it is wrong, the search waits for the kernels that are missing.
"""

import os
import platform
import sys
from importlib.util import find_spec

from clew import version
from clew.compiler import cache
from clew.kernels.patience import Job


def exists(tier: str) -> bool:
    return cache.read(_name(tier)) is not None


def compile_and_sign(tier: str, job: Job) -> None:
    job()
    cache.write(_name(tier), b"")


def _name(tier: str) -> str:
    numba = find_spec("numba")
    files = [os.path.realpath(file) for file in (version.__file__, numba and numba.origin) if file]
    installed = [(file, os.path.getmtime(file)) for file in files]
    return cache.entry_name("receipt", f"{tier} {platform.node()} {sys.version} {sys.flags.optimize} {installed}")
