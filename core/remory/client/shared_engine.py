"""The engine behind `remory.open`."""

import subprocess
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from remory.base.home import Home
from remory.client.http import HttpClient
from remory.client.in_process import LocalClient, owner_client
from remory.client.launch import ensure_engine
from remory.operations.vault import CreateVault, State

_STOP_SECONDS = 60


@dataclass
class _Embedded:
    client: LocalClient
    resources: ExitStack
    users: int = 0


_embedded: dict[Path, _Embedded] = {}
_embedding = threading.Lock()


@contextmanager
def any_engine(home: Home, passphrase: str | None) -> Iterator[HttpClient | LocalClient]:
    """The running one, or one in this process. All who open a folder here share that, or they would wait for each
    other's lock."""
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
def serving_engine(home: Home, passphrase: str | None) -> Iterator[HttpClient | LocalClient]:
    """The running one, or one in a process that ends with this one."""
    if home.folder in _embedded:
        with any_engine(home, passphrase) as embedded:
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
