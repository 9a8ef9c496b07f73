"""Reading what is new in one transcript, from the bookmark that was committed with its last turns."""

import functools
import hmac
import json
import os
import stat
from collections import Counter
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple

from remory.features.capture import ingest, transcripts
from remory.features.capture import settings as rules
from remory.features.capture.formats import openclaw_database
from remory.features.capture.formats.base import time_of
from remory.features.capture.formats.lines import UNFINISHED, is_compressed
from remory.features.capture.transcripts import Bookmark, Reading, Records, Said
from remory.operations.capture import Source
from remory.store.database import Connection, get_meta, scalar
from remory.store.erase import message_digest
from remory.store.journal import JOURNAL_KEY, Batch
from remory.vault.vault import Vault

WHOLE_FILE = ""
"""The `session` of a trail that is not one of a database's."""


class Trail(NamedTuple):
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
    return path.suffix == ".sqlite"


def signature_of(path: Path) -> str | None:
    """Changes when the file does. None if it is gone, or is something like a pipe, which would never end."""
    try:
        found = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return f"{found.st_ino} {found.st_size} {found.st_mtime_ns}" if stat.S_ISREG(found.st_mode) else None


def only_grew(before: str | None, now: str) -> bool:
    """Without an earlier signature, as after an interrupted reading, the fingerprint alone decides."""
    if before is None:
        return True
    (old_node, old_size, _), (node, size, _) = before.split(), now.split()
    return old_node == node and int(old_size) < int(size)


def of_file(connection: Connection, source: str, path: Path) -> dict[str, Trail]:
    sql = f"SELECT session, {', '.join(Trail._fields)} FROM capture_trail WHERE source = ? AND path = ?"
    return {session: Trail(*rest) for session, *rest in connection.execute(sql, (source, os.fsencode(path)))}


def signatures(connection: Connection, source: str, since: str) -> dict[Path, str | None]:
    sql = "SELECT path, iif(since = ?, signature, NULL) FROM capture_trail WHERE source = ?"
    return {Path(os.fsdecode(path)): signature for path, signature in connection.execute(sql, (since, source))}


def keep(connection: Connection, source: str, path: Path, session: str, trail: Trail) -> None:
    names = ("source", "path", "session", *Trail._fields)
    connection.execute(
        f"INSERT OR REPLACE INTO capture_trail ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})",
        (source, os.fsencode(path), session, *trail),
    )


def drop(connection: Connection, source: str, path: Path, sessions: Iterable[str]) -> None:
    connection.executemany(
        "DELETE FROM capture_trail WHERE source = ? AND path = ? AND session = ?",
        [(source, os.fsencode(path), session) for session in sessions],
    )


def totals(connection: Connection, source: str) -> Totals:
    rows = connection.execute("SELECT time, problems FROM capture_trail WHERE source = ?", (source,)).fetchall()
    problems = sum((Counter(json.loads(each)) for _, each in rows if each != "{}"), Counter[str]())
    return Totals(len(rows), max((time for time, _ in rows), default=None), problems)


Steps = Generator[None, None, None]

_FINGERPRINT_BYTES = 2048
_IS_WITHHELD = "SELECT 1 FROM withheld_message WHERE digest = ?"


@dataclass
class Follower:
    vault: Vault
    source: Source
    path: Path
    said_while_paused: bool = False
    """The change was seen during a pause, so its new turns are left out whatever times they state."""

    def steps(self) -> Steps:
        signature = signature_of(self.path)
        with self.vault.database.read() as connection:
            known = of_file(connection, self.source, self.path)
            self._key: bytes = get_meta(connection, JOURNAL_KEY)
        if signature is None:
            if known:
                with self.vault.database.write() as connection:
                    drop(connection, self.source, self.path, known)
            return
        self._since = self.vault.settings[rules.SINCE].get(self.source, "")
        known = {session: trail for session, trail in known.items() if trail.since == self._since}
        if is_database(self.path):
            yield from self._database_steps(known)
        elif (trail := known.get(WHOLE_FILE)) is None or trail.signature != signature:
            yield from self._file_steps(trail, signature)

    def _file_steps(self, trail: Trail | None, signature: str) -> Steps:
        with self.path.open("rb") as stream:
            if is_compressed(stream.read(4)) or (trail and not only_grew(trail.signature, signature)):
                trail = None
            records = transcripts.records_of(self.source, stream)
            state = transcripts.first_state(self.source, str(self.path))
            ends = functools.partial(_ends, stream)
            yield from self._read(WHOLE_FILE, records, state, trail, ends, signature)

    def _database_steps(self, known: dict[str, Trail]) -> Steps:
        with openclaw_database.opened(self.path) as database:
            for session in database.sessions():
                trail = known.pop(session.id, None)
                if not (trail and trail.position == session.end and self._holds(trail, session.before)):
                    yield from self._read(session.id, session, session.first_state(), trail, session.before, "")
                yield
        if known:
            with self.vault.database.write() as connection:
                drop(connection, self.source, self.path, known)

    def _holds(self, trail: Trail, ends: Callable[[int], bytes]) -> bool:
        """Whether what comes before the bookmark is still what was read."""
        return bool(trail.position) and trail.fingerprint == self._fingerprint(ends, trail.position or 0)

    def _fingerprint(self, ends: Callable[[int], bytes], position: int) -> bytes:
        return hmac.digest(self._key, ends(position), "sha256")

    def _read(
        self,
        session: str,
        records: Records,
        state: dict[str, Any],
        trail: Trail | None,
        ends: Callable[[int], bytes],
        signature: str,
    ) -> Steps:
        def keep_bookmark(connection: Connection, bookmark: Bookmark | None, is_last: bool) -> None:
            earlier = Counter(json.loads(trail.problems) if trail and not reading.began_at_start else {})
            problems = earlier + reading.problems
            del problems[UNFINISHED]
            position, state = bookmark or (None, None)
            fingerprint = self._fingerprint(ends, position) if position else None
            kept = (signature if is_last else None, self._since, position, state, fingerprint, json.dumps(problems))
            keep(connection, self.source, self.path, session, Trail(*kept, self.vault.clock()))

        reader = transcripts.READERS[self.source]
        reading = Reading(self.vault, ingest.CAPTURE, records, reader, state, ingest.Tally(), None, self._admit)
        reading.keep_bookmark = keep_bookmark
        can_resume = trail and self._holds(trail, ends)
        yield from reading.steps(Bookmark(trail.position or 0, trail.state or "") if trail and can_resume else None)

    def _admit(self, batch: Batch, offered: list[Said]) -> list[Said]:
        """A turn that is withheld is remembered by digest, so that no later reading of its file lets it in."""
        connection, settings = batch.connection, self.vault.settings
        since = time_of(self._since) or 0
        pauses = connection.execute("SELECT start, coalesce(until, 1e19) FROM capture_pause").fetchall()
        is_excluded = functools.cache(functools.partial(rules.is_excluded, settings))
        has_been_in_excluded = functools.cache(functools.partial(rules.has_been_in_excluded, connection, settings))
        withhold_all = self.said_while_paused or rules.is_transcript_excluded(settings, self.source, self.path)
        any_withheld = scalar(connection, "SELECT 1 FROM withheld_message LIMIT 1")

        def digest(turn: ingest.Turn) -> bytes:
            return message_digest(batch.key, self.source, turn.conversation, turn.id)

        admitted, withheld = [], []
        for said in offered:
            time = batch.now if said.turn.time is None else said.turn.time
            if said.folder and is_excluded(said.folder):
                rules.note_excluded_visit(connection, said.turn.conversation, said.folder)
                has_been_in_excluded.cache_clear()
                withheld.append(said.turn)
            elif withhold_all or has_been_in_excluded(said.turn.conversation):
                withheld.append(said.turn)
            elif time < since or any(start <= time < until for start, until in pauses):
                continue
            elif not (any_withheld and scalar(connection, _IS_WITHHELD, digest(said.turn))):
                admitted.append(said)
        stored = ingest.stored_times(batch, self.source, withheld) if withheld else {}
        digests = [(digest(turn),) for turn in withheld if turn[:2] not in stored]
        connection.executemany("INSERT OR IGNORE INTO withheld_message VALUES (?)", digests)
        return admitted


def _ends(stream: IO[bytes], position: int) -> bytes:
    """The first and the last bytes before `position`. The stream is left where it was."""
    size, reading_at = min(position, _FINGERPRINT_BYTES), stream.tell()
    stream.seek(0)
    first = stream.read(size)
    stream.seek(position - size)
    last = stream.read(size)
    stream.seek(reading_at)
    return first + last
