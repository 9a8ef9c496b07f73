"""A worker that serves a `Queue`."""

from collections.abc import Collection, Iterable
from typing import ClassVar, Generic, TypeVar

from remory.errors import ModelError
from remory.models.base import ModelUnavailable
from remory.operations.vault import Notice
from remory.phrase import Phrase
from remory.store.database import Connection
from remory.store.journal_cursor import JournalCursor
from remory.store.queue import Job, Queue
from remory.vault.workers import Worker

_ENTRIES_AT_ONCE = 5000

JobsT = TypeVar("JobsT", bound=Collection[Job])


class QueueWorker(Worker, Generic[JobsT]):
    """Takes jobs and works on them. A `ModelError` counts against the jobs; any other error holds up the worker."""

    queue: ClassVar[Queue]
    cursor: ClassVar[JournalCursor | None] = None
    """For one that fills its queue from the journal, in `add_changed`."""
    set_aside: ClassVar[tuple[str, str] | None] = None
    """The code and message of the notice about jobs that were set aside. `{count}` stands for their number."""

    def add_changed(self, connection: Connection, after: int, until: int) -> None:
        """Queues what those entries of the journal call for."""
        raise NotImplementedError

    def take(self) -> JobsT:
        """The jobs for one step, which may be none."""
        raise NotImplementedError

    def work(self, taken: JobsT) -> None:
        """Does the jobs, and finishes them in the queue."""
        raise NotImplementedError

    @property
    def has_model(self) -> bool:
        """False while the model that it needs is missing."""
        return True

    @property
    def can_run(self) -> bool:
        return self.has_model and not self.is_stuck

    def pending(self) -> int:
        if not self.can_run:
            return 0
        with self.vault.database.read() as connection:
            return (self.cursor.behind(connection) if self.cursor else 0) + self.queue.backlog(connection).waiting

    def notices(self) -> Iterable[Notice]:
        yield from super().notices()
        if not self.set_aside:
            return
        with self.vault.database.read() as connection:
            backlog = self.queue.backlog(connection)
        if backlog.failed:
            code, template = self.set_aside
            message = Phrase(
                "{failures} {cause}",
                failures=Phrase(template, count=backlog.failed),
                cause=Phrase(backlog.last_error or ""),
            )
            yield Notice(code=code, message=message, hint="Run `remory retry-jobs`.")

    def step(self) -> bool:
        if not self.has_model:
            return False
        if self.cursor and self._follow_journal(self.cursor):
            return True
        if not (taken := self.take()):
            return False
        try:
            self.work(taken)
        except ModelUnavailable:
            raise
        except ModelError as error:
            if not self.closing.is_set():
                with self.vault.database.write() as connection:
                    self.queue.fail(connection, taken, error.message)
        return True

    def _follow_journal(self, cursor: JournalCursor) -> bool:
        """Queues the journal's next page. True if that was a full one, so that more may wait."""
        with self.vault.database.read() as connection:
            start, entries = cursor.place(connection), min(cursor.behind(connection), _ENTRIES_AT_ONCE)
        if entries:
            with self.vault.database.write() as connection:
                self.add_changed(connection, start, start + entries)
                cursor.move(connection, start + entries)
        return entries == _ENTRIES_AT_ONCE
