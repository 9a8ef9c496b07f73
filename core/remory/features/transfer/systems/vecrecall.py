"""VecRecall's export, and its `knowledge.db`, which also has the links."""

import re
import sqlite3
from collections import Counter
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
from remory.operations.fields import Kind
from remory.store.records import DEFAULT_IMPORTANCE

ENCRYPTED = "memory that VecRecall encrypted (import the file that `vr export` writes)"

SEMANTIC = "semantic"
"""The tag of a memory of that `memory_type`."""
TYPE_KINDS: dict[str, Kind] = {"procedural": "procedure"}

_RANDOM_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}")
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
    sessions: Counter[str] = Counter()
    for record in records(False):
        sessions[text_of(record.get("session_id"))] += 1
        metadata = object_in(record.get("metadata"))
        superseded += [record] if metadata.get("superseded_by") else []
        links += [
            Link(_id(source, record), source.id_of(id), "derived_from") for id in list_in(metadata.get("sources"))
        ]
    for record in records(True):
        if not object_in(record.get("metadata")).get("superseded_by"):
            yield from _versioned(source, record, sessions)
    for record in sorted(superseded, key=lambda record: time_of(record.get("timestamp")) or 0, reverse=True):
        yield from _versioned(source, record, sessions)
    yield from links


def _id(source: ImportSource, record: Record) -> str:
    identity = [record["id"]] if record.get("id") else [record.get("wing"), record.get("content")]
    return source.id_of(*identity)


def _versioned(source: ImportSource, record: Record, sessions: Counter[str]) -> list[VersionedMemory]:
    content, summary = text_of(record.get("content")), text_of(record.get("ui_summary"))
    if not content or _is_encrypted(content):
        source.skipped[ENCRYPTED if content else UNEXPECTED] += 1
        return []
    metadata, wing = object_in(record.get("metadata")), word(record.get("wing")) or ""
    tags = [*list_in(metadata.get("tags")), *([wing] if source.scope and wing not in _NO_WINGS else [])]
    # VecRecall makes up a session for each memory that was given none.
    if (session := word(record.get("session_id"))) and not (sessions[session] == 1 and _RANDOM_ID.fullmatch(session)):
        tags.append(session_tag(session))
    tags += [SEMANTIC] if record.get("memory_type") == SEMANTIC else []
    fields: Record = {
        "text": content,
        "kind": TYPE_KINDS.get(text_of(record.get("memory_type"))),
        "scope": _scope(wing),
        "title": None if _is_encrypted(summary) else label(summary),
        "topic": None if record.get("topic") == _NO_TOPIC else label(record.get("topic")),
        "tags": words(tags),
        "keywords": words(list_in(metadata.get("entities"))),
        "created": source.time(record.get("timestamp")),
        "importance": _importance(fraction(record.get("importance")), content),
        "occurrences": clamped_int(metadata.get("occurrences"), 1 << 31) or 1,
        "source_id": word(record.get("id")),
    }
    if successor := metadata.get("superseded_by"):
        fields |= {"status": "superseded", "reason": "replaced", "retired": fields["created"]}
    return source.versioned(_id(source, record), fields, successor=source.id_of(successor) if successor else None)


def _importance(score: float, content: str) -> float:
    """Returns a score that somebody chose as it is, and one that VecRecall worked out on Remory's scale.

    Before 2.6 it gave a 2,000th for each character and a tenth for each cue word, so about 0.01 for a sentence.
    """
    if score >= DEFAULT_IMPORTANCE:
        return score
    for_length = len(content) / 2000
    cues = max(round((score - for_length) * 10), 0)
    error = abs(score - for_length - cues / 10)
    is_round = abs(score * 20 - round(score * 20)) < 1e-9
    is_worked_out = error < 1e-9 and not cues if is_round else error < 0.0051 or round(score, 2) != score
    return min(DEFAULT_IMPORTANCE + cues / 20, 0.65) if is_worked_out else score


def _is_encrypted(text: str) -> bool:
    return text.startswith(_FERNET_START) and " " not in text


def _scope(wing: str) -> str:
    family = "agent" if wing.startswith("agent:") else "project"
    printable = "".join(each if each.isprintable() else " " for each in wing.removeprefix(f"{family}:"))
    name = printable[:_NAME_CHARACTERS].strip()
    return f"{family}:{name}" if name and wing not in _NO_WINGS else "global"
