"""Running imports, one at a time, and keeping their reports."""

import logging
import threading
from pathlib import Path

from remory.errors import RemoryError
from remory.features.capture.exclusions import EXCLUDED
from remory.features.capture.file_entries import printable
from remory.features.notes import watcher
from remory.features.transfer.imports.progress import ImportProgress, Stopped, name_of
from remory.operations.imports import ImportReport
from remory.phrase import Phrase
from remory.store.database import column
from remory.store.records import new_id
from remory.vault.vault import Vault
from remory.vault.workers import Service

_RECENT = 20
_WAITING_SECONDS = 0.2

log = logging.getLogger(__name__)


class ImportService(Service):
    def __init__(self, vault: Vault) -> None:
        super().__init__(vault)
        self.run_lock = threading.Lock()
        """Held by the import that is running, or by the undoing of one."""
        self.is_closing = False
        self._progress: dict[str, ImportProgress] = {}
        self._changing = threading.Lock()

    def start(self, paths: list[Path], scope: str | None, *, watch: bool) -> ImportProgress:
        progress = ImportProgress(new_id(), self.vault.clock(), list(map(printable, paths)), watch=watch)
        with self._changing:
            progress.stop_as = "interrupted" if self.is_closing else None
            over = [id for id, each in self._progress.items() if each.is_over.is_set()][:-_RECENT]
            self._progress = {id: each for id, each in self._progress.items() if id not in over} | {
                progress.id: progress
            }
        threading.Thread(target=self._run, args=(progress, paths, scope, watch), name="import", daemon=True).start()
        return progress

    def progress(self, id: str) -> ImportProgress | None:
        return self._progress.get(id)

    def reports(self, prefix: str = "", limit: int = -1) -> list[ImportReport]:
        """Returns the reports, newest first. One that is on record as running, and is not, shows as interrupted."""
        live = {id: each.report() for id, each in self._progress.items() if id.startswith(prefix) and not each.is_kept}
        sql = "SELECT report FROM import_run WHERE id >= ? AND id < ? ORDER BY n DESC LIMIT ?"
        with self.vault.database.read() as connection:
            kept = map(_stored_report, column(connection, sql, prefix, prefix + "g", limit))
        reports = {each.id: each for each in kept} | live
        return sorted(reports.values(), key=lambda report: report.started, reverse=True)

    def save_report(self, report: ImportReport) -> None:
        """Stores a report, without the names of the files that capture's exclusions keep out of the vault."""
        skipped = [
            each.model_copy(update={"examples": []}) if each.reason == EXCLUDED else each for each in report.skipped
        ]
        plain = report.model_copy(update={"skipped": skipped}).model_dump_json(exclude={"name"})
        with self.vault.database.write() as connection:
            connection.execute(
                "INSERT INTO import_run (id, after_batch, report) SELECT ?1, coalesce(max(n), 0), ?2 FROM batch "
                "WHERE true ON CONFLICT DO UPDATE SET report = ?2",
                (report.id, plain),
            )

    @property
    def pauses_learning(self) -> bool:
        return any(progress.is_importing_memories for progress in self._progress.values())

    def pending(self) -> int:
        return sum(not progress.is_over.is_set() for progress in self._progress.values())

    def close(self) -> None:
        with self._changing:
            self.is_closing = True
        for progress in self._progress.values():
            progress.stop_as = progress.stop_as or "interrupted"
        for progress in self._progress.values():
            progress.is_over.wait()

    def _run(self, progress: ImportProgress, paths: list[Path], scope: str | None, watch: bool) -> None:
        try:
            while not progress.stop_as:
                if self.run_lock.acquire(timeout=_WAITING_SECONDS):
                    try:
                        self._run_locked(progress, paths, scope, watch)
                    finally:
                        self.run_lock.release()
                    return
            progress.state = progress.stop_as
        except RemoryError as error:
            log.warning("An import's report could not be kept: %s", error)
        finally:
            progress.is_over.set()
            self.vault.announce()

    def _run_locked(self, progress: ImportProgress, paths: list[Path], scope: str | None, watch: bool) -> None:
        try:
            from remory.features.transfer.imports.importer import Importer  # slow to import

            progress.state = "running"
            self.save_report(progress.report())
            # Workers that read each new memory would take turns with it at the interpreter, and slow both.
            with self.vault.foreground.call(is_urgent=True):
                Importer(self.vault, progress, scope, only_notes=watch).run(paths)
            for folder in paths if watch else ():
                watcher.watch(self.vault, folder, scope, progress.id)
            progress.state = "done"
        except Stopped:
            progress.state = progress.stop_as or "interrupted"
        except RemoryError as error:
            progress.error, progress.state = error, "failed"
        except Exception as error:
            log.error("An import failed with %s", type(error).__name__)
            hint = "What it stored is kept. Run it again; if that fails too, please report it."
            progress.error = RemoryError(Phrase("The import failed with {kind}.", kind=type(error).__name__), hint)
            progress.state = "failed"
        self.save_report(progress.report())
        progress.is_kept = True


def _stored_report(text: str) -> ImportReport:
    report = ImportReport.model_validate_json(text)
    return report.model_copy(
        update={"name": name_of(report.paths)} | ({} if report.is_over else {"state": "interrupted"})
    )
