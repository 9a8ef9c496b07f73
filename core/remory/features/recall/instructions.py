"""The imported instruction files that a client reads by itself, and that a context therefore leaves out."""

import contextlib
import os
import re
from pathlib import Path

from remory.store.database import Connection, column
from remory.store.records import as_json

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
    "opencode": ("agents", "claude"),
}
_INCLUDING_FILES = {"claude-code": ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"), "gemini": ("GEMINI.md",)}
_INCLUDE = re.compile(r"(?<!\S)@([\w./~-]{1,200}\.md)\b", re.ASCII)
_READ_BYTES = 1 << 16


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
