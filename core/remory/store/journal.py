"""The journal: every change to a record, committed with the change, in a chain of keyed seals.

An entry holds the state before the change, and salted digests of the states before and after. The seal covers the
digests and not the states, so erasing can destroy state and salt, leave the chain valid, and confirm no guess.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple, cast

from cryptography.hazmat.primitives import hashes, hmac

from remory.store import boot, effects, pins
from remory.store.database import Connection, get_meta, insert_rows, scalar
from remory.store.records import TABLES, MemoryRecord, Record, RecordT, as_json, new_id, state_of, states_of
from remory.store.table import Table

JOURNAL_KEY = "journal_key"
_SALT_BYTES = 16

WITH_MAKERS = "journal JOIN batch ON batch.n = journal.batch LEFT JOIN imported_change AS made ON entry = journal.n"
MAKER = ", ".join(f"coalesce(made.{name}, batch.{name})" for name in ("time", "actor", "operation"))
"""SQL for when, by whom and how an entry's change was first made, which may have been before an import."""


class Entry(NamedTuple):
    entity: str
    subject: int
    salt: bytes | None
    before_digest: bytes | None
    after_digest: bytes | None
    before: str | None


def digest(salt: bytes, state: str | None) -> bytes | None:
    return None if state is None else hashlib.sha256(salt + state.encode()).digest()


def sealed_part(heading: str, table: str, subject: int, before: bytes | None, after: bytes | None) -> bytes:
    """What an entry's seal covers, after the seal before it."""
    return f"{heading} {table} {subject} ".encode() + (before or b"-") + (after or b"-")


def entries(connection: Connection, where: str, *parameters: object) -> list[Entry]:
    sql = f"SELECT {', '.join(Entry._fields)} FROM journal WHERE {where}"
    return [Entry(*row) for row in connection.execute(sql, parameters).fetchall()]


class Batch:
    """The only way to change a record: it writes the row, what is derived from it, and the journal entry."""

    def __init__(self, connection: Connection, actor: str, operation: str, now: int) -> None:
        self.connection = connection
        self.id = new_id()
        self.actor = actor
        self.now = now
        self.tables: set[str] = set()
        self.steps: dict[int, pins.Step] = {}
        """What an agent has done to each memory so far. Empty for any other actor."""
        self._unindexed: list[MemoryRecord] = []
        self._is_gathering = False
        self.key: bytes = get_meta(connection, JOURNAL_KEY)
        self._sealer = hmac.HMAC(self.key, hashes.SHA256())
        self._heading = f"{self.id} {now} {actor} {operation}"
        self._seal: bytes = scalar(connection, "SELECT seal FROM journal ORDER BY n DESC LIMIT 1") or b""
        self.n: int = connection.execute(
            "INSERT INTO batch (id, time, actor, operation) VALUES (?, ?, ?, ?)", (self.id, now, actor, operation)
        ).lastrowid

    def next_number(self, record_type: type) -> int:
        last = scalar(self.connection, "SELECT seq FROM sqlite_sequence WHERE name = ?", TABLES[record_type])
        return int(last or 0) + 1

    def insert(self, record: RecordT) -> RecordT:
        if not record.n:
            record = cast(RecordT, record._replace(n=self.next_number(type(record))))
        self.insert_numbered([record])
        return record

    def insert_numbered(self, records: Sequence[Record]) -> None:
        """Insert many records of one type, numbered on from `next_number`."""
        if not records:
            return
        table, fields = TABLES[type(records[0])], records[0]._fields
        insert_rows(self.connection, table, fields, records)
        if table == "memory":
            self._unindexed += cast(Sequence[MemoryRecord], records)
            if not self._is_gathering:
                self._index_inserted()
            if self.actor.startswith(pins.AGENT):
                self.steps |= {each.n: pins.Step(None, cast(MemoryRecord, each)) for each in records}
        self._append(
            table, [(record.n, None, state) for record, state in zip(records, states_of(records), strict=True)]
        )

    @contextmanager
    def indexing_together(self) -> Iterator[None]:
        """Indexes the memories that the block inserts in one go, which is far faster. The block must not search."""
        self._is_gathering = True
        yield
        self._is_gathering = False
        self._index_inserted()

    def _index_inserted(self) -> None:
        inserted, self._unindexed = self._unindexed, []
        if inserted:
            effects.on_insert(self.connection, inserted)

    def update(self, before: RecordT, after: RecordT) -> None:
        if before != after:
            if isinstance(before, MemoryRecord) and isinstance(after, MemoryRecord):
                boot.protect_from_dream(self.actor, before)
                if self.actor.startswith(pins.AGENT):
                    self.steps[after.n] = self.steps.get(after.n, pins.Step(before, after))._replace(after=after)
            self._replace_row(before, after)
            self._append(TABLES[type(before)], [(after.n, state_of(before), state_of(after))])

    def _replace_row(self, before: RecordT, after: RecordT) -> None:
        self._index_inserted()
        table = TABLES[type(before)]
        # SQLite rewrites the indexes of every column that is named, whether or not it changes.
        if changed := {field: new for field, old, new in zip(after._fields, before, after, strict=True) if old != new}:
            assignments = ", ".join(f"{field} = ?" for field in changed)
            self.connection.execute(f"UPDATE {table} SET {assignments} WHERE n = ?", (*changed.values(), after.n))
        if isinstance(before, MemoryRecord) and isinstance(after, MemoryRecord):
            effects.on_update(self.connection, before, after)

    def insert_with_versions(self, memories: Sequence[Sequence[MemoryRecord]]) -> None:
        """Inserts numbered memories, each given as its versions, oldest first. The journal gets them all."""
        if memories:
            insert_rows(
                self.connection, "memory", MemoryRecord._fields, latest := [versions[-1] for versions in memories]
            )
            effects.on_insert(self.connection, latest)
            steps = [
                (versions[0].n, *pair) for versions in memories for pair in pairwise((None, *map(state_of, versions)))
            ]
            self._append("memory", steps)

    def update_through(self, versions: Sequence[MemoryRecord]) -> None:
        """Updates from the stored version, which comes first, to the last. The journal gets those between."""
        self._replace_row(versions[0], versions[-1])
        self._append("memory", [(versions[0].n, *pair) for pair in pairwise(map(state_of, versions))])

    def edit(self, before: MemoryRecord, after: MemoryRecord) -> MemoryRecord:
        """Update a memory, and its time of update if anything differs."""
        if before != after:
            after = after._replace(updated=self.now)
            self.update(before, after)
        return after

    def erase(self, memories: Sequence[MemoryRecord], tables: Sequence[Table]) -> None:
        """The only way to delete memories. `store/erase.py` does the rest of erasing."""
        self._index_inserted()
        effects.on_erase(self.connection, tables, memories)
        for memory in memories:
            self._delete_row(memory)
        self.destroy_history(MemoryRecord, (memory.n for memory in memories))

    def delete(self, record: Record) -> None:
        if isinstance(record, MemoryRecord):
            raise TypeError("a memory is archived or erased, never just deleted")
        self._delete_row(record)

    def _delete_row(self, record: Record) -> None:
        table = TABLES[type(record)]
        self.connection.execute(f"DELETE FROM {table} WHERE n = ?", (record.n,))
        self._append(table, [(record.n, state_of(record), None)])

    def destroy_history(self, record_type: type[Record], numbers: Iterable[int]) -> None:
        self.connection.execute(
            "UPDATE journal SET salt = NULL, before = NULL "
            "WHERE entity = ? AND subject IN (SELECT value FROM json_each(?))",
            (TABLES[record_type], as_json(numbers)),
        )

    def _append(self, table: str, changes: Sequence[tuple[int, str | None, str | None]]) -> None:
        """Adds sealed entries. Each change is a row's number, and its states before and after."""
        salts, rows = os.urandom(_SALT_BYTES * len(changes)), []
        for start, (subject, before, after) in zip(range(0, len(salts), _SALT_BYTES), changes, strict=True):
            salt = salts[start : start + _SALT_BYTES]
            old, new = digest(salt, before), digest(salt, after)
            sealer = self._sealer.copy()
            sealer.update(self._seal + sealed_part(self._heading, table, subject, old, new))
            self._seal = sealer.finalize()
            rows.append((self.n, self._seal, table, subject, salt, old, new, before))
        insert_rows(self.connection, "journal", ("batch", "seal", *Entry._fields), rows)
        self.tables.add(table)
