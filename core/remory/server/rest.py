"""REST: a route for each operation, the settings routes, the OpenAPI document and the event stream."""

import asyncio
import difflib
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import cache
from typing import Any, Literal

from anyio import to_thread
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse

from remory import __version__
from remory.engine.engine import Engine
from remory.errors import InvalidInput, NotFound, RemoryError
from remory.operations import OPERATIONS
from remory.operations.base import Operation, Template
from remory.operations.settings import ChangeSettings, GetSettings
from remory.phrase import Phrase
from remory.server.dispatch import run_operation
from remory.server.guard import CREDENTIALS, VECRECALL_REST, error_response
from remory.vault.access import owner_only_error

_ROUTES: list[tuple[str, str, type[Operation[Any]]]] = [
    *(("POST", f"/api/{name}", operation) for name, operation in OPERATIONS.items()),
    ("GET", "/api/settings", GetSettings),
    ("PUT", "/api/settings", ChangeSettings),
]

_PAUSE_SECONDS = 0.25


class ErrorDetail(BaseModel):
    code: str
    message: str
    hint: str
    templates: dict[str, Template] = {}


class ErrorBody(BaseModel):
    error: ErrorDetail


def add_rest(app: Starlette, engine: Engine) -> None:
    for method, path, operation in _ROUTES:
        app.router.add_route(path, _endpoint(engine, operation), methods=[method])

    async def health(request: Request) -> Response:
        return JSONResponse({"name": "remory", "version": __version__, "state": engine.phase})

    async def openapi(request: Request) -> Response:
        return JSONResponse(openapi_document())

    app.router.add_route("/health", health)
    app.router.add_route("/openapi.json", openapi)
    app.add_exception_handler(RemoryError, _refuse)
    app.add_exception_handler(HTTPException, _refuse)


def _endpoint(engine: Engine, operation: type[Operation[Any]]) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        body = await request.body()
        credentials = request.scope[CREDENTIALS]
        return JSONResponse(await run_operation(engine, operation, lambda: decode(body), credentials, templates=True))

    return endpoint


def decode(body: bytes) -> object:
    try:
        return json.loads(body) if body.strip() else {}
    except (ValueError, RecursionError) as error:
        reason = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
        raise InvalidInput(
            "The body is not valid JSON: {reason}.", "Send one JSON object, in UTF-8.", reason=reason
        ) from None


async def _refuse(request: Request, error: Exception) -> Response:
    path = request.scope["path"][:100]
    if isinstance(error, RemoryError):
        return error_response(error, path)
    dialect_hint = "The manual's page on dialects lists the routes." if path.startswith(VECRECALL_REST) else ""
    if isinstance(error, HTTPException) and error.status_code == 405:
        hint = dialect_hint or "Operations are called with POST."
        response = error_response(
            InvalidInput(Phrase("{path} does not take {method}.", path=path, method=request.method), hint), path, 405
        )
        response.headers.update(error.headers or {})
        return response
    close = difflib.get_close_matches(path, [known for _, known, _ in _ROUTES], n=1, cutoff=0.8)
    hint = f"Did you mean {close[0]}?" if close else "/openapi.json lists the operations."
    return error_response(NotFound(Phrase("There is nothing at {path}.", path=path), dialect_hint or hint), path)


@cache
def openapi_document() -> dict[str, Any]:
    """Builds the document from `OPERATIONS`."""
    mode: Literal["validation"] = "validation"
    models = [ErrorBody, *(model for operation in OPERATIONS.values() for model in (operation, operation.result))]
    references, schemas = models_json_schema(
        [(model, mode) for model in models], ref_template="#/components/schemas/{model}"
    )

    def content(model: type[BaseModel]) -> dict[str, Any]:
        return {"content": {"application/json": {"schema": references[model, mode]}}}

    paths: dict[str, dict[str, Any]] = {}
    for method, path, operation in _ROUTES:
        paths.setdefault(path, {})[method.lower()] = {
            "operationId": operation.operation if method == "POST" else f"{method.lower()}_settings",
            "description": f"{operation.description()} For {operation.access.value}.",
            **({} if method == "GET" else {"requestBody": {"required": True, **content(operation)}}),
            "responses": {
                "200": {"description": "Done", **content(operation.result)},
                "default": {"description": "Refused or failed", **content(ErrorBody)},
            },
        }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Remory", "version": __version__},
        "paths": paths,
        "security": [{"token": []}],
        "components": {"schemas": schemas["$defs"], "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


class Events:
    """/api/events: sends the engine's state as a server-sent event after each change."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._subscribers: dict[asyncio.Event, asyncio.AbstractEventLoop] = {}
        self._ended = False

    def notify(self) -> None:
        """Wakes every stream. Any thread may call it."""
        for changed, loop in self._subscribers.copy().items():
            if not changed.is_set():
                loop.call_soon_threadsafe(changed.set)

    def end(self) -> None:
        self._ended = True
        self.notify()

    async def endpoint(self, request: Request) -> Response:
        if not request.scope[CREDENTIALS].is_owner:
            raise owner_only_error("events")
        return StreamingResponse(self._stream(), media_type="text/event-stream", headers={"Cache-Control": "no-store"})

    async def _stream(self) -> AsyncIterator[str]:
        changed, loop = asyncio.Event(), asyncio.get_running_loop()
        self._subscribers[changed] = loop
        try:
            while not self._ended:
                changed.clear()
                started = loop.time()
                event = await to_thread.run_sync(self._engine.event)
                yield f"data: {json.dumps(event.to_json(templates=True))}\n\n"
                # Counting a large vault takes a while; it gets a twentieth of the time at most.
                await asyncio.sleep(min(max(_PAUSE_SECONDS, 20 * (loop.time() - started)), 2))
                await changed.wait()
        finally:
            del self._subscribers[changed]
