"""Creating a vault, and finding the key that opens it. There is never a new key while a vault exists."""

import contextlib
import json
import logging
import os
import time
from pathlib import Path

from remory.base.home import Home, move_durably, write_private
from remory.errors import Damaged, NeedsPassphrase, NewerVault, StorageError, WrongKey
from remory.store import os_keyring
from remory.store.database import (
    Connection,
    Database,
    connect,
    get_meta,
    id_of,
    require_file,
    set_meta,
    translated_errors,
)
from remory.store.journal import JOURNAL_KEY
from remory.store.keyfile import KeyFile, new_recovery_key
from remory.store.os_keyring import KeyringUnusable
from remory.store.schema.migrations import migrate

RECOVERY_KEY = "recovery_key"
RECOVERY_KEY_SAVED = "recovery_key_saved"
FORMER_KEYS = "former_keys"
_ID_BYTES = 16

log = logging.getLogger(__name__)


def new_key_and_id() -> tuple[bytes, bytes]:
    return os.urandom(32), os.urandom(_ID_BYTES)


def create_vault(home: Home, passphrase: str | None, *, may_prompt: bool) -> bytes:
    """Creates a vault and returns its key. The file takes its name last, so an interruption leaves no vault."""
    (key, salt), recovery_key = new_key_and_id(), new_recovery_key()
    key_file = KeyFile.create(salt.hex(), key, recovery_key, in_keyring=passphrase is None)
    if passphrase is not None:
        key_file.set_passphrase(key, passphrase)
    else:
        try:
            os_keyring.store_key(key_file.vault_id, key, may_prompt=may_prompt)
        except KeyringUnusable as reason:
            raise NeedsPassphrase(
                "There is no vault yet, and nowhere to keep its key: {reason}.",
                "Choose a passphrase with `remory init --passphrase`, or set REMORY_PASSPHRASE.",
                reason=reason,
            ) from reason
    _set_aside(home.key_file)  # of a creation that was cut off
    _write_empty_vault(home.draft, key, salt, recovery_key)
    key_file.save(home.key_file)
    move_durably(home.draft, home.vault)
    return key


def _write_empty_vault(path: Path, key: bytes, salt: bytes, recovery_key: str) -> None:
    for leftover in path.parent.glob(f"{path.name}*"):
        leftover.unlink()
    write_private(path, b"")  # SQLite gives the log the same permissions
    with translated_errors(path), contextlib.closing(connect(path, key, salt)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
    with contextlib.closing(Database(path, key)) as database:
        migrate(database)
        with database.write() as connection:
            set_meta(connection, JOURNAL_KEY, os.urandom(32))
            set_meta(connection, RECOVERY_KEY, recovery_key)
        database.empty_write_ahead_log()


def _set_aside(path: Path) -> None:
    if path.exists():
        path.rename(path.with_name(f"old-{time.time_ns()}-{path.name}"))


def vault_id(home: Home) -> str:
    """Returns SQLCipher's salt, which starts the file in the clear and so finds the keyring entry by itself."""
    require_file(home.vault)
    try:
        with home.vault.open("rb") as file:
            salt = file.read(_ID_BYTES)
    except OSError as error:
        raise StorageError(
            "Cannot read {path}: {reason}.", "Check its permissions.", path=home.vault, reason=error.strerror
        ) from error
    if len(salt) < _ID_BYTES or salt.startswith(b"SQLite format"):
        raise Damaged(
            "{path} is not a Remory vault.",
            "Put it back, or run `remory backups` and `remory restore FILE`. To start afresh, move {folder} away.",
            path=home.vault,
            folder=home.folder,
        )
    return salt.hex()


class Keys:
    """The keys of an existing vault. Make one only while the vault is closed: closing any handle on the file would
    release this process's SQLite locks."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._vault_id = vault_id(home)

    def key_from_keyring(self, *, may_prompt: bool) -> bytes:
        unreadable = None
        try:
            in_keyring = self._key_file().in_keyring
        except Damaged as error:
            in_keyring, unreadable = True, error
        if not in_keyring:
            raise NeedsPassphrase(
                "The vault is locked with a passphrase.", "Run `remory unlock`, or set REMORY_PASSPHRASE."
            )
        try:
            return os_keyring.read_key(self._vault_id, may_prompt=may_prompt)
        except KeyringUnusable as reason:
            raise unreadable or NeedsPassphrase(
                "The vault is locked: {reason}.",
                "Run `remory unlock`; without the keyring it takes the recovery key.",
                reason=reason,
            ) from reason

    def key_from_secret(self, secret: str) -> bytes:
        key_file = self._key_file()
        if key := key_file.open(secret):
            return key
        if key_file.passphrase:
            raise WrongKey(
                "Wrong passphrase or recovery key.", "Check it, and REMORY_PASSPHRASE if that is set, and try again."
            )
        raise WrongKey(
            "Wrong recovery key; this vault has no passphrase.", "The key is 8 groups of 4 letters and digits."
        )

    def restore_keyring_entry(self, key: bytes) -> None:
        if self._key_file().in_keyring:
            try:
                os_keyring.store_key(self._vault_id, key, may_prompt=True)
            except KeyringUnusable as reason:
                log.warning("The key was not put back, as %s. Set a passphrase with `remory passphrase`.", reason)

    def repair_key_file(self, database: Database, key: bytes) -> None:
        """Writes a missing or damaged key file again, so that the recovery key works."""
        try:
            self._key_file()
        except Damaged:
            with database.read() as connection:
                recovery_key = get_meta(connection, RECOVERY_KEY)
            _set_aside(self._home.key_file)
            KeyFile.create(self._vault_id, key, recovery_key, in_keyring=True).save(self._home.key_file)
            log.warning("The key file was missing or damaged, and has been written again without a passphrase.")

    def set_passphrase(self, key: bytes, passphrase: str) -> None:
        key_file = self._key_file()
        key_file.set_passphrase(key, passphrase)
        key_file.save(self._home.key_file)

    def _key_file(self) -> KeyFile:
        key_file = KeyFile.load(self._home.key_file)
        if key_file.vault_id != self._vault_id:
            raise Damaged(
                "{key_file} belongs to another vault, or the start of {vault} is damaged.",
                "Run `remory restore FILE`, or put back both files from one copy of the data folder.",
                key_file=self._home.key_file,
                vault=self._home.vault,
            )
        return key_file


def verified_key_file(home: Home, connection: Connection, key: bytes) -> KeyFile:
    """A key file that the recovery key is seen to open, whatever has become of the one on disk."""
    recovery_key, own_id = get_meta(connection, RECOVERY_KEY), id_of(connection)
    with contextlib.suppress(Damaged):
        found = KeyFile.load(home.key_file)
        if found.vault_id == own_id:
            if found.recovery.open(recovery_key.replace("-", ""), own_id) != key:
                found.recovery = KeyFile.create(own_id, key, recovery_key, in_keyring=False).recovery
            return found
    return KeyFile.create(own_id, key, recovery_key, in_keyring=True)


def former_keys(connection: Connection) -> dict[str, str]:
    """Returns the keys from before each rotation, by vault id, in hexadecimal. They open older backups."""
    return dict(json.loads(get_meta(connection, FORMER_KEYS) or "{}"))


def has_passphrase(home: Home) -> bool:
    try:
        return KeyFile.load(home.key_file).passphrase is not None
    except (Damaged, NewerVault):
        return False
