"""An open vault: the database and the parts that work on it."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import cast

from remory.base.clock import Clock
from remory.base.home import Home, write_private
from remory.errors import Locked, RemoryError
from remory.masking import rule_set
from remory.operations.vault import Notice
from remory.search.index import Index
from remory.store import ageing, effects, indexes, made_private
from remory.store.database import Connection, Database, column
from remory.store.journal import Batch
from remory.store.reads import Read, ReadLog
from remory.store.schema.migrations import migrate
from remory.store.settings import stored_settings
from remory.store.verify.journal_head import head_of, lost_changes, note_head, save_head
from remory.text.terms import forget_cached_words
from remory.vault.embedding import Embedding
from remory.vault.feature import Features
from remory.vault.foreground import Foreground
from remory.vault.models import Models
from remory.vault.settings import LOG_DAYS, LOG_ENTRIES
from remory.vault.upkeep import Upkeep
from remory.vault.workers import Service, ServiceT

log = logging.getLogger(__name__)


class Vault:
    def __init__(
        self,
        home: Home,
        key: bytes,
        clock: Clock,
        features: Features,
        on_change: Callable[[], None],
        back_up: Callable[[Database], None],
        lock: Callable[[], object],
    ) -> None:
        """Opens it. `back_up` is called before the format is migrated. `lock` waits for its calls and its workers."""
        self.lock = lock
        self.features = features
        self.home = home
        self.key = key
        self.clock = clock
        self.revision = 0
        self._on_change = on_change
        self._changing = threading.Lock()
        self._services: dict[type, Service] = {}
        self._starting_service = threading.RLock()
        self.foreground = Foreground()
        self.database = Database(home.vault, key)
        try:
            migrate(self.database, lambda: back_up(self.database))
            indexes.rebuild_if_outdated(self.database)
            self._load_settings()
            self._publish_token_digests()
            with self.database.write() as connection:
                self._lost_changes = lost_changes(home, connection)
                ageing.note_time(connection, clock())
        except BaseException:
            self.database.close()
            raise
        if lost := self._lost_changes:
            log.warning("%s %s", lost.message, lost.hint)
        rule_set.model_folders.append(home.models)
        self.index = Index(self.database)
        self._reads = ReadLog()
        self.closing = threading.Event()
        self.models = Models(self.database, home.models, self.announce, lambda: self.embedding.start_over())
        self.embedding: Embedding = self.service(Embedding)
        self._upkeep = self.service(Upkeep)
        self.refresh_models()

    @contextmanager
    def change(self, actor: str, operation: str) -> Iterator[Batch]:
        """Yields a `Batch` in a write transaction, and tells the services once it is committed."""
        with self._changing:
            with self.database.write() as connection:
                batch = Batch(connection, actor, operation, self.clock())
                yield batch
                effects.at_end_of_batch(batch)
                if made_private.follow(batch, self.features.tables):
                    forget_cached_words()
                head = head_of(connection)
            if head and not self.lost_changes:
                note_head(self.home, head)
            self.revision += bool(batch.tables)
            if "agent" in batch.tables:
                self._publish_token_digests()
            if "setting" in batch.tables:
                self._load_settings()
                self.refresh_models()
                for service in self.services:
                    service.settings_changed()
        self.announce()

    def service(self, wanted: type[ServiceT]) -> ServiceT:
        """Returns the vault's one service of this type, and starts it if need be."""
        with self._starting_service:
            if self.closing.is_set():
                raise Locked("The vault is closing.", "Try again once it is open.")
            if wanted not in self._services:
                self._services[wanted] = service = wanted(self)
                service.start_thread()
            return cast(ServiceT, self._services[wanted])

    @property
    def services(self) -> list[Service]:
        return list(self._services.values())

    @property
    def lost_changes(self) -> Notice | None:
        """What opening found to be missing, until the owner deletes the evidence."""
        if self._lost_changes and not self.home.journal_head.exists():
            self._lost_changes = None
        return self._lost_changes

    @property
    def is_learning_paused(self) -> bool:
        return any(service.pauses_learning for service in self.services)

    def yield_to_reads(self) -> None:
        """Waits briefly for running reads. Background work calls this often, outside any transaction."""
        self.foreground.yield_to_reads()

    def checkpoint(self) -> None:
        """Yields to reads, and raises Locked if the vault is closing. Long work calls this often."""
        if self.closing.is_set():
            raise Locked("The vault is closing.", "Try again once it is open.")
        self.yield_to_reads()

    def refresh_models(self) -> None:
        self.models.choose(self.settings)

    def log_read(self, read: Read) -> None:
        self._reads.note(read)
        self._upkeep.wake()

    def write_reads(self) -> None:
        """Stores the waiting entries of the recall log, which is otherwise a moment behind."""
        with self.database.write() as connection:
            self.flush_reads(connection)

    def write_reads_if_possible(self) -> None:
        try:
            self.write_reads()
        except RemoryError as error:
            log.warning("The recall log could not be written: %s", error)

    def flush_reads(self, connection: Connection) -> None:
        days, entries = self.settings[LOG_DAYS], self.settings[LOG_ENTRIES]
        self._reads.flush(connection, ageing.note_time(connection, self.clock()), keep_days=days, keep_entries=entries)

    def stop_work(self) -> None:
        """Ends model calls, so that the operations still running finish soon."""
        with self._starting_service:
            self.closing.set()
        self.embedding.stop()
        self.models.close()
        while self._services:
            self._services.popitem()[1].close()

    def close(self) -> None:
        self.stop_work()
        self.write_reads_if_possible()
        save_head(self.home, self.database)
        self.database.close()
        rule_set.model_folders.remove(self.home.models)
        forget_cached_words()

    def announce(self) -> None:
        """Tell those who follow the engine that something has changed."""
        for service in self.services:
            service.vault_changed()
        self._on_change()

    def _load_settings(self) -> None:
        with self.database.read() as connection:
            self.settings = stored_settings(connection)

    def _publish_token_digests(self) -> None:
        """Loads the digests of agents' tokens into memory and a file, so a locked engine still knows its agents."""
        with self.database.read() as connection:
            digests = column(connection, "SELECT token_digest FROM agent WHERE token_digest IS NOT NULL ORDER BY n")
        self.token_digests = frozenset(digests)
        if self.token_digests != published_token_digests(self.home):
            try:
                write_private(self.home.token_digests, "\n".join(digests).encode())
            except RemoryError as error:
                log.warning("%s", error)


def published_token_digests(home: Home) -> frozenset[str]:
    try:
        return frozenset(home.token_digests.read_text(errors="replace").split())
    except OSError:
        return frozenset()
