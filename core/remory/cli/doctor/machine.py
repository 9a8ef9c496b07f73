"""What Remory needs of the machine: a folder, a keyring, a port and file events."""

import contextlib
import errno
import os
import secrets
import shutil
import socket
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

from remory.base.endpoint import find_engine
from remory.base.home import Home
from remory.cli.doctor.findings import Finding, failed, ok, warning
from remory.errors import RemoryError
from remory.server.serve import chosen_port
from remory.store import os_keyring
from remory.store.keyfile import KeyFile
from remory.store.os_keyring import KeyringUnusable

_LOW_SPACE_BYTES = 200_000_000
_EVENT_SECONDS = 10


def check_folder(home: Home) -> Iterator[Finding]:
    name = "data folder"
    nearest = next(folder for folder in (home.folder, *home.folder.parents) if os.path.lexists(folder))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        yield failed(name, f"{nearest} is not a folder that you can write to.", "Mend that, or set REMORY_HOME.")
    elif (free := shutil.disk_usage(nearest).free) < _LOW_SPACE_BYTES:
        yield warning(name, f"The disk of {home.folder} has only {free / 1e6:.0f} MB free.", "Free some space.")
    else:
        yield ok(name, f"{home.folder}, with {free / 1e9:,.1f} GB free.")


def check_keyring(home: Home) -> Iterator[Finding]:
    """Checks the keyring by reading the vault's key or, if it holds none, with a trial entry that is deleted again."""
    name, key_file = "keyring", None
    with contextlib.suppress(RemoryError):  # the vault's check reports a damaged key file
        key_file = KeyFile.load(home.key_file) if home.vault.exists() else None
    try:
        if key_file and key_file.in_keyring:
            os_keyring.read_key(key_file.vault_id, may_prompt=False)
            yield ok(name, "It holds the vault's key.")
        elif key_file or os.environ.get("REMORY_PASSPHRASE"):
            yield ok(name, "Not needed: the vault's key is under a passphrase.")
        else:
            _try_keyring()
            yield ok(name, "It keeps a key and gives it back.")
    except KeyringUnusable as reason:
        message = f"{str(reason)[0].upper()}{str(reason)[1:]}."
        if key_file:
            hint = "Start or unlock the keyring. If the key is gone, `remory unlock` with the recovery key restores it."
            yield failed(name, message, hint)
        else:
            yield warning(name, message, "Start or unlock a keyring, or run `remory init --passphrase`.")


def _try_keyring() -> None:
    entry = f"doctor-{secrets.token_hex(8)}"
    try:
        os_keyring.store_key(entry, secrets.token_bytes(32), may_prompt=False)
    finally:
        with contextlib.suppress(KeyringUnusable):
            os_keyring.delete_key(entry, may_prompt=False)


def check_port(home: Home) -> Iterator[Finding]:
    """Checks that the port can be bound. Whatever else has the port is sent nothing."""
    name, port, running = "port", chosen_port(None), find_engine(home)
    if running and port in (0, urlsplit(running.url).port):
        yield ok(name, f"Remory is listening on {running.url}.")
        return
    obstacle = _obstacle(port)
    remedy = "Stop that program or set REMORY_PORT, then start Remory again."
    if running and obstacle:
        yield warning(name, f"Remory is listening on {running.url}, and not on port {port}: {obstacle}.", remedy)
    elif running:
        yield ok(name, f"Remory is listening on {running.url}.")
    elif obstacle:
        yield failed(name, f"Remory cannot listen on port {port}: {obstacle}.", remedy)
    else:
        yield ok(name, f"Port {port} is free." if port else "Remory will pick a free port.")


def _obstacle(port: int) -> str | None:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        return "another program is using it" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0)
    return None


class _EventFlag(FileSystemEventHandler):
    def __init__(self) -> None:
        self.noticed = threading.Event()

    def on_any_event(self, event: FileSystemEvent) -> None:
        self.noticed.set()


def check_file_events() -> Iterator[Finding]:
    name, handler, observer = "file events", _EventFlag(), Observer()
    with tempfile.TemporaryDirectory(prefix="remory-doctor-") as folder:
        try:
            observer.schedule(handler, folder)
            observer.start()
        except OSError as error:
            yield warning(
                name,
                f"The system will not watch another folder ({error.strerror}), so capture has to poll.",
                "On Linux, raise fs.inotify.max_user_watches and fs.inotify.max_user_instances with sysctl.",
            )
            return
        try:
            Path(folder, "trial").write_bytes(b"trial")
            is_noticed = handler.noticed.wait(_EVENT_SECONDS)
        finally:
            observer.stop()
            observer.join()
    if is_noticed:
        yield ok(name, "A change in a scratch folder was noticed.")
    else:
        yield warning(name, "A change in a scratch folder went unnoticed.", "Keep transcripts on a local disk.")
