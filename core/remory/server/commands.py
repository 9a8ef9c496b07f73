"""/command: the owner's `remory` process has the engine run a command for it. No part of the REST API."""

from collections.abc import Callable

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from remory.client.http import Client
from remory.client.in_process import LocalClient
from remory.engine.engine import Engine
from remory.server.dispatch import run_in_thread
from remory.server.guard import CREDENTIALS
from remory.server.rest import decode
from remory.vault.access import owner_only_error

RunCommand = Callable[[object, Client], object]
"""Takes the request and a client, and returns what the command printed, or None."""


def command_route(engine: Engine, run_command: RunCommand) -> Route:
    async def endpoint(request: Request) -> Response:
        credentials, body = request.scope[CREDENTIALS], await request.body()
        if not credentials.is_owner:
            raise owner_only_error("command")
        client = LocalClient(engine, credentials.directory)
        printed = await run_in_thread("command", lambda: run_command(decode(body), client))
        return JSONResponse({} if printed is None else {"printed": printed})

    return Route("/command", endpoint, methods=["POST"])
