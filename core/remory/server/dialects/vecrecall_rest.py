"""VecRecall's REST routes. Each takes its tool's arguments, from the path, the query string and the body."""

from collections.abc import Awaitable, Callable

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from remory import __version__
from remory.engine.engine import Engine
from remory.errors import InvalidInput, NotFound
from remory.server.dialects.dialect import Caller
from remory.server.dialects.vecrecall import DIALECT
from remory.server.dispatch import run_in_thread
from remory.server.guard import CREDENTIALS, VECRECALL_REST
from remory.server.rest import decode

_ROUTES = (
    ("GET", "stats", "mp_stats"),
    ("GET", "wings", "mp_list_wings"),
    ("GET", "topics", "mp_list_topics"),
    ("GET", "memories", "mp_list_memories"),
    ("POST", "memories", "mp_add"),
    ("POST", "memories/batch", "mp_add_batch"),
    ("GET", "memories/{memory_id}", "mp_get_memory"),
    ("PUT", "memories/{memory_id}", "mp_update"),
    ("DELETE", "memories/{memory_id}", "mp_delete"),
    ("POST", "search", "mp_search"),
    ("POST", "context", "mp_build_context"),
    ("POST", "prune", "mp_prune"),
    ("POST", "reindex", "mp_reindex"),
    ("POST", "verify", "mp_verify"),
)


def add_vecrecall_rest(app: Starlette, engine: Engine) -> None:
    async def health(request: Request) -> Response:
        """It needs no token, so it tells nothing of what is stored."""
        return JSONResponse({"status": "ok" if engine.phase == "open" else engine.phase, "version": __version__})

    app.router.add_route(f"{VECRECALL_REST}health", health)
    for method, path, tool in _ROUTES:
        for ending in ("", "/"):  # curl follows no redirect
            app.router.add_route(VECRECALL_REST + path + ending, _endpoint(engine, tool), methods=[method])


def _endpoint(engine: Engine, tool: str) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        body = await request.body()

        def call() -> object:
            arguments = decode(body)
            if isinstance(arguments, dict):
                query = {name: value for name, value in request.query_params.items() if value and name != "key"}
                arguments = query | arguments | request.path_params
            try:
                return DIALECT.call(tool, Caller(engine, request.scope[CREDENTIALS]), arguments)
            except NotFound as error:
                raise InvalidInput(error.message, error.hint) from None  # VecRecall answers an unknown id with 400

        result = await run_in_thread(tool, call)
        return JSONResponse({"results": result} if isinstance(result, list) else result)

    return endpoint
