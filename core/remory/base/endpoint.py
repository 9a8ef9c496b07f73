"""Finding the running engine and sending it a request. Kept light, since bridges import it."""

import http.client
import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit

from filelock import BaseFileLock, FileLock, Timeout

from remory.base.home import Home, write_private

AGENT_HEADER = "X-Remory-Agent"
DIRECTORY_HEADER = "X-Remory-Directory"
DEFAULT_AGENT = "default"
KEEP_ALIVE_SECONDS = 75
"""How long the engine leaves an idle connection open."""
NETWORK_ERRORS = (OSError, http.client.HTTPException)


@dataclass(frozen=True)
class Endpoint:
    """The address, owner's token and process of a running engine, as published in endpoint.json."""

    url: str
    token: str
    pid: int
    launch: str | None = None
    """Tells its starter that this is the engine it started. A Windows venv's Python has another pid than its child."""

    def publish(self, home: Home) -> None:
        write_private(home.endpoint, json.dumps(asdict(self)).encode())

    def connection(self, timeout: float | None = None) -> http.client.HTTPConnection:
        """Returns a connection to the engine.

        http.client ignores proxy variables, so nothing can leave this machine by accident.
        """
        return http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=timeout)

    def headers(self, *, agent: str | None = None, directory: Path | None = None) -> dict[str, str]:
        """Returns a request's headers. With `agent`, the owner's token carries only that agent's rights."""
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        if agent is not None:
            headers[AGENT_HEADER] = quote(agent)
        if directory is not None:
            headers[DIRECTORY_HEADER] = quote(os.fsencode(directory))
        return headers


def claim_home(home: Home) -> BaseFileLock | None:
    """Take the lock that makes this process the only engine, or return None if another holds it."""
    with home.writing():
        lock = FileLock(home.engine_lock, thread_local=False, mode=0o600)
        if not try_lock(lock):
            return None
        # Whatever it says is left over from an engine that was killed.
        home.endpoint.unlink(missing_ok=True)
    return lock


def try_lock(lock: BaseFileLock) -> bool:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    return True


def find_engine(home: Home) -> Endpoint | None:
    """Returns the running engine's endpoint, or None.

    The lock is the proof of life: after a crash, anyone might be listening on the old port.
    """
    if not home.endpoint.exists():
        return None
    if lock := claim_home(home):
        lock.release()
        return None
    try:
        fields = json.loads(home.endpoint.read_bytes())
        return Endpoint(fields["url"], fields["token"], fields["pid"], fields.get("launch"))
    except (OSError, ValueError, KeyError, TypeError):
        return None
