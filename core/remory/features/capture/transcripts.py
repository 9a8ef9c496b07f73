"""Recognising an agent's transcript by its first bytes, and streaming it into the vault."""

import contextlib
import functools
import hashlib
import json
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple, Protocol

from remory.features.capture import branches, ingest, past_tools
from remory.features.capture.formats import gemini, openclaw_database, opencode, sqlite_file
from remory.features.capture.formats.base import Copy, Draft, NeedsRescan, Placed, Reader, Remaining, Rewind, Undone
from remory.features.capture.formats.claude_code import ClaudeCodeReader
from remory.features.capture.formats.codex import CodexReader, index_beside
from remory.features.capture.formats.lines import (
    Lines,
    Record,
    Unreadable,
    as_utf8,
    is_compressed,
    unpack_start,
    wide_encoding,
)
from remory.features.capture.formats.openclaw import OpenClawReader
from remory.features.capture.formats.pi import PiReader
from remory.features.capture.ingest import Tally, Turn, scope_of
from remory.operations.fields import PRIVATE
from remory.store import conversation_titles
from remory.store.database import Connection, column
from remory.store.journal import Batch
from remory.store.origins import NOTICE
from remory.store.projects import note_conversations
from remory.text.words import shortened
from remory.vault.vault import Vault

UNEXPECTED_SHAPE = "record of an unexpected shape"

_OPENING = "opening"
"""In a reader's state, the first turn that was stored. None once anything was left out, which a title may tell of."""
_PRIVATE_FORK = "private_fork"
"""In a reader's state, until the first turn of its own is stored."""
_LONGEST_TITLE = 200
_STEP_LINES = 100
_STEP_POSITIONS = 1 << 20
_BATCH_TURNS = 400
_BATCH_CHARACTERS = 200_000
HEAD_BYTES = 1 << 18
"""How much of a file `recognise` wants. Zstandard unpacks nothing short of a whole block, which can be 128 KB."""
OPENCLAW_DATABASE, OPENCODE_DATABASE = "openclaw-sqlite", "opencode-sqlite"
DATABASES = {OPENCLAW_DATABASE: "openclaw", OPENCODE_DATABASE: "opencode"}
"""The source of each format that is a database."""
READERS: dict[str, type[Reader]] = {
    reader.source: reader
    for reader in (
        ClaudeCodeReader,
        CodexReader,
        PiReader,
        OpenClawReader,
        gemini.GeminiReader,
        opencode.OpenCodeReader,
    )
}
# Quotes inside a JSON string are escaped, so these only match a record's own keys.
_FORMAT_MARKERS = re.compile(
    rb'(?P<claude_code>"(?:parentUuid|leafUuid|isSidechain)"\s*:'
    rb'|"type"\s*:\s*"(?:file-history-snapshot|queue-operation|permission-mode)")'
    rb'|(?P<codex>"type"\s*:\s*"(?:session_meta|event_msg|response_item)")'
    rb'|(?P<pi>"type"\s*:\s*"session"[^\n]{0,500}"cwd"\s*:|"cwd"\s*:[^\n]{0,600}"type"\s*:\s*"session"'
    rb'|"parentId"\s*:[^\n]{0,200}"message"\s*:\s*\{)'
    rb'|(?P<gemini>"(?:projectHash|\$rewindTo)"\s*:|"type"\s*:\s*"gemini")'
)
_CLAUDE_CODE_TURN = re.compile(rb'^(?=[^\n]*"sessionId"\s*:)(?=[^\n]*"uuid"\s*:)[^\n]*"message"\s*:\s*\{', re.MULTILINE)
_OPENCLAW_CONTENT = re.compile(
    rb'"model-snapshot"|"provider"\s*:\s*"openclaw"|\(untrusted metadata\)|openclaw:ctx'
    rb'|"cwd"\s*:\s*"[^"]{0,500}\.openclaw'
    rb"|\[\[reply_to_current|\[message_id: |OpenClaw heartbeat|HEARTBEAT_OK"
)
_OPENCLAW_PATH = re.compile(r"(?:^|/)agents/[^/]+/sessions/[^/]+$|\.jsonl\.(?:reset|deleted)\.")
_OPENCODE_TABLES = b"fk_part_message_id_message_id_fk"
_OPENCODE_NAME = re.compile(r"opencode(?:-.+)?\.db")
_PI_NAME = re.compile(r"\d{4}-\d\d-\d\dT[\d-]+Z_")
_NOT_A_SESSION = re.compile(r"\.jsonl\.deleted\.|\.trajectory\.|\.checkpoint\.")
_SPREAD_OVER_LINES = re.compile(rb"\s*\{[ \t\r]*\n")
Progress = Callable[[int], None]


class Records(Protocol):
    """A source of records that can be read from a position: a file's lines, or a database's rows."""

    position: int

    def records(self, start: int, end: int | None, skipped: Counter[str]) -> Iterator[list[Record]]: ...


class ResumePoint(NamedTuple):
    """A position in a transcript, and the reader's state there as JSON."""

    position: int
    state: str


class PendingTurn(NamedTuple):
    turn: Turn
    folder: str | None
    event: Turn | Draft | Placed | Copy
    """As the reader gave it."""


Admit = Callable[[Batch, list[PendingTurn]], list[PendingTurn]]
"""Returns those of the turns that may be stored."""


def recognise(head: bytes, name: str = "") -> str | None:
    """Returns a file's format: a key of `READERS` or `DATABASES`, or None. `name` tells OpenClaw's from pi's."""
    if head.startswith(sqlite_file.SQLITE_MARK):
        if _OPENCODE_TABLES in head or _OPENCODE_NAME.fullmatch(PurePath(name).name):
            return OPENCODE_DATABASE
        return OPENCLAW_DATABASE if b"transcript_events" in head or "openclaw-agent" in name else None
    head, path = _decoded_head(head), PurePath(name)
    if not head.lstrip().startswith(b"{") and ".jsonl" not in path.name:
        return None
    sign = _FORMAT_MARKERS.search(head)
    source = str(sign.lastgroup).replace("_", "-") if sign else _CLAUDE_CODE_TURN.search(head) and "claude-code"
    is_pi = source == "pi" and not _PI_NAME.match(path.name)
    if is_pi and (_OPENCLAW_PATH.search(path.as_posix()) or _OPENCLAW_CONTENT.search(head)):
        return "openclaw"
    return source


def reason_to_skip(source: str, name: str) -> str | None:
    """Returns why a file that looks like a transcript holds no conversation of the owner's, or None if it does."""
    path = PurePath(name)
    if source == "openclaw" and _NOT_A_SESSION.search(path.name):
        return "deleted session, trajectory or checkpoint"
    folders = path.parent.parts
    if (source, folders[-1:]) == ("claude-code", ("subagents",)) or (source, folders[-2:-1]) == ("gemini", ("chats",)):
        return "sub-agent's transcript"
    return None


def read_stream(
    vault: Vault,
    actor: str,
    source: str,
    stream: IO[bytes],
    name: str,
    tally: Tally,
    *,
    scope: str | None = None,
    progress: Progress = lambda done: None,
    admit: Admit = lambda batch, pending: pending,
) -> None:
    """Store a transcript's turns, by default in the project of its working directory. The stream must be seekable.

    `progress` is called often, outside any transaction, with the bytes done. To cancel, raise from it: what was stored
    stays, and reading again adds the rest. What cannot be read is counted in `tally.skipped`.
    """
    if reason := reason_to_skip(source, name):
        tally.skipped[reason] += 1
        return
    try:
        records = records_of(source, stream)
    except Unreadable as error:
        tally.skipped[str(error)] += 1
        return
    ingestion = TranscriptIngestion(
        vault, actor, records, READERS[source], first_state(source, name), tally, scope, admit
    )
    done = last = 0

    def report() -> None:
        nonlocal done, last
        position = stream.tell()
        done, last = done + (position - last if position >= last else position), position
        progress(done // 2)  # it is read twice

    read_to_end(ingestion, report)


def sessions_in(connection: sqlite3.Connection, source: str) -> Sequence[openclaw_database.Session | opencode.Session]:
    connection.execute("PRAGMA trusted_schema = OFF")
    return opencode.sessions(connection) if source == "opencode" else openclaw_database.Database(connection).sessions()


def read_database(
    vault: Vault,
    actor: str,
    source: str,
    path: Path,
    tally: Tally,
    *,
    scope: str | None = None,
    progress: Progress = lambda _: None,
    admit: Admit = lambda batch, pending: pending,
) -> None:
    """Stores the sessions in a client's database, as `read_stream` does a transcript."""
    try:
        with sqlite_file.opened(path) as connection:
            sessions, size = sessions_in(connection, source), path.stat().st_size
            for number, session in enumerate(sessions):
                report = functools.partial(progress, size * number // len(sessions))
                report()
                read_to_end(
                    TranscriptIngestion(
                        vault, actor, session, READERS[source], session.first_state(), tally, scope, admit
                    ),
                    report,
                )
    except Unreadable as error:
        tally.skipped[str(error)] += 1


@dataclass
class TranscriptIngestion:
    """Streams one transcript's turns into the vault, a few hundred to a transaction."""

    vault: Vault
    actor: str
    records: Records
    reader: type[Reader]
    first_state: dict[str, Any]
    tally: Tally
    scope: str | None = None
    admit: Admit = lambda batch, pending: pending
    save_progress: Callable[[Connection, ResumePoint | None, bool], None] | None = None
    """Runs in the transaction that stores the turns, and is told whether that is the last. A prescanned read has no
    resume point until its end: if it is interrupted, it starts again."""

    problems: Counter[str] = field(default_factory=Counter)
    """The records that could not be read, by reason."""
    began_at_start: bool = False
    _pending: dict[tuple[str, str], PendingTurn] = field(default_factory=dict)
    _undone: dict[Undone, None] = field(default_factory=dict)
    _rewinds: list[Rewind] = field(default_factory=list)
    _characters: int = 0
    _has_kept_out: bool = False

    def steps(self, resume_point: ResumePoint | None = None) -> Iterator[None]:
        """Reads and stores the transcript. Yields often, never inside a transaction, and may be dropped at any step."""
        if resume_point:
            try:
                yield from self._read(self.reader(json.loads(resume_point.state)), resume_point.position, None)
                return
            except NeedsRescan:
                self._clear()
        self.began_at_start = True
        self.problems.clear()
        reader = self.reader({**self.first_state, _OPENING: []})
        left_out = self._left_out()
        yield from self._prescan(reader)
        yield from self._read(reader, 0, self.records.position)
        if not self._has_kept_out and self._left_out() == left_out:  # a command may quote what was left out
            past_tools.log(self.vault, reader.source, reader.tool_uses)

    def _left_out(self) -> int:
        return self.tally.private.total() + self.tally.skipped[ingest.REMOVED_BY_OWNER]

    def _prescan(self, reader: Reader) -> Iterator[None]:
        try:
            for records in self._with_pauses(0, None, self.problems):
                if records is None:
                    yield
                for record in records or ():
                    with contextlib.suppress(TypeError, ValueError, RecursionError):  # counted when it is read
                        reader.prescan(record)
        except Unreadable as error:  # what came before the damage is still worth having
            self.problems[str(error)] += 1
        reader.end_prescan()

    def _read(self, reader: Reader, start: int, end: int | None) -> Iterator[None]:
        try:
            for records in self._with_pauses(start, end, Counter() if reader.is_prescanned else self.problems):
                if records is None:
                    yield
                    continue
                yield from self._collect(reader, records)
                if self._is_full():
                    self._commit(reader)
                    yield
        except Unreadable as error:
            self.problems[str(error)] += not reader.is_prescanned
        self._commit(reader, is_last=True)

    def _with_pauses(self, start: int, end: int | None, problems: Counter[str]) -> Iterator[list[Record] | None]:
        """Yields each line's records, and None whenever it is time for a pause."""
        paused_at = start
        for number, records in enumerate(self.records.records(start, end, problems), 1):
            yield records
            if number % _STEP_LINES == 0 or self.records.position - paused_at > _STEP_POSITIONS:
                paused_at = self.records.position
                yield None

    def _collect(self, reader: Reader, records: list[Record]) -> Iterator[None]:
        while records:  # emptied as it goes, so that a long record is freed before the next is parsed
            try:
                events = list(reader.read(records.pop(0)))
            except (TypeError, ValueError, RecursionError):
                self.problems[UNEXPECTED_SHAPE] += 1
                continue
            for event in events:
                if isinstance(event, Remaining):
                    self._undone |= dict.fromkeys(self._taken_back(reader.source, event))
                    continue
                if isinstance(event, Undone):
                    self._pending.pop(event, None)
                    self._undone[event] = None
                    continue
                if isinstance(event, Rewind):
                    self._rewinds.append(event)
                    continue
                for turn in ingest.prepared([event if isinstance(event, Turn) else event.turn], self.tally):
                    if self._is_full():
                        self._commit(reader, is_mid_line=True)
                        yield
                    self._add(PendingTurn(turn, reader.folder, event))

    def _taken_back(self, source: str, remaining: Remaining) -> list[Undone]:
        sql = (
            "SELECT source_id FROM memory WHERE conversation = ? AND source = ? "
            "AND +time <= ? AND +status = 'active' AND +kind = 'message'"
        )
        with self.vault.database.read() as connection:
            stored = column(connection, sql, remaining.conversation, source, remaining.until)
        return [Undone(remaining.conversation, id) for id in stored if id.partition("#")[0] not in remaining.ids]

    def _add(self, pending: PendingTurn) -> None:
        identity = pending.turn.conversation, pending.turn.id
        if earlier := self._pending.get(identity):
            pending = pending._replace(turn=pending.turn._replace(time=earlier.turn.time))
        self._undone.pop(Undone(*identity), None)
        self._pending[identity] = pending
        self._characters += len(pending.turn.text)

    def _is_full(self) -> bool:
        return len(self._pending) + len(self._undone) >= _BATCH_TURNS or self._characters >= _BATCH_CHARACTERS

    def _commit(self, reader: Reader, *, is_last: bool = False, is_mid_line: bool = False) -> None:
        def save_progress(connection: Connection) -> None:
            if self.save_progress and not is_mid_line:
                resume_point = ResumePoint(self.records.position, json.dumps(reader.state))
                self.save_progress(connection, resume_point if is_last or not reader.is_prescanned else None, is_last)

        title = is_last and reader.title and shortened(" ".join(ingest.sanitised(reader.title).split()), _LONGEST_TITLE)
        if self._pending or self._undone or self._rewinds or title:
            with self.vault.change(self.actor, self.actor) as batch:
                self._store(batch, reader)
                if title and (opening := reader.state.get(_OPENING)):
                    conversation_titles.save(batch.connection, reader.source, opening[0], title)
                save_progress(batch.connection)
        elif self.save_progress and not is_mid_line:
            with self.vault.database.write() as connection:
                save_progress(connection)
        self._clear()

    def _store(self, batch: Batch, reader: Reader) -> None:
        for conversation, undone in groupby(self._undone, lambda each: each.conversation):
            ingest.roll_back(batch, reader.source, conversation, [each.id for each in undone], self.tally)
        admitted = self.admit(batch, list(self._pending.values()))
        # What is kept out now may have been stored before, under a wrong role.
        kept_out = self._pending.keys() - {pending.turn[:2] for pending in admitted}
        self._has_kept_out |= bool(kept_out)
        for stored in ingest.stored_turns(batch, reader.source, kept_out).values():
            turn = self._pending[str(stored.conversation), str(stored.source_id)].turn
            ingest.correct_role(batch, stored, turn, self.tally)
        admitted = self._once_each(batch, reader, admitted)
        if kept_out or any(pending.turn.hidden for pending in self._pending.values()):
            reader.state[_OPENING] = None
        elif admitted and reader.state.get(_OPENING) == []:
            reader.state[_OPENING] = list(admitted[0].turn[:2])
        times = ingest.stored_times(batch, reader.source, (pending.turn for pending in admitted))
        is_private = admitted and reader.state.pop(_PRIVATE_FORK, False)
        for folder, group in groupby(admitted, lambda pending: pending.folder):
            # A new version of a turn keeps its time, and so its place in the conversation.
            turns = [
                turn._replace(time=times[turn[:2]]) if turn[:2] in times else turn
                for turn, _, event in group
                if not (isinstance(event, Draft) and turn[:2] in times)
            ]
            scope = self.scope or scope_of(batch.connection, folder, reader.state.get("remote"))
            scope = PRIVATE if is_private else scope
            ingest.store_prepared(batch, reader.source, scope, turns, self.tally)
            if folder:
                conversations = {turn.conversation for turn in turns}
                note_conversations(batch.connection, conversations, folder, reader.state.get("remote"))

    def _once_each(self, batch: Batch, reader: Reader, offered: list[PendingTurn]) -> list[PendingTurn]:
        """Returns the turns to store: none that another file withdrew or holds, and no new notices."""
        source = reader.source
        placed = [(turn, event.ordinal) for turn, _, event in offered if isinstance(event, Placed)]
        left_out = branches.withdraw_rewound(batch, source, placed, self._rewinds, self.tally)
        stored = ingest.stored_times(batch, source, (pending.turn for pending in offered))
        branches.replace_stand_ins(batch, source, (turn for turn, _ in placed if turn[:2] not in stored))
        new = [pending.turn for pending in offered if pending.turn[:2] not in stored]
        if copies := branches.stored_in_other_forks(batch, source, new if reader.forks_keep_ids else ()):
            self.tally.skipped[ingest.ALREADY_STORED] += len(copies)
            if ingest.is_from_private(batch, source, (id for _, id in copies)):
                reader.state[_PRIVATE_FORK] = True
        left_out |= copies | {turn[:2] for turn in new if turn.role == NOTICE or _is_of_removed(batch, source, turn)}
        kept = []
        for pending in offered:
            if pending.turn[:2] in left_out:
                continue
            if not isinstance(pending.event, Copy):
                kept.append(pending)
            elif turn := branches.place_copy(batch, source, pending.turn, pending.event, self.tally):
                kept.append(pending._replace(turn=turn))
        return kept

    def _clear(self) -> None:
        self._pending, self._undone, self._rewinds, self._characters = {}, {}, [], 0


def _is_of_removed(batch: Batch, source: str, turn: Turn) -> bool:
    """Whether it is an aside of a turn that the owner removed, perhaps when the two were stored as one."""
    whole, _, aside = turn.id.partition("#")
    return aside.startswith(turn.role) and ingest.was_removed(batch, source, turn.conversation, whole)


def read_to_end(ingestion: TranscriptIngestion, report: Callable[[], None]) -> None:
    try:
        for _ in ingestion.steps():
            ingestion.vault.yield_to_reads()
            report()
    finally:
        ingestion.tally.skipped += ingestion.problems


def first_state(source: str, name: str) -> dict[str, Any]:
    """Returns a reader's initial state, from the file's name and place, in case its header is broken or says too
    little."""
    path = Path(name)
    found = branches.UUID.findall(path.name)
    conversation = found[-1] if found else hashlib.sha256(name.encode(errors="replace")).hexdigest()[:32]
    folder = gemini.project_folder(path) if source == "gemini" and path.is_absolute() else None
    index = {"index": index_beside(path)} if source == "codex" else {}
    return {"conversation": conversation, "folder": folder, **index}


def records_of(source: str, stream: IO[bytes]) -> Records:
    lines = Lines(stream)
    stream.seek(0)
    is_document = source == "gemini" and _SPREAD_OVER_LINES.match(_decoded_head(stream.read(HEAD_BYTES)))
    return _Document(lines) if is_document else lines


def _decoded_head(head: bytes) -> bytes:
    head = unpack_start(head, HEAD_BYTES) if is_compressed(head) else head
    return as_utf8(head, wide_encoding(head))


class _Document:
    """One JSON object over many lines. Its position stays 0, so it is always read from the start."""

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self.position = 0

    def records(self, start: int, end: int | None, skipped: Counter[str]) -> Iterator[list[Record]]:
        records, problem = self._lines.document()
        if problem:
            skipped[problem] += 1
        else:
            yield records
