"""`remory hook`: pass a client's event to the running engine, and print the answer.

It runs on every prompt, so it imports next to nothing. Whatever happens it exits 0, since 2 would discard the prompt.
"""
# ruff: noqa: PTH110, PTH118, PTH123

import contextlib
import json
import os
import socket
import sys
import threading
import time

from remory.base import locations
from remory.base.hook_events import STEPS, timeout_seconds, unheard_marker
from remory.base.limits import MAX_REQUEST_BYTES

_SWITCH = "REMORY_HOOKS"
_OFF = ("0", "off", "false", "no")
_USAGE = f"Usage: remory hook {'|'.join(STEPS)} [--agent NAME] [--env NAME=VALUE], with JSON on standard input.\n"
_END_SECONDS = 0.7  # Codex allows a second. The engine finishes the handoff without us.
_PARSES_BEFORE_THE_END = 8


def run_hook(arguments: list[str]) -> None:
    """Answers one event, then ends the process, since the working thread may be stuck on input or the engine."""
    try:
        hook = _Hook(_set_variables(arguments))
        threading.Thread(target=hook.run, daemon=True).start()
        if answer := hook.wait():
            sys.stdout.write(answer)
            sys.stdout.flush()
    finally:
        os._exit(0)


def _set_variables(arguments: list[str]) -> list[str]:
    """Applies each `--env NAME=VALUE` at the end, for shells that cannot set one, and returns the rest."""
    while arguments[-2:-1] == ["--env"]:
        name, _, value = arguments[-1].partition("=")
        os.environ[name] = value
        arguments = arguments[:-2]
    return arguments


class _Hook:
    def __init__(self, arguments: list[str]) -> None:
        self._started = time.monotonic()
        self._arguments = arguments
        self._folder = locations.data_folder()
        self._seconds = timeout_seconds(self._folder)
        self._has_event = threading.Event()
        self._is_done = threading.Event()
        self._answer = ""

    def wait(self) -> str:
        for stage in (self._has_event, self._is_done):
            stage.wait(self._started + self._seconds - time.monotonic())
        return self._answer

    def run(self) -> None:
        try:
            self._relay()
        except Exception as error:
            # Its text could quote the prompt.
            os.write(2, f"Remory's hook gave up ({type(error).__name__}).\n".encode())
        finally:
            self._has_event.set()
            self._is_done.set()

    def _relay(self) -> None:
        # Read even when there is nothing to do, or the client would write to a closed pipe.
        event = None if os.isatty(0) else _read_event()
        client, agent = _client_and_agent(self._arguments)
        # Cursor also runs the hooks that are set up for Claude Code.
        if client in STEPS and isinstance(event, dict) and (client == "cursor" or "cursor_version" not in event):
            with contextlib.suppress(OSError):
                os.unlink(unheard_marker(self._folder, client))  # noqa: PTH108
        if os.environ.get(_SWITCH, "").strip().lower() in _OFF:
            return
        if client not in STEPS or not isinstance(event, dict):
            os.write(2, _USAGE.encode())
            return
        if not (step := STEPS[client].get(str(event.get("hook_event_name")))):
            return
        if step == "end":
            self._seconds = min(self._seconds, _END_SECONDS)
        self._has_event.set()
        if output := _ask_engine(self._folder, {"client": client, "event": event}, agent, _directory(event)):
            self._answer = json.dumps(output) + "\n"


def _client_and_agent(arguments: list[str]) -> tuple[str, str]:
    """Parses the command line. Both are empty if it is wrong."""
    match [part for argument in arguments for part in argument.split("=", 1)]:
        case [client]:
            return client, client
        case [client, "--agent", agent] | ["--agent", agent, client]:
            return client, agent
    return "", ""


def _read_event() -> object:
    """Reads the event, or None if it is too large or no JSON. It stops at the `}`, as the pipe may stay open."""
    data, size, parses = bytearray(), 0, 0
    while chunk := os.read(0, 1 << 20):
        size += len(chunk)
        if size > MAX_REQUEST_BYTES:
            continue
        data += chunk
        if parses < _PARSES_BEFORE_THE_END and chunk.rstrip(b" \r\n\0").endswith(b"}"):
            parses += 1
            if event := _parsed(data):
                return event
    return _parsed(data)


def _parsed(data: bytearray) -> object:
    try:
        # PowerShell, which some clients pipe through, may add a byte order mark or write UTF-16.
        return json.loads(data.decode(json.detect_encoding(data), "replace"), strict=False)
    except (ValueError, RecursionError):
        return None


def _directory(event: dict[str, object]) -> str:
    match event:
        case {"workspace_roots": [str(root), *_]} if root:
            # Cursor writes a Windows folder as /c:/work.
            return root[1:] if sys.platform == "win32" and root[2:3] == ":" else root
        case {"cwd": str(directory)} if directory:
            return directory
    return os.getcwd()  # noqa: PTH109


def _ask_engine(folder: str, request: object, agent: str, directory: str) -> object:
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
