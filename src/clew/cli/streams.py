"""Standard output and error, made to behave alike on every system."""

import errno
import io
import os
import stat
import sys
from typing import Any, TextIO


def prepared(stream: TextIO) -> TextIO:
    """Return a stream that can write any text, and raises `BrokenPipeError` once its reader has gone."""
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if sys.platform == "win32" and stat.S_ISFIFO(os.fstat(stream.fileno()).st_mode):
        pipe = io.BufferedWriter(_WindowsPipe(stream.fileno(), "w", closefd=False))
        stream = io.TextIOWrapper(pipe, "utf-8", line_buffering=stream.line_buffering or stream.write_through)
    stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")
    return stream


class _WindowsPipe(io.FileIO):
    """Windows calls a write to a pipe that nobody reads an invalid argument, as it does many other errors."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
            raise
