"""Running the engine as a server on loopback, until it is told to stop."""

import contextlib
import errno
import gc
import os
import secrets
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from remory.base.endpoint import Endpoint
from remory.base.heap import keep_until_trimmed
from remory.base.home import Home
from remory.base.locations import DEFAULT_PORT
from remory.client.http import Client
from remory.client.in_process import LocalClient, join_or_claim
from remory.engine.engine import Engine
from remory.errors import Conflict, InvalidInput
from remory.operations.vault import Notice
from remory.phrase import Phrase
from remory.server import logs

if TYPE_CHECKING:
    from remory.server.commands import RunCommand


def serve(
    home: Home,
    run_command: "RunCommand",
    *,
    port: int | None = None,
    on_ready: Callable[[Endpoint, Client], None] | None = None,
    unattended: bool = False,
    stop: threading.Event | None = None,
    launch: str | None = None,
) -> None:
    """Runs the engine and its HTTP server until a signal, `stop` or a shutdown request.

    When `unattended`, nobody would read an error: a busy port gives way to a free one, and a vault that does not open
    is served as locked, with the reason.
    """
    logs.configure_logging()
    keep_until_trimmed()
    stop = stop or threading.Event()
    with contextlib.ExitStack() as stack:
        found = join_or_claim(home)
        if isinstance(found, Endpoint):
            raise Conflict(
                "Remory is already running at {url}, as process {pid}.",
                "Stop it with `remory stop`.",
                url=found.url,
                pid=found.pid,
            )
        stack.callback(found.release)
        stack.enter_context(_stopping_on_signals(stop))
        engine = Engine(home, serving=True)
        listener = stack.enter_context(_listen(chosen_port(port), engine.notices if unattended else None))
        stack.callback(engine.close)
        if (problem := engine.start()) and not unattended:
            raise problem
        engine.on_shutdown = stop.set
        token = f"remory_owner_{secrets.token_urlsafe(32)}"
        endpoint = Endpoint(f"http://127.0.0.1:{listener.getsockname()[1]}", token, os.getpid(), launch)

        # Imported only now: the model and the index load meanwhile.
        from remory.server.app import running_app

        stack.enter_context(running_app(engine, listener, token, stop, run_command))
        # The libraries' objects are there for good; looking through them would stall every bulk write.
        gc.freeze()
        gc.set_threshold(20_000)
        sys.setswitchinterval(0.001)  # what a call waits, after each step into SQLite, for a busy background thread
        endpoint.publish(home)
        stack.callback(home.endpoint.unlink, missing_ok=True)
        if on_ready:
            threading.Thread(target=on_ready, args=(endpoint, LocalClient(engine)), name="ready", daemon=True).start()
        # On Windows an endless wait cannot be interrupted.
        while not stop.wait(1 if os.name == "nt" else None):
            pass


@contextlib.contextmanager
def _stopping_on_signals(stop: threading.Event) -> Iterator[None]:
    def request_stop(*_: object) -> None:
        # In a thread, as the interrupted code may hold the event's own lock.
        threading.Thread(target=stop.set).start()

    previous = {number: signal.signal(number, request_stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def chosen_port(port: int | None) -> int:
    """Returns `port`, or else REMORY_PORT, or else the default."""
    given = str(port) if port is not None else os.environ.get("REMORY_PORT", "").strip() or str(DEFAULT_PORT)
    if not (given.isdecimal() and int(given) <= 65535):
        raise InvalidInput(
            "{given!r} is not a port.", "Give --port or REMORY_PORT a number from 0 to 65535.", given=given
        )
    return int(given)


def _listen(port: int, notices: list[Notice] | None) -> socket.socket:
    """Opens the listening socket. Given `notices`, it takes a free port if that one is busy, and adds a notice."""
    try:
        listener = socket.create_server(("127.0.0.1", port), backlog=512)
    except OSError as error:
        cause = "another program is using it" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0)
        message = Phrase("Remory cannot listen on port {port}: {cause}.", port=port, cause=cause)
        if notices is None or port == 0:
            raise Conflict(message, "Choose another with --port; 0 picks a free one.") from error
        listener = _listen(0, None)
        hint = Phrase(
            "It took port {taken}. Bridges follow; agents set up with a URL need it changed.",
            taken=listener.getsockname()[1],
        )
        notices.append(Notice(code="port", message=message, hint=hint))
    # Inherited by each connection. Without it, a reply's body waits 40 ms for the acknowledgement of its header.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
