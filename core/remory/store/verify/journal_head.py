"""The journal's last seal, noted outside the vault: a chain cannot show by itself that its end was cut off."""

import logging
import os

from remory.base.clock import to_datetime
from remory.base.home import Home, write_private
from remory.errors import RemoryError
from remory.operations.vault import Notice
from remory.phrase import Phrase
from remory.store.database import Connection, Database, scalar

log = logging.getLogger(__name__)


def saved_head(home: Home) -> tuple[int, bytes] | None:
    try:
        number, seal = home.journal_head.read_text(encoding="ascii").split()
        return int(number[:18]), bytes.fromhex(seal)
    except (OSError, ValueError):
        return None


def holds(connection: Connection, head: tuple[int, bytes]) -> bool:
    return bool(scalar(connection, "SELECT 1 FROM journal WHERE n = ? AND seal = ?", *head))


def head_of(connection: Connection) -> tuple[int, bytes] | None:
    row = connection.execute("SELECT n, CAST(seal AS BLOB) FROM journal ORDER BY n DESC LIMIT 1").fetchone()
    return (row[0], row[1]) if row else None


def lost_changes(home: Home, connection: Connection) -> Notice | None:
    """Reports acknowledged changes that the vault lacks. SQLite takes damage in its log for the log's end."""
    if (head := saved_head(home)) is None or holds(connection, head):
        return None
    return Notice(
        code="lost_changes",
        message=Phrase(
            "Changes made up to {time} are missing: the vault's write-ahead log was damaged or deleted, or an older "
            "copy took the vault's place.",
            time=f"{to_datetime(home.journal_head.stat().st_mtime_ns // 1000):%Y-%m-%d %H:%M}",
        ),
        hint=Phrase("Restore a backup that has them. To go on without them, delete {path}.", path=home.journal_head),
    )


def note_head(home: Home, head: tuple[int, bytes]) -> None:
    """Overwrites the saved seal after a commit. It does not wait for the disk: a stale note only detects less."""
    try:
        with os.fdopen(os.open(home.journal_head, os.O_WRONLY | os.O_CREAT, 0o600), "wb", buffering=0) as file:
            file.write(_line(head))
    except OSError as error:
        log.warning("The journal's end could not be noted: %s", error)


def _line(head: tuple[int, bytes]) -> bytes:
    return f"{head[0]} {head[1].hex()}\n".encode()


def save_head(home: Home, database: Database) -> None:
    """Saves the last seal, unless the saved one is no longer in the journal: that is evidence, and stays."""
    noted = saved_head(home)
    try:
        with database.read() as connection:
            head = head_of(connection)
            if head and head != noted and (noted is None or holds(connection, noted)):
                write_private(home.journal_head, _line(head))
    except RemoryError as error:
        log.warning("The journal's end could not be noted: %s", error)
