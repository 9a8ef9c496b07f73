"""The handlers of history, changes and undo."""

import contextlib
from typing import Any

from remory.base.clock import to_datetime
from remory.errors import Conflict, Forbidden, InvalidInput, NotFound
from remory.features.dream import records as dreams
from remory.features.memories.views import memory_view
from remory.features.projects.move import after_commit, undo_move
from remory.operations.history import Batch as BatchView
from remory.operations.history import Changes, History, RecentBatch, RecentBatches, Undo, Undone, Version, Versions
from remory.operations.memories import Memory
from remory.store import journal
from remory.store.database import Connection, column, scalar
from remory.store.editing import check_path_and_pin, find_link
from remory.store.journal import Batch, Entry
from remory.store.origins import DREAM
from remory.store.records import (
    RECORD_TYPES,
    LinkRecord,
    MemoryRecord,
    Record,
    as_json,
    from_state,
    select_one,
    state_of,
)
from remory.vault.call import Call, id_prefix
from remory.vault.feature import handles

_IDS_SHOWN = 5
_BATCH_HINT = "Each write returns its batch, and changes lists the recent ones."


@handles(History)
def history(call: Call, request: History) -> Versions:
    with call.read() as connection:
        memory = call.memory(connection, request.id)
        rows = connection.execute(
            f"SELECT iif(journal.n > ?2, before, NULL), batch.id, {journal.MAKER} FROM {journal.WITH_MAKERS} "
            "WHERE entity = 'memory' AND subject = ?1 AND journal.n >= ?2 AND salt NOT NULL ORDER BY journal.n DESC",
            (memory.n, call.earlier_versions_since(connection, memory)),
        )
        versions, total = [], 0
        for state, *described in rows:
            earlier = from_state(MemoryRecord, state) if state else None
            # It may once have been in a scope that the caller cannot see.
            if call.caller.may_see(memory.scope):
                total += 1
                if request.offset < total <= request.offset + request.limit:
                    view = memory_view(call, connection, memory)
                    changed = _differences(memory_view(call, connection, earlier), view) if earlier else []
                    versions.append(Version(memory=view, changed=changed, **_described(*described)))
            memory = earlier or memory
    return Versions(versions=versions, total=total)


@handles(Changes)
def changes(call: Call, request: Changes) -> RecentBatches:
    with call.read() as connection:
        # The parts of undoing a whole dream are listed as the one undo.
        rows = connection.execute(
            "SELECT n, parent, id, time, actor, operation FROM batch AS listed WHERE (? OR actor = ?) "
            "AND (? IS NULL OR ? IN (actor, substr(actor, 1, instr(actor, ':')))) "
            "AND (parent IS NULL OR operation != 'undo') AND (EXISTS (SELECT 1 FROM journal WHERE batch = listed.n) "
            "OR EXISTS (SELECT 1 FROM review_turn WHERE batch = listed.n) "
            "OR EXISTS (SELECT 1 FROM project_change WHERE batch = listed.n) "
            "OR EXISTS (SELECT 1 FROM batch CROSS JOIN journal ON batch = batch.n WHERE parent = listed.n)) "
            "ORDER BY n DESC LIMIT ? OFFSET ?",
            (call.caller.is_owner, call.caller.actor, request.actor, request.actor, request.limit, request.offset),
        ).fetchall()
        return RecentBatches(batches=[_recent(call, connection, *row) for row in rows])


@handles(Undo)
def undo(call: Call, request: Undo) -> Undone:
    with call.change() as batch:
        target = _undoable(call, batch, request.batch or _last_change(call, batch.connection))
        described = batch.connection.execute("SELECT id, time, actor, operation FROM batch WHERE n = ?", (target,))
        undid = BatchView(**_described(*described.fetchone()))
        entries = journal.entries(batch.connection, "batch = ? ORDER BY n DESC", target)
        # An erased memory has no salt left, and nothing to take back. The rest of its batch still has.
        revertible = [entry for entry in entries if entry.salt is not None]
        if entries and not revertible:
            raise Conflict("What that batch changed has been erased.", "Erasing cannot be undone.")
        _require_unanswered_since(batch.connection, target)
        for entry in revertible:
            revert(call, batch, entry)
        undo_move(batch, target)
        # A parent changes nothing itself.
        reverted = len(revertible) or _answers(batch.connection, target)
        reverted += _undo_children(call, batch, target)
        batch.connection.execute("UPDATE batch SET undoes = ? WHERE n = ?", (target, batch.n))
        if (dream := _dream_behind(batch.connection, target)) is not None:
            dreams.follow_undoing(batch.connection, dream, is_undone(batch.connection, dream))
            batch.tables.add("dream")
    after_commit(call.vault, batch)
    return Undone(batch=batch.id, reverted=reverted, undid=undid)


def _described(id: str, time: int, actor: str, operation: str) -> dict[str, Any]:
    return {"batch": id, "time": to_datetime(time), "actor": actor, "operation": operation}


def _differences(before: Memory, after: Memory) -> list[str]:
    return [name for name, value in after if name != "updated" and value != getattr(before, name)]


def _recent(call: Call, connection: Connection, n: int, parent: int | None, *described: Any) -> RecentBatch:
    visible, scopes = call.caller.visible()
    undone = is_undone(connection, n)
    family = as_json([n, *(child for child in _children(connection, n) if undone or not is_undone(connection, child))])
    among = "batch IN (SELECT value FROM json_each(?))"
    ids = (
        "SELECT id FROM journal CROSS JOIN memory ON memory.n = subject "
        f"WHERE {among} AND +entity = 'memory' AND {visible} LIMIT {_IDS_SHOWN}"
    )
    changed = scalar(connection, f"SELECT count(*) FROM journal WHERE {among}", family)
    if not changed:  # an answer such as "keep both" changes only its question
        changed = _answers(connection, n)
        ids = (
            "SELECT id FROM review_turn CROSS JOIN review_source USING (item) CROSS JOIN memory ON memory.n = memory "
            f"WHERE {among} AND {visible} LIMIT {_IDS_SHOWN}"
        )
    return RecentBatch(
        changes=changed,
        memory_ids=column(connection, ids, family, *scopes),
        text=scalar(connection, f"SELECT substr(text, 1, 200) FROM memory WHERE id = ({ids})", family, *scopes),
        undone=undone,
        parent=scalar(connection, "SELECT id FROM batch WHERE n = ?", parent),
        **_described(*described),
    )


def _answers(connection: Connection, batch: int) -> int:
    return int(scalar(connection, "SELECT count(*) FROM review_turn WHERE batch = ?", batch))


def _require_unanswered_since(connection: Connection, batch: int) -> None:
    """Raises if a question that the batch answered has a later answer: redoing it could retire both sides."""
    sql = "SELECT id FROM review_turn CROSS JOIN review_item ON n = item WHERE batch = ? AND answer IS NOT after"
    if question := scalar(connection, sql, batch):
        raise Conflict(
            "The question {question} has been answered again since. Nothing was undone.",
            "Undo that answer first; changes lists it.",
            question=question,
        )


def _children(connection: Connection, batch: int) -> list[int]:
    """Returns a batch's child batches, newest first."""
    return column(connection, "SELECT n FROM batch WHERE parent = ? ORDER BY n DESC", batch)


def is_undone(connection: Connection, batch: int) -> bool:
    """Whether the batch is undone now. Undoing an undo puts it back in force."""
    undone = False
    while batch := scalar(connection, "SELECT max(n) FROM batch WHERE undoes = ?", batch):
        undone = not undone
    return undone


def _undo_children(call: Call, undoing: Batch, parent: int) -> int:
    """Undoes each standing child in its own child of `undoing`, so redoing works alike. Returns the changes made."""
    connection, reverted = undoing.connection, 0
    for child in _children(connection, parent):
        if is_undone(connection, child):
            continue
        _require_unanswered_since(connection, child)
        part = Batch(connection, undoing.actor, call.operation, undoing.now)
        for entry in journal.entries(connection, "batch = ? AND salt NOT NULL ORDER BY n DESC", child):
            if not (_was_settled_by_erasing(connection, entry) or _was_dropped(connection, entry)):
                revert(call, part, entry)
                reverted += 1
        connection.execute("UPDATE batch SET undoes = ?, parent = ? WHERE n = ?", (child, undoing.n, part.n))
        undoing.tables |= part.tables
    return reverted


def _was_settled_by_erasing(connection: Connection, entry: Entry) -> bool:
    """Whether an erasure changed the record last, as when it brings a merge's other parts back."""
    latest = "SELECT batch FROM journal WHERE entity = ? AND subject = ? ORDER BY n DESC LIMIT 1"
    sql = f"SELECT operation FROM batch WHERE n = ({latest})"
    return bool(scalar(connection, sql, entry.entity, entry.subject) == "erase")


def _was_dropped(connection: Connection, entry: Entry) -> bool:
    """Whether a dream made this memory and it has been forgotten since. Not so a merge: its parts must come back."""
    sql = (
        "SELECT 1 FROM memory AS made WHERE n = ? AND origin = ? AND reason = 'forgotten' AND NOT EXISTS "
        "(SELECT 1 FROM provenance CROSS JOIN memory ON n = provenance.source WHERE derived = made.n "
        "AND successor = made.n)"
    )
    return entry.entity == "memory" and entry.before is None and bool(scalar(connection, sql, entry.subject, DREAM))


def _dream_behind(connection: Connection, batch: int) -> int | None:
    """The dream that this batch is, or that it undoes or redoes."""
    while earlier := scalar(connection, "SELECT undoes FROM batch WHERE n = ?", batch):
        batch = earlier
    return batch if scalar(connection, "SELECT operation FROM batch WHERE n = ?", batch) == DREAM else None


def _last_change(call: Call, connection: Connection) -> str:
    """Returns the id of the caller's latest batch that stands. An undo is none, or a second would cancel the first.

    An import is the owner's change too. It has many batches, so it is named rather than passed over.
    """
    sql = (
        "SELECT n, id, actor FROM batch AS own WHERE (actor = ? OR (? AND actor = 'import' AND operation = 'import')) "
        "AND undoes IS NULL AND (EXISTS (SELECT 1 FROM journal WHERE batch = own.n) "
        "OR EXISTS (SELECT 1 FROM project_change WHERE batch = own.n) "
        "OR EXISTS (SELECT 1 FROM review_turn WHERE batch = own.n)) ORDER BY n DESC"
    )
    with contextlib.closing(connection.execute(sql, (call.caller.actor, call.caller.is_owner))) as rows:
        last = next((row for row in rows if not is_undone(connection, row[0])), None)
    if last is None:
        raise NotFound("There is nothing to undo.", "`remory changes` lists what has been done.")
    n, id, actor = last
    if actor != call.caller.actor:
        raise Conflict(
            "Your last change was an import. Nothing was undone.",
            "`remory imports undo {id}` takes back all of it. To undo something earlier, name its batch.",
            id=scalar(connection, "SELECT id FROM import_run WHERE after_batch < ? ORDER BY n DESC LIMIT 1", n),
        )
    return str(id)


def _undoable(call: Call, batch: Batch, given: str) -> int:
    prefix = id_prefix(given, "batch", _BATCH_HINT)
    found = batch.connection.execute(
        "SELECT n, actor, operation FROM batch WHERE id >= ? AND id < ? AND n != ? LIMIT 2",
        (prefix, prefix + "g", batch.n),
    ).fetchall()
    if not found:
        raise NotFound("There is no batch with the id {given}.", _BATCH_HINT, given=given)
    if len(found) > 1:
        raise InvalidInput("Several batches start with {given}.", "Give more of the id.", given=given)
    n, actor, operation = found[0]
    if not call.caller.is_owner and actor != call.caller.actor:
        raise Forbidden("That batch is another's change.", "Only the owner can undo it.")
    if operation == "erase":
        raise Conflict("Erasing cannot be undone.", "What was erased is gone from the vault.")
    if is_undone(batch.connection, n):
        raise Conflict(
            "The batch {given} has already been undone.", "To put it back, undo the batch that undid it.", given=given
        )
    return int(n)


def revert(call: Call, batch: Batch, entry: Entry) -> None:
    """Takes back one journal entry, or raises if the caller may not or the record has changed since."""
    record_type = RECORD_TYPES[entry.entity]
    current = select_one(batch.connection, record_type, "n = ?", entry.subject)
    before = from_state(record_type, entry.before) if entry.before else None
    for record in filter(None, (current, before)):
        _require_rights(call, batch, record)
    if journal.digest(entry.salt or b"", state_of(current) if current else None) != entry.after_digest:
        raise _later_edit(current or before)
    if isinstance(current, MemoryRecord):
        # A new memory is archived rather than dropped, so that the owner can still find and erase it.
        restored = before if isinstance(before, MemoryRecord) else current.retire("undone", batch.now)
        check_path_and_pin(batch, restored)
        batch.update(current, restored)
    elif current and before:
        batch.update(current, before)
    elif current:
        batch.delete(current)
    elif before:
        if _is_taken(batch.connection, before):
            raise _later_edit(before)
        batch.insert(before)


def _require_rights(call: Call, batch: Batch, record: Record) -> None:
    if isinstance(record, MemoryRecord):
        scopes = [record.scope]
    elif isinstance(record, LinkRecord):
        scopes = column(batch.connection, "SELECT scope FROM memory WHERE n IN (?, ?)", record.source, record.target)
    else:
        return
    if not all(map(call.caller.may_see, scopes)):
        raise Forbidden("That batch touches a scope that this agent cannot reach.", "Only the owner can undo it.")


def _is_taken(connection: Connection, record: Record) -> bool:
    """Whether something equal to a deleted record has been made since."""
    if isinstance(record, LinkRecord):
        return find_link(connection, record) is not None
    return select_one(connection, type(record), f"{record._fields[1]} = ?", record[1]) is not None


def _later_edit(record: Record | None) -> Conflict:
    what = f"The memory {record.id}" if isinstance(record, MemoryRecord) else "Something in that batch"
    return Conflict(
        "{what} has been changed since, and undoing would overwrite that. Nothing was undone.",
        "Undo the later batches first; history and changes list them.",
        what=what,
    )
