"""The playground's routes. A request names an exhibit and gives its inputs as text, and nothing else."""

import json
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from clew.errors import InputError
from clew.frontend.exhibit import Exhibit
from clew.view.assets import assets, scripts, styles
from clew.web.guard import OwnPageOnly, Workers, read_object

_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; form-action 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}

Question = dict[str, Any]


def make_app(exhibits: Sequence[Exhibit]) -> Starlette:
    by_key, workers = {exhibit.key: exhibit for exhibit in exhibits}, Workers()
    # Read once, so that no path in a request ever reaches the file system.
    pages = {f"/{name}": (path.read_bytes(), _TYPES.get(path.suffix)) for name, path in assets().items()}
    pages["/"] = pages["/web/static/index.html"]
    pages["/problems.css"] = styles("problems/*/static").encode(), "text/css"
    pages["/api/scripts"] = json.dumps(scripts()).encode(), "application/json"
    pages["/api/catalog"] = json.dumps([each.described() for each in exhibits]).encode(), "application/json"

    async def asset(request: Request) -> Response:
        if request.scope["path"] not in pages:
            raise HTTPException(404, "there is no such page")
        content, kind = pages[request.scope["path"]]
        return Response(content, media_type=kind, headers=_HEADERS)

    def asking(answer: Callable[[Exhibit, Question], str]) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            question = await read_object(request)
            exhibit = by_key.get(str(question.get("problem")))
            if exhibit is None:
                raise HTTPException(404, "there is no such problem")
            try:
                text = await workers.run(lambda: answer(exhibit, question))
            except InputError as error:  # A slip in typing is part of play, and no fault of the request.
                text = json.dumps({"error": str(error)})
            return Response(text, media_type="application/json", headers=_HEADERS)

        return endpoint

    routes = [
        Route("/api/trace", asking(_trace), methods=["POST"]),
        Route("/api/position", asking(_position), methods=["POST"]),
        Route("/api/advice", asking(_advice), methods=["POST"]),
        Route("/{path:path}", asset),
    ]
    return Starlette(routes=routes, middleware=[Middleware(OwnPageOnly)], exception_handlers={HTTPException: _refusal})


def _trace(exhibit: Exhibit, question: Question) -> str:
    return exhibit.trace(question.get("inputs", {}), question.get("verb"))._json()


def _position(exhibit: Exhibit, question: Question) -> str:
    return json.dumps(exhibit.play(question.get("inputs", {}), question.get("moves", [])).position())


def _advice(exhibit: Exhibit, question: Question) -> str:
    return json.dumps(exhibit.play(question.get("inputs", {}), question.get("moves", [])).advice()._asdict())


def _refusal(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    return JSONResponse({"error": error.detail}, error.status_code)
