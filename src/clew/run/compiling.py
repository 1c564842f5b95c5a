"""The process that compiles kernels into the cache. Numba holds the GIL, so a thread would stop the search.

There is one for the whole program, from its first job until it has been idle for a while. It runs none of the user's
code, and ends as soon as its input closes, so it cannot outlive even a program that is killed. If it fails, the
kernels are compiled where they are needed.
"""

import atexit
import gc
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import BinaryIO

from clew.compiler import cache
from clew.kernels.patience import Job

# A search that lacks one kernel soon asks for the next, and a new process would have to import Numba again.
IDLE_SECONDS = 3.0
_DONE, _FAILED = b"+", b"-"


class _Compiler:
    """The program's side. One thread hands over the jobs in turn, and has the process for as long as it lives."""

    def __init__(self) -> None:
        # A frozen program's executable is that program, and no interpreter.
        self.is_available = bool(sys.executable) and not hasattr(sys, "frozen")
        self.unfinished: set[Future[bool]] = set()
        self._jobs: SimpleQueue[tuple[bytes, Future[bool]]] = SimpleQueue()
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def submit(self, job: Job) -> Future[bool]:
        """Queue a job. The future says whether it was done."""
        done: Future[bool] = Future()
        folder = cache.writable_folder()
        message = pickle.dumps((str(folder), pickle.dumps(job)))
        with self._lock:
            if self.is_available and folder and (self._process or self._start()):
                self.unfinished.add(done)
                self._jobs.put((message, done))
            else:
                done.set_result(False)
        return done

    def close(self) -> None:
        """End the process for good, whatever it is doing."""
        self.is_available = False
        if process := self._process:
            process.kill()
            process.wait()

    def disown(self) -> None:
        """In a fork of the program, let go of the process, which would otherwise wait for the fork to end too."""
        if self._process and self._process.stdin:
            self._process.stdin.close()
        for done in self.unfinished:
            if not done.done():
                done.set_result(False)
        _Compiler.__init__(self)

    def _start(self) -> bool:
        # The path is set once Python has started, so that it runs no `sitecustomize` of the user's.
        program = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as compiling; compiling.serve()"
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", *["-O"] * sys.flags.optimize, "-c", program, *map(str, sys.path)],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
                # Ctrl-C at the terminal is for the search, and a program that goes on still wants its kernels.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError:
            self.is_available = False
            return False
        threading.Thread(target=self._hand_over, args=(self._process,), name="clew compiler", daemon=True).start()
        return True

    def _hand_over(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        with suppress(OSError), process:
            while job := self._next_job():
                message, done = job
                reply = b""
                with suppress(OSError):
                    while message:
                        message = message[process.stdin.write(message) :]
                    reply = process.stdout.read(1)
                self.is_available &= bool(reply)
                self.unfinished.discard(done)
                done.set_result(reply == _DONE)

    def _next_job(self) -> tuple[bytes, Future[bool]] | None:
        with suppress(Empty):
            return self._jobs.get(timeout=IDLE_SECONDS)
        with self._lock:
            if not self._jobs.empty():
                return self._jobs.get()
            self._process = None
            return None


compiler = _Compiler()
atexit.register(compiler.close)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=compiler.disown)


def serve() -> None:
    """Be the process: do each job that comes in, and answer with a byte."""
    compiler.is_available = False
    gc.set_threshold(100_000)  # Numba makes many objects that last, and spends an eighth of its time collecting.
    # The pipes move off the standard streams, where a library may print. On Windows, loading one waits for stdin.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    jobs: SimpleQueue[tuple[str, bytes]] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    while True:
        os.environ["CLEW_CACHE_DIR"], job = jobs.get()
        try:
            pickle.loads(job)()
        except Exception:  # The program will meet the same error, and report it.
            replies.write(_FAILED)
        else:
            replies.write(_DONE)


def _listen(requests: BinaryIO, jobs: SimpleQueue[tuple[str, bytes]]) -> None:
    try:
        while True:
            jobs.put(pickle.load(requests))
    finally:
        os._exit(0)
