"""The playground's routes. A request names an exhibit and gives its inputs as text, and nothing else."""

import json
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from clew.errors import InputError, gathered_warnings
from clew.formats.questions import Question
from clew.frontend.exhibit import Exhibit
from clew.view.assets import assets, scripts, styles
from clew.web.guard import OwnPageOnly, Workers, read_object

_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; form-action 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}

Message = dict[str, Any]
Answerer = Callable[[Exhibit, Message], Message]


def make_app(exhibits: Sequence[Exhibit]) -> Starlette:
    by_key, workers = {exhibit.key: exhibit for exhibit in exhibits}, Workers()
    # Read once, so that no path in a request ever reaches the file system.
    pages = {f"/{name}": (path.read_bytes(), _TYPES.get(path.suffix)) for name, path in assets().items()}
    pages["/"] = pages["/web/static/index.html"]
    pages["/problems.css"] = styles("problems/*/static").encode(), "text/css"
    pages["/api/scripts"] = json.dumps(scripts()).encode(), "application/json"

    async def asset(request: Request) -> Response:
        if request.scope["path"] not in pages:
            raise HTTPException(404, "there is no such page")
        content, kind = pages[request.scope["path"]]
        return Response(content, media_type=kind, headers=_HEADERS)

    async def catalog(request: Request) -> Response:
        return JSONResponse(await workers.run(lambda: list(map(_described, exhibits))), headers=_HEADERS)

    def asking(answer: Answerer) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            question = await read_object(request)
            exhibit = by_key.get(str(question.get("problem")))
            if exhibit is None:
                raise HTTPException(404, "there is no such problem")
            try:
                text = await workers.run(lambda: _reply(answer, exhibit, question))
            except InputError as error:  # A slip in typing is part of play, and no fault of the request.
                text = json.dumps(_complaint(error, exhibit))
            return Response(text, media_type="application/json", headers=_HEADERS)

        return endpoint

    routes = [
        Route("/api/catalog", catalog),
        Route("/api/trace", asking(_trace), methods=["POST"]),
        Route("/api/position", asking(_position), methods=["POST"]),
        Route("/api/advice", asking(_advice), methods=["POST"]),
        Route("/{path:path}", asset),
    ]
    return Starlette(routes=routes, middleware=[Middleware(OwnPageOnly)], exception_handlers={HTTPException: _refusal})


def _described(exhibit: Exhibit) -> Message:
    with suppress(InputError):  # A mistake in an edited file is shown once its search is asked for.
        exhibit = exhibit.reload() if exhibit.reload else exhibit
    return exhibit.described()


def _reply(answer: Answerer, exhibit: Exhibit, question: Message) -> str:
    """Answer as JSON, with the warnings as `notes`: nobody watches the terminal."""
    gathered_warnings.set(notes := list[str]())
    reply = answer(exhibit.reload() if exhibit.reload else exhibit, question)
    return json.dumps(reply | {"notes": list(dict.fromkeys(notes))}, separators=(",", ":"))


def _complaint(error: InputError, exhibit: Exhibit) -> Message:
    """Put a reader's question in the form's terms. An answer that no field can hold is left to the typist."""
    if not isinstance(error, Question):
        return {"error": str(error)}
    names = {field.name for field in exhibit.fields}
    if all(answer.keywords and answer.keywords.keys() <= names for answer in error.answers):
        answers = [{"meaning": answer.meaning, "inputs": answer.keywords} for answer in error.answers]
        return {"error": error.text, "answers": answers}
    return {"error": f"{error.text}. Type it so that it has one reading."}


def _trace(exhibit: Exhibit, question: Message) -> Message:
    return exhibit.trace(question.get("inputs", {}), question.get("verb"))._data()


def _position(exhibit: Exhibit, question: Message) -> Message:
    return exhibit.play(question.get("inputs", {}), question.get("moves", [])).position()


def _advice(exhibit: Exhibit, question: Message) -> Message:
    return exhibit.play(question.get("inputs", {}), question.get("moves", [])).advice()._asdict()


def _refusal(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    return JSONResponse({"error": error.detail}, error.status_code)
