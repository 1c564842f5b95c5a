"""Whether `children` gives the same order in another process, where strings hash differently."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from clew.search.children import open_children, unpack
from clew.search.fingerprint import of_data
from clew.search.shipping import pack
from clew.search.tree.branch import Descent, Path

MOST_CHILDREN = 10_000
# A set of two strings keeps its order under half of all seeds, so this many let one such fault in 250 pass.
HASH_SEEDS = 8
SECONDS = 30

Listing = list[str]

_PROGRAM = "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); import {0}; {0}._answer()"


def listing(children: Iterable[tuple[Any, Any]]) -> Listing:
    """Digest each move and child while it is yielded, with its marks in place."""
    return [of_data(pair) for pair in islice(children, MOST_CHILDREN)]


def first_difference(problem: Any, samples: Mapping[Path, Listing]) -> Path | None:
    """Return the first path at which another process lists other children. Raise `OSError` if none could be asked."""
    try:
        question = pickle.dumps(sys.path) + pickle.dumps(dict(samples)) + pack(problem, problem)[0]
    except Exception as error:
        raise OSError(str(error)) from None
    for seed in range(1, HASH_SEEDS + 1):
        environment = {**os.environ, "PYTHONHASHSEED": str(seed)}
        try:
            command = [sys.executable, "-P", "-c", _PROGRAM.format(__name__)]
            reply = subprocess.run(command, input=question, env=environment, capture_output=True, timeout=SECONDS)
        except subprocess.TimeoutExpired as error:
            raise OSError(str(error)) from None
        if reply.returncode:
            raise OSError("".join(reply.stderr.decode(errors="replace").splitlines()[-1:]))
        if (index := int(reply.stdout.split()[-1])) >= 0:
            return list(samples)[index]
    return None


def _answer() -> None:
    samples, problem = pickle.load(sys.stdin.buffer), pickle.load(sys.stdin.buffer)

    def differs(path: Path) -> bool:
        children = open_children(problem, Descent(problem, path).state)
        return bool(listing(unpack(problem, step) for step in children) != samples[path])

    print("\n", next((index for index, path in enumerate(samples) if differs(path)), -1))
