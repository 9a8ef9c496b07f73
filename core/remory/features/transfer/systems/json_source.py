"""The records inside a large JSON document, one in memory at a time."""

import codecs
import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import ijson

from remory.features.capture.formats.lines import Unreadable, text_of, wide_encoding
from remory.features.transfer.systems.values import UNEXPECTED, Source

BROKEN = "JSON that is cut short or broken (export it again)"
UNKNOWN_ENCODING = "JSON with binary data in it"

_BLOCK = 1 << 18


class _InUtf8:
    """PowerShell and Notepad save in other encodings, and the parser knows one."""

    def __init__(self, source: Source) -> None:
        self._stream: IO[bytes] = source.stream
        self._pause = source.pause
        self._stream.seek(0)
        wide = wide_encoding(self._stream.read(4))
        self._stream.seek(0)
        self._decoder = codecs.getincrementaldecoder(wide)("replace") if wide else None
        self._is_at_start = True

    def read(self, size: int) -> bytes:
        if not size:
            return b""
        self._pause()
        block = self._stream.read(size)
        if self._decoder:
            text: str | None = self._decoder.decode(block)
        else:
            while block[-1:] >= b"\x80" and len(block) < 8 * size and (more := self._stream.read(1)):
                block += more  # so as not to end inside a character
            text = text_of(block)
        if text is None:
            raise Unreadable(UNKNOWN_ENCODING)
        text, self._is_at_start = text.removeprefix("\ufeff") if self._is_at_start else text, False
        return text.encode()


def records(source: Source, place: str, *, reports: bool = True) -> Iterator[dict[str, Any]]:
    """`place` is as in `tables.paths.item`. Each call reads the whole document, and so checks all of it."""
    try:
        for value in ijson.items(_InUtf8(source), place, use_float=True, buf_size=_BLOCK):
            if isinstance(value, dict):
                yield value
            elif reports:
                source.skipped[UNEXPECTED] += 1
    except (ijson.JSONError, UnicodeError):
        raise Unreadable(BROKEN) from None


_NO_LOCKS = "win32-none" if os.name == "nt" else "unix-none"
_WRITE_VERSION = 18  # the header byte that is 2 in write-ahead mode


@contextlib.contextmanager
def opened(location: str) -> Iterator[sqlite3.Connection]:
    """A plain read-only connection would make the log's files, or write to its index."""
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
    """With whatever columns this version of the program has. A table that it lacks is empty."""
    if columns(connection, table):
        cursor = connection.execute(f"SELECT * FROM {table} {rest}", parameters)
        names = [description[0] for description in cursor.description]
        yield from (dict(zip(names, row, strict=True)) for row in cursor)
