"""Running imports, one at a time, and keeping their reports."""

import logging
import threading
from pathlib import Path

from remory.errors import RemoryError
from remory.features.notes import watcher
from remory.features.transfer.imports.progress import Outcome, Stopped
from remory.operations.imports import ImportReport
from remory.phrase import Phrase
from remory.store.database import column
from remory.store.records import new_id
from remory.vault.vault import Vault
from remory.vault.workers import Service

_RECENT = 20
_WAITING_SECONDS = 0.2

log = logging.getLogger(__name__)


class Importing(Service):
    def __init__(self, vault: Vault) -> None:
        super().__init__(vault)
        self.turn = threading.Lock()
        """Held by the import that is running, or by the undoing of one."""
        self.is_closing = False
        self._outcomes: dict[str, Outcome] = {}
        self._changing = threading.Lock()

    def start(self, paths: list[Path], scope: str | None, *, watch: bool) -> Outcome:
        outcome = Outcome(new_id(), self.vault.clock())
        with self._changing:
            outcome.stop_as = "interrupted" if self.is_closing else None
            over = [id for id, each in self._outcomes.items() if each.is_over.is_set()][:-_RECENT]
            self._outcomes = {id: each for id, each in self._outcomes.items() if id not in over} | {outcome.id: outcome}
        threading.Thread(target=self._run, args=(outcome, paths, scope, watch), name="import", daemon=True).start()
        return outcome

    def outcome(self, id: str) -> Outcome | None:
        return self._outcomes.get(id)

    def reports(self, prefix: str = "") -> list[ImportReport]:
        """Newest first. One that is on record as running, and is not, ended with its engine."""
        sql = "SELECT report FROM import_run WHERE id >= ? AND id < ? ORDER BY n DESC LIMIT ?"
        with self.vault.database.read() as connection:
            kept = map(ImportReport.model_validate_json, column(connection, sql, prefix, prefix + "g", _RECENT))
        reports = {each.id: each if each.is_over else each.model_copy(update={"state": "interrupted"}) for each in kept}
        reports |= {id: outcome.report() for id, outcome in self._outcomes.items() if id.startswith(prefix)}
        return sorted(reports.values(), key=lambda report: report.started, reverse=True)

    def keep(self, report: ImportReport) -> None:
        """Without the names of files, which erasing their notes would not reach here."""
        plain = report.model_dump_json(exclude={"skipped": {"__all__": {"examples"}}})
        with self.vault.database.write() as connection:
            connection.execute(
                "INSERT INTO import_run (id, after_batch, report) SELECT ?1, coalesce(max(n), 0), ?2 FROM batch "
                "WHERE true ON CONFLICT DO UPDATE SET report = ?2",
                (report.id, plain),
            )

    @property
    def pauses_learning(self) -> bool:
        return any(outcome.is_moving_in for outcome in self._outcomes.values())

    def pending(self) -> int:
        return sum(not outcome.is_over.is_set() for outcome in self._outcomes.values())

    def close(self) -> None:
        with self._changing:
            self.is_closing = True
        for outcome in self._outcomes.values():
            outcome.stop_as = outcome.stop_as or "interrupted"
        for outcome in self._outcomes.values():
            outcome.is_over.wait()

    def _run(self, outcome: Outcome, paths: list[Path], scope: str | None, watch: bool) -> None:
        try:
            while not outcome.stop_as:
                if self.turn.acquire(timeout=_WAITING_SECONDS):
                    try:
                        self._take_turn(outcome, paths, scope, watch)
                    finally:
                        self.turn.release()
                    return
            outcome.state = outcome.stop_as
        except RemoryError as error:
            log.warning("An import's report could not be kept: %s", error)
        finally:
            outcome.is_over.set()
            self.vault.announce()

    def _take_turn(self, outcome: Outcome, paths: list[Path], scope: str | None, watch: bool) -> None:
        try:
            from remory.features.transfer.imports.importer import Importer  # slow to import

            outcome.state = "running"
            self.keep(outcome.report())
            Importer(self.vault, outcome, scope, only_notes=watch).run(paths)
            for folder in paths if watch else ():
                watcher.watch(self.vault, folder, scope, outcome.id)
            outcome.state = "done"
        except Stopped:
            outcome.state = outcome.stop_as or "interrupted"
        except RemoryError as error:
            outcome.error, outcome.state = error, "failed"
        except Exception as error:
            log.error("An import failed with %s", type(error).__name__)
            hint = "What it stored is kept. Run it again; if that fails too, please report it."
            outcome.error = RemoryError(Phrase("The import failed with {kind}.", kind=type(error).__name__), hint)
            outcome.state = "failed"
        self.keep(outcome.report())
