"""The worker that has the reader read conversations, newest first."""

from collections.abc import Iterable

from remory.base.clock import DAY
from remory.errors import ModelError
from remory.features.learning import queue, store_facts
from remory.features.learning.store_facts import Exchange
from remory.language.note_taking import Note, notes_in
from remory.models.base import ModelUnavailable, Turn
from remory.operations.vault import Notice
from remory.store import jobs
from remory.store.database import Connection
from remory.store.extracted_facts import is_assistants
from remory.store.journal_cursor import Bookmark
from remory.store.kept_secrets import keeps_secret
from remory.store.origins import EXTRACTION
from remory.store.records import MemoryRecord, memories_by_number
from remory.vault.workers import Worker

_BOOKMARK = Bookmark("learning")
_TURNS_AT_ONCE = 32
_READER: queue.Reader = "reader"


class Learning(Worker):
    name = "learning"

    def pending(self) -> int:
        if self.is_stuck or not self.vault.embedding.reader:
            return 0
        with self.vault.database.read() as connection:
            return _BOOKMARK.behind(connection) + queue.backlog(connection, _READER).waiting

    def notices(self) -> Iterable[Notice]:
        yield from super().notices()
        with self.vault.database.read() as connection:
            backlog = queue.backlog(connection, _READER)
        if backlog.failed:
            message = f"The reader failed on {backlog.failed} turns, so they gave no notes. {backlog.last_error}"
            yield Notice(code="learning_set_aside", message=message, hint="Run `remory retry-jobs`.")

    def step(self) -> bool:
        if not (reader := self.vault.embedding.reader):
            return False
        if queue.follow_journal(self.vault.database, _BOOKMARK, self._add_changed):
            return True
        if not (taken := self._take()):
            return False
        exchanges = self._exchanges([job.memory for job in taken])
        try:
            notes = notes_in(reader, [_as_turn(each) for each in exchanges])
        except ModelUnavailable:
            raise
        except ModelError as error:
            with self.vault.database.write() as connection:
                for job in taken:
                    queue.fail(connection, job, error.message)
            return True
        # Before the jobs are finished: after a crash between the two, reading again changes nothing.
        self._store(list(zip(exchanges, notes, strict=True)))
        with self.vault.database.write() as connection:
            queue.finish(connection, taken)
        return True

    def _add_changed(self, connection: Connection, after: int, until: int) -> None:
        queue.add_changed_turns(connection, after, until, self.vault.settings)

    def _take(self) -> list[queue.Job]:
        """History waits until all is embedded, and so can be searched. The last day's turns do not."""
        if self.vault.is_learning_paused:
            return []
        with self.vault.database.read() as connection:
            is_embedding = self.vault.embedding.can_run and jobs.any_waiting(connection)
            return queue.newest_turns(connection, self.vault.clock() - DAY if is_embedding else None, _TURNS_AT_ONCE)

    def _exchanges(self, numbers: list[int]) -> list[Exchange]:
        """Oldest first, so that the first to say a thing is its source."""
        with self.vault.index.current() as connection:
            previous = self.vault.index.columns.previous
            lines = [(n, int(previous[n]), int(previous[previous[n]])) for n in numbers]
            stored = memories_by_number(connection, {n for line in lines for n in line})
        turns = {n: each for n, each in stored.items() if each.status == "active" and not keeps_secret(each)}
        exchanges = [
            _exchange(turns[n], turns.get(before), turns.get(first)) for n, before, first in lines if n in turns
        ]
        return sorted(exchanges, key=lambda each: (each.message.time, each.message.n))

    def _store(self, read: list[tuple[Exchange, list[Note]]]) -> None:
        with self.vault.database.read() as connection:
            read = [each for each in read if store_facts.may_change_anything(connection, each[0].message, each[1])]
        if not read:
            return
        with self.vault.change(EXTRACTION, "extract") as batch:
            for exchange, notes in read:
                turns = {turn.n: turn for turn in exchange if turn}
                if memories_by_number(batch.connection, turns) == turns:
                    store_facts.lift(batch, exchange, notes)
                else:
                    queue.add_turns(batch.connection, [exchange.message.n], self.vault.settings)


def _exchange(message: MemoryRecord, before: MemoryRecord | None, request: MemoryRecord | None) -> Exchange:
    if is_assistants(message) or not (before and is_assistants(before) and before.scope == message.scope):
        return Exchange(message, None, None)
    is_request = request and not is_assistants(request) and request.scope == message.scope
    return Exchange(message, before, request if is_request else None)


def _as_turn(exchange: Exchange) -> Turn:
    message, before, _ = exchange
    return Turn(message.text, "assistant" if is_assistants(message) else "user", before.text if before else "")
