"""A hook's way to the engine. `endpoint` does the same with libraries that take longer to import than a hook has."""
# ruff: noqa: PTH110, PTH118, PTH123

import json
import os
import socket
import sys

from remory.base import locations


def ask_engine(folder: str, request: object, agent: str, directory: str) -> object:
    """The `output` of the hook operation. None if no engine is running, or if it refuses."""
    if not _engine_lives(folder):
        return None
    with open(os.path.join(folder, locations.ENDPOINT), "rb") as file:
        endpoint = json.load(file)
    port = int(endpoint["url"].rpartition(":")[2])
    body = json.dumps(request, ensure_ascii=False).encode(errors="replace")
    head = (
        f"POST /api/hook HTTP/1.0\r\nHost: 127.0.0.1:{port}\r\nAuthorization: Bearer {endpoint['token']}\r\n"
        f"X-Remory-Agent: {_quoted(agent)}\r\nX-Remory-Directory: {_quoted(directory)}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    with socket.socket() as connection:
        connection.connect(("127.0.0.1", port))
        connection.sendall(head.encode() + body)
        reply = b"".join(iter(lambda: connection.recv(1 << 16), b""))
    return json.loads(reply.partition(b"\r\n\r\n")[2]).get("output")


def _quoted(text: str) -> str:
    return "".join(f"%{byte:02X}" for byte in os.fsencode(text))


def _engine_lives(folder: str) -> bool:
    """The lock is the proof of life: after a crash, anyone might be listening on the old port."""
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
