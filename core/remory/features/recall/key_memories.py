"""Choosing what every context opens with: key memories and the latest handoff, less what the client reads itself."""

import contextlib
import os
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from remory.base.settings import Settings
from remory.features.recall.settings import CONTEXT_KEY_IMPORTANCE
from remory.search.index import Index
from remory.search.selection import Filter, select_memories
from remory.store.database import Connection, column
from remory.store.kept_secrets import keeps_secret
from remory.store.origins import EXTRACTION
from remory.store.records import LIVE, ORDINARY_PRIORITY, MemoryRecord, as_json, memories_by_number, select_one
from remory.store.schema.v1 import UNSURE

EPISODE = "episode"
"""The origin and the source of the handoffs that Remory makes."""

# The instruction files that each client reads by itself.
_LOADED_BY = {
    "claude-code": ("claude",),
    "codex": ("agents",),
    "gemini": ("gemini",),
    "cursor": ("cursor", "agents", "claude"),
    "vscode": ("agents", "claude"),
    "cline": ("agents", "cursor"),
    "openclaw": ("agents",),
    "pi": ("agents", "claude"),
}
_INCLUDING_FILES = {"claude-code": ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"), "gemini": ("GEMINI.md",)}
_INCLUDE = re.compile(r"(?<!\S)@([\w./~-]{1,200}\.md)\b", re.ASCII)
_READ_BYTES = 1 << 16
_KEY_KINDS = ("insight", "profile", "preference")
_MOST_KEY_MEMORIES = 200
_UNSURE_NOTES = (
    f"SELECT n FROM memory INDEXED BY memory_unsure WHERE {UNSURE} AND origin = '{EXTRACTION}' "
    f"AND +priority >= {ORDINARY_PRIORITY} AND +n < ?"
)


def instructions_loaded_by(client: str | None) -> tuple[str, ...]:
    """The sources of the imported instruction files that this client has already."""
    return tuple(f"instructions:{name}" for name in _LOADED_BY.get(client or "", ()))


def included_instructions(connection: Connection, client: str | None, directory: Path | None) -> frozenset[int]:
    """The sections of imported files that the client's own instructions link to or pull in, as with `@AGENTS.md`."""
    locations = set()
    for folder in (directory, *directory.parents) if directory else ():
        for path in (folder / name for name in _INCLUDING_FILES.get(client or "", ())):
            with contextlib.suppress(OSError, ValueError, RuntimeError):
                if path.is_file():
                    with path.open("rb") as file:
                        names = _INCLUDE.findall(file.read(_READ_BYTES).decode("utf-8-sig", "replace"))
                    included = (path.parent / Path(name).expanduser() for name in names)
                    locations |= {os.path.realpath(each) for each in (path, *included)}
    files = "SELECT n FROM note_file WHERE location IN (SELECT value FROM json_each(?))"
    return frozenset(column(connection, f"SELECT memory FROM note_section WHERE file IN ({files})", as_json(locations)))


def latest_handoff(connection: Connection, scopes: Sequence[str], now: int) -> MemoryRecord | None:
    where = f"kind = 'handoff' AND scope IN (SELECT value FROM json_each(?)) AND {LIVE} ORDER BY time DESC, n DESC"
    handoff = select_one(connection, MemoryRecord, where, as_json(scopes), now)
    return None if handoff and keeps_secret(handoff) else handoff


def key_memories(index: Index, wanted: Filter, settings: Settings, now: int) -> list[MemoryRecord]:
    """Returns the memories for a context's opening: pinned first, then by importance, project before global, latest
    first.

    A note that the reader is unsure of waits until it has been said again or confirmed.
    """
    with index.current() as connection:
        columns = index.columns
        important = columns.importance >= np.float32(settings[CONTEXT_KEY_IMPORTANCE])
        is_key = (
            (columns.priority < ORDINARY_PRIORITY) | important | (index.among("kind", _KEY_KINDS) & columns.by_owner)
        )
        is_key[column(connection, _UNSURE_NOTES, index.size)] = False
        slots = np.flatnonzero(is_key & select_memories(index, connection, wanted, now).returnable)
        is_global = columns.scope[slots] == index.codes["scope"].get("global")
        order = np.lexsort((-slots, is_global, -columns.importance[slots], columns.priority[slots]))
        chosen = slots[order[:_MOST_KEY_MEMORIES]].tolist()
        memories = memories_by_number(connection, chosen)
    return [memories[slot] for slot in chosen]
