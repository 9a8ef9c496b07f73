"""Keeping imported notes known as their files' sections, so that reading those files here adds nothing twice."""

from typing import Any

from remory.features.capture.ingest import earlier_states
from remory.features.notes.identity import keyed
from remory.features.notes.parser import parse_note
from remory.features.notes.sections import UNKNOWN_VERSION
from remory.store.database import Connection, get_meta, scalar
from remory.store.journal import JOURNAL_KEY, Batch
from remory.store.records import MemoryRecord, select_one


def _body_digest(key: bytes, text: str) -> bytes:
    """Made anew, since each vault has its own key."""
    sections = parse_note(text, "").sections
    return keyed(key, sections[0].body if len(sections) == 1 else text)


def twin_section(connection: Connection, memory: MemoryRecord) -> MemoryRecord | None:
    """The same section, if this vault has read its file itself."""
    if memory.kind != "note" or not scalar(connection, "SELECT 1 FROM note_section LIMIT 1"):
        return None
    where = (
        "n IN (SELECT memory FROM note_section WHERE body = ?) "
        "AND (+source, +scope, title, topic) = (?, ?, ?, ?) AND conversation != ?"
    )
    body = _body_digest(get_meta(connection, JOURNAL_KEY), memory.text)
    same = (memory.source, memory.scope, memory.title, memory.topic)
    return select_one(connection, MemoryRecord, where, body, *same, memory.conversation)


def place_section(batch: Batch, fields: dict[str, Any]) -> None:
    connection, location = batch.connection, fields["location"]
    where = "n = ?1 AND conversation NOT NULL AND source NOT NULL AND n NOT IN (SELECT memory FROM note_section)"
    if not (memory := select_one(connection, MemoryRecord, where, fields["memory"])):
        return
    # Where this vault has a file of its own at that place, the other vault's stays apart from it.
    for place in (keyed(batch.key, location or str(memory.conversation)), keyed(batch.key, str(memory.conversation))):
        connection.execute(
            "INSERT OR IGNORE INTO note_file (key, source, scope, place, location) VALUES (?, ?, ?, ?, ?)",
            (memory.conversation, memory.source, memory.scope, place, location),
        )
        if file := scalar(
            connection, "SELECT n FROM note_file WHERE place = ? AND key = ?", place, memory.conversation
        ):
            as_in_the_file = next(iter(earlier_states(batch, memory, "update")), memory)
            row = (memory.n, file, fields["position"], _body_digest(batch.key, as_in_the_file.text), UNKNOWN_VERSION)
            connection.execute("INSERT INTO note_section VALUES (?, ?, ?, ?, ?, 0)", row)
            return
        location = None
