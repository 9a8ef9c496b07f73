"""The web app: REST, MCP and the event stream, behind the guard."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from sse_starlette.sse import AppStatus
from starlette.applications import Starlette

from remory.base.endpoint import KEEP_ALIVE_SECONDS
from remory.engine.engine import Engine
from remory.errors import RemoryError
from remory.server.commands import RunCommand, command_route
from remory.server.dialects.vecrecall_rest import add_vecrecall_rest
from remory.server.guard import Guard
from remory.server.mcp import McpEndpoints
from remory.server.rest import Events, add_rest


@contextmanager
def running_app(
    engine: Engine, listener: socket.socket, owner_token: str, stop: threading.Event, run_command: RunCommand
) -> Iterator[None]:
    """Serves on `listener` in a thread for the length of the block. Sets `stop` if the server ends."""
    endpoints, events = McpEndpoints(engine), Events(engine)
    app = Starlette(lifespan=endpoints.lifespan)
    app.router.routes += [*endpoints.routes, command_route(engine, run_command)]  # routes are tried in order
    add_rest(app, engine)
    add_vecrecall_rest(app, engine)
    app.router.add_route("/api/events", events.endpoint)
    engine.on_change = events.notify
    server = uvicorn.Server(
        uvicorn.Config(
            Guard(app, engine, owner_token, listener.getsockname()[1]),
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            ws="none",
            lifespan="on",
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=3,
        )
    )

    def run() -> None:
        try:
            server.run([listener])
        finally:
            stop.set()

    thread = threading.Thread(target=run, name="http", daemon=True)
    thread.start()
    try:
        while not server.started:
            if not thread.is_alive():
                raise RemoryError("The HTTP server did not start.", "Reinstall Remory; its libraries may be damaged.")
            time.sleep(0.005)
        yield
    finally:
        # Open streams would otherwise hold up the exit.
        AppStatus.should_exit = server.should_exit = True
        events.end()
        thread.join()
        engine.on_change = lambda: None
