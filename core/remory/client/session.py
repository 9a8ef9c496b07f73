"""`remory.open`, and the vault that it returns, reached through the running app or an engine of the script's own."""

import os
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from remory.base.endpoint import find_engine
from remory.base.home import Home
from remory.client.http import Client, HttpClient
from remory.client.in_process import LocalClient, owner_client
from remory.client.launch import ensure_engine
from remory.client.method_calls import StrPath, full_paths
from remory.client.methods import Methods
from remory.errors import Conflict, InvalidInput, Locked, NeedsPassphrase, RemoryError
from remory.operations.base import Operation, ResultT
from remory.operations.fields import check_agent_name
from remory.operations.vault import CreateVault, State, Unlock

_STOP_SECONDS = 60
_embedding = threading.Lock()

_POLL_SECONDS = 0.05


@dataclass
class _Embedded:
    client: LocalClient
    resources: ExitStack
    users: int = 0


_embedded: dict[Path, _Embedded] = {}


def open(
    folder: StrPath | None = None,
    *,
    passphrase: str | None = None,
    agent: str | None = None,
    directory: StrPath | None = None,
    share: bool = False,
) -> "Remory":
    """Open a vault, and create it if need be. Use the result in a `with` statement, or close it.

    Args:
        folder: The data folder; by default the app's own, or REMORY_HOME.
        passphrase: In place of the OS keyring or REMORY_PASSPHRASE. A running, unlocked app does not ask for it.
        agent: Act as this agent, with only its rights. By default the caller is the owner.
        directory: A project's folder, whose scope becomes the default one.
        share: If the app is not running, start an engine that agents and other programs can use meanwhile.
    """
    try:
        agent = None if agent is None else check_agent_name(agent)
    except ValueError as error:
        raise InvalidInput(
            "Cannot act as {agent!r}: {error}.", "Try a name such as my-script.", agent=agent, error=error
        ) from None
    return Remory(_home(folder), passphrase, agent, None if directory is None else _folder(directory), share)


class Remory(Methods):
    """A vault, with a method for each operation. Safe to share between threads. Refusals are `RemoryError`s."""

    def __init__(
        self, home: Home, passphrase: str | None, agent: str | None, directory: Path | None, share: bool
    ) -> None:
        self._home = home
        self._passphrase = passphrase
        self._agent = agent
        self._directory = directory
        self._share = share
        self._connecting = threading.Lock()
        self._resources = ExitStack()
        self._client: Client | None = self._connect()

    def run(self, request: Operation[ResultT]) -> ResultT:
        """Run an operation that was built from `remory.operations`."""
        with self._connecting:
            if self._client is None:
                raise Conflict("This vault has been closed.", "Call `remory.open` again.")
            # Once an engine has gone, anyone might be listening on its port.
            if isinstance(self._client, HttpClient) and find_engine(self._home) != self._client.endpoint:
                self._resources.close()
                self._client = self._connect()
            client = self._client
        return client.run(request)

    def settle(self, timeout: float | None = None) -> bool:
        """Wait for background work, such as embedding. Returns False if some remains after `timeout` seconds."""
        started = time.monotonic()
        while self.status().pending_jobs:
            if timeout is not None and time.monotonic() - started >= timeout:
                return False
            time.sleep(_POLL_SECONDS)
        return True

    def close(self) -> None:
        """Stop the engine, if it was started for this. Work that remains is taken up at the next start."""
        with self._connecting:
            self._client = None
            self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _connect(self) -> Client:
        with ExitStack() as resources:
            reach = _shared_engine if self._share else _embedded_engine
            owner = resources.enter_context(reach(self._home, self._passphrase))
            _require_open(owner, self._passphrase)
            self._resources = resources.pop_all()
        return owner.acting_as(self._agent, self._directory)


def _require_open(owner: Client, passphrase: str | None) -> None:
    """Unlocks the vault or raises the reason. The owner's own lock is no error, so a script can call `unlock`."""
    state = owner.run(State())
    if state.state == "open" or state.locked_by_owner:
        return
    if passphrase and state.state == "locked":
        owner.run(Unlock.parse({"secret": passphrase}))
    elif state.code == NeedsPassphrase.code:
        raise NeedsPassphrase(state.problem or "", "Pass `passphrase` to remory.open, or set REMORY_PASSPHRASE.")
    elif state.code != Locked.code:
        raise RemoryError.from_json({"error": {"code": state.code, "message": state.problem, "hint": state.hint}})


@contextmanager
def _embedded_engine(home: Home, passphrase: str | None) -> Iterator[HttpClient | LocalClient]:
    """Yields a client for the running engine, or else for one in this process.

    All who open a folder in this process share that one, or they would wait for each other's lock.
    """
    with _embedding:
        if (engine := _embedded.get(home.folder)) is None:
            resources = ExitStack()
            client = resources.enter_context(owner_client(home, passphrase=passphrase))
            if isinstance(client, LocalClient):
                engine = _embedded[home.folder] = _Embedded(client, resources)
        if engine:
            engine.users += 1
    if engine is None:
        with resources:
            yield client
        return
    try:
        yield engine.client
    finally:
        with _embedding:
            engine.users -= 1
            if not engine.users:
                _embedded.pop(home.folder).resources.close()


@contextmanager
def _shared_engine(home: Home, passphrase: str | None) -> Iterator[HttpClient | LocalClient]:
    """Yields a client for the running engine, or else for one in a child process that ends with this one."""
    if home.folder in _embedded:
        with _embedded_engine(home, passphrase) as embedded:
            yield embedded
        return
    if passphrase and not home.vault.exists():
        # An engine in another process would not know of the passphrase, and turn to the keyring.
        with owner_client(home, opens_vault=False) as owner:
            if owner.run(State()).state == "new":
                owner.run(CreateVault.parse({"passphrase": passphrase}))
    launched = ensure_engine(home, tied=True)
    try:
        yield HttpClient(launched.endpoint)
    finally:
        if launched.process and launched.process.stdin:
            launched.process.stdin.close()
            try:
                launched.process.wait(_STOP_SECONDS)
            except subprocess.TimeoutExpired:
                launched.process.kill()


def _folder(given: StrPath) -> Path:
    if not isinstance(path := full_paths(given), str) or not path or "\0" in path:
        raise InvalidInput("{path!r} is not a folder's path.", "Name a folder, or leave it out.", path=given)
    return Path(path).resolve()


def _home(folder: StrPath | None) -> Home:
    usual = Home.from_environment()
    if folder is None:
        return replace(usual, folder=usual.folder.resolve())
    data = _folder(folder)
    return Home(data, usual.models if os.environ.get("REMORY_MODELS") else data / "models")
