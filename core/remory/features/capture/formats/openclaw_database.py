"""OpenClaw's SQLite database. It also holds credentials, so it is never copied and only its transcripts are read."""

import contextlib
import sqlite3
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from remory.features.capture.formats.lines import MAX_RECORD_BYTES, TOO_LONG, Record, Unreadable, parse, unpack_start

SQLITE_MARK = b"SQLite format 3\0"

_WRITE_VERSION = 18  # the header byte that is 2 in write-ahead mode
_PAGE_ROWS = 200


def write_ahead_log(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


@contextlib.contextmanager
def opened(path: Path) -> Iterator["Database"]:
    with path.open("rb") as file:
        header = file.read(_WRITE_VERSION + 1)
    # Even a read-only connection would make the log's files in a folder that is not ours.
    is_at_rest = header[_WRITE_VERSION:] == b"\2" and not write_ahead_log(path).exists()
    address = f"{path.absolute().as_uri()}?mode=ro{'&immutable=1' if is_at_rest else ''}"
    try:
        with contextlib.closing(sqlite3.connect(address, uri=True, timeout=0.5)) as connection:
            yield Database(connection)
    except sqlite3.Error as error:
        raise Unreadable(f"SQLite cannot read it ({error})") from None


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        connection.execute("PRAGMA trusted_schema = OFF")
        columns = self._columns("transcript_events")
        if not {"session_id", "seq", "event_json"} <= columns:
            raise Unreadable("an SQLite database without OpenClaw's transcripts")
        self._packed = "event_zstd" if "event_zstd" in columns else "NULL"

    def _columns(self, table: str) -> set[str]:
        return {name for (name,) in self._connection.execute("SELECT name FROM pragma_table_info(?)", (table,))}

    def sessions(self) -> list["Session"]:
        columns = self._columns("session_windows")
        groups = self._windows("chat_type IN ('group', 'channel')") if "chat_type" in columns else set()
        delegated = self._windows("session_key LIKE '%:subagent:%'") if "session_key" in columns else set()
        hooked = self._windows("':' || session_key LIKE '%:hook:%'") if "session_key" in columns else set()
        if "hook_external_content_source" in columns:
            hooked |= self._windows("hook_external_content_source != ''")
        sql = "SELECT session_id, max(seq) FROM transcript_events WHERE typeof(seq) = 'integer' GROUP BY session_id"
        return [
            Session(self, id, last + 1, is_group=id in groups, is_external=id in hooked)
            for id, last in self._connection.execute(sql).fetchall()
            if isinstance(id, str) and id not in delegated
        ]

    def _windows(self, where: str) -> set[str]:
        return {id for (id,) in self._connection.execute(f"SELECT session_id FROM session_windows WHERE {where}")}

    def numbers(self, session: str, start: int, end: int) -> Iterator[int]:
        """Yields a session's `seq` numbers, fetched by the page: a long read would keep OpenClaw from emptying its
        log."""
        sql = "SELECT seq FROM transcript_events WHERE session_id = ? AND seq >= ? AND seq < ? ORDER BY seq LIMIT ?"
        while page := self._connection.execute(sql, (session, start, end, _PAGE_ROWS)).fetchall():
            yield from (number for (number,) in page)
            start = page[-1][0] + 1

    def event(self, session: str, number: int) -> bytes | None:
        """Returns an event's JSON, or None if it is too long."""
        sql = (
            f"SELECT event_json IS NULL, CASE WHEN length(CAST(coalesce(event_json, {self._packed}, '') AS BLOB)) <= ? "
            f"THEN CAST(coalesce(event_json, {self._packed}, '') AS BLOB) END "
            "FROM transcript_events WHERE session_id = ? AND seq = ?"
        )
        rows = self._connection.execute(sql, (MAX_RECORD_BYTES, session, number)).fetchall()
        is_packed, raw = rows[0] if rows else (False, b"")
        return unpack_start(raw, MAX_RECORD_BYTES + 1) or b"damaged" if is_packed and raw else raw


class Session:
    """One session's rows, read like the lines of a file. Positions are their `seq`."""

    def __init__(self, database: Database, id: str, end: int, *, is_group: bool, is_external: bool) -> None:
        self._database = database
        self.id = id
        self.end = end
        self.is_group = is_group
        self.is_external = is_external
        """Mail or a webhook opened it, so no prompt in it is the owner's."""
        self.position = 0

    def records(self, start: int, end: int | None, skipped: Counter[str]) -> Iterator[list[Record]]:
        self.position = start
        for number in self._database.numbers(self.id, start, self.end if end is None else end):
            raw = self._database.event(self.id, number)
            records, problem = ([], TOO_LONG) if raw is None else parse(raw)
            if problem:
                skipped[problem] += 1
            self.position = number + 1
            yield records

    def before(self, position: int) -> bytes:
        """Returns the event just before `position`, for a checkpoint's fingerprint."""
        return self._database.event(self.id, position - 1) or b""

    def first_state(self) -> dict[str, object]:
        return {"conversation": self.id, "is_group": self.is_group, "is_external": self.is_external}
