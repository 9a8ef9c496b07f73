"""Reading a client's SQLite database while the client has it open."""

import contextlib
import sqlite3
import struct
from collections.abc import Iterator
from pathlib import Path

from remory.features.capture.formats.lines import Unreadable

SQLITE_MARK = b"SQLite format 3\0"

_WRITE_VERSION = 18  # the header byte that is 2 in write-ahead mode
_LOG_HEADER = struct.Struct(">8xI4x8s8x")  # page size, salt
_FRAME_HEADER = struct.Struct(">II8s8x")  # page number, the database's pages if this ends a commit, salt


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


@contextlib.contextmanager
def opened_in_memory(image: bytearray, log: bytes) -> Iterator[sqlite3.Connection]:
    """Opens a database's bytes with the commits of its write-ahead log, which SQLite reads only from disk."""
    _apply_commits(image, memoryview(log))
    image[_WRITE_VERSION : _WRITE_VERSION + 2] = b"\1\1"
    with contextlib.closing(sqlite3.connect(":memory:")) as connection:
        connection.deserialize(image)
        image.clear()
        yield connection


def _apply_commits(image: bytearray, log: memoryview) -> None:
    if len(log) < _LOG_HEADER.size:
        return
    size, salt = _LOG_HEADER.unpack_from(log)
    frame, largest = _FRAME_HEADER.size + size, len(image) + len(log)
    pending: dict[int, memoryview] = {}
    for start in range(_LOG_HEADER.size, len(log) - frame + 1, frame):
        page, pages, frame_salt = _FRAME_HEADER.unpack_from(log, start)
        if frame_salt != salt or not page or pages * size > largest:  # left over from an earlier log, or damaged
            return
        pending[page] = log[start + _FRAME_HEADER.size : start + frame]
        if pages:
            image.extend(bytes(max(pages * size - len(image), 0)))
            for page, content in pending.items():
                if page <= pages:
                    image[(page - 1) * size : page * size] = content
            pending.clear()


def columns(connection: sqlite3.Connection, table: str) -> set[str]:
    return {name for (name,) in connection.execute("SELECT name FROM pragma_table_info(?)", (table,))}
