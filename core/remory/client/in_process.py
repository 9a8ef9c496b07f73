"""Reaching the vault as its owner, whether or not Remory is running."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import BaseFileLock

from remory.base.endpoint import Endpoint, claim_home, find_engine
from remory.base.home import Home
from remory.client.http import HttpClient
from remory.errors import Conflict
from remory.models.spawn import embedder_started_early
from remory.operations.base import Operation, ResultT

if TYPE_CHECKING:
    from remory.engine.engine import Engine

_WAIT_SECONDS = 60


class LocalClient:
    """A client for an engine in this process."""

    def __init__(self, engine: "Engine", directory: Path | None = None, agent: str | None = None) -> None:
        from remory.vault.access import Credentials

        self._engine = engine
        self._credentials = Credentials(agent=agent, directory=directory)

    def run(self, request: Operation[ResultT]) -> ResultT:
        return self._engine.run(request, self._credentials)

    def work_before_search(self) -> int:
        return self._engine.work_before_search()

    def acting_as(self, agent: str | None, directory: Path | None) -> "LocalClient":
        return LocalClient(self._engine, directory, agent)


def join_or_claim(home: Home) -> Endpoint | BaseFileLock:
    """Returns the running engine's endpoint, or else the lock that lets this process be the engine.

    It waits out an engine that is still starting, and a command that holds the vault for a moment.
    """
    deadline = time.monotonic() + _WAIT_SECONDS
    while time.monotonic() < deadline:
        if found := find_engine(home) or claim_home(home):
            return found
        time.sleep(0.05)
    raise Conflict("Another Remory command is using {folder}.", "Let it finish, then try again.", folder=home.folder)


@contextmanager
def owner_client(
    home: Home,
    *,
    directory: Path | None = None,
    passphrase: str | None = None,
    opens_vault: bool = True,
) -> Iterator[HttpClient | LocalClient]:
    """Yields a client for the running engine, or else for one that runs in this process meanwhile.

    That one takes `passphrase` in place of REMORY_PASSPHRASE. Without `opens_vault` it leaves the vault closed, or
    missing.
    """
    found = join_or_claim(home)
    if isinstance(found, Endpoint):
        yield HttpClient(found, directory=directory)
        return
    with ExitStack() as stack:
        stack.callback(found.release)
        with embedder_started_early(home.models) if opens_vault else nullcontext():
            from remory.engine.engine import Engine  # slow to import, and unused when an engine is running

            engine = Engine(home, passphrase=passphrase)
            stack.callback(engine.close)
            if not opens_vault:
                engine.recover()
            elif problem := engine.start():
                raise problem
        yield LocalClient(engine, directory)
