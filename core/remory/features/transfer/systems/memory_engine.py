"""Memory Engine's `memory.db` and its JSON export: atoms, their versions, and bonds."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator

from remory.features.capture.formats.lines import Record
from remory.features.transfer.systems import json_source, sqlite_source
from remory.features.transfer.systems.records import ImportRecord, Link, Row, VersionedMemory
from remory.features.transfer.systems.values import (
    UNEXPECTED,
    ImportSource,
    clamped_int,
    fraction,
    label,
    list_in,
    object_in,
    text_of,
    time_of,
    word,
    words,
)

UNREAD_ERROR = "entry of Memory Engine's error log (the rules that it made of them are atoms, and are read)"

_KINDS = {name: name for name in ("fact", "decision", "event", "preference", "log", "procedure", "note")}
_KINDS |= {"session_msg": "message", "session_digest": "log"}
_FULL_WEIGHT = 2
_NO_DOMAIN = "general"
_COLUMNS = {
    "atoms": "id type domain title body confidence weight status created_at updated_at accessed_at access_count ttl "
    "tags meta",
    "bonds": "from_id to_id relation strength evidence",
    "atom_versions": "atom_id version title body changed_at",
    "error_memory": "id",
}
_LOOKED_UP_BY = ("atoms (id)", "bonds (from_id)", "bonds (to_id)", "atom_versions (atom_id)")
# An atom comes after the one that it gave way to, which did so later if at all.
_GAVE_WAY = "status IN ('merged', 'superseded')"
_ORDER = f"ORDER BY {_GAVE_WAY}, iif({_GAVE_WAY}, -updated_at, 0), rowid"


def recognises_database(connection: sqlite3.Connection) -> bool:
    return {"id", "type", "domain", "title", "body", "status", "updated_at"} <= sqlite_source.columns(
        connection, "atoms"
    )


def read_database(source: ImportSource) -> Iterator[ImportRecord]:
    return _read(source, sqlite_source.opened(source.entry.location))


def read_export(source: ImportSource) -> Iterator[ImportRecord]:
    return _read(source, _as_database(source))


@contextlib.contextmanager
def _as_database(source: ImportSource) -> Iterator[sqlite3.Connection]:
    """Loads an export, which is a dump of the tables, into a database in RAM."""
    with contextlib.closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("PRAGMA temp_store = MEMORY")
        for table, names in _COLUMNS.items():
            columns = names.split()
            connection.execute(f"CREATE TABLE {table} ({', '.join(columns)})")
            rows = ([_cell(row.get(name)) for name in columns] for row in json_source.records(source, f"{table}.item"))
            connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)
        for number, indexed in enumerate(_LOOKED_UP_BY):
            connection.execute(f"CREATE INDEX by_{number} ON {indexed}")
        if nameless := connection.execute("DELETE FROM atoms WHERE id IS NULL").rowcount:
            source.skipped[UNEXPECTED] += nameless
        yield connection


def _cell(value: object) -> object:
    if isinstance(value, dict | list):
        return json.dumps(value)
    return text_of(value) if isinstance(value, str) else value


def _read(
    source: ImportSource, database: contextlib.AbstractContextManager[sqlite3.Connection]
) -> Iterator[ImportRecord]:
    with database as connection:
        # Only the numbers are sorted, which keeps the texts out of memory.
        for (row,) in connection.execute(f"SELECT rowid FROM atoms {_ORDER}"):
            for atom in sqlite_source.rows(connection, "atoms", "WHERE rowid = ?", row):
                yield from _versioned(source, connection, atom)
                if (count := clamped_int(atom.get("access_count"), 1 << 31)) and (
                    last := time_of(atom.get("accessed_at"))
                ):
                    yield Row("use", {"memory": _id(source, connection, atom["id"]), "count": count, "last": last})
        for bond in sqlite_source.rows(connection, "bonds"):
            ends = (_id(source, connection, bond.get(end)) for end in ("from_id", "to_id"))
            relation = word(bond.get("relation")) or "related_to"
            yield Link(next(ends), next(ends), relation, fraction(bond.get("strength")), label(bond.get("evidence")))
        for atom in sqlite_source.rows(connection, "atoms", "WHERE status = 'merged'"):
            if (primary := _merged_into(connection, atom)) is not None:
                merged, part = (_id(source, connection, id) for id in (primary, atom["id"]))
                yield Row("provenance", {"derived": merged, "source": part})
        if errors := sum(1 for _ in sqlite_source.rows(connection, "error_memory")):
            source.skipped[UNREAD_ERROR] += errors


def _id(source: ImportSource, connection: sqlite3.Connection, atom_id: object) -> str:
    """Returns an atom's id here. It covers the time too: another database can have the same id, made from a title."""
    atom = next(sqlite_source.rows(connection, "atoms", "WHERE id = ?", atom_id), {})
    return source.id_of(atom_id, atom.get("created_at"))


def _versioned(source: ImportSource, connection: sqlite3.Connection, atom: Record) -> list[VersionedMemory]:
    atom_type, domain = text_of(atom["type"]), text_of(atom["domain"])
    updated = time_of(atom["updated_at"])
    fields: Record = {
        **_wording(atom),
        "kind": _KINDS.get(atom_type, "note"),
        "topic": None if domain == _NO_DOMAIN else label(domain),
        "tags": words([*list_in(atom.get("tags")), *([] if atom_type in _KINDS else [atom_type])]),
        "created": source.time(atom.get("created_at")),
        "updated": updated,
        "expires": time_of(atom.get("ttl")) or None,
        "importance": fraction(atom.get("weight"), _FULL_WEIGHT),
        "confidence": fraction(atom.get("confidence")),
        "source_id": word(atom["id"]),
        "path": None if atom_type == "session_msg" else word(atom["id"]),  # its id in the memory-engine tools
    }
    if fields["kind"] == "message":
        fields |= _as_turn(atom, domain)
    is_merged = atom["status"] == "merged"
    primary = _merged_into(connection, atom) if is_merged else _replaced_by(connection, atom)
    if primary is not None:
        fields |= {"status": "superseded", "reason": "merged" if is_merged else "replaced", "retired": updated}
    elif atom["status"] not in ("active", None):
        reason = "pruned" if atom["status"] == "stale" else "forgotten"
        fields |= {"status": "archived", "reason": reason, "retired": updated}
    # The first row has the text as it was created. Each later one has the text that a change then replaced.
    rows = list(sqlite_source.rows(connection, "atom_versions", "WHERE atom_id = ? ORDER BY version", atom["id"]))
    replaced = [row for row in rows if row.get("version") != 1]
    made = [fields["created"], *(time_of(row.get("changed_at")) for row in replaced)]
    past = [(time, _wording(row)) for time, row in zip(made, replaced, strict=False)]
    successor = None if primary is None else _id(source, connection, primary)
    return source.versioned(_id(source, connection, atom["id"]), fields, past, successor)


def _wording(row: Record) -> Record:
    body = text_of(row.get("body"))
    return {"title": label(row.get("title")), "text": body if body.strip() else row.get("title")}


def _as_turn(atom: Record, domain: str) -> Record:
    turn = object_in(atom["body"])
    return {
        "conversation": word(turn.get("session_id")) or word(domain.removeprefix("session/")) or "session",
        "role": word(turn.get("role")) or "unknown",
        "text": turn.get("content") or atom["body"],
        "time": time_of(turn.get("timestamp")),
        "title": None,
        "topic": None,
    }


def _replaced_by(connection: sqlite3.Connection, atom: Record) -> object:
    other = text_of(object_in(atom.get("meta")).get("superseded_by")) if atom["status"] == "superseded" else None
    return next(sqlite_source.rows(connection, "atoms", "WHERE id = ? AND id != ?", other, atom["id"]), {}).get("id")


def _merged_into(connection: sqlite3.Connection, atom: Record) -> object:
    """Returns the id of the atom that this one was merged into, by its metadata or its newest `derived_from` bond."""
    where = "WHERE relation = 'derived_from' AND (from_id = ?1 OR to_id = ?1) ORDER BY rowid DESC"
    bonds = sqlite_source.rows(connection, "bonds", where, atom["id"])
    others = [bond["to_id"] if bond["from_id"] == atom["id"] else bond["from_id"] for bond in bonds]
    for other in filter(None, (text_of(object_in(atom.get("meta")).get("merged_into")), *others)):
        outlived = "WHERE id = ? AND id != ? AND (status != 'merged' OR updated_at >= ?)"
        if next(sqlite_source.rows(connection, "atoms", outlived, other, atom["id"], atom["updated_at"]), None):
            return other
    return None
