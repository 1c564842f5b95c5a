"""Serving the playground, to this machine only."""

import errno
import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import uvicorn

from clew.frontend.exhibit import Exhibit
from clew.web.app import make_app
from clew.web.guard import PromptConnection

HOST = "127.0.0.1"


@contextmanager
def serving(exhibits: Sequence[Exhibit], port: int = 0) -> Iterator[str]:
    """Serve from another thread, and give the address. If `port` is taken, the system chooses another."""
    config = uvicorn.Config(
        make_app(exhibits),
        log_level="error",
        lifespan="off",
        http=PromptConnection,
        ws="none",
        proxy_headers=False,
        limit_concurrency=200,
        timeout_graceful_shutdown=1,
    )
    server = uvicorn.Server(config)
    with _listen(port) as listener:
        address = f"http://{HOST}:{listener.getsockname()[1]}/"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = server.force_exit = True
            thread.join(2)


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise
        listener = socket.create_server((HOST, 0))
    # Each connection inherits this. Without it, a reply's body waits some 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
