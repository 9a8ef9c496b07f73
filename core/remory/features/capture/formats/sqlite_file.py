"""Reading a client's SQLite database while the client has it open."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from remory.features.capture.formats.lines import Unreadable

SQLITE_MARK = b"SQLite format 3\0"

_WRITE_VERSION = 18  # the header byte that is 2 in write-ahead mode


def write_ahead_log(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


@contextlib.contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection]:
    with path.open("rb") as file:
        header = file.read(_WRITE_VERSION + 1)
    # Even a read-only connection would make the log's files in a folder that is not ours.
    is_at_rest = header[_WRITE_VERSION:] == b"\2" and not write_ahead_log(path).exists()
    address = f"{path.absolute().as_uri()}?mode=ro{'&immutable=1' if is_at_rest else ''}"
    try:
        with contextlib.closing(sqlite3.connect(address, uri=True, timeout=0.5)) as connection:
            yield connection
    except sqlite3.Error as error:
        raise Unreadable(f"SQLite cannot read it ({error})") from None


def columns(connection: sqlite3.Connection, table: str) -> set[str]:
    return {name for (name,) in connection.execute("SELECT name FROM pragma_table_info(?)", (table,))}
