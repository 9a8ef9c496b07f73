"""Holds the open vault, or the reason that there is none, and keeps it from closing under a running call."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from remory.base.clock import Clock
from remory.base.home import Home
from remory.engine.features import FEATURES
from remory.errors import Locked, RemoryError
from remory.store.database import Database
from remory.store.keys import Keys
from remory.vault.vault import Vault

_SWAP_WAIT_SECONDS = 10


class VaultHandle:
    """One thread at a time may open, close or swap. Any may `use` and `stop`."""

    def __init__(
        self, home: Home, clock: Clock, on_change: Callable[[], None], lock: Callable[[], object], *, serving: bool
    ) -> None:
        self.vault: Vault | None = None
        self.problem: RemoryError = Locked("The vault is not open yet.", "Try again in a moment.")
        self.times_opened = 0
        self.is_stopping = False
        self._home = home
        self._clock = clock
        self._on_change = on_change
        self._lock = lock
        self.is_serving = serving
        self._is_swapping = False
        self._calls = 0
        self._calls_changed = threading.Condition()

    @contextmanager
    def use(self) -> Iterator[Vault]:
        """Yields the open vault and keeps it from closing meanwhile, or raises Locked."""
        with self._calls_changed:
            self._calls_changed.wait_for(lambda: not self._is_swapping, _SWAP_WAIT_SECONDS)
            if (vault := self.vault) is None:
                raise Locked(self.problem.message, self.problem.hint)
            self._calls += 1
        try:
            yield vault
        finally:
            with self._calls_changed:
                self._calls -= 1
                self._calls_changed.notify_all()

    @property
    def keys(self) -> Keys:
        """The vault's `Keys`. A new one can be made only while the vault is closed."""
        return self._keys if self.vault else Keys(self._home)

    def open(self, key: bytes) -> None:
        def back_up(database: Database) -> None:
            from remory.features.backup.create import Source, back_up_before_migration

            back_up_before_migration(Source(self._home, database, key, self._clock()))

        self._keys = Keys(self._home)
        vault = Vault(self._home, key, self._clock, FEATURES, self._on_change, back_up, self._lock)
        try:
            self._keys.repair_key_file(vault.database, key)
            self._home.locked_marker.unlink(missing_ok=True)
            for service in FEATURES.workers if self.is_serving else ():
                vault.service(service)
        except BaseException:
            vault.close()
            raise
        self.times_opened += 1
        self.vault = vault
        self._on_change()

    def close(self, reason: RemoryError) -> None:
        """Waits for running calls and closes the vault. Later calls are refused with `reason`."""
        with self._calls_changed:
            vault, self.vault, self.problem = self.vault, None, reason
        if vault:
            vault.stop_work()
            with self._calls_changed:
                self._calls_changed.wait_for(lambda: not self._calls)
            vault.close()
        self._on_change()

    def stop(self) -> None:
        """Closes the vault for good, after any swap in progress."""
        self.is_stopping = True
        with self._calls_changed:
            self._calls_changed.wait_for(lambda: not self._is_swapping)
        self.close(_stopping())

    def swap(self, reason: str, replace_files: Callable[[], None], new_key: bytes) -> None:
        """Closes the vault, replaces its files and opens it with the new key, while calls wait.

        If the files were not replaced, the old vault opens again.
        """
        with self._calls_changed:
            if self.is_stopping:
                raise _stopping()
            self._is_swapping, old = True, self.vault
        try:
            self.close(Locked(reason, "Try again in a moment."))
            try:
                replace_files()
            except BaseException:
                if old and not self._home.incoming.exists():
                    self.open(old.key)
                raise
            self.open(new_key)
        except RemoryError as error:
            self.problem = error
            raise
        finally:
            with self._calls_changed:
                self._is_swapping = False
                self._calls_changed.notify_all()


def _stopping() -> Locked:
    return Locked("Remory is stopping.", "Start it again with `remory`.")
