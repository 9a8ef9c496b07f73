"""How far each transcript has been read (the `capture_trail` table), and whether its file has changed since."""

import json
import os
import stat
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from remory.store.database import Connection

WHOLE_FILE = ""
"""The `session` of a checkpoint that is not one of a database's."""


class Checkpoint(NamedTuple):
    """Where reading a file, or one session of a database, left off."""

    signature: str | None  # the file's, once it has been read to its end
    since: str
    position: int | None
    state: str | None
    fingerprint: bytes | None
    problems: str
    time: int


class Totals(NamedTuple):
    transcripts: int
    last_read: int | None
    problems: Counter[str]


def is_database(path: Path) -> bool:
    return path.suffix in (".sqlite", ".db")


def signature_of(path: Path) -> str | None:
    """Returns a string that changes when the file does, or None if it is gone or is no regular file."""
    try:
        found = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return f"{found.st_ino} {found.st_size} {found.st_mtime_ns}" if stat.S_ISREG(found.st_mode) else None


def only_grew(before: str | None, now: str) -> bool:
    """Whether a file can have been only appended to. With no earlier signature, the fingerprint alone decides."""
    if before is None:
        return True
    (old_node, old_size, _), (node, size, _) = before.split(), now.split()
    return old_node == node and int(old_size) < int(size)


def load_checkpoints(connection: Connection, source: str, path: Path) -> dict[str, Checkpoint]:
    """Returns a file's checkpoints, by session."""
    sql = f"SELECT session, {', '.join(Checkpoint._fields)} FROM capture_trail WHERE source = ? AND path = ?"
    return {session: Checkpoint(*rest) for session, *rest in connection.execute(sql, (source, os.fsencode(path)))}


def signatures(connection: Connection, source: str, since: str) -> dict[Path, str | None]:
    """Returns the signature of each known file of a source, or None for one that was read with another `since`."""
    sql = "SELECT path, iif(since = ?, signature, NULL) FROM capture_trail WHERE source = ?"
    return {Path(os.fsdecode(path)): signature for path, signature in connection.execute(sql, (since, source))}


def save_checkpoint(connection: Connection, source: str, path: Path, session: str, checkpoint: Checkpoint) -> None:
    names = ("source", "path", "session", *Checkpoint._fields)
    connection.execute(
        f"INSERT OR REPLACE INTO capture_trail ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})",
        (source, os.fsencode(path), session, *checkpoint),
    )


def delete_checkpoints(connection: Connection, source: str, path: Path, sessions: Iterable[str]) -> None:
    connection.executemany(
        "DELETE FROM capture_trail WHERE source = ? AND path = ? AND session = ?",
        [(source, os.fsencode(path), session) for session in sessions],
    )


def totals(connection: Connection, source: str) -> Totals:
    rows = connection.execute("SELECT time, problems FROM capture_trail WHERE source = ?", (source,)).fetchall()
    problems = sum((Counter(json.loads(each)) for _, each in rows if each != "{}"), Counter[str]())
    return Totals(len(rows), max((time for time, _ in rows), default=None), problems)
