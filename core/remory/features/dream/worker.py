"""Running dreams, one at a time: on schedule, after a missed time, and on request."""

import logging
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field

from remory.errors import Locked, RemoryError
from remory.features.dream import records, settings
from remory.features.dream.pipeline import dream
from remory.features.dream.proposals import propose
from remory.features.dream.run import DreamRun
from remory.operations.vault import Notice
from remory.store.database import scalar
from remory.store.origins import DREAM
from remory.vault.vault import Vault
from remory.vault.workers import Scheduled

log = logging.getLogger(__name__)


@dataclass
class DreamJob:
    """A dream that has been asked for, which callers can wait on."""

    batch: int
    id: str
    ended: threading.Event = field(default_factory=threading.Event)
    error: RemoryError | None = None


def _cut_short() -> Locked:
    return Locked(
        "The dream was cut short because the vault closed. It proposed nothing.", "Dream again once it is open."
    )


class DreamWorker(Scheduled):
    name = "dream"
    cron = settings.CRON

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault)
        self.current: DreamJob | None = None
        self._failure: RemoryError | None = None
        self._starting = threading.Lock()
        with vault.database.read() as connection:
            self._last_of_earlier_engines: int = scalar(connection, "SELECT max(batch) FROM dream") or 0

    def has_started(self, batch: int) -> bool:
        """Whether this engine, and no earlier one, started that dream."""
        return batch > self._last_of_earlier_engines

    def request(self, cause: records.Cause = "request") -> DreamJob:
        """The dream that is running, or a new one. Its batch is on disk when this returns."""
        with self._starting:
            if self.closing.is_set():
                raise _cut_short()
            if (job := self.current) is None:
                with self.vault.change(DREAM, DREAM) as batch:
                    records.begin(batch.connection, batch.n, cause)
                    records.prune(batch.connection, self.vault.settings[settings.KEPT_DIARIES], batch.now)
                    batch.tables.add("dream")
                self.current = job = DreamJob(batch.n, batch.id)
        self.vault.announce()
        return job

    def next_time(self) -> int | None:
        return super().next_time() if self.vault.settings[settings.ENABLED] else None

    def pending(self) -> int:
        return super().pending() or int(self.current is not None)

    def notices(self) -> Iterator[Notice]:
        yield from super().notices()
        if failure := self._failure:
            yield Notice(code="dream_failed", message=failure.message, hint=failure.hint)

    def step(self) -> bool:
        if super().step():
            return True
        if job := self.current:
            self._dream(job)
        return job is not None

    def run_as_scheduled(self) -> None:
        """Runs the scheduled dream. One that was asked for just now serves."""
        self._dream(self.request("schedule"))

    def close(self) -> None:
        super().close()
        with self._starting:
            job = self.current
        if job:
            self._dream(job)

    def _dream(self, job: DreamJob) -> None:
        run = DreamRun(self.vault, self.vault.settings, self.vault.clock())
        try:
            run.checkpoint()
            propose(run, job.batch, dream(run))
            self._failure = None
        except Locked:
            self.closing.set()  # the vault closes its parts one by one; this keeps the schedule's turn
            self._give_up(job, "interrupted", _cut_short())
        except Exception as error:
            is_known = isinstance(error, RemoryError)
            log.warning("A dream failed: %s", error if is_known else type(error), exc_info=not is_known)
            if isinstance(error, RemoryError):
                self._failure = RemoryError(
                    "The last dream failed, and proposed nothing. {cause}", error.hint, cause=error.message
                )
            else:
                self._failure = RemoryError("The last dream failed, and proposed nothing.", "See the log.")
            self._give_up(job, "failed", self._failure)
        finally:
            with self._starting:
                self.current = None
            job.ended.set()
            self.vault.announce()

    def _give_up(self, job: DreamJob, state: records.State, error: RemoryError) -> None:
        job.error = error
        try:
            with self.vault.database.write() as connection:
                records.end(connection, job.batch, state, self.vault.clock(), {})
        except RemoryError as failure:  # it is then taken for one that was killed
            log.warning("The end of a dream could not be stored: %s", failure)


def running_service(vault: Vault) -> DreamWorker | None:
    """Returns the worker if it is running.

    To start it in an engine that lives for one command could set off a scheduled dream.
    """
    return next((service for service in vault.services if isinstance(service, DreamWorker)), None)
