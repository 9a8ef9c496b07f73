"""Changing the vault's key. The copy under the new key gets a new id too, and so its own entry in the keyring."""

import contextlib
import json
from contextlib import closing

from remory.base.home import Home, write_private
from remory.errors import Damaged, NeedsPassphrase, WrongKey
from remory.features.backup.swap import staging_folder, swap_in
from remory.store import keys, os_keyring
from remory.store.database import Database, copy_pages, get_meta, set_meta
from remory.store.keyfile import KeyFile, new_recovery_key
from remory.store.os_keyring import KeyringUnusable
from remory.store.verify.journal_head import saved_head
from remory.store.verify.vault import damage_in


class Rotation:
    """One change of key. The constructor raises for whatever would stop it, while the vault is still open."""

    def __init__(self, home: Home, old_key: bytes, passphrase: str | None, *, renew_recovery_key: bool) -> None:
        self._home, self._old_key = home, old_key
        self._old = KeyFile.load(home.key_file)
        self._passphrase = passphrase if self._old.passphrase else None
        self.recovery_key = new_recovery_key() if renew_recovery_key else None
        self.key, salt = keys.new_key_and_id()
        self._id = salt.hex()
        if self._old.passphrase:
            hint = "Give the present one. `remory passphrase` replaces one that is forgotten."
            if not passphrase:
                raise NeedsPassphrase("The new key is kept under the passphrase, so that is needed.", hint)
            if self._old.passphrase.open(passphrase, self._old.vault_id) != old_key:
                raise WrongKey("Wrong passphrase. The key was not changed.", hint)
        if self._old.in_keyring:
            try:
                os_keyring.store_key(self._id, self.key, may_prompt=True)
            except KeyringUnusable as reason:
                if not self._passphrase:
                    raise NeedsPassphrase(
                        "The key was not changed, as there is nowhere to keep a new one: {reason}.",
                        "Unlock the keyring, or set a passphrase with `remory passphrase`.",
                        reason=reason,
                    ) from reason

    def carry_out(self) -> None:
        """Re-encrypts the vault, which must be closed, and swaps the copy in."""
        with staging_folder(self._home) as ready:
            try:
                self._copy_to(ready)
            except BaseException:
                self._drop_keyring_entry(self._id)
                raise
            swap_in(self._home, ready, keep_in=None)
        self._drop_keyring_entry(self._old.vault_id)

    def _copy_to(self, ready: Home) -> None:
        with closing(Database(self._home.vault, self._old_key)) as old, old.read() as connection:
            copy_pages(connection, ready.vault, self.key, self._id)
        with closing(Database(ready.vault, self.key)) as new, new.write() as connection:
            former = keys.former_keys(connection) | {self._old.vault_id: self._old_key.hex()}
            set_meta(connection, keys.FORMER_KEYS, json.dumps(former))
            if self.recovery_key:
                set_meta(connection, keys.RECOVERY_KEY, self.recovery_key)
                set_meta(connection, keys.RECOVERY_KEY_SAVED, 0)
            recovery_key = get_meta(connection, keys.RECOVERY_KEY)
        if damage := damage_in(ready.vault, self.key):
            raise Damaged("The key was not changed. {damage}", "Run `remory verify`.", damage=damage)
        key_file = KeyFile.create(self._id, self.key, recovery_key, in_keyring=self._old.in_keyring)
        if self._passphrase:
            key_file.set_passphrase(self.key, self._passphrase)
        key_file.save(ready.key_file)
        if saved_head(self._home):
            write_private(ready.journal_head, self._home.journal_head.read_bytes())

    def _drop_keyring_entry(self, vault_id: str) -> None:
        if self._old.in_keyring:
            with contextlib.suppress(KeyringUnusable):
                os_keyring.delete_key(vault_id, may_prompt=False)
