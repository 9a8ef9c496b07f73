"""Recognising an agent's transcript by its first bytes, and streaming it into the vault."""

import functools
import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath
from typing import IO, Any

from remory.features.capture.formats import gemini, openclaw_database
from remory.features.capture.formats.base import Reader
from remory.features.capture.formats.claude_code import ClaudeCodeReader
from remory.features.capture.formats.codex import CodexReader
from remory.features.capture.formats.lines import Lines, Unreadable, as_utf8, is_compressed, unpack_start, wide_encoding
from remory.features.capture.formats.openclaw import OpenClawReader
from remory.features.capture.formats.pi import PiReader
from remory.features.capture.formats.records import Record
from remory.features.capture.ingest import Tally
from remory.features.capture.transcript_ingest import Reading, Records
from remory.vault.vault import Vault

HEAD_BYTES = 1 << 18
"""How much of a file `recognise` wants. Zstandard unpacks nothing short of a whole block, which can be 128 KB."""

OPENCLAW_DATABASE = "openclaw-sqlite"

READERS: dict[str, type[Reader]] = {
    reader.source: reader for reader in (ClaudeCodeReader, CodexReader, PiReader, OpenClawReader, gemini.GeminiReader)
}

# Quotes inside a JSON string are escaped, so these only match a record's own keys.
_SIGNS = re.compile(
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
_PI_NAME = re.compile(r"\d{4}-\d\d-\d\dT[\d-]+Z_")
_NOT_A_SESSION = re.compile(r"\.jsonl\.deleted\.|\.trajectory\.|\.checkpoint\.")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_SPREAD_OVER_LINES = re.compile(rb"\s*\{[ \t\r]*\n")

Progress = Callable[[int], None]


def recognise(head: bytes, name: str = "") -> str | None:
    """A key of `READERS`, `OPENCLAW_DATABASE` or None. The file's path helps to tell OpenClaw's sessions from pi's."""
    if head.startswith(openclaw_database.SQLITE_MARK):
        return OPENCLAW_DATABASE if b"transcript_events" in head or "openclaw-agent" in name else None
    head, path = _plain(head), PurePath(name)
    if not head.lstrip().startswith(b"{") and ".jsonl" not in path.name:
        return None
    sign = _SIGNS.search(head)
    source = str(sign.lastgroup).replace("_", "-") if sign else _CLAUDE_CODE_TURN.search(head) and "claude-code"
    is_pi = source == "pi" and not _PI_NAME.match(path.name)
    if is_pi and (_OPENCLAW_PATH.search(path.as_posix()) or _OPENCLAW_CONTENT.search(head)):
        return "openclaw"
    return source


def reason_to_skip(source: str, name: str) -> str | None:
    """Some files look like transcripts but hold no conversation of the owner's."""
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
    reading = Reading(vault, actor, records, READERS[source], first_state(source, name), tally, scope)
    passes, done, last = 1 + reading.reader.can_revise, 0, 0

    def report() -> None:
        nonlocal done, last
        position = stream.tell()
        done, last = done + (position - last if position >= last else position), position
        progress(done // passes)

    read_to_end(reading, report)


def read_database(
    vault: Vault, actor: str, path: Path, tally: Tally, *, scope: str | None = None, progress: Progress = lambda _: None
) -> None:
    """The same for OpenClaw's database."""
    try:
        with openclaw_database.opened(path) as database:
            sessions, size = database.sessions(), path.stat().st_size
            for number, session in enumerate(sessions):
                report = functools.partial(progress, size * number // len(sessions))
                report()
                read_to_end(Reading(vault, actor, session, OpenClawReader, session.first_state(), tally, scope), report)
    except Unreadable as error:
        tally.skipped[str(error)] += 1


def read_to_end(reading: Reading, report: Callable[[], None]) -> None:
    try:
        for _ in reading.steps():
            reading.vault.give_way()
            report()
    finally:
        reading.tally.skipped += reading.problems


def first_state(source: str, name: str) -> dict[str, Any]:
    """What the file's name and place say, in case its header is broken or says too little."""
    path = Path(name)
    found = _UUID.findall(path.name)
    conversation = found[-1] if found else hashlib.sha256(name.encode(errors="replace")).hexdigest()[:32]
    folder = gemini.project_folder(path) if source == "gemini" and path.is_absolute() else None
    return {"conversation": conversation, "folder": folder}


def records_of(source: str, stream: IO[bytes]) -> Records:
    lines = Lines(stream)
    stream.seek(0)
    is_document = source == "gemini" and _SPREAD_OVER_LINES.match(_plain(stream.read(HEAD_BYTES)))
    return _Document(lines) if is_document else lines


def _plain(head: bytes) -> bytes:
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
