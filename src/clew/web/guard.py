"""What a request must be before the playground looks at it: from its own page, small, and quick."""

import asyncio
import json
import re
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from clew.errors import InputError

T = TypeVar("T")

MOST_BYTES = 64_000
MOST_AT_ONCE = 6
IDLE_SECONDS, READING_SECONDS, WORKING_SECONDS = 10.0, 5.0, 40.0

# Any port, since a tunnel may change it. Another name, even for this address, may be a stranger's.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?")


class PromptConnection(H11Protocol):
    """Closes a connection on which no request begins. Uvicorn alone waits for ever for the end of the headers."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._watch()

    def _watch(self) -> None:
        idle = self.cycle is None or self.cycle.response_complete
        self.loop.call_later(IDLE_SECONDS, self._look, idle, self.cycle)

    def _look(self, was_idle: bool, last_request: object) -> None:
        if was_idle and self.cycle is last_request:
            self.transport.close()
        elif not self.transport.is_closing():
            self._watch()


class OwnPageOnly:
    """Refuses what another site, open in the same browser, could send here."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if _OWN_HOST.fullmatch(host) and headers.get("origin", f"http://{host}") == f"http://{host}":
            await self.app(scope, receive, send)
        else:
            await JSONResponse({"error": "the playground answers its own page only"}, 403)(scope, receive, send)


async def read_object(request: Request) -> dict[str, Any]:
    """Return the JSON object in a request's body."""
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        raise HTTPException(415, "the request must be JSON")
    body = bytearray()
    try:
        async with asyncio.timeout(READING_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MOST_BYTES:
                    raise HTTPException(413, f"the input is too large: the playground takes {MOST_BYTES:,} bytes")
        data = json.loads(body)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "the request did not arrive in time") from None
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise HTTPException(400, "the request must be a JSON object")
    return data


class Workers:
    """A few threads that work for requests.

    Searches have their own time limits, but one call into a user's problem may never return. Its request is then
    answered all the same, and its thread cannot keep the process from ending.
    """

    def __init__(self) -> None:
        self._free = threading.BoundedSemaphore(MOST_AT_ONCE)

    async def run(self, work: Callable[[], T]) -> T:
        future: Future[T] = Future()
        future.set_running_or_notify_cancel()

        def serve() -> None:
            try:
                future.set_result(work())
            except SystemExit:
                future.set_exception(InputError("the problem called sys.exit, so its search has no result"))
            except Exception as error:
                future.set_exception(error)
            finally:
                self._free.release()

        if not self._free.acquire(blocking=False):
            raise HTTPException(503, "the playground is busy: try again in a moment")
        threading.Thread(target=serve, daemon=True).start()
        try:
            return await asyncio.wait_for(asyncio.wrap_future(future), WORKING_SECONDS)
        except TimeoutError:
            raise HTTPException(504, f"there was no answer within {WORKING_SECONDS:g} seconds") from None
