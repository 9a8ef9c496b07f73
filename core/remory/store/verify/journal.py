"""The journal's chain, and every record against the journal. Both are read as streams."""

import heapq
import hmac
import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from remory.operations.backup import Problem
from remory.phrase import Phrase
from remory.store.database import Connection, get_meta, scalar
from remory.store.journal import JOURNAL_KEY, Entry, digest, sealed_part
from remory.store.records import RECORD_TYPES, AgentRecord, Record, state_of
from remory.store.table import Table
from remory.store.verify.journal_head import holds

_NAME_FIELDS = {"memory": "id", "setting": "key", "agent": "name"}
# Whatever has been put into a column, it is read as the type that belongs there.
_ENTRY = (
    "CAST(entity AS TEXT), CAST(subject AS INTEGER), CAST(salt AS BLOB), CAST(before_digest AS BLOB), "
    "CAST(after_digest AS BLOB), CAST(before AS TEXT)"
)
_TAMPERINGS = {
    "inserted": "was inserted behind Remory's back",
    "edited": "was edited behind Remory's back",
    "removed": "was removed behind Remory's back",
}


def chain_problems(connection: Connection, head: tuple[int, bytes] | None) -> Iterator[Problem]:
    if not isinstance(key := get_meta(connection, JOURNAL_KEY), bytes):
        yield _of_journal("removed", "The journal's key is missing, so its seals cannot be checked.")
        return
    last, last_seal = 0, b""
    for n, seal, batch, time, actor, operation, *fields in connection.execute(
        f"SELECT journal.n, CAST(seal AS BLOB), id, time, actor, operation, {_ENTRY} "
        "FROM journal LEFT JOIN batch ON batch.n = journal.batch ORDER BY journal.n"
    ):
        entry = Entry(*fields)
        part = sealed_part(f"{batch} {time} {actor} {operation}", *entry[:2], entry.before_digest, entry.after_digest)
        is_sealed = hmac.digest(key, last_seal + part, "sha256") == seal
        if not is_sealed and n > last + 1:
            yield _of_journal("removed", f"{_entries(last + 1, n - 1)} removed from the journal.")
        elif not is_sealed:
            yield _of_journal("edited", f"Journal entry {n}, of batch {batch}, does not match its seal.")
        elif entry.before_digest != digest(entry.salt, entry.before) if entry.salt else entry.before is not None:
            yield _of_journal("edited", f"The earlier version in journal entry {n}, of batch {batch}, was edited.")
        last, last_seal = n, seal
    written = scalar(connection, "SELECT CAST(seq AS INTEGER) FROM sqlite_sequence WHERE name = 'journal'") or 0
    if written > last:
        yield _of_journal("removed", f"{_entries(last + 1, written)} cut off the end of the journal.")
    elif head and not holds(connection, head):
        yield _of_journal(
            "rolled_back",
            f"The journal no longer has entry {head[0]} as it was written: its end was cut off, the write-ahead "
            "log was damaged or deleted, or the vault was replaced by an older copy.",
        )


def _entries(first: int, last: int) -> str:
    return f"Entry {first} was" if first == last else f"Entries {first} to {last} were"


def _of_journal(kind: Any, message: str) -> Problem:
    return Problem(check="journal", kind=kind, message=message)


def record_problems(connection: Connection) -> Iterator[Problem]:
    for table, record_type in RECORD_TYPES.items():
        entries = connection.execute(f"SELECT {_ENTRY} FROM journal WHERE entity = ? ORDER BY subject, n", (table,))
        rows = connection.execute(f"SELECT {', '.join(record_type._fields)} FROM {table} ORDER BY n")
        # Each row follows its own entries, since a merge keeps equal keys in the order of its inputs.
        merged: Iterable[tuple[int, Entry | Record]] = heapq.merge(
            ((fields[1], Entry(*fields)) for fields in entries),
            ((fields[0], record_type(*fields)) for fields in rows),
            key=itemgetter(0),
        )
        for n, versions in groupby(merged, itemgetter(0)):
            if problem := _check_record(connection, table, n, map(itemgetter(1), versions)):
                yield problem


def table_problems(connection: Connection, tables: Iterable[Table]) -> Iterator[Problem]:
    """Rows that are not journalled, against what the journal and the memories imply of them."""
    for fault in (fault for table in tables for fault in table.faults):
        for (id,) in connection.execute(f"SELECT id FROM memory WHERE {fault.memories}"):
            message = Phrase("{fault} behind Remory's back.", fault=fault.message.format(id))
            yield Problem(check="records", kind=fault.kind, message=message, memory_id=str(id))


def _check_record(connection: Connection, table: str, n: int, versions: Iterable[Entry | Record]) -> Problem | None:
    """Checks that each state of a row is what the entry before it left, so that a later change hides nothing."""
    last: Entry | None = None
    tampering = present = latest_state = None
    for step in versions:
        if isinstance(step, Entry):
            # A history that was destroyed is written again from its start when part of the memory is made private.
            if step.salt and not (last and not last.salt and step.before_digest is None):
                tampering = tampering or _tampering(table, last, step.before)
            last, latest_state = step, step.before or latest_state
        else:
            latest_state = present = _state(step)
    if not (tampering := tampering or _tampering(table, last, present)):
        return None
    name = _fields(latest_state).get(_NAME_FIELDS.get(table, ""))
    what = table.replace("_", " ")
    described = f"{what} {str(name)[:100]}" if name else f"{what} numbered {n}"
    return Problem.model_validate(
        {
            "check": "records",
            "kind": tampering,
            "message": f"The {described} {_TAMPERINGS[tampering]}.{'' if name else _origin(connection, table, n)}",
            "memory_id": str(name) if name and table == "memory" else None,
        }
    )


def _origin(connection: Connection, table: str, n: int) -> str:
    """Says who stored a row and when, which tells the owner which backups have it."""
    sql = (
        "SELECT ' It was stored by ' || actor || ' on ' || date(time / 1000000, 'unixepoch', 'localtime') || '.' "
        "FROM journal CROSS JOIN batch ON batch.n = journal.batch WHERE entity = ? AND subject = ? ORDER BY journal.n"
    )
    return str(scalar(connection, sql, table, n) or "")


def _tampering(table: str, last: Entry | None, state: str | None) -> str | None:
    if last is None or last.after_digest is None:
        return None if state is None or (table == "agent" and _only_introduced(state)) else "inserted"
    if state is None:
        return "removed"
    return None if last.salt and digest(last.salt, state) == last.after_digest else "edited"


def _only_introduced(state: str) -> bool:
    """Whether it is an agent's row as its first call stores it: with no token, and no journal entry."""
    fields = _fields(state)
    return state == state_of(AgentRecord(fields.get("n", 0), fields.get("name", ""), fields.get("created", 0)))


def _state(record: Record) -> str:
    try:
        return state_of(record)
    except TypeError:  # Remory stores no bytes in a record
        return state_of(type(record)._make(repr(value) if isinstance(value, bytes) else value for value in record))


def _fields(state: str | None) -> dict[str, Any]:
    try:
        fields = json.loads(state or "{}")
    except ValueError:
        return {}
    return fields if isinstance(fields, dict) else {}
