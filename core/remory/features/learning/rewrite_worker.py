"""The worker that has the chat model rewrite the notes that lean on their conversation."""

from remory.features.chat.rewriting import leans_on_conversation, named_from, standing_alone
from remory.features.learning import enqueue
from remory.features.learning.description_workers import ChatWorker
from remory.features.learning.note_worker import load_exchanges
from remory.features.learning.settings import MODEL_BACKLOG
from remory.store import editing, extracted_facts
from remory.store.database import Connection, scalar
from remory.store.extracted_facts import REWRITE
from remory.store.journal_cursor import JournalCursor
from remory.store.origins import EXTRACTION
from remory.store.queue import REWRITES, Job
from remory.store.records import MemoryRecord, memories_by_number, with_text
from remory.store.withheld import hidden_among


class RewriteWorker(ChatWorker):
    """Each rewriting is a batch of its own, which can be undone. The note's quote and message stay as they are."""

    name = "rewriting"
    queue = REWRITES
    cursor = JournalCursor("rewriting")
    set_aside = ("rewriting_set_aside", "The chat model failed on {count} notes, which keep their own words.")
    tasks = ("rewrite",)

    def add_changed(self, connection: Connection, after: int, until: int) -> None:
        enqueue.add_new_notes(connection, after, until)
        REWRITES.trim(connection, self.vault.settings[MODEL_BACKLOG])

    def ask(self, job: Job, note: MemoryRecord) -> None:
        with self.vault.database.read() as connection:
            sql = "SELECT message FROM lifted WHERE fact = ? AND day NOT NULL"
            origin = scalar(connection, sql, note.n) if _is_as_said(connection, note) else None
        for exchange in load_exchanges(self.vault, [origin]) if origin and self.chat.can("rewrite", note.text) else ():
            is_proposal = note.text not in exchange.message.text
            if is_proposal or leans_on_conversation(note.text, exchange.message.time):
                self._rewrite(note, exchange.message.time, exchange.leading_to(note))

    def _rewrite(self, note: MemoryRecord, time: int, context: dict[MemoryRecord, str]) -> None:
        with self.vault.database.read() as connection:
            hidden = hidden_among(connection, [turn.n for turn in context])
        context = {turn: words for turn, words in context.items() if turn.n not in hidden}
        if not (text := standing_alone(self.chat.writer(self.closing), note.text, time, list(context.values()))):
            return
        used = {turn.n: turn for turn, words in context.items() if named_from(words, text, note.text)}
        with self.vault.change(EXTRACTION, REWRITE) as batch:
            connection = batch.connection
            now = memories_by_number(connection, [note.n]).get(note.n)
            is_same = now and now.is_live(batch.now) and (now.text, now.scope) == (note.text, note.scope)
            if now and is_same and _is_as_said(connection, now) and memories_by_number(connection, used) == used:
                editing.cite(connection, note.n, list(used))
                batch.edit(now, with_text(now, text))


def _is_as_said(connection: Connection, note: MemoryRecord) -> bool:
    """Whether it is still a speaker's very words, and not because its rewriting was undone."""
    return (
        extracted_facts.is_untouched(connection, note)
        and extracted_facts.own_words(connection, note) == note.text
        and not extracted_facts.was_rewritten(connection, note)
    )
