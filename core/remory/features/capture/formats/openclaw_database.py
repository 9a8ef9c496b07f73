"""OpenClaw's SQLite database. It also holds credentials, so it is never copied and only its transcripts are read."""

import sqlite3
from collections import Counter
from collections.abc import Iterator

from remory.features.capture.formats import sqlite_file
from remory.features.capture.formats.lines import MAX_RECORD_BYTES, TOO_LONG, Record, Unreadable, parse, unpack_start

_PAGE_ROWS = 200


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        columns = sqlite_file.columns(self._connection, "transcript_events")
        if not {"session_id", "seq", "event_json"} <= columns:
            raise Unreadable("an SQLite database without OpenClaw's transcripts")
        self._packed = "event_zstd" if "event_zstd" in columns else "NULL"

    def sessions(self) -> list["Session"]:
        columns = sqlite_file.columns(self._connection, "session_windows")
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
