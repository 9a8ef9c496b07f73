"""The worker that has the reader read conversations, newest first."""

from remory.base.clock import DAY
from remory.features.learning import enqueue, store_facts
from remory.features.learning.store_facts import Exchange
from remory.language.note_taking import Note, notes_in
from remory.models.base import Turn
from remory.operations.fields import PRIVATE
from remory.store.database import Connection
from remory.store.extracted_facts import is_assistants
from remory.store.journal_cursor import JournalCursor
from remory.store.origins import EXTRACTION, is_owners_words
from remory.store.queue import EMBEDDING_FIRST, TURNS, Job, singly_after_failure
from remory.store.records import MemoryRecord, memories_by_number
from remory.vault.queue_worker import QueueWorker
from remory.vault.vault import Vault

_TURNS_AT_ONCE = 32


class NoteWorker(QueueWorker[list[Job]]):
    name = "learning"
    queue = TURNS
    cursor = JournalCursor("learning")
    set_aside = ("learning_set_aside", "The reader failed on {count} turns, so they gave no notes.")

    @property
    def has_model(self) -> bool:
        return self.vault.models.reader is not None

    def add_changed(self, connection: Connection, after: int, until: int) -> None:
        enqueue.add_changed_turns(connection, after, until, self.vault.settings)

    def take(self) -> list[Job]:
        """Returns the next turns to read.

        History waits until the person's words are embedded, and so can be searched. The last day's turns do not.
        """
        if self.vault.is_learning_paused:
            return []
        with self.vault.database.read() as connection:
            must_wait = self.vault.embedding.is_busy(connection, among=EMBEDDING_FIRST)
            last_lane = -(self.vault.clock() - DAY) if must_wait else None
            return singly_after_failure(TURNS.peek(connection, _TURNS_AT_ONCE, up_to=last_lane))

    def work(self, taken: list[Job]) -> None:
        if not (reader := self.vault.models.reader):
            return
        exchanges = load_exchanges(self.vault, [job.memory for job in taken])
        notes = notes_in(reader, [_as_turn(each) for each in exchanges])
        # Before the jobs are finished: after a crash between the two, reading again changes nothing.
        self._store(list(zip(exchanges, notes, strict=True)))
        with self.vault.database.write() as connection:
            TURNS.finish(connection, taken)

    def _store(self, read: list[tuple[Exchange, list[Note]]]) -> None:
        with self.vault.database.read() as connection:
            read = [each for each in read if store_facts.may_change_anything(connection, each[0].message, each[1])]
        if not read:
            return
        with self.vault.change(EXTRACTION, "extract") as batch:
            for exchange, notes in read:
                turns = {turn.n: turn for turn in exchange if turn}
                if memories_by_number(batch.connection, turns) == turns:
                    store_facts.store_notes(batch, exchange, notes)
                else:
                    enqueue.add_turns(batch.connection, [exchange.message.n], self.vault.settings)


def load_exchanges(vault: Vault, numbers: list[int]) -> list[Exchange]:
    """Loads each turn with those before it, oldest first, so that the first to say a thing is its source."""
    with vault.index.current() as connection:
        previous = vault.index.columns.previous
        lines = [(n, int(previous[n]), int(previous[previous[n]])) for n in numbers]
        stored = memories_by_number(connection, {n for line in lines for n in line})
    turns = {n: each for n, each in stored.items() if _may_be_read(each)}
    exchanges = [_exchange(turns[n], turns.get(before), turns.get(first)) for n, before, first in lines if n in turns]
    return sorted(exchanges, key=lambda each: (each.message.time, each.message.n))


def _may_be_read(turn: MemoryRecord) -> bool:
    """Asked as late as this, because a turn's role may have been corrected since it was queued."""
    return turn.status == "active" and turn.scope != PRIVATE and (is_owners_words(turn) or is_assistants(turn))


def _exchange(message: MemoryRecord, before: MemoryRecord | None, request: MemoryRecord | None) -> Exchange:
    if is_assistants(message) or not (before and is_assistants(before) and before.scope == message.scope):
        return Exchange(message, None, None)
    is_request = request and is_owners_words(request) and request.scope == message.scope
    return Exchange(message, before, request if is_request else None)


def _as_turn(exchange: Exchange) -> Turn:
    message, before, _ = exchange
    return Turn(message.text, "assistant" if is_assistants(message) else "user", before.text if before else "")
