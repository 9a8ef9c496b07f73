"""`remory hook`: pass a client's event to the running engine, and print the answer.

It runs on every prompt, so it imports next to nothing. Whatever happens it exits 0, since 2 would discard the prompt.
"""

import contextlib
import json
import os
import sys
import threading
import time

from remory.agents.bare_http import ask_engine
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
        body = json.dumps({"client": client, "event": event}, ensure_ascii=False).encode(errors="replace")
        answer = ask_engine(self._folder, "/api/hook", body, directory=_directory(event), agent=agent)
        if output := answer.get("output"):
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
