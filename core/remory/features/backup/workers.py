"""Backups of an open vault: on the schedule or when asked, and their uploads."""

import os
import threading
from collections.abc import Iterable
from pathlib import Path

from remory.errors import RemoryError, TooLarge
from remory.features.backup import create, webdav
from remory.features.backup.catalogue import UPLOADED, WAITING
from remory.features.backup.settings import CRON, ENABLED, LOCAL, RECALL_EVENTS, WEBDAV, WEBDAV_URL
from remory.operations.backup import BackedUp, Reason
from remory.operations.vault import Notice
from remory.phrase import Phrase
from remory.store.database import get_meta, set_meta
from remory.vault.vault import Vault
from remory.vault.workers import Scheduled, Service, Worker


class Backups(Service):
    """Makes and uploads backups. It has no thread, so a single command can use it without the schedule."""

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault)
        self._making = threading.Lock()
        self._uploading = threading.Lock()
        self._upload_error: RemoryError | None = None
        self._last_address: str | None = None
        self._last_tried: tuple[bytes, str] | None = None
        with vault.database.read() as connection:
            self._waiting: bytes | None = get_meta(connection, WAITING)

    @property
    def upload_is_waiting(self) -> bool:
        return self._waiting is not None and self.vault.settings[WEBDAV]

    def write_to(self, path: str) -> BackedUp:
        with self._making:
            return create.back_up_to(self._source(), path)

    def back_up_to_folder(self, reason: Reason) -> BackedUp:
        settings = self.vault.settings
        with self._making:
            made = create.back_up_to_folder(self._source(), settings, reason)
            self._waiting = create.set_pending_upload(self.vault.database, made.path if settings[WEBDAV] else None)
        return made

    def upload(self) -> bool:
        """Sends the newest backup. False if none was waiting."""
        with self._uploading:
            if not (waiting := self._waiting) or not self.upload_is_waiting:
                return False
            path, attempt = Path(os.fsdecode(waiting)), (waiting, self.vault.settings[WEBDAV_URL])
            if attempt == self._last_tried and isinstance(self._upload_error, TooLarge):
                raise self._upload_error.with_traceback(None)  # sending it again would only use up traffic
            self._last_tried = attempt
            try:
                address = webdav.upload(path, self.vault.settings, self.vault.checkpoint, self.vault.closing.wait)
            except RemoryError as error:
                self._upload_error = error
                raise
            self._upload_error, self._last_address = None, address
            with self._making:
                with self.vault.database.write() as connection:
                    set_meta(connection, UPLOADED, self.vault.clock())
                if self._waiting == waiting:
                    self._waiting = create.set_pending_upload(self.vault.database, None)
                    create.empty_outbox(self.vault.home)
            return True

    def address_of(self, path: str) -> str | None:
        return address if (address := self._last_address) and address.endswith(Path(path).name) else None

    def notices(self) -> Iterable[Notice]:
        if (error := self._upload_error) and self.upload_is_waiting:
            message = Phrase("The newest backup has not been uploaded. {cause}", cause=error.message)
            yield Notice(code="upload_failed", message=message, hint=error.hint)

    def _source(self) -> create.Source:
        vault = self.vault
        if vault.settings[RECALL_EVENTS]:
            with vault.database.write() as connection:
                vault.flush_reads(connection)
        return create.Source(vault.home, vault.database, vault.key, vault.clock(), vault.checkpoint)


class BackupSchedule(Scheduled):
    name = "backup"
    cron = CRON

    def next_time(self) -> int | None:
        settings = self.vault.settings
        is_on = settings[ENABLED] and (settings[LOCAL] or settings[WEBDAV])
        return super().next_time() if is_on else None

    def run_as_scheduled(self) -> None:
        self.vault.service(Backups).back_up_to_folder("scheduled")
        self.vault.announce()

    def notices(self) -> Iterable[Notice]:
        for notice in super().notices():
            yield notice.model_copy(
                update={"message": Phrase("The scheduled backup failed. {cause}", cause=notice.message)}
            )


class BackupUploads(Worker):
    """Retries uploads, apart from the schedule: a new backup for each failure would push out the older ones."""

    name = "backup_upload"

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault)
        self._backups = vault.service(Backups)

    def step(self) -> bool:
        return self._backups.upload()

    def pending(self) -> int:
        return int(self._backups.upload_is_waiting and not self.is_stuck)

    def notices(self) -> Iterable[Notice]:
        return () if list(self._backups.notices()) else super().notices()
