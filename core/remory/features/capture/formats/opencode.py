"""OpenCode's SQLite database, whose rows change while a reply is written, and are deleted after an undo."""

import sqlite3
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from remory.features.capture.formats import sqlite_file
from remory.features.capture.formats.base import Event, Reader, Remaining, Said, object_in, text_of, time_of
from remory.features.capture.formats.lines import MAX_RECORD_BYTES, TOO_LONG, Record, Unreadable, parse
from remory.store.origins import ASSISTANT, TEMPLATE, USER

_UNFINISHED_SECONDS = 24 * 3600
"""After this long, a reply that never ended is not read again."""
_FEEDBACK = "The user rejected permission to use this specific tool call with the following feedback: "
_UNTITLED = "New session - "
_INIT_COMMAND = (
    "Create or update `AGENTS.md` for this repository",
    "Please analyze this codebase and create an AGENTS",
)
# Most parts are tools' output, which never leaves SQLite.
_SPOKEN_PARTS = """
    SELECT CASE WHEN length(CAST(data AS BLOB)) <= ?2 THEN CAST(data AS BLOB) END FROM part
    WHERE message_id = ?1 AND CASE WHEN json_valid(data) THEN json_extract(data, '$.type') = 'text'
        OR json_extract(data, '$.tool') = 'question' OR instr(json_extract(data, '$.state.error'), ?3) ELSE 1 END
    ORDER BY id
"""


def latest_start(path: Path) -> int:
    """Returns when the latest conversation began, in microseconds, or 0."""
    with sqlite_file.opened(path) as connection:
        sql = "SELECT max(time_created) FROM session WHERE id IN (SELECT session_id FROM message)"
        return time_of(connection.execute(sql).fetchone()[0]) or 0


def sessions(connection: sqlite3.Connection) -> list["Session"]:
    """Returns the person's sessions that have messages. A sub-agent's has a parent."""
    if not {"parent_id", "directory", "title", "revert", "permission"} <= sqlite_file.columns(connection, "session"):
        raise Unreadable("an SQLite database without OpenCode's sessions")
    sql = (
        "SELECT CAST(id AS TEXT), directory, title, time_created, CAST(coalesce(revert, '') AS BLOB), "
        "coalesce(permission LIKE '%plan_exit%', 0), (SELECT count(*) FROM message WHERE session_id = session.id) "
        "FROM session WHERE parent_id IS NULL AND id NOT NULL ORDER BY time_created"
    )
    return [Session(connection, *row) for row in connection.execute(sql).fetchall() if row[-1]]


class Session:
    """One session's messages, read like the lines of a file. A position counts the messages that will not change."""

    def __init__(
        self,
        connection: sqlite3.Connection,
        id: str,
        folder: object,
        title: object,
        created: object,
        revert: bytes,
        is_one_shot: bool,
        end: int,
    ) -> None:
        self._connection = connection
        self._header = {"folder": folder, "title": title, "created": created, "is_one_shot": is_one_shot}
        self._revert = revert
        self.id = id
        self.end = end
        self.position = 0

    def records(self, start: int, end: int | None, skipped: Counter[str]) -> Iterator[list[Record]]:
        self.position = start
        sql = "SELECT id, time_created FROM message WHERE session_id = ? ORDER BY time_created, id"
        if not (rows := self._connection.execute(sql, (self.id,)).fetchall()):
            return
        ids = [id for id, _ in rows]
        kept = ids[: self._undone_from(ids)]
        yield [{"session": self._header, "ids": kept, "until": rows[-1][1]}]
        for number, (id, created) in enumerate(rows[start : len(kept)], start + 1):
            message = self._message(id, skipped)
            is_old = (time_of(created) or 0) / 1e6 < time.time() - _UNFINISHED_SECONDS
            if is_old or "completed" in object_in(message, "time"):
                self.position = number
            yield [message]
        if len(kept) < len(ids):
            self.position = len(ids)

    def before(self, position: int) -> bytes:
        """Returns what a checkpoint's fingerprint covers: the message before `position`, and any undo."""
        sql = "SELECT id FROM message WHERE session_id = ? ORDER BY time_created, id LIMIT 1 OFFSET ?"
        return repr(self._connection.execute(sql, (self.id, position - 1)).fetchall()).encode() + self._revert

    def first_state(self) -> dict[str, object]:
        return {"conversation": self.id}

    def _undone_from(self, ids: list[str]) -> int:
        """Returns the place of the first undone message. Those stay in the table until the next prompt."""
        for revert in parse(self._revert)[0]:
            if (first := revert.get("messageID")) in ids:
                return ids.index(first) + bool(revert.get("partID"))
        return len(ids)

    def _message(self, id: str, skipped: Counter[str]) -> Record:
        def parsed(sql: str, *parameters: object) -> Iterator[Record]:
            for (raw,) in self._connection.execute(sql, (id, *parameters)).fetchall():
                records, problem = ([], TOO_LONG) if raw is None else parse(raw)
                if problem:
                    skipped[problem] += 1
                yield from records

        # A prompt's `summary` holds the diffs of the whole turn.
        sql = "SELECT CAST(iif(json_valid(data), json_remove(data, '$.summary.diffs'), data) AS BLOB) FROM message"
        fields = next(parsed(f"{sql} WHERE id = ?"), {})
        return fields | {"id": id, "parts": list(parsed(_SPOKEN_PARTS, MAX_RECORD_BYTES, _FEEDBACK))}


class OpenCodeReader(Reader):
    source = "opencode"

    def read(self, record: Record) -> Iterator[Event]:
        if "ids" in record:
            session = record["session"]
            self._note_session(None, session["folder"])
            self.title = "" if (title := text_of(session["title"])).startswith(_UNTITLED) else title
            self.state |= {"created": time_of(session["created"]) or 0, "is_one_shot": session["is_one_shot"]}
            yield Remaining(self.conversation, frozenset(record["ids"]), time_of(record["until"]) or 0)
            return
        stamp = object_in(record, "time").get("created")
        # A fork copies its parent's messages under new ids, with their old times.
        is_copy = 0 < (time_of(stamp) or 0) < self.state.get("created", 0)
        if not is_copy and record.get("summary") is not True and "parts" in record:
            yield from self._turns(str(record["id"]), self._said(record.get("role"), record["parts"]), stamp)

    def _said(self, role: object, parts: list[Record]) -> list[Said]:
        own = [part for part in parts if not (part.get("synthetic") or part.get("ignored"))]
        text = text_of(own)
        if role == "assistant":
            return [Said(ASSISTANT, text), Said(USER, text_of([_typed_into(part) for part in parts]))]
        if role != "user":
            return []
        # Remory's plugin marks a command's text.
        if marks := [mark for part in own if (mark := object_in(object_in(part, "metadata"), "remory"))]:
            return [Said(USER, text_of(marks[0].get("typed"))), Said(TEMPLATE, text)]
        if self.state["is_one_shot"] and len(text) > 1 and text[0] == text[-1] == '"':  # as `opencode run` quotes it
            text = text[1:-1].replace('\\"', '"')
        return [Said(TEMPLATE if text.startswith(_INIT_COMMAND) else USER, text)]


def _typed_into(part: Record) -> str:
    """Returns what the person said in refusing a tool, or in answering its questions."""
    state = object_in(part, "state")
    if (error := text_of(state.get("error"))).removeprefix("Error: ").startswith(_FEEDBACK):
        return error.partition(_FEEDBACK)[2]
    answers = object_in(state, "metadata").get("answers") if part.get("tool") == "question" else None
    return text_of([text_of(each) for each in answers]) if isinstance(answers, list) else ""
