"""Telling whether an engine has gone, and making it go."""

import contextlib
import subprocess
import threading
import time
from enum import Enum, auto

from filelock import FileLock, Timeout

from remory.base.endpoint import find_engine
from remory.base.home import Home
from remory.client.http import HttpClient
from remory.client.launch import Launched
from remory.errors import RemoryError
from remory.operations.vault import Shutdown

_STOP_SECONDS = 20


class ProcessState(Enum):
    RUNNING = auto()
    STOPPED = auto()
    CRASHED = auto()


def process_state(home: Home, launched: Launched) -> ProcessState:
    if launched.process:
        status = launched.process.poll()
        return ProcessState.RUNNING if status is None else ProcessState.CRASHED if status else ProcessState.STOPPED
    # A clean stop removes endpoint.json and then frees the lock, so look at them in the opposite order.
    in_use = _is_in_use(home)
    if not home.endpoint.exists():
        return ProcessState.STOPPED
    if not in_use:
        return ProcessState.CRASHED
    return ProcessState.RUNNING if find_engine(home) == launched.endpoint else ProcessState.STOPPED


def shut_down(home: Home, launched: Launched) -> None:
    """Stops the engine and waits until it has gone. One that hangs is killed only if this app started it."""
    if process_state(home, launched) is ProcessState.RUNNING:
        threading.Thread(target=_ask_to_stop, args=[launched], name="shutdown", daemon=True).start()
        if not launched.process:
            _wait_until_free(home, launched)
    if process := launched.process:
        try:
            process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
        if process.stdin:
            process.stdin.close()


def _ask_to_stop(launched: Launched) -> None:
    with contextlib.suppress(RemoryError):
        HttpClient(launched.endpoint).run(Shutdown())


def _wait_until_free(home: Home, launched: Launched) -> None:
    deadline = time.monotonic() + _STOP_SECONDS
    # An agent's bridge may start the next engine at once, and that one is not ours to wait for.
    while _is_in_use(home) and find_engine(home) in (launched.endpoint, None) and time.monotonic() < deadline:
        time.sleep(0.03)


def _is_in_use(home: Home) -> bool:
    """Whether an engine holds the lock. Unlike `find_engine`, this leaves a dead engine's endpoint.json in place."""
    try:
        with FileLock(home.engine_lock, mode=0o600, blocking=False):
            return False
    except Timeout:
        return True
    except OSError:
        return False
