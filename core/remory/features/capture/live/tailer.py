"""Reading what is new in one transcript, from the checkpoint that was committed with its last turns."""

import functools
import hmac
import json
from collections import Counter
from collections.abc import Callable, Generator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import IO, Any

from remory.features.capture import exclusions, ingest, transcripts
from remory.features.capture import settings as capture_settings
from remory.features.capture.formats import sqlite_file
from remory.features.capture.formats.base import time_of
from remory.features.capture.formats.lines import UNFINISHED, is_compressed
from remory.features.capture.live.checkpoints import (
    WHOLE_FILE,
    Checkpoint,
    delete_checkpoints,
    is_database,
    load_checkpoints,
    only_grew,
    save_checkpoint,
    signature_of,
)
from remory.features.capture.transcripts import PendingTurn, Records, ResumePoint, TranscriptIngestion
from remory.operations.capture import Source
from remory.store.database import Connection, get_meta, scalar
from remory.store.erase import message_digest
from remory.store.journal import JOURNAL_KEY, Batch
from remory.vault.vault import Vault

Steps = Generator[None, None, None]

_FINGERPRINT_BYTES = 2048
_IS_WITHHELD = "SELECT 1 FROM withheld_message WHERE digest = ?"


@dataclass
class Tailer:
    vault: Vault
    source: Source
    path: Path
    changed_while_paused: bool = False
    """The change was seen during a pause, so its new turns are left out whatever times they state."""

    def steps(self) -> Steps:
        """Stores the file's new turns, and yields between transactions."""
        signature = signature_of(self.path)
        with self.vault.database.read() as connection:
            known = load_checkpoints(connection, self.source, self.path)
            self._key: bytes = get_meta(connection, JOURNAL_KEY)
        if signature is None:
            if known:
                with self.vault.database.write() as connection:
                    delete_checkpoints(connection, self.source, self.path, known)
            return
        self._since = self.vault.settings[capture_settings.SINCE].get(self.source, "")
        known = {session: checkpoint for session, checkpoint in known.items() if checkpoint.since == self._since}
        if is_database(self.path):
            yield from self._database_steps(known)
        elif (checkpoint := known.get(WHOLE_FILE)) is None or checkpoint.signature != signature:
            yield from self._file_steps(checkpoint, signature)

    def _file_steps(self, checkpoint: Checkpoint | None, signature: str) -> Steps:
        with self.path.open("rb") as stream:
            if is_compressed(stream.read(4)) or (checkpoint and not only_grew(checkpoint.signature, signature)):
                checkpoint = None
            records = transcripts.records_of(self.source, stream)
            state = transcripts.first_state(self.source, str(self.path))
            ends = functools.partial(_ends, stream)
            yield from self._read(WHOLE_FILE, records, state, checkpoint, ends, signature)

    def _database_steps(self, known: dict[str, Checkpoint]) -> Steps:
        with sqlite_file.opened(self.path) as database:
            for session in transcripts.sessions_in(database, self.source):
                checkpoint = known.pop(session.id, None)
                if not (
                    checkpoint and checkpoint.position == session.end and self._is_valid(checkpoint, session.before)
                ):
                    yield from self._read(session.id, session, session.first_state(), checkpoint, session.before, "")
                yield
        if known:
            with self.vault.database.write() as connection:
                delete_checkpoints(connection, self.source, self.path, known)

    def _is_valid(self, checkpoint: Checkpoint, ends: Callable[[int], bytes]) -> bool:
        """Whether what comes before the checkpoint is still what was read."""
        return bool(checkpoint.position) and checkpoint.fingerprint == self._fingerprint(ends, checkpoint.position or 0)

    def _fingerprint(self, ends: Callable[[int], bytes], position: int) -> bytes:
        return hmac.digest(self._key, ends(position), "sha256")

    def _read(
        self,
        session: str,
        records: Records,
        state: dict[str, Any],
        checkpoint: Checkpoint | None,
        ends: Callable[[int], bytes],
        signature: str,
    ) -> Steps:
        def save_progress(connection: Connection, resume_point: ResumePoint | None, is_last: bool) -> None:
            earlier = Counter(json.loads(checkpoint.problems) if checkpoint and not ingestion.began_at_start else {})
            problems = earlier + ingestion.problems
            del problems[UNFINISHED]
            position, state = resume_point or (None, None)
            fingerprint = self._fingerprint(ends, position) if position else None
            kept = (signature if is_last else None, self._since, position, state, fingerprint, json.dumps(problems))
            save_checkpoint(connection, self.source, self.path, session, Checkpoint(*kept, self.vault.clock()))

        self._read_before = checkpoint.time if checkpoint and checkpoint.position is None else 0
        self._last_fate = ""
        reader = transcripts.READERS[self.source]
        ingestion = TranscriptIngestion(
            self.vault, ingest.CAPTURE, records, reader, state, ingest.Tally(), None, self._admit
        )
        ingestion.save_progress = save_progress
        can_resume = checkpoint and self._is_valid(checkpoint, ends)
        yield from ingestion.steps(
            ResumePoint(checkpoint.position or 0, checkpoint.state or "") if checkpoint and can_resume else None
        )

    def _admit(self, batch: Batch, offered: list[PendingTurn]) -> list[PendingTurn]:
        """Returns the turns that exclusions, pauses and `capture.since` allow.

        A withheld turn is remembered by its digest, so that no later reading of its file lets it in.
        """
        connection, settings = batch.connection, self.vault.settings
        since = time_of(self._since) or 0
        reasons = exclusions.reasons_to_withhold(batch, settings, self.source, self.path, offered)
        any_withheld = scalar(connection, "SELECT 1 FROM withheld_message LIMIT 1")

        def digest(turn: ingest.Turn) -> bytes:
            return message_digest(batch.key, self.source, turn.conversation, turn.id)

        admitted, withheld = [], []
        passed_over = self._passed_over(batch, [said.turn for said in offered]) if self._read_before else set()
        for said, reason in zip(offered, reasons, strict=True):
            time = batch.now if said.turn.time is None else said.turn.time
            if self.changed_while_paused or said.turn[:2] in passed_over or reason == exclusions.EXCLUDED:
                withheld.append(said.turn)
            elif time < since or reason:
                continue
            elif not (any_withheld and scalar(connection, _IS_WITHHELD, digest(said.turn))):
                admitted.append(said)
        stored = ingest.stored_times(batch, self.source, withheld) if withheld else {}
        digests = [(digest(turn),) for turn in withheld if turn[:2] not in stored]
        connection.executemany("INSERT OR IGNORE INTO withheld_message VALUES (?)", digests)
        return admitted

    def _passed_over(self, batch: Batch, turns: list[ingest.Turn]) -> set[tuple[str, str]]:
        """Returns the turns that an earlier version missed and that must stay out, as their neighbours did.

        One withheld neighbour is enough. Of those that were forgotten or erased, it takes both.
        """
        stored = ingest.stored_times(batch, self.source, turns)

        def fate(turn: ingest.Turn) -> str:
            if scalar(batch.connection, _IS_WITHHELD, message_digest(batch.key, self.source, *turn[:2])):
                return "withheld"
            if ingest.was_removed(batch, self.source, *turn[:2]):
                return "removed"
            return "kept" if turn[:2] in stored else ""

        fates = list(map(fate, turns))
        before = list(accumulate(fates, lambda last, each: each or last, initial=self._last_fate))
        self._last_fate = before.pop()
        after = list(accumulate(fates[::-1], lambda last, each: each or last, initial=""))[:0:-1]
        return {
            turn[:2]
            for turn, own, *around in zip(turns, fates, before, after, strict=True)
            if not own
            and (turn.time or batch.now) <= self._read_before
            and ("withheld" in around or set(around) - {""} == {"removed"})
        }


def _ends(stream: IO[bytes], position: int) -> bytes:
    """Returns the first and the last bytes before `position`. The stream is left where it was."""
    size, reading_at = min(position, _FINGERPRINT_BYTES), stream.tell()
    stream.seek(0)
    first = stream.read(size)
    stream.seek(position - size)
    last = stream.read(size)
    stream.seek(reading_at)
    return first + last
