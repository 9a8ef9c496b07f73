"""Starting an engine in another process."""

import contextlib
import os
import subprocess
import sys
import threading
import time
from dataclasses import dataclass

from filelock import FileLock

from remory.base.endpoint import Endpoint, find_engine
from remory.base.home import Home
from remory.errors import StorageError, Unreachable

TIED_FLAG = "--tied"
LAUNCH_VARIABLE = "REMORY_LAUNCH"
_START_SECONDS = 90
_TURN_SECONDS = 30


@dataclass(frozen=True)
class Launched:
    endpoint: Endpoint
    process: "subprocess.Popen[bytes] | None"
    """None where a running engine was joined. A tied engine lives for as long as this process's stdin is open."""


def ensure_engine(home: Home, *, tied: bool = False) -> Launched:
    """Join the running engine, or start one: detached, or `tied` so that it ends with this process, however that ends.

    An engine started here never prompts. If it cannot open the vault it serves all the same, as new or locked.
    """
    if endpoint := find_engine(home):
        return Launched(endpoint, None)
    home.create()
    with contextlib.ExitStack() as turn:
        # Those who start together take turns, or each would launch an engine only to see it lose.
        with contextlib.suppress(OSError):  # it is only a saving, and `_spawn` names what is wrong
            turn.enter_context(FileLock(home.starting_lock, timeout=_TURN_SECONDS, mode=0o600))
        endpoint = find_engine(home)
        return Launched(endpoint, None) if endpoint else _start(home, tied)


def _start(home: Home, tied: bool) -> Launched:
    log_start = home.log.stat().st_size if home.log.exists() else 0
    launch = os.urandom(8).hex()
    process = _spawn(home, tied, launch)
    deadline = time.monotonic() + _START_SECONDS
    while time.monotonic() < deadline:
        if (endpoint := find_engine(home)) and endpoint.launch == launch:
            return Launched(endpoint, process)
        if process.poll() is not None:
            _release(process)
            if endpoint := find_engine(home):
                return Launched(endpoint, None)
            raise Unreachable(
                "Remory did not start. {reason}",
                "The log is {log}.",
                reason=_last_log_line(home, log_start),
                log=home.log,
            )
        time.sleep(0.03)
    process.kill()
    _release(process)
    raise Unreachable(
        "Remory did not start within {seconds} seconds.", "Run `remory serve` to see why.", seconds=_START_SECONDS
    )


def _spawn(home: Home, tied: bool, launch: str) -> "subprocess.Popen[bytes]":
    try:
        log = os.open(home.log, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    except OSError as error:
        raise StorageError(
            "Cannot write {path}: {reason}.", "Check its permissions.", path=home.log, reason=error.strerror
        ) from error
    try:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "remory.server", *([TIED_FLAG] if tied else [])],
            stdin=subprocess.PIPE if tied else subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd=home.folder,
            env={
                **os.environ,
                "REMORY_HOME": str(home.folder),
                "REMORY_MODELS": str(home.models),
                LAUNCH_VARIABLE: launch,
            },
            start_new_session=True,
            # With no console at all, a Windows venv's Python would open a visible one for its child.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    finally:
        os.close(log)
    threading.Thread(target=process.wait, name="reap-engine", daemon=True).start()
    return process


def _release(process: "subprocess.Popen[bytes]") -> None:
    if process.stdin:
        process.stdin.close()


def _last_log_line(home: Home, start: int) -> str:
    lines = home.log.read_bytes()[start:].decode(errors="replace").strip().splitlines()
    return lines[-1] if lines else ""
