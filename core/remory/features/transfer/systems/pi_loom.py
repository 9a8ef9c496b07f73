"""pi-loom's `loom.db`: memories and insights. Only some of its columns are known, so none but these is relied on."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from remory.features.capture.formats.lines import Record
from remory.features.capture.ingest import scope_of
from remory.features.transfer.systems import sqlite_source
from remory.features.transfer.systems.records import ImportRecord
from remory.features.transfer.systems.values import (
    ImportSource,
    fraction,
    label,
    list_in,
    text_of,
    time_of,
    word,
    words,
)

UNREAD_EDGE = "link between pi-loom's memories (its format is not known)"

_FOLDER = ".pi-loom"
_KINDS = ("decision", "procedure", "preference", "profile", "event", "note")
_OTHERWISE_CONFIDENT = 0.8


def recognises_database(connection: sqlite3.Connection) -> bool:
    return {"id", "content", "entity_id", "valid_at", "expire_at"} <= sqlite_source.columns(connection, "memories")


def read(source: ImportSource) -> Iterator[ImportRecord]:
    scope = source.scope or _project_around(source)
    with sqlite_source.opened(source.entry.location) as connection:
        for record in sqlite_source.rows(connection, "memories"):
            yield from source.versioned(
                source.id_of("memory", record["id"]), _common(source, record, scope) | _own(record)
            )
        for record in sqlite_source.rows(connection, "insights"):
            fields = {
                "kind": "insight",
                "confidence": fraction(record.get("confidence"), otherwise=_OTHERWISE_CONFIDENT),
            }
            id = source.id_of("insight", record.get("id"), record.get("created_at"))
            yield from source.versioned(id, _common(source, record, scope) | fields)
        if edges := sum(1 for _ in sqlite_source.rows(connection, "memory_edges")):
            source.skipped[UNREAD_EDGE] += edges


def _project_around(source: ImportSource) -> str:
    """Returns the scope of the project that holds the database. pi-loom keeps one in each."""
    folder = Path(source.entry.location).parent
    if folder.name != _FOLDER:
        return "global"
    with source.vault.database.write() as connection:
        return scope_of(connection, str(folder.parent))


def _common(source: ImportSource, record: Record, scope: str) -> Record:
    created = source.time(record.get("created_at") or record.get("valid_at"))
    fields = {
        "text": record.get("content"),
        "scope": scope,
        "anchor": word(record.get("entity_id")),
        "created": created,
        "source_id": word(record.get("id")),
    }
    if (status := record.get("status")) not in ("active", None):
        reason = "expired" if status == "expired" else "forgotten"
        retired = time_of(record.get("updated_at")) or created or source.entry.modified
        fields |= {"status": "archived", "reason": reason, "retired": retired}
    return fields


def _own(record: Record) -> Record:
    tags = list_in(record.get("tags"))
    named = [text_of(each).casefold() for each in (record.get("kind"), *tags)]
    return {
        "kind": next((name for name in named if name in _KINDS), "fact"),
        "title": label(record.get("fact_summary")),
        "tags": words(tags),
        "time": time_of(record.get("valid_at")),
        "expires": time_of(record.get("expire_at")) or None,
        "importance": fraction(record.get("importance")),
    }
