"""Reading another program's SQLite database without changing any of its files."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_NO_LOCKS = "win32-none" if os.name == "nt" else "unix-none"
_WRITE_VERSION = 18  # the header byte that is 2 in write-ahead mode


@contextlib.contextmanager
def opened(location: str) -> Iterator[sqlite3.Connection]:
    """Opens a database to read. A plain read-only connection would make the log's files, or write to its index."""
    path = Path(location).resolve()
    log, index = (path.with_name(f"{path.name}-{ending}") for ending in ("wal", "shm"))
    with path.open("rb") as file:
        has_log_mode = file.read(_WRITE_VERSION + 1)[_WRITE_VERSION:] == b"\2"
    if not has_log_mode:
        options = ""
    elif log.exists() and index.exists():
        options = "&readonly_shm=1"
    elif log.exists() and log.stat().st_size:
        options = f"&vfs={_NO_LOCKS}"  # nobody has it open, so the log's index can be built in memory
    else:
        options = "&immutable=1"
    address = f"{path.as_uri()}?mode=ro{options}"
    with contextlib.closing(sqlite3.connect(address, uri=True, timeout=5, isolation_level=None)) as connection:
        if "vfs" in options:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        connection.text_factory = lambda raw: raw.decode(errors="replace")
        connection.execute("PRAGMA trusted_schema = OFF")
        connection.execute("PRAGMA temp_store = MEMORY")
        connection.execute("BEGIN")
        yield connection


def columns(connection: sqlite3.Connection, table: str) -> set[str]:
    return {name for (name,) in connection.execute("SELECT name FROM pragma_table_info(?)", (table,))}


def rows(connection: sqlite3.Connection, table: str, rest: str = "", *parameters: object) -> Iterator[dict[str, Any]]:
    """Yields a table's rows, with whatever columns this version of the program has. A missing table is empty."""
    if columns(connection, table):
        cursor = connection.execute(f"SELECT * FROM {table} {rest}", parameters)
        names = [description[0] for description in cursor.description]
        yield from (dict(zip(names, row, strict=True)) for row in cursor)
