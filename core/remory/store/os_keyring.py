"""The vault's key in the operating system's keyring."""

import contextlib
import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import quote

from remory.phrase import Phrase

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

_SERVICE = "Remory"
_TIMEOUT_SECONDS = 20.0
# These keep nothing, or keep it in a plain file.
_UNSAFE_BACKENDS = ("keyring.backends.fail", "keyring.backends.null", "keyring.backends.chainer", "keyrings.alt")

_Answer = TypeVar("_Answer")


class KeyringUnusable(Exception):
    """The keyring cannot serve. The text completes a sentence, such as "the keyring is locked"."""

    def __str__(self) -> str:
        return Phrase(self.args[0])


def read_key(vault_id: str, *, may_prompt: bool) -> bytes:
    stored = _ask(lambda backend: backend.get_password(_SERVICE, vault_id), may_prompt)
    with contextlib.suppress(ValueError):
        if len(key := bytes.fromhex(stored or "")) == 32:
            return key
    raise KeyringUnusable("the keyring does not hold this vault's key")


def store_key(vault_id: str, key: bytes, *, may_prompt: bool) -> None:
    def store(backend: "KeyringBackend") -> str | None:
        backend.set_password(_SERVICE, vault_id, key.hex())
        return backend.get_password(_SERVICE, vault_id)

    if _ask(store, may_prompt) != key.hex():
        raise KeyringUnusable("the keyring did not keep the key")


def delete_key(vault_id: str, *, may_prompt: bool) -> None:
    _ask(lambda backend: backend.delete_password(_SERVICE, vault_id), may_prompt)


def _ask(question: Callable[["KeyringBackend"], _Answer], may_prompt: bool) -> _Answer:
    """Calls the keyring, with a time limit unless it may prompt, since a person may take any time."""
    answer: Future[_Answer] = Future()

    def run() -> None:
        try:
            with _backend(may_prompt) as backend:
                answer.set_result(question(backend))
        except KeyringUnusable as reason:
            answer.set_exception(reason)

    if may_prompt:
        run()
    else:
        threading.Thread(target=run, name="keyring", daemon=True).start()
    if not wait([answer], _TIMEOUT_SECONDS).done:
        raise KeyringUnusable("the keyring does not answer")
    return answer.result()


@contextlib.contextmanager
def _backend(may_prompt: bool) -> Iterator["KeyringBackend"]:
    try:
        backend = _find_backend()
        if not may_prompt and _would_prompt(backend):
            raise KeyringUnusable("the keyring is locked")
        yield backend
    except KeyringUnusable:
        raise
    except Exception as error:  # each backend has errors of its own, D-Bus's among them
        raise KeyringUnusable(f"the keyring failed ({error or type(error).__name__})") from error


def _find_backend() -> "KeyringBackend":
    import keyring.backend
    import keyring.core

    _find_session_bus()
    # The list is cached, and a keyring may have started since the last look.
    all_backends: Any = keyring.backend.get_all_keyring
    with contextlib.suppress(KeyError):
        all_backends.reset()
    chosen = keyring.core.load_env() or keyring.core.load_config()
    candidates = [chosen] if chosen else sorted(all_backends(), key=keyring.backend.by_priority, reverse=True)
    for backend in candidates:
        if not type(backend).__module__.startswith(_UNSAFE_BACKENDS):
            return backend
    raise KeyringUnusable("this system has no usable keyring")


def _find_session_bus() -> None:
    """Sets D-Bus's address if it is missing: MCP clients start a bridge with most of the environment stripped."""
    if sys.platform == "linux" and "DBUS_SESSION_BUS_ADDRESS" not in os.environ:
        bus = Path(os.environ.get("XDG_RUNTIME_DIR") or f"/run/user/{os.getuid()}", "bus")
        with contextlib.suppress(OSError):
            if bus.is_socket() and bus.stat().st_uid == os.getuid():
                os.environ["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={quote(str(bus))}"


def _would_prompt(backend: "KeyringBackend") -> bool:
    if type(backend).__module__ != "keyring.backends.SecretService":
        return False
    import secretstorage

    with contextlib.closing(secretstorage.dbus_init()) as bus:
        try:
            return secretstorage.Collection(bus).is_locked()
        except secretstorage.ItemNotFoundException:
            raise KeyringUnusable("the keyring has not been set up") from None
