"""The engine, whose vault is new, locked or open. REST, MCP and the command line all end at `Engine.run`.

A command waits for this module's imports, so what few calls need is imported where it is used.
"""

import os
import threading
from collections.abc import Callable
from typing import Any, Literal, cast

from remory import __version__
from remory.base.clock import Clock, system_clock
from remory.base.home import Home, write_private
from remory.engine.features import FEATURES
from remory.engine.vault_handle import VaultHandle
from remory.errors import Conflict, Locked, NeedsPassphrase, NotFound, RemoryError, StorageError
from remory.features.backup import swap
from remory.features.connect.agents import identify
from remory.features.review import following
from remory.operations.backup import Backup, ListBackups, Restore, Restored, Rotated, RotateKey, Verify
from remory.operations.base import Access, Operation, Result, ResultT
from remory.operations.vault import (
    CreateVault,
    EngineState,
    Event,
    Lock,
    Notice,
    SetPassphrase,
    Shutdown,
    State,
    Status,
    Stopping,
    Unlock,
)
from remory.store.keyfile import as_recovery_key
from remory.store.keys import create_vault, has_passphrase
from remory.store.pins import NeedsApproval
from remory.vault.access import Credentials, owner_only_error
from remory.vault.call import Call
from remory.vault.vault import Vault, published_token_digests

_OWNER = Credentials()
_FEW_WRITES, _REVIEW_SECONDS = 30, 10


class Engine:
    """Runs operations, and creates, locks, unlocks and replaces the vault.

    Make one only while holding the home's lock (`claim_home`).
    """

    def __init__(
        self, home: Home, clock: Clock = system_clock, passphrase: str | None = None, *, serving: bool = False
    ) -> None:
        self.home = home
        self.notices: list[Notice] = []
        self.on_change: Callable[[], None] = lambda: None
        self.on_shutdown: Callable[[], None] = lambda: None
        self._clock = clock
        self._passphrase = passphrase or os.environ.get("REMORY_PASSPHRASE") or None
        self._handle = VaultHandle(home, clock, lambda: self.on_change(), lambda: self.run(Lock()), serving=serving)
        self._opening = threading.RLock()
        self._is_creating = False

    def start(self) -> RemoryError | None:
        """Create or open the vault if that needs no prompt. Returns any fault but the want of a passphrase."""
        with self._opening:
            try:
                self.recover()
                if not self.home.has_vault:
                    self._create_and_open(self._passphrase, may_prompt=False)
                elif self._is_locked_by_owner:
                    self._handle.problem = _locked_by_owner()
                else:
                    self._handle.open(self._key_without_input(may_prompt=False))
            except RemoryError as error:
                self._handle.problem = error
                return None if isinstance(error, NeedsPassphrase) else error
        return None

    def recover(self) -> None:
        """Finish a restore or a change of key that was cut off."""
        swap.recover(self.home)

    def close(self) -> None:
        # Not under `_opening`: an unlock may be waiting for ever on the keyring's prompt.
        self._handle.stop()

    def run(self, request: Operation[ResultT], credentials: Credentials = _OWNER) -> ResultT:
        """Checks the caller's rights, and passes the request to its handler."""
        if manage := _LIFECYCLE.get(type(request)):
            if not credentials.is_owner:
                raise owner_only_error(request.operation)
            return cast(ResultT, manage(self, request))
        self._open_if_disk_allows()
        if isinstance(request, Backup | ListBackups | Verify) and credentials.is_owner and not self._vault:
            with self._opening:
                if not self._vault:
                    from remory.features.backup import offline

                    result = offline.run(request, self.home, FEATURES.tables, self._key_while_closed, self._clock())
                    return cast(ResultT, result)
        with self._handle.use() as vault:
            caller = identify(vault, credentials)
            caller.require(request.operation, request.access)
            call = Call(vault, caller, request.operation, vault.clock(), credentials.directory, self.notices)
            with vault.foreground.call(is_urgent=request.is_urgent, is_read=request.access is Access.READ):
                try:
                    return cast(ResultT, vault.features.handler(type(request))(call, request))
                except NeedsApproval as held:
                    from remory.features.review import approvals

                    approvals.ask_about(call, held)

    def work_before_search(self) -> int:
        """Counts the memories still to be embedded, for a command to wait for. After those it looks for contradictions
        with the last few writes, which search results show. An import's are too many to wait for."""
        with self._handle.use() as vault:
            if (waiting := vault.embedding.pending()) or not 0 < following.queue_all(vault) <= _FEW_WRITES:
                return waiting
            from remory.features.review import worker

            worker.catch_up(vault, _REVIEW_SECONDS, waits_for_vectors=False)
            return 0

    def knows_token(self, digest: str) -> bool:
        """Whether this is the digest of an agent's token. It can tell while the vault is locked too."""
        vault = self._vault
        return digest in (vault.token_digests if vault else published_token_digests(self.home))

    @property
    def phase(self) -> Literal["new", "locked", "open"]:
        has_files = self.home.incoming.exists() or self.home.has_vault
        # In this order: a creation ends with the vault open.
        is_creating, is_open = self._is_creating, self._vault is not None
        return "open" if is_open else "locked" if has_files and not is_creating else "new"

    def state(self) -> EngineState:
        phase = self.phase
        return EngineState(
            state=phase,
            version=__version__,
            locked_by_owner=phase == "locked" and self._is_locked_by_owner,
            has_passphrase=phase != "new" and has_passphrase(self.home),
            code=None if phase == "open" else self._handle.problem.code,
            problem=None if phase == "open" else self._handle.problem.message,
            hint=None if phase == "open" else self._handle.problem.hint,
        )

    def event(self) -> Event:
        """Returns the state and status for the event stream, with a revision that rises at each change."""
        try:
            with self._handle.use() as vault:
                revision = (self._handle.times_opened << 32) + vault.revision
                return Event(engine=self.state(), status=self.run(Status()), revision=revision)
        except RemoryError:
            return Event(engine=self.state(), revision=0)

    @property
    def _vault(self) -> Vault | None:
        return self._handle.vault

    @property
    def _is_locked_by_owner(self) -> bool:
        return self.home.locked_marker.exists() and self.home.vault.exists()

    def _open_if_disk_allows(self) -> None:
        """Tries again to open a vault that a full disk kept from opening."""
        is_waiting = not self._vault and isinstance(self._handle.problem, StorageError)
        if not is_waiting or not self._opening.acquire(blocking=False):
            return
        try:
            if not (self._vault or self._handle.is_stopping):
                self.start()
        finally:
            self._opening.release()

    def _key_without_input(self, *, may_prompt: bool) -> bytes:
        """Returns the key from the passphrase given at the start, or else from the keyring."""
        keys = self._handle.keys
        if self._passphrase and (has_passphrase(self.home) or as_recovery_key(self._passphrase)):
            return keys.key_from_secret(self._passphrase)
        return keys.key_from_keyring(may_prompt=may_prompt)

    def _key_while_closed(self) -> bytes:
        self._require_vault()
        try:
            return self._key_without_input(may_prompt=False)
        except NeedsPassphrase as error:
            # A running engine cannot see the caller's REMORY_PASSPHRASE.
            raise Locked(error.message, "Run `remory unlock`." if self._handle.is_serving else error.hint) from error

    def _create_and_open(self, passphrase: str | None, *, may_prompt: bool) -> None:
        self._is_creating = True
        try:
            self._handle.open(create_vault(self.home, passphrase, may_prompt=may_prompt))
        finally:
            self._is_creating = False

    def _create(self, request: CreateVault) -> EngineState:
        with self._opening:
            if self.phase != "new":
                raise Conflict(
                    "There is already a vault in {folder}.",
                    "Set REMORY_HOME to start another.",
                    folder=self.home.folder,
                )
            self._create_and_open(request.passphrase or self._passphrase, may_prompt=True)
        return self.state()

    def _unlock(self, request: Unlock) -> EngineState:
        with self._opening:
            self._require_vault()
            if request.secret is None:
                if not self._vault:
                    self._handle.open(self._key_without_input(may_prompt=True))
                return self.state()
            keys = self._handle.keys
            key = keys.key_from_secret(request.secret)
            if not self._vault:
                self._handle.open(key)
            if as_recovery_key(request.secret):
                keys.restore_keyring_entry(key)
        return self.state()

    def _lock(self, request: Lock) -> EngineState:
        with self._opening:
            self._require_vault()
            try:
                write_private(self.home.locked_marker, b"")
            finally:
                self._handle.close(_locked_by_owner())
        return self.state()

    def _set_passphrase(self, request: SetPassphrase) -> EngineState:
        with self._opening, self._handle.use() as vault:
            self._handle.keys.set_passphrase(vault.key, request.passphrase)
            self._passphrase = None  # the one from the environment no longer opens it
        self.on_change()
        return self.state()

    def _restore(self, request: Restore) -> Restored:
        from remory.features.backup import catalogue
        from remory.features.backup.restore import Restoration

        with self._opening, swap.staging_folder(self.home) as ready:
            secrets = [secret for secret in dict.fromkeys((request.secret, self._passphrase)) if secret]
            restoration = Restoration(
                self.home, ready, FEATURES.tables, secrets, self._vault.key if self._vault else None
            )
            result = restoration.prepare(catalogue.expanded(request.path), self._clock())
            if not request.preview:
                key = restoration.settle_keys(self._passphrase, result)
                kept = swap.folder_for_replaced_vault(self.home, self._clock())

                def swap_in() -> None:
                    restoration.keep_withdrawals(result, self._clock())  # calls went on until the vault closed
                    swap.swap_in(self.home, ready, kept)

                self._handle.swap("A backup is being restored.", swap_in, key)
                result.kept = str(kept) if kept else None
        return result

    def _rotate_key(self, request: RotateKey) -> Rotated:
        from remory.features.backup.key_rotation import Rotation

        with self._opening:
            with self._handle.use() as vault:
                passphrase = request.passphrase or self._passphrase
                rotation = Rotation(self.home, vault.key, passphrase, renew_recovery_key=request.new_recovery_key)
            self._handle.swap("The vault's key is being changed.", rotation.carry_out, rotation.key)
        return Rotated(recovery_key=rotation.recovery_key)

    def _shut_down(self, request: Shutdown) -> Stopping:
        self.on_shutdown()
        return Stopping(pid=os.getpid())

    def _require_vault(self) -> None:
        if self.phase == "new":
            raise NotFound(
                "There is no vault in {folder} yet.", "Create one with `remory init`.", folder=self.home.folder
            )


def _locked_by_owner() -> Locked:
    return Locked("The vault was locked by its owner.", "Unlock it from the tray, or with `remory unlock`.")


_LIFECYCLE: dict[type, Callable[[Engine, Any], Result]] = {
    State: lambda engine, request: engine.state(),
    CreateVault: Engine._create,
    Unlock: Engine._unlock,
    Lock: Engine._lock,
    SetPassphrase: Engine._set_passphrase,
    Restore: Engine._restore,
    RotateKey: Engine._rotate_key,
    Shutdown: Engine._shut_down,
}
