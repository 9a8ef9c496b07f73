"""One request to the running engine over a bare socket, for processes that have no time to import an HTTP client."""
# ruff: noqa: PTH110, PTH118, PTH123

import json
import os
import select
import socket
import sys
from collections.abc import Callable

from remory.base import locations

_PATIENCE_SECONDS = 10


def ask_engine(
    folder: str,
    path: str,
    body: bytes,
    *,
    directory: str,
    agent: str | None = None,
    if_slow: Callable[[], None] | None = None,
) -> dict[str, object]:
    """Posts JSON, and returns the engine's answer or refusal. That is empty if no engine is running."""
    if not _engine_lives(folder):
        return {}
    with open(os.path.join(folder, locations.ENDPOINT), "rb") as file:
        endpoint = json.load(file)
    port = int(endpoint["url"].rpartition(":")[2])
    acting = "" if agent is None else f"X-Remory-Agent: {_quoted(agent)}\r\n"
    head = (
        f"POST {path} HTTP/1.0\r\nHost: 127.0.0.1:{port}\r\nAuthorization: Bearer {endpoint['token']}\r\n"
        f"{acting}X-Remory-Directory: {_quoted(directory)}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    with socket.socket() as connection:
        connection.connect(("127.0.0.1", port))
        connection.sendall(head.encode() + body)
        if if_slow and not select.select([connection], [], [], _PATIENCE_SECONDS)[0]:
            if_slow()
        reply = b"".join(iter(lambda: connection.recv(1 << 16), b""))
    return dict(json.loads(reply.partition(b"\r\n\r\n")[2]))


def _quoted(text: str) -> str:
    return "".join(f"%{byte:02X}" for byte in os.fsencode(text))


def _engine_lives(folder: str) -> bool:
    """Whether an engine holds the lock. After a crash, anyone might be listening on the old port."""
    if not os.path.exists(os.path.join(folder, locations.ENDPOINT)):
        return False
    if sys.platform == "win32":
        from remory.base.endpoint import find_engine
        from remory.base.home import Home

        return find_engine(Home.from_environment()) is not None
    import fcntl

    with open(os.path.join(folder, locations.ENGINE_LOCK), "rb") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)  # shared, or two hooks would take each other for it
        except BlockingIOError:
            return True
    return False
