"""The journalled tables, one tuple to a row. `n` is the row's number, never reused; 0 until it is stored."""

import hashlib
import json
import os
from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import NamedTuple, TypeVar

from remory.base.unicode import normalised
from remory.store.database import Connection

DEFAULT_IMPORTANCE = 0.5
DEFAULT_CONFIDENCE = 0.8
ORDINARY_PRIORITY = 2


class MemoryRecord(NamedTuple):
    n: int
    id: str
    kind: str
    scope: str
    origin: str
    time: int
    created: int
    updated: int
    text: str
    status: str = "active"
    reason: str | None = None
    retired: int | None = None  # when it stopped being active
    successor: int | None = None
    expires: int | None = None
    importance: float = DEFAULT_IMPORTANCE
    confidence: float = DEFAULT_CONFIDENCE
    priority: int = ORDINARY_PRIORITY
    occurrences: int = 1
    source: str | None = None
    conversation: str | None = None
    source_id: str | None = None
    role: str | None = None
    speaker: str | None = None
    wording: str | None = None  # finds duplicates; messages have none
    path: str | None = None
    title: str | None = None
    topic: str | None = None
    tags: str | None = None
    keywords: str | None = None
    cue: str | None = None
    anchor: str | None = None  # the id of something outside Remory, such as a ticket

    def has_expired(self, now: int) -> bool:
        return self.expires is not None and self.expires <= now

    def is_live(self, now: int) -> bool:
        return self.status == "active" and not self.has_expired(now)

    def retire(self, reason: str, when: int, successor: int | None = None) -> "MemoryRecord":
        status = "archived" if successor is None else "superseded"
        return self._replace(status=status, reason=reason, retired=when, successor=successor)

    def revive(self) -> "MemoryRecord":
        return self._replace(status="active", reason=None, retired=None, successor=None)


class LinkRecord(NamedTuple):
    n: int
    source: int
    target: int
    relation: str
    weight: float = 0.5
    note: str | None = None


class SettingRecord(NamedTuple):
    n: int
    key: str
    value: str


class AgentRecord(NamedTuple):
    n: int
    name: str
    created: int
    token_digest: str | None = None
    read_only: int = 0
    revoked: int = 0
    scopes: str | None = None


class DiaryRecord(NamedTuple):
    n: int
    id: str
    agent: str
    origin: str
    time: int
    topic: str | None
    text: str


class ReferenceRecord(NamedTuple):
    n: int
    id: str
    scope: str
    origin: str
    time: int
    expires: int
    title: str
    characters: int
    lines: int
    task: str | None
    follows: str | None
    text: str


Record = MemoryRecord | LinkRecord | SettingRecord | AgentRecord | DiaryRecord | ReferenceRecord
RecordT = TypeVar("RecordT", bound=Record)

TABLES: dict[type, str] = {
    MemoryRecord: "memory",
    LinkRecord: "link",
    SettingRecord: "setting",
    AgentRecord: "agent",
    DiaryRecord: "diary_entry",
    ReferenceRecord: "reference",
}
RECORD_TYPES: dict[str, type[Record]] = {table: record_type for record_type, table in TABLES.items()}

LIVE = "(status = 'active' AND (expires IS NULL OR expires > ?))"
"""SQL for `MemoryRecord.is_live`; takes the time."""

_MANY = 20
_encode = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode


def select(connection: Connection, record_type: type[RecordT], where: str, *parameters: object) -> list[RecordT]:
    sql = f"SELECT {', '.join(record_type._fields)} FROM {TABLES[record_type]} WHERE {where}"
    return [record_type(*row) for row in connection.execute(sql, parameters).fetchall()]


def select_one(connection: Connection, record_type: type[RecordT], where: str, *parameters: object) -> RecordT | None:
    found = select(connection, record_type, f"{where} LIMIT 1", *parameters)
    return found[0] if found else None


def memories_by_number(connection: Connection, numbers: Iterable[int]) -> dict[int, MemoryRecord]:
    found = select(connection, MemoryRecord, "n IN (SELECT value FROM json_each(?))", as_json(numbers))
    return {memory.n: memory for memory in found}


def as_json(values: Iterable[object]) -> str:
    """Returns a JSON array for `IN (SELECT value FROM json_each(?))`, which takes any number of values."""
    return _encode(list(values))


def state_of(record: Record) -> str:
    """A row's canonical form. Nulls are left out, so a later column leaves old digests valid."""
    return _encode({name: value for name, value in zip(record._fields, record, strict=True) if value is not None})


def states_of(records: Sequence[Record]) -> list[str]:
    """Returns `state_of` each of many records of one type. A column that is the same in all is encoded once."""
    if len(records) < _MANY:
        return list(map(state_of, records))
    columns: list[Iterable[str]] = []
    for name, values in sorted(zip(records[0]._fields, zip(*records, strict=True), strict=True)):
        start, kinds = f',"{name}":', set(map(type, values))
        if kinds == {str} and values.count(values[0]) < len(values):
            columns += repeat(start), map(json.encoder.encode_basestring, values)
        elif kinds == {int}:
            columns += repeat(start), map(str, values)
        elif kinds == {str} or (kinds == {float} and len(set(map(id, values))) == 1):
            columns.append(repeat(start + _encode(values[0])))
        elif kinds != {type(None)}:
            columns.append(["" if value is None else start + _encode(value) for value in values])
    return [f"{{{joined[1:]}}}" for joined in map("".join, zip(*columns, strict=False))]


def from_state(record_type: type[RecordT], state: str) -> RecordT:
    fields = json.loads(state)
    return record_type(*map(fields.get, record_type._fields))


def pack(words: Iterable[str]) -> str | None:
    """Returns the distinct words as a JSON array, or None if there are none."""
    distinct = list(dict.fromkeys(words))
    return _encode(distinct) if distinct else None


def unpack(packed: str | None) -> list[str]:
    return json.loads(packed) if packed else []


def wording_of(text: str) -> str:
    """Returns a digest that is equal for texts that differ only in case, spacing or Unicode form."""
    plain = " ".join(normalised("NFKC", text).casefold().split())
    return hashlib.sha256(plain.encode()).hexdigest()[:32]


def new_id() -> str:
    return os.urandom(8).hex()


def new_ids(count: int) -> list[str]:
    """Returns ids for rows that are stored together. Hundreds share their first digit, and so a sixteenth of the index,
    all of which would otherwise be encrypted and written again."""
    digits = os.urandom(8 * count).hex()
    return [digits[0 if count >= 200 else start] + digits[start + 1 : start + 16] for start in range(0, 16 * count, 16)]


def with_text(memory: MemoryRecord, text: str) -> MemoryRecord:
    return memory._replace(text=text, wording=wording_of(text) if memory.conversation is None else None)
