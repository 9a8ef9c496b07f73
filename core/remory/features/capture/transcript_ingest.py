"""One reading of one transcript into the vault, in short steps. Imports and live capture both run it."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple, Protocol

from remory.features.capture import ingest
from remory.features.capture.formats.base import Draft, Reader, Revised, Undone
from remory.features.capture.formats.lines import Unreadable
from remory.features.capture.formats.records import Record
from remory.features.capture.ingest import Tally, Turn
from remory.features.capture.scopes import scope_of
from remory.store.database import Connection
from remory.store.journal import Batch
from remory.vault.vault import Vault

UNEXPECTED_SHAPE = "record of an unexpected shape"

_STEP_LINES = 100
_STEP_POSITIONS = 1 << 20
_BATCH_TURNS = 400
_BATCH_CHARACTERS = 200_000


class Records(Protocol):
    position: int

    def records(self, start: int, end: int | None, skipped: Counter[str]) -> Iterator[list[Record]]: ...


class Bookmark(NamedTuple):
    position: int
    state: str


class Said(NamedTuple):
    turn: Turn
    folder: str | None
    is_draft: bool


@dataclass
class Reading:
    vault: Vault
    actor: str
    records: Records
    reader: type[Reader]
    first_state: dict[str, Any]
    tally: Tally
    scope: str | None = None
    admit: Callable[[Batch, list[Said]], list[Said]] = lambda batch, said: said
    keep_bookmark: Callable[[Connection, Bookmark | None, bool], None] | None = None
    """Runs in the transaction that stores the turns, and is told whether that is the last. A surveyed reading has no
    bookmark until its end: if it is interrupted, it starts again."""

    problems: Counter[str] = field(default_factory=Counter)
    """The records that could not be read, by reason."""
    began_at_start: bool = False
    _said: dict[tuple[str, str], Said] = field(default_factory=dict)
    _undone: dict[Undone, None] = field(default_factory=dict)
    _characters: int = 0

    def steps(self, bookmark: Bookmark | None = None) -> Iterator[None]:
        """Yields often, never inside a transaction. It may be dropped at any step."""
        if bookmark:
            try:
                yield from self._read(self.reader(json.loads(bookmark.state)), bookmark.position, None)
                return
            except Revised:
                self._clear()
        self.began_at_start = True
        self.problems.clear()
        reader, end = self.reader(dict(self.first_state)), None
        if reader.can_revise:
            yield from self._survey(reader)
            end = self.records.position
        yield from self._read(reader, 0, end)

    def _survey(self, reader: Reader) -> Iterator[None]:
        try:
            for records in self._paced(0, None, self.problems):
                if records is None:
                    yield
                for record in records or ():
                    reader.survey(record)
        except Unreadable as error:  # what came before the damage is still worth having
            self.problems[str(error)] += 1
        reader.end_survey()

    def _read(self, reader: Reader, start: int, end: int | None) -> Iterator[None]:
        try:
            for records in self._paced(start, end, Counter() if reader.is_surveyed else self.problems):
                if records is None:
                    yield
                    continue
                yield from self._take(reader, records)
                if self._is_full():
                    self._commit(reader)
                    yield
        except Unreadable as error:
            self.problems[str(error)] += not reader.is_surveyed
        self._commit(reader, is_last=True)

    def _paced(self, start: int, end: int | None, problems: Counter[str]) -> Iterator[list[Record] | None]:
        """Each line's records, and None whenever it is time for a pause."""
        paused_at = start
        for number, records in enumerate(self.records.records(start, end, problems), 1):
            yield records
            if number % _STEP_LINES == 0 or self.records.position - paused_at > _STEP_POSITIONS:
                paused_at = self.records.position
                yield None

    def _take(self, reader: Reader, records: list[Record]) -> Iterator[None]:
        while records:  # emptied as it goes, so that a long record is freed before the next is parsed
            try:
                events = list(reader.read(records.pop(0)))
            except (TypeError, ValueError, RecursionError):
                self.problems[UNEXPECTED_SHAPE] += 1
                continue
            for event in events:
                if isinstance(event, Undone):
                    self._said.pop(event, None)
                    self._undone[event] = None
                    continue
                is_draft = isinstance(event, Draft)
                for turn in ingest.prepared([event.turn if isinstance(event, Draft) else event], self.tally):
                    if self._is_full():
                        self._commit(reader, is_mid_line=True)
                        yield
                    self._add(Said(turn, reader.folder, is_draft))

    def _add(self, said: Said) -> None:
        identity = said.turn.conversation, said.turn.id
        if earlier := self._said.get(identity):
            said = said._replace(turn=said.turn._replace(time=earlier.turn.time))
        self._undone.pop(Undone(*identity), None)
        self._said[identity] = said
        self._characters += len(said.turn.text)

    def _is_full(self) -> bool:
        return len(self._said) + len(self._undone) >= _BATCH_TURNS or self._characters >= _BATCH_CHARACTERS

    def _commit(self, reader: Reader, *, is_last: bool = False, is_mid_line: bool = False) -> None:
        def keep_bookmark(connection: Connection) -> None:
            if self.keep_bookmark and not is_mid_line:
                bookmark = Bookmark(self.records.position, json.dumps(reader.state))
                self.keep_bookmark(connection, bookmark if is_last or not reader.is_surveyed else None, is_last)

        if self._said or self._undone:
            with self.vault.change(self.actor, self.actor) as batch:
                self._store(batch, reader)
                keep_bookmark(batch.connection)
        elif self.keep_bookmark and not is_mid_line:
            with self.vault.database.write() as connection:
                keep_bookmark(connection)
        self._clear()

    def _store(self, batch: Batch, reader: Reader) -> None:
        for conversation, undone in groupby(self._undone, lambda each: each.conversation):
            ingest.roll_back(batch, reader.source, conversation, [each.id for each in undone], self.tally)
        admitted = self.admit(batch, list(self._said.values()))
        times = ingest.stored_times(batch, reader.source, (said.turn for said in admitted))
        for folder, group in groupby(admitted, lambda said: said.folder):
            # A new version of a turn keeps its time, and so its place in the conversation.
            turns = [
                turn._replace(time=times[turn[:2]]) if turn[:2] in times else turn
                for turn, _, is_draft in group
                if not (is_draft and turn[:2] in times)
            ]
            scope = self.scope or scope_of(batch.connection, folder, reader.state.get("remote"))
            ingest.store_prepared(batch, reader.source, scope, turns, self.tally)

    def _clear(self) -> None:
        self._said, self._undone, self._characters = {}, {}, 0
