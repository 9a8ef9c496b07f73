"""Notes taken from messages, which the tables call facts. One is active only while an active message still says it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from remory.operations.fields import PRIVATE
from remory.store.database import Connection, column, scalar
from remory.store.origins import EXTRACTION, OWNERS_WORDS
from remory.store.records import (
    ORDINARY_PRIORITY,
    MemoryRecord,
    as_json,
    memories_by_number,
    new_id,
    select,
    with_text,
    wording_of,
)
from remory.store.schema.v1 import UNSURE
from remory.text.words import content_terms

if TYPE_CHECKING:
    from remory.store.journal import Batch

WITHDRAWN = "rolled_back"
REVISE = "revise"
"""The operation by which Remory replaces or folds a note of its own."""
REWRITE = "rewrite"
"""The operation by which the chat model makes a note stand without its conversation."""
TASK_DAYS = 30
"""How long a task stays open when nobody speaks of it."""
SURE_CONFIDENCE, UNSURE_CONFIDENCE = 0.8, 0.45
_UNSURE_BELOW = 0.5  # as in `UNSURE`
UNSURE_NOTE = f"({UNSURE} AND origin = '{EXTRACTION}' AND priority >= {ORDINARY_PRIORITY})"
"""SQL for the active memories that are `is_unsure`."""

Staleness = Literal["outdated", "corrected", "forgotten"]

# A decision also quotes the assistant's proposal, which does not keep it alive.
_SUPPORT = (
    "SELECT 1 FROM lifted CROSS JOIN memory ON n = message WHERE fact = ? "
    f"AND iif(?, lower(role) IS 'assistant', {OWNERS_WORDS}) "
    "AND status = 'active' AND memory.scope = lifted.scope AND instr(text, quote) LIMIT 1"
)
_BY_REWRITING = (
    f"SELECT 1 FROM batch WHERE batch.n = journal.batch AND operation = '{REWRITE}' "
    f"UNION ALL SELECT 1 FROM imported_change WHERE entry = journal.n AND operation = '{REWRITE}'"
)
# Its text was last changed by somebody else than the chat model, and not back to a speaker's words.
_REWORDED = f"""((
    SELECT NOT EXISTS ({_BY_REWRITING}) FROM journal WHERE entity = 'memory' AND subject = memory.n
    AND before ->> 'text' != memory.text ORDER BY journal.n DESC LIMIT 1
) IS TRUE AND memory.text NOT IN (SELECT said.quote FROM lifted AS said WHERE said.fact = memory.n))"""
_WAS_REWRITTEN = (
    f"EXISTS (SELECT 1 FROM journal WHERE entity = 'memory' AND subject = memory.n AND EXISTS ({_BY_REWRITING}))"
)
_REWRITTEN_FROM_CHANGED = f"""n IN (
    SELECT derived FROM journal CROSS JOIN memory AS turn ON turn.n = subject
    CROSS JOIN provenance ON provenance.source = turn.n WHERE batch = ? AND +entity = 'memory' AND turn.kind = 'message'
    AND before NOT NULL AND (turn.status != 'active' OR before ->> 'text' != turn.text OR turn.scope = '{PRIVATE}')
) AND +origin = '{EXTRACTION}' AND +scope != '{PRIVATE}' AND {_WAS_REWRITTEN} AND NOT {_REWORDED} ORDER BY n"""
_FOLDS = """
    SELECT subject, iif(reason IS 'merged', successor, before ->> 'successor') AS kept, reason IS 'merged'
    FROM journal CROSS JOIN memory ON memory.n = subject
    WHERE batch = ? AND +entity = 'memory' AND before IS NOT NULL AND EXISTS (SELECT 1 FROM lifted WHERE fact = subject)
        AND (reason IS 'merged') != (before ->> 'reason' IS 'merged')
        AND EXISTS (SELECT 1 FROM lifted WHERE fact = kept)"""
_FOLDING = (
    "INSERT OR IGNORE INTO lifted SELECT ?1, message, scope, NULL, quote FROM lifted WHERE fact = ?2",
    "INSERT OR IGNORE INTO provenance SELECT ?1, message FROM lifted WHERE fact = ?2",
)
_UNFOLDING = (
    "DELETE FROM lifted WHERE fact = ?1 AND day IS NULL "
    "AND (message, quote) IN (SELECT message, quote FROM lifted WHERE fact = ?2)",
    "DELETE FROM provenance WHERE derived = ?1 AND source IN "
    "(SELECT message FROM lifted WHERE fact = ?2 EXCEPT SELECT message FROM lifted WHERE fact = ?1)",
)
_OF_CHANGED_MESSAGES = (
    "n IN (SELECT fact FROM journal CROSS JOIN lifted ON message = subject "
    "WHERE batch = ? AND +entity = 'memory' AND before IS NOT NULL) ORDER BY n"
)


def follow_messages(batch: Batch) -> None:
    """Withdraws or revives the notes of the messages that the batch changed, as part of the batch.

    A note that was rewritten from a turn that no longer stands gets its own words back.
    """
    connection = batch.connection
    _follow_folds(batch)
    for fact in select(connection, MemoryRecord, _REWRITTEN_FROM_CHANGED, batch.n):
        if (words := own_words(connection, fact)) != fact.text:
            batch.edit(fact, with_text(fact, words))
    for fact in select(connection, MemoryRecord, _OF_CHANGED_MESSAGES, batch.n):
        is_said = scalar(connection, _SUPPORT, fact.n, is_assistants(fact))
        if fact.status == "active" and not is_said:
            batch.edit(fact, fact.retire(WITHDRAWN, batch.now))
        elif fact.reason == WITHDRAWN and is_said and not _has_active_twin(connection, fact):
            # Its path and its pin may have gone to another memory since.
            batch.edit(fact, fact.revive()._replace(path=None, priority=max(fact.priority, ORDINARY_PRIORITY)))


def _follow_folds(batch: Batch) -> None:
    """Has a note cite the messages of one that is merged into it, and stop when that is undone."""
    connection = batch.connection
    for repeat, kept, is_folded in connection.execute(_FOLDS, (batch.n,)).fetchall():
        for sql in _FOLDING if is_folded else _UNFOLDING:
            connection.execute(sql, (kept, repeat))


def _has_active_twin(connection: Connection, fact: MemoryRecord) -> bool:
    sql = "SELECT 1 FROM memory WHERE wording = ? AND +scope = ? AND +status = 'active'"
    return bool(scalar(connection, sql, fact.wording, fact.scope))


def is_assistants(memory: MemoryRecord) -> bool:
    return (memory.role or "").lower() == "assistant"


def is_unpinned_note(memory: MemoryRecord) -> bool:
    """Whether it is Remory's own note, which may give way to a later word. What was stored on purpose stays."""
    return memory.origin == EXTRACTION and memory.priority >= ORDINARY_PRIORITY


def is_unsure(memory: MemoryRecord) -> bool:
    """Whether it is a note that may have been meant only for its moment. Those are left to `recall`."""
    return is_unpinned_note(memory) and memory.confidence < _UNSURE_BELOW


def unsure_notes(connection: Connection) -> list[int]:
    return column(connection, f"SELECT n FROM memory INDEXED BY memory_unsure WHERE {UNSURE_NOTE}")


def is_untouched(connection: Connection, memory: MemoryRecord) -> bool:
    """Whether it is Remory's own note, which nobody has reworded, pinned, placed or confirmed."""
    is_own = memory.priority >= ORDINARY_PRIORITY and memory.confidence <= SURE_CONFIDENCE and not memory.path
    sql = f"SELECT 1 FROM memory WHERE n = ?1 AND EXISTS (SELECT 1 FROM lifted WHERE fact = ?1) AND NOT {_REWORDED}"
    return is_own and bool(scalar(connection, sql, memory.n))


def was_rewritten(connection: Connection, note: MemoryRecord) -> bool:
    """Whether the chat model ever rewrote it, even if that was undone."""
    return bool(scalar(connection, f"SELECT {_WAS_REWRITTEN} FROM memory WHERE n = ?", note.n))


def own_words(connection: Connection, note: MemoryRecord) -> str:
    """Returns the quote that the note is, or was rewritten from."""
    quotes, terms = column(connection, "SELECT quote FROM lifted WHERE fact = ?", note.n), content_terms(note.text)
    return max(quotes, key=lambda each: (each == note.text, len(content_terms(each) & terms)), default=note.text)


def rewritten_from(connection: Connection, words: str, scope: str) -> list[MemoryRecord]:
    """Returns the notes of a scope that were these words until the chat model rewrote them."""
    where = f"n IN (SELECT fact FROM lifted WHERE quote = ?1) AND +scope = ?2 AND text != ?1 AND NOT {_REWORDED}"
    notes = select(connection, MemoryRecord, f"{where} ORDER BY n", words, scope)
    return [note for note in notes if own_words(connection, note) == words]


def put_back_at(connection: Connection, fact: MemoryRecord) -> int:
    """When somebody last undid Remory's replacing or folding of it, or 0."""
    sql = (
        "SELECT max(time) FROM journal CROSS JOIN batch ON batch.n = journal.batch "
        "WHERE entity = 'memory' AND subject = ? AND before ->> 'status' = 'superseded' AND undoes IN "
        "(SELECT n FROM batch AS undone WHERE undone.n = batch.undoes AND operation = ?)"
    )
    return int(scalar(connection, sql, fact.n, REVISE) or 0)


def cite(connection: Connection, fact: MemoryRecord, message: MemoryRecord, quote: str, day: int | None) -> None:
    """Records that the note quotes the message. `day` is given for the message that made the note."""
    connection.execute(
        "INSERT INTO lifted VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET scope = ?3, quote = ?5",
        (fact.n, message.n, message.scope, day, quote),
    )
    connection.execute("INSERT OR IGNORE INTO provenance VALUES (?, ?)", (fact.n, message.n))


def drawn_from(connection: Connection, message: MemoryRecord) -> list[tuple[MemoryRecord, str]]:
    """Returns the notes that the message still says, each with its quote."""
    sql = "SELECT fact, quote FROM lifted WHERE message = ? AND scope = ? AND instr(?, quote)"
    quotes = dict(connection.execute(sql, (message.n, message.scope, message.text)).fetchall())
    return [(fact, quotes[n]) for n, fact in memories_by_number(connection, quotes).items()]


def take_back(batch: Batch, fact: MemoryRecord, message: MemoryRecord) -> None:
    """Unlinks the note from the message, and withdraws it if no other message says it."""
    batch.connection.execute("DELETE FROM lifted WHERE fact = ? AND message = ?", (fact.n, message.n))
    if not scalar(batch.connection, _SUPPORT, fact.n, is_assistants(fact)):
        batch.edit(fact, fact.retire(WITHDRAWN, batch.now))


def split_off(batch: Batch, fact: MemoryRecord, words: str) -> None:
    """Makes a note of a part of one, which cites the messages that hold those words."""
    part = batch.insert(
        fact._replace(n=0, id=new_id(), text=words, wording=wording_of(words), created=batch.now, updated=batch.now)
    )
    sql = "INSERT INTO lifted SELECT ?1, message, scope, day, ?3 FROM lifted WHERE fact = ?2 AND instr(quote, ?3)"
    batch.connection.execute(sql, (part.n, fact.n, words))
    batch.connection.execute(_FOLDING[1], (part.n, part.n))


def has_heard(connection: Connection, fact: MemoryRecord, message: MemoryRecord) -> bool:
    """Whether it cites that message, or its copy in a fork of the conversation."""
    sql = (
        "SELECT 1 FROM (SELECT message FROM lifted WHERE fact = ?1 ORDER BY message DESC LIMIT 50) "
        "CROSS JOIN memory ON n = message WHERE source_id = ?3 AND time = ?4 "
        "UNION ALL SELECT 1 FROM lifted WHERE fact = ?1 AND message = ?2"
    )
    return bool(scalar(connection, sql, fact.n, message.n, message.source_id, message.time))


def strengthened(fact: MemoryRecord, repeat: MemoryRecord) -> MemoryRecord:
    """Returns the note as said once more. An assistant's repeat adds nothing, as it may be echoing Remory."""
    fact = fact._replace(time=min(fact.time, repeat.time))
    if fact.expires and repeat.expires:
        fact = fact._replace(expires=max(fact.expires, repeat.expires))
    if is_assistants(repeat):
        return fact
    confidence = max(fact.confidence, SURE_CONFIDENCE)
    return fact._replace(occurrences=fact.occurrences + repeat.occurrences, confidence=confidence)


def last_said(connection: Connection, memories: Iterable[MemoryRecord]) -> dict[int, int]:
    """Returns each memory's time or, for a note, that of its latest message."""
    times = {memory.n: memory.time for memory in memories}
    sql = (
        "SELECT fact, max(time) FROM json_each(?) CROSS JOIN lifted ON fact = value CROSS JOIN memory ON n = message "
        "WHERE status = 'active' GROUP BY fact"
    )
    return times | {n: max(times[n], time) for n, time in connection.execute(sql, (as_json(times),)).fetchall()}


def stale_messages(connection: Connection, memories: Iterable[int], as_of: int) -> dict[int, Staleness]:
    """Returns the messages with a note that no longer held then. A merged note counts as its successor."""
    sql = f"""
        SELECT message, CASE
            WHEN memory.reason = 'replaced' AND memory.retired <= ?2 THEN 'outdated'
            WHEN memory.reason = 'forgotten' THEN 'forgotten'
            WHEN memory.status = 'active' AND memory.updated > note.created AND {_REWORDED} THEN 'corrected'
        END AS staleness
        FROM json_each(?1) CROSS JOIN lifted ON message = value CROSS JOIN memory AS note ON note.n = fact
        CROSS JOIN memory ON memory.n = iif(note.reason IS 'merged', note.successor, fact) WHERE staleness NOT NULL
        UNION ALL SELECT message, 'forgotten' FROM json_each(?1) CROSS JOIN spent_message ON message = value"""
    return dict(connection.execute(sql, (as_json(memories), as_of)).fetchall())


def messages_saying(connection: Connection, memories: Iterable[int]) -> dict[int, list[int]]:
    """For those that are facts, the messages that hold their very words, latest first."""
    sql = (
        "SELECT fact, message FROM json_each(?) CROSS JOIN lifted ON fact = value CROSS JOIN memory ON n = fact "
        "WHERE text = quote ORDER BY message DESC"
    )
    return _grouped(connection.execute(sql, (as_json(memories),)).fetchall())


def facts_of(connection: Connection, memories: Iterable[int]) -> dict[int, list[int]]:
    """Returns the notes of each of these messages."""
    sql = "SELECT message, fact FROM json_each(?) CROSS JOIN lifted ON message = value"
    return _grouped(connection.execute(sql, (as_json(memories),)).fetchall())


def _grouped(pairs: Iterable[tuple[int, int]]) -> dict[int, list[int]]:
    groups: dict[int, list[int]] = {}
    for key, member in pairs:
        groups.setdefault(key, []).append(member)
    return groups


def facts_of_conversation(connection: Connection, conversation: str) -> list[int]:
    sql = "SELECT fact FROM memory CROSS JOIN lifted ON message = n WHERE conversation = ? AND day IS NOT NULL"
    return column(connection, sql, conversation)
