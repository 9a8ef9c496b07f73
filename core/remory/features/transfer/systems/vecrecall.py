"""VecRecall's export, and its `knowledge.db`, which also has the links."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator

from remory.features.capture.formats.lines import Record
from remory.features.transfer.systems import json_source, sqlite_source
from remory.features.transfer.systems.records import ImportRecord, Link, VersionedMemory
from remory.features.transfer.systems.values import (
    UNEXPECTED,
    ImportSource,
    clamped_int,
    fraction,
    label,
    list_in,
    object_in,
    text_of,
    time_of,
    word,
    words,
)

ENCRYPTED = "memory that VecRecall encrypted (import the file that `vr export` writes)"

_FERNET_START = "gAAAAA"
_NO_WINGS = ("", "default", "global")
_NO_TOPIC = "general"
_NAME_CHARACTERS = 150


def session_tag(session_id: str) -> str:
    return f"session:{session_id}"


def recognises_database(connection: sqlite3.Connection) -> bool:
    return {"id", "wing", "topic", "content", "timestamp"} <= sqlite_source.columns(connection, "memories")


def read_export(source: ImportSource) -> Iterator[ImportRecord]:
    yield from _import_records(source, lambda reports: json_source.records(source, "item", reports=reports))


def read_database(source: ImportSource) -> Iterator[ImportRecord]:
    with sqlite_source.opened(source.entry.location) as connection:
        yield from _import_records(source, lambda _: sqlite_source.rows(connection, "memories"))
        for link in sqlite_source.rows(connection, "cross_links"):
            one, other = source.id_of(link.get("source_id")), source.id_of(link.get("target_id"))
            yield Link(one, other, word(link.get("link_type")) or "related", fraction(link.get("weight")))


def _import_records(source: ImportSource, records: Callable[[bool], Iterable[Record]]) -> Iterator[ImportRecord]:
    """Yields memories, then superseded ones, then links. A first pass checks the file and collects the last two."""
    superseded: list[Record] = []
    links: list[Link] = []
    for record in records(False):
        metadata = object_in(record.get("metadata"))
        superseded += [record] if metadata.get("superseded_by") else []
        links += [
            Link(_id(source, record), source.id_of(id), "derived_from") for id in list_in(metadata.get("sources"))
        ]
    for record in records(True):
        if not object_in(record.get("metadata")).get("superseded_by"):
            yield from _versioned(source, record)
    for record in sorted(superseded, key=lambda record: time_of(record.get("timestamp")) or 0, reverse=True):
        yield from _versioned(source, record)
    yield from links


def _id(source: ImportSource, record: Record) -> str:
    identity = [record["id"]] if record.get("id") else [record.get("wing"), record.get("content")]
    return source.id_of(*identity)


def _versioned(source: ImportSource, record: Record) -> list[VersionedMemory]:
    content, summary = text_of(record.get("content")), text_of(record.get("ui_summary"))
    if not content or _is_encrypted(content):
        source.skipped[ENCRYPTED if content else UNEXPECTED] += 1
        return []
    metadata, wing = object_in(record.get("metadata")), word(record.get("wing")) or ""
    tags = [*list_in(metadata.get("tags")), *([wing] if source.scope and wing not in _NO_WINGS else [])]
    tags += [session_tag(session)] if (session := word(record.get("session_id"))) else []
    fields: Record = {
        "text": content,
        "scope": _scope(wing),
        "title": None if _is_encrypted(summary) else label(summary),
        "topic": None if record.get("topic") == _NO_TOPIC else label(record.get("topic")),
        "tags": words(tags),
        "keywords": words(list_in(metadata.get("entities"))),
        "created": source.time(record.get("timestamp")),
        "importance": fraction(record.get("importance")),
        "occurrences": clamped_int(metadata.get("occurrences"), 1 << 31) or 1,
        "source_id": word(record.get("id")),
    }
    if successor := metadata.get("superseded_by"):
        fields |= {"status": "superseded", "reason": "replaced", "retired": fields["created"]}
    return source.versioned(_id(source, record), fields, successor=source.id_of(successor) if successor else None)


def _is_encrypted(text: str) -> bool:
    return text.startswith(_FERNET_START) and " " not in text


def _scope(wing: str) -> str:
    family = "agent" if wing.startswith("agent:") else "project"
    printable = "".join(each if each.isprintable() else " " for each in wing.removeprefix(f"{family}:"))
    name = printable[:_NAME_CHARACTERS].strip()
    return f"{family}:{name}" if name and wing not in _NO_WINGS else "global"
