"""Storing import records, a few hundred to a transaction. A memory comes with all its versions, or not at all."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from remory.errors import Conflict
from remory.features.capture.ingest import ALREADY_STORED, REMOVED_BY_OWNER, earlier_states
from remory.features.dream.plans import FINDINGS
from remory.features.notes.identity import keyed_digest
from remory.features.notes.importer import ACTOR
from remory.features.notes.sections import UNKNOWN_VERSION
from remory.features.transfer.imports.progress import ImportProgress
from remory.features.transfer.systems import lookup
from remory.features.transfer.systems.lookup import body_digest
from remory.features.transfer.systems.merge import reconcile
from remory.features.transfer.systems.records import Change, ImportRecord, Link, Row, Version, VersionedMemory
from remory.features.transfer.tables import IMPORTED
from remory.store import withheld
from remory.store.database import Connection, column, scalar
from remory.store.editing import check_path_and_pin, find_link
from remory.store.erase import mark_spent
from remory.store.journal import Batch
from remory.store.records import ORDINARY_PRIORITY, RECORD_TYPES, LinkRecord, MemoryRecord, as_json, select_one
from remory.store.table import Lines
from remory.vault.vault import Vault

# No dream of this vault has the number 0.
_PROPOSAL = (
    "INSERT INTO dream_proposal (dream, kind, item, last_answer) SELECT 0, :kind, :id, :answer "
    "WHERE NOT EXISTS (SELECT 1 FROM dream_proposal WHERE item = :id)",
    "INSERT OR IGNORE INTO dream_source SELECT n, :memory FROM dream_proposal WHERE item = :id",
)
_QUESTION = (
    "INSERT OR IGNORE INTO review_item (id, key, kind, scope, rank, created, answer, template, parameters, options) "
    "SELECT :id, :id, :kind, scope, 0, 0, :answer, :kind, '{}', '[]' FROM memory WHERE n = :memory",
    "INSERT OR IGNORE INTO review_source SELECT n, :memory, 0, coalesce(:wording, '') FROM review_item WHERE id = :id",
    # This vault may have raised the same question meanwhile, or before.
    """DELETE FROM review_item WHERE n IN (SELECT item FROM review_source WHERE memory = :memory)
    AND +template = :kind AND +answer IS NULL AND NOT EXISTS (
        SELECT memory, substr(state, -16) FROM review_source WHERE item = review_item.n EXCEPT
        SELECT memory, state FROM review_source WHERE item = (SELECT n FROM review_item WHERE id = :id)
    )""",
)
BOTH_CHANGED = "version of a memory that was also changed here (the later is current, and the other in its history)"
PATH_TAKEN = "path that another memory has here (the memory is stored without it)"
NO_ROOM_TO_PIN = "pin beyond the limit of its scope (the memory is stored unpinned)"
LOOSE_LINK = "link to a memory that is not in this vault"
_AT_ONCE = 400
_CHARACTERS_AT_ONCE = 200_000
_PENDING_EPISODES = "SELECT n FROM episode WHERE pending > 0"


def store_records(
    vault: Vault, import_records: Iterable[ImportRecord], progress: ImportProgress, pause: Callable[[], None]
) -> None:
    """Stores the records. `pause` is called between transactions, and may raise to stop."""
    with vault.database.read() as connection:
        removed_links = lookup.removed_links(connection)
    waiting: list[ImportRecord] = []
    characters = 0

    def store() -> None:
        with vault.change(ACTOR, ACTOR) as batch:
            writer = _RecordWriter(batch, vault.features.lines, progress)
            writer.store(waiting, removed_links)
        # Counted only now: a full disk takes the whole transaction back.
        progress.tally.added += writer.added
        progress.tally.updated += writer.updated
        progress.links += writer.links
        waiting.clear()

    for record in import_records:
        # What was superseded stays with its successor, just before it, which may need its path.
        room = 2 if isinstance(record, VersionedMemory) and record.versions[-1].successor else 1
        if len(waiting) >= room * _AT_ONCE or characters >= room * _CHARACTERS_AT_ONCE:
            store()
            characters = 0
            pause()
        waiting.append(record)
        if isinstance(record, VersionedMemory):
            characters += sum(len(version.memory.text) for version in record.versions)
        elif isinstance(record, Row):
            characters += len(record.fields.get("text", ""))
    if waiting:
        store()
    with vault.database.write() as connection:
        withheld.rebuild(connection)


class _RecordWriter:
    def __init__(self, batch: Batch, table_lines: dict[str, Lines], progress: ImportProgress) -> None:
        self._table_lines = table_lines
        self._batch, self._connection, self._skipped = batch, batch.connection, progress.tally.skipped
        self._numbers: dict[str, int] = {}
        self._new: list[list[Version]] = []
        self.added = self.updated = self.links = 0

    def store(self, import_records: Sequence[ImportRecord], removed_links: set[tuple[int, int, str]]) -> None:
        pending = as_json(column(self._connection, _PENDING_EPISODES))
        self._store_memories([each for each in import_records if isinstance(each, VersionedMemory)])
        # These turns were summarised where they were said, and are no work in hand.
        sql = "UPDATE episode SET pending = 0 WHERE pending > 0 AND n NOT IN (SELECT value FROM json_each(?))"
        self._connection.execute(sql, (pending,))
        for record in import_records:
            if isinstance(record, Link):
                self._link(record, removed_links)
            elif isinstance(record, Row):
                self._row(record)

    def _store_memories(self, memories: Sequence[VersionedMemory]) -> None:
        """Adds or merges the memories. New ones are numbered first, so that any can be the successor of another."""
        first = self._batch.next_number(MemoryRecord)
        new: list[VersionedMemory] = []
        known: list[VersionedMemory] = []
        turns: set[object] = set()
        for versioned in memories:
            memory = versioned.latest
            turn = (memory.conversation, memory.source, memory.source_id)
            is_repeat = memory.id in self._numbers or (None not in turn and turn in turns)
            if is_repeat or lookup.counterpart(self._connection, memory):
                known.append(versioned)
            elif lookup.was_erased(self._connection, self._batch.key, memory):
                self._skipped[REMOVED_BY_OWNER] += 1
            else:
                self._numbers[memory.id] = first + len(new)
                turns.add(turn)
                new.append(versioned)
        # One that is here already may be about to give up its path or its pin to a new one.
        for versioned in known:
            if versioned.latest.id not in self._numbers and versioned.latest.status != "active":
                self._merge(versioned)
        for versioned in new:
            self._add(versioned)
        self._insert()
        for versioned in known:
            if versioned.latest.id in self._numbers or versioned.latest.status == "active":
                self._merge(versioned)

    def _number(self, id: str | None) -> int | None:
        return None if id is None else self._numbers.get(id) or lookup.number_of(self._connection, id)

    def _numbered(self, versions: Iterable[Version], n: int) -> list[Version]:
        return [
            each._replace(memory=each.memory._replace(n=n, successor=self._number(each.successor))) for each in versions
        ]

    def _add(self, versioned: VersionedMemory) -> None:
        versions = self._numbered(versioned.versions, self._numbers[versioned.latest.id])
        if versioned.latest.path or versioned.latest.priority < ORDINARY_PRIORITY:
            self._insert()
            versions = self._fitted(versions)
        self._new.append(versions)
        self.added += 1

    def _insert(self) -> None:
        new, self._new = self._new, []
        self._batch.insert_with_versions([[version.memory for version in versions] for versions in new])
        mark_spent(self._batch, (versions[-1].memory for versions in new))
        self._note_changes([version.change for versions in new for version in versions])

    def _merge(self, versioned: VersionedMemory) -> None:
        if (ours := lookup.counterpart(self._connection, versioned.latest)) is None:
            return
        if ours.id != versioned.latest.id:
            self._connection.execute("INSERT OR IGNORE INTO imported_twin VALUES (?, ?)", (versioned.latest.id, ours.n))
        verdict = reconcile(self._connection, ours, versioned)
        if not verdict.new:
            self._skipped[ALREADY_STORED] += 1
            return
        versions = self._numbered(verdict.new, ours.n)
        versions = self._fitted(versions) if verdict.theirs_wins else [*versions, Version(ours, self._own_change)]
        self._batch.update_through([ours, *(version.memory for version in versions)])
        self._note_changes([version.change for version in versions], is_ours=not verdict.theirs_wins)
        self._skipped[BOTH_CHANGED] += verdict.both_changed
        if ours.reason == "undone":
            self.added += 1
        else:
            self.updated += 1

    @property
    def _own_change(self) -> Change:
        return Change(self._batch.now, ACTOR, ACTOR)

    def _fitted(self, versions: list[Version]) -> list[Version]:
        """Appends a version without the path or pin if there is no room for it here, so that the history still has
        it."""
        fitted = memory = versions[-1].memory
        try:
            check_path_and_pin(self._batch, memory._replace(priority=ORDINARY_PRIORITY))
        except Conflict:
            self._skipped[PATH_TAKEN] += 1
            fitted = fitted._replace(path=None)
        try:
            check_path_and_pin(self._batch, memory._replace(path=None))
        except Conflict:
            self._skipped[NO_ROOM_TO_PIN] += 1
            fitted = fitted._replace(priority=ORDINARY_PRIORITY)
        return versions if fitted == memory else [*versions, Version(fitted, self._own_change)]

    def _note_changes(self, changes: Sequence[Change], *, is_ours: bool = False) -> None:
        """Records who made the journal entries just written, and when. With `is_ours`, the last is this vault's own."""
        first = (scalar(self._connection, "SELECT max(n) FROM journal") or 0) - len(changes) + 1
        rows = [(entry, *change) for entry, change in enumerate(changes[:-1] if is_ours else changes, first)]
        self._connection.executemany("INSERT INTO imported_change VALUES (?, ?, ?, ?)", rows)

    def _link(self, link: Link, removed: set[tuple[int, int, str]]) -> None:
        source, target = self._number(link.source), self._number(link.target)
        if source is None or target is None:
            is_erased = any(lookup.is_erased_id(self._connection, id) for id in link[:2])
            self._skipped[LOOSE_LINK] += not is_erased
            return
        record = LinkRecord(0, source, target, link.relation, link.weight, link.note)
        if source != target and record[1:4] not in removed and not find_link(self._connection, record):
            self._batch.insert(record)
            self.links += 1

    def _row(self, row: Row) -> None:
        lines, fields = self._table_lines[row.line_type], dict(row.fields)
        for name, sort in lines.fields.items():
            if sort.startswith("memory") and fields[name] is not None:
                fields[name] = self._number(fields[name])
                if fields[name] is None:
                    return
        if lines.insert:
            self._connection.execute(lines.insert, fields)
        elif lines.type == "note_section":
            _store_section(self._batch, fields)
        elif lines.type == "answer":
            _store_answer(self._connection, fields)
        elif not (
            scalar(self._connection, f"SELECT 1 FROM {lines.type} WHERE id = ?", fields["id"])
            or lookup.is_erased_id(self._connection, fields["id"])
        ):
            self._batch.insert(RECORD_TYPES[lines.type](n=0, **fields))


def _store_answer(connection: Connection, fields: dict[str, Any]) -> None:
    """Stores an answer given in another vault. `fields` names one of the memories that the question was about."""
    known = "SELECT 1 FROM review_item WHERE id = ?1 UNION ALL SELECT 1 FROM dream_proposal WHERE item = ?1"
    # A question that is here by its own id has its own standing: the owner may have undone the answer.
    if scalar(connection, known, fields["question"]):
        return
    for sql in _PROPOSAL if fields["kind"] in FINDINGS else _QUESTION:
        connection.execute(sql, fields | {"id": IMPORTED + fields["question"]})


def _store_section(batch: Batch, fields: dict[str, Any]) -> None:
    """Registers an imported memory as a section of its note file."""
    connection, location = batch.connection, fields["location"]
    where = "n = ?1 AND conversation NOT NULL AND source NOT NULL AND n NOT IN (SELECT memory FROM note_section)"
    if not (memory := select_one(connection, MemoryRecord, where, fields["memory"])):
        return
    # Where this vault has a file of its own at that place, the other vault's stays apart from it.
    for place in (
        keyed_digest(batch.key, location or str(memory.conversation)),
        keyed_digest(batch.key, str(memory.conversation)),
    ):
        connection.execute(
            "INSERT OR IGNORE INTO note_file (key, source, scope, place, location) VALUES (?, ?, ?, ?, ?)",
            (memory.conversation, memory.source, memory.scope, place, location),
        )
        if file := scalar(
            connection, "SELECT n FROM note_file WHERE place = ? AND key = ?", place, memory.conversation
        ):
            as_in_the_file = next(iter(earlier_states(batch, memory, "update")), memory)
            row = (memory.n, file, fields["position"], body_digest(batch.key, as_in_the_file.text), UNKNOWN_VERSION)
            connection.execute("INSERT INTO note_section VALUES (?, ?, ?, ?, ?, 0)", row)
            return
        location = None
