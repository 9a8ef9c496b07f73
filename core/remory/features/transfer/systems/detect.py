"""Telling which system a file is from, and choosing its reader."""

import contextlib
import re
import sqlite3
from collections.abc import Callable, Iterator

from remory.features.capture.file_entries import Entry
from remory.features.capture.formats.lines import Unreadable
from remory.features.capture.formats.sqlite_file import SQLITE_MARK
from remory.features.transfer.export.lines import MARK
from remory.features.transfer.systems import (
    claude_memory,
    lore,
    mcp_memory,
    memory_engine,
    own_export,
    pi_loom,
    sqlite_source,
    vecrecall,
)
from remory.features.transfer.systems.records import ImportRecord
from remory.features.transfer.systems.values import ImportSource

REMORY, MEMORY_ENGINE, VECRECALL, LORE, MCP_MEMORY = "remory", "memory-engine", "vecrecall", "lore", "mcp-memory"
PI_LOOM, CLAUDE_MEMORY = "pi-loom", "claude-ai-memory"

_READERS: dict[str, Callable[[ImportSource], Iterator[ImportRecord]]] = {
    REMORY: own_export.read,
    MEMORY_ENGINE: memory_engine.read_export,
    VECRECALL: vecrecall.read_export,
    LORE: lore.read,
    PI_LOOM: pi_loom.read,
    MCP_MEMORY: mcp_memory.read,
    CLAUDE_MEMORY: claude_memory.read,
}
_DATABASE_READERS = {MEMORY_ENGINE: memory_engine.read_database, VECRECALL: vecrecall.read_database}
SYSTEMS = frozenset(_READERS)

_TOKEN = re.compile(r'"((?:[^"\\]++|\\.)*+)"(?:\s*(:)\s*(?:"((?:[^"\\]++|\\.)*+)")?)?|([\[\]{}])', re.DOTALL)
_LORE_FORMAT = "lore-backup-v"
_MCP_RECORDS = ({"type", "entityType", "observations"}, {"type", "from", "to", "relationType"})
_MOST_TOKENS = 5000


def import_records(source: ImportSource) -> Iterator[ImportRecord]:
    is_database = source.stream.read(len(SQLITE_MARK)) == SQLITE_MARK
    source.stream.seek(0)
    return (_READERS | _DATABASE_READERS if is_database else _READERS)[source.name](source)


def system_of_database(entry: Entry, head: bytes) -> str | None:
    """Returns the system that an SQLite file is from, or None.

    It opens the file, as the tables may be only in its log.
    """
    if not head.startswith(SQLITE_MARK):
        return None
    may_be_ours = any(name in head for name in (b"atom_versions", b"cross_links", b"fact_summary"))
    if not entry.signature:
        if may_be_ours:
            raise Unreadable("database in a ZIP (unpack it first, with its -wal file if it has one)")
        return None
    with (
        contextlib.suppress(*() if may_be_ours else (sqlite3.Error,)),
        sqlite_source.opened(entry.location) as connection,
    ):
        if memory_engine.recognises_database(connection):
            return MEMORY_ENGINE
        if pi_loom.recognises_database(connection):
            return PI_LOOM
        return VECRECALL if vecrecall.recognises_database(connection) else None
    return None


def system_of_json(start: str) -> str | None:
    """Returns the system that a JSON file is from, by its start, or None."""
    fields = _first_fields(start)
    if claude_memory.FIELDS & fields.keys():
        return CLAUDE_MEMORY
    if start.lstrip().startswith("["):
        return VECRECALL if {"wing", "content"} <= fields.keys() else None
    if MARK in fields:
        return REMORY
    if fields.get("format") == "memory-engine-backup":
        return MEMORY_ENGINE
    if (stated := fields.get("format", "")).startswith(_LORE_FORMAT):
        if stated != f"{_LORE_FORMAT}1":
            raise Unreadable(f"Lore backup of a newer format than {_LORE_FORMAT}1")
        return LORE
    return MCP_MEMORY if any(keys <= fields.keys() for keys in _MCP_RECORDS) else None


def _first_fields(start: str) -> dict[str, str]:
    """Returns the keys of the first object, which may be cut off, with those of their values that are strings."""
    fields: dict[str, str] = {}
    depth = 0
    for _, token in zip(range(_MOST_TOKENS), _TOKEN.finditer(start), strict=False):
        key, is_key, value, bracket = token.groups()
        depth += (bracket == "{") - (bracket == "}")
        if bracket == "}" and depth <= 0:
            break
        if is_key and depth == 1:
            fields[key] = value or ""
    return fields
