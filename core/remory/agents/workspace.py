"""The folder that a bridge's client works in. Some clients start a server in the home folder, or in `/`."""

import threading
from collections.abc import Callable
from pathlib import Path

from remory.base.roots import LIST_ROOTS, ROOTS_CHANGED, WAIT_SECONDS, folder_among, offers_roots


class Workspace:
    """Follows the client's roots. A folder that `is_given` holds until the client says that they have changed."""

    def __init__(self, started_in: Path | None, send: Callable[[object], None], *, is_given: bool) -> None:
        self._started_in = self._folder = started_in
        self._send = send
        self._is_given = is_given
        self._is_due = False
        self._times_asked = 0
        self._settled = threading.Event()
        self._settled.set()

    def folder(self) -> Path | None:
        """Waits for an answer that is on its way, so that the first call has its project too."""
        if not self._settled.wait(WAIT_SECONDS):
            self.stop_waiting()
        return self._folder

    def stop_waiting(self) -> None:
        self._settled.set()

    def hear(self, message: object) -> None:
        """Takes note of one message from the client, and asks for its roots when they are due."""
        if not isinstance(message, dict):
            return
        method = message.get("method")
        if method == "initialize":
            self._is_due = offers_roots(message) and not self._is_given
        elif method == ROOTS_CHANGED or (self._is_due and method in ("notifications/initialized", "tools/call")):
            self._is_due = False
            self._times_asked += 1
            self._settled.clear()
            self._send({"jsonrpc": "2.0", "id": f"roots-{self._times_asked}", "method": LIST_ROOTS})
        elif method is None and message.get("id") == f"roots-{self._times_asked}":
            self._folder = folder_among(message.get("result"), self._started_in)
            self._settled.set()
