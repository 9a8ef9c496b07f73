"""Making a backup ready to take the vault's place: finding its key, checking it, and choosing its next keys."""

import contextlib
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from sqlcipher3 import dbapi2 as sqlcipher

from remory.base.home import Home, move_durably, writing_to
from remory.errors import Damaged, InvalidInput, NeedsPassphrase, RemoryError, WrongKey
from remory.features.backup import archive, catalogue, restore_diff
from remory.features.backup.create import active_memories, refuse_own_file
from remory.features.backup.withdrawals import Withdrawals
from remory.operations.backup import Restored
from remory.operations.vault import Notice
from remory.phrase import Phrase
from remory.store import indexes, os_keyring
from remory.store import keys as key_store
from remory.store.database import Connection, Database, connect, copy_pages, get_meta, set_meta, translated_errors
from remory.store.keyfile import KeyFile, as_recovery_key
from remory.store.os_keyring import KeyringUnusable
from remory.store.schema.migrations import migrate
from remory.store.table import Table
from remory.store.verify.vault import damage_in
from remory.vault.vault import published_token_digests

_KEY_META_NAMES = (key_store.RECOVERY_KEY, key_store.RECOVERY_KEY_SAVED, key_store.FORMER_KEYS)
_MIN_PASSPHRASE = 8
_OTHER_KEYS = Notice(
    code="other_keys",
    message="The vault takes the backup's recovery key, and its passphrase unless REMORY_PASSPHRASE gives one.",
    hint="`remory recovery-key` shows it, and `remory passphrase` sets another passphrase.",
)


class KeyAndFile(NamedTuple):
    key: bytes
    file: KeyFile


class Restoration:
    """Leaves a checked vault and its key file in `ready`. The present vault is only read."""

    def __init__(
        self, home: Home, ready: Home, tables: Sequence[Table], secrets: Sequence[str], open_key: bytes | None
    ) -> None:
        self._home = home
        self._ready = ready
        self._tables = tables
        self._secrets = secrets
        self._present = self._present_keys(open_key)
        self._present_key = self._present.key if self._present else open_key or self._key_in_keyring()
        self._was_open = open_key is not None
        self._keeps_keys = False

    def prepare(self, path: Path, now: int) -> Restored:
        """Unpacks, checks and migrates the backup, and returns what restoring it would change."""
        refuse_own_file(self._home, path)
        self._keys = self._keys_of(path)
        self._present_key = self._present_key or self._keys.key  # it fits if only the key file was lost
        self._unpack(path)
        if damage := damage_in(self._ready.vault, self._keys.key):
            raise Damaged(
                "{path} cannot be restored. {damage}",
                "Nothing was changed. Take another backup.",
                path=path,
                damage=damage,
            )
        if self._keeps_keys and self._present:
            self._take_keys(self._present)
        with closing(Database(self._ready.vault, self._keys.key)) as database:
            migrate(database)
            with database.write() as backup:
                set_meta(backup, catalogue.WAITING, None)
                # Or each restore would be backed up at once, and push out the older backups that are tried next.
                set_meta(backup, catalogue.SCHEDULE_RAN, now)
                result = Restored(created=catalogue.describe(path).created, memories=0, notices=[])
                with contextlib.suppress(RemoryError), self._present_vault() as present:
                    restore_diff.compare(present, backup, result)
        is_read = self.keep_withdrawals(result, now)
        result.notices += restore_diff.notices_for(result, has_unread_vault=self._home.has_vault and not is_read)
        if not self._keeps_keys and self._home.vault.exists():
            result.notices.append(_OTHER_KEYS)
        return result

    def keep_withdrawals(self, result: Restored, now: int) -> bool:
        """Repeats the present vault's erasures and revocations in the copy. False if some could not be read."""
        found, is_read = Withdrawals(), True
        with closing(Database(self._ready.vault, self._keys.key)) as database:
            indexes.rebuild_if_outdated(database)
            with database.write() as backup:
                erasures = (found.read_erased_ids, found.read_erased_messages, found.read_spent_messages)
                for read in (*erasures, found.read_private, found.read_agents):
                    try:
                        with self._present_vault() as present:
                            read(present, backup)
                    except Damaged:
                        is_read = False
                if found.agents is None and self._keeps_keys and self._home.token_digests.exists():
                    found.keep_only_tokens(backup, published_token_digests(self._home))
                found.apply(backup, self._tables, now, result)
                result.memories = active_memories(backup, now)
            database.empty_write_ahead_log()
        return is_read

    def settle_keys(self, passphrase: str | None, result: Restored) -> bytes:
        """Saves the key file so that the vault opens next time, and returns the key. `passphrase` is Remory's own."""
        key, key_file = self._keys
        if (
            not self._keeps_keys
            and passphrase
            and len(passphrase) >= _MIN_PASSPHRASE
            and not as_recovery_key(passphrase)
        ):
            key_file.set_passphrase(key, passphrase)
        if not ((self._keeps_keys and self._was_open) or _put_in_keyring(self._keys) or self._passphrase_is_known()):
            result.notices.append(_needs_passphrase(key_file))
        key_file.save(self._ready.key_file)
        return key

    def _passphrase_is_known(self) -> bool:
        return any(not as_recovery_key(secret) and self._keys.file.open(secret) for secret in self._secrets)

    def _present_keys(self, open_key: bytes | None) -> KeyAndFile | None:
        """Returns the present key and key file, if they can be had. The key file may have outlived its vault."""
        try:
            key_file = KeyFile.load(self._home.key_file)
        except RemoryError:
            return None
        key = open_key or self._unwrap(key_file)
        return KeyAndFile(key, key_file) if key else None

    def _key_in_keyring(self) -> bytes | None:
        """Returns the key of a closed vault whose key file is lost."""
        with contextlib.suppress(RemoryError):
            return key_store.Keys(self._home).key_from_keyring(may_prompt=False)
        return None

    def _unwrap(self, key_file: KeyFile) -> bytes | None:
        for secret in self._secrets:
            if key := key_file.open(secret):
                return key
        with contextlib.suppress(KeyringUnusable):
            return os_keyring.read_key(key_file.vault_id, may_prompt=False) if key_file.in_keyring else None
        return None

    def _keys_of(self, path: Path) -> KeyAndFile:
        if path.name == self._home.vault.name and os.path.isfile(path) and not archive.looks_like_backup(path):  # noqa: PTH113
            raise InvalidInput(
                "{path} is not a Remory backup.", "To restore a vault, name the folder that it is in.", path=path
            )
        if not os.path.isdir(path):  # noqa: PTH112 (it raises nothing)
            key_file = archive.read_header(path).key_file
        elif (copy := Home(path, self._home.models)).vault.is_file():
            key_file = KeyFile.load(copy.key_file)
        else:
            raise InvalidInput("{path} is a folder, with no vault in it.", "Name one of the backups in it.", path=path)
        if key := self._known_key(key_file.vault_id):
            self._keeps_keys = True
        elif not (key := self._unwrap(key_file)):
            wanted = "the recovery key" + (", or the passphrase," if key_file.passphrase else "")
            hint = Phrase(
                "Give {wanted} that the vault had then: type it, pipe it in, or set REMORY_PASSPHRASE to it.",
                wanted=wanted,
            )
            if self._secrets:
                raise WrongKey(
                    Phrase("Wrong passphrase or recovery key for {path}. Nothing was changed.", path=path), hint
                )
            raise NeedsPassphrase(Phrase("The key of {path} is not on this computer.", path=path), hint)
        return KeyAndFile(key, key_file)

    def _known_key(self, vault_id: str) -> bytes | None:
        if self._present and self._present.file.vault_id == vault_id:
            return self._present.key
        with contextlib.suppress(RemoryError), self._present_vault() as present:
            return bytes.fromhex(key_store.former_keys(present).get(vault_id, ""))
        return None

    def _unpack(self, path: Path) -> None:
        if not path.is_dir():
            archive.unpack(path, self._keys.key, self._ready.vault)
            return
        with writing_to(self._ready.vault):
            for name in (self._home.vault.name, f"{self._home.vault.name}-wal"):
                if (path / name).exists():
                    (self._ready.folder / name).touch(0o600)
                    with (path / name).open("rb") as source, (self._ready.folder / name).open("wb") as copy:
                        shutil.copyfileobj(source, copy)
                        copy.flush()
                        os.fsync(copy.fileno())
        with translated_errors(path), closing(connect(self._ready.vault, self._keys.key)) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _take_keys(self, present: KeyAndFile) -> None:
        """Gives the backup the present keys, so that no replaced passphrase, key or recovery key comes back."""
        if present.file.vault_id != self._keys.file.vault_id:
            rekeyed = self._ready.folder / "rekeyed.db"
            with translated_errors(rekeyed), closing(connect(self._ready.vault, self._keys.key)) as old:
                copy_pages(old, rekeyed, present.key, present.file.vault_id)
            with writing_to(rekeyed):
                move_durably(rekeyed, self._ready.vault)
            with self._present_vault() as vault:
                values = {name: get_meta(vault, name) for name in _KEY_META_NAMES}
            with closing(Database(self._ready.vault, present.key)) as database, database.write() as connection:
                for name, value in values.items():
                    set_meta(connection, name, value)
        self._keys = present

    @contextmanager
    def _present_vault(self) -> Iterator[Connection]:
        path = self._home.vault
        if not (self._present_key and path.exists() and path.stat().st_size):
            raise Damaged("{path} cannot be read.", path=path)
        try:
            with closing(connect(path, self._present_key)) as connection:
                connection.execute("BEGIN")
                yield connection
        except (sqlcipher.Error, ValueError, TypeError) as error:  # it may be damaged in any way
            raise Damaged("{path} cannot be read.", path=path) from error


def _put_in_keyring(keys: KeyAndFile) -> bool:
    if keys.file.in_keyring:
        with contextlib.suppress(KeyringUnusable):
            os_keyring.store_key(keys.file.vault_id, keys.key, may_prompt=True)
            return True
    return False


def _needs_passphrase(key_file: KeyFile) -> Notice:
    others = ", or a passphrase that was not given," if key_file.passphrase else ""
    return Notice(
        code="needs_passphrase",
        message=Phrase("Only the recovery key{others} opens the restored vault.", others=others),
        hint="Set a passphrase with `remory passphrase`.",
    )
