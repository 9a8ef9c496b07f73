"""One tray app for each data folder, and asking it to show a window or to quit.

A lock marks the first app. Another process asks by leaving a file, which the app takes away as it acts.
Unlike a socket, neither limits the path's length, and the folder's permissions guard both.
"""

import time
from collections.abc import Callable
from typing import Literal

from filelock import BaseFileLock, FileLock

from remory.base.endpoint import try_lock
from remory.base.home import Home
from remory.errors import Unreachable

Request = Literal["show-window", "show-box", "quit-app"]

_TIMEOUT_SECONDS = 60


def claim_or_show_window(
    home: Home, *, cancelled: Callable[[], bool], left: Request | None = None
) -> BaseFileLock | None:
    """Return the lock that makes this the only app, or None once the running one has shown its window, or has taken
    the request that was `left` already.

    An app that is quitting does not answer, and this one then takes its place.
    """
    lock = _lock(home)
    with home.writing():
        if not try_lock(lock):
            if not left:
                leave_request(home, left := "show-window")
            _wait_until(lambda: not (home.folder / left).exists() or cancelled() or try_lock(lock))
    if not lock.is_locked:
        return None
    take_request(home, "quit-app")  # it was meant for an earlier app
    return lock


def quit_app(home: Home) -> bool:
    """Asks the app to quit and waits for it. Returns whether one was running."""
    if not home.folder.is_dir():
        return False
    lock = _lock(home)

    def has_gone() -> bool:
        leave_request(home, "quit-app")  # each time, since an app that is just starting discards it
        return try_lock(lock)

    with home.writing():
        if was_running := not try_lock(lock):
            try:
                _wait_until(has_gone)
            finally:
                take_request(home, "quit-app")
        lock.release()
    return was_running


def leave_request(home: Home, request: Request) -> None:
    with home.writing():
        (home.folder / request).touch(mode=0o600)


def take_request(home: Home, request: Request) -> bool:
    """Removes the request's file. Returns whether it was there."""
    try:
        (home.folder / request).unlink()
    except OSError:
        return False
    return True


def _wait_until(has_answered: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    while not has_answered():
        if time.monotonic() > deadline:
            raise Unreachable("Remory is already running but does not answer.", "End it, then start it again.")
        time.sleep(0.02)


def _lock(home: Home) -> BaseFileLock:
    return FileLock(home.folder / "app.lock", mode=0o600)
