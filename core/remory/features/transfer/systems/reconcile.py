"""A memory that is both here and in the file: which of its versions are new, and which side's stays current."""

from typing import NamedTuple

from remory.features.transfer.systems.records import Story, Version
from remory.store.database import Connection
from remory.store.records import MemoryRecord, from_state

_ENTRIES = (
    "SELECT before, (SELECT operation FROM batch AS undone WHERE undone.n = batch.undoes) IS 'import', "
    "EXISTS (SELECT 1 FROM imported_change WHERE entry = journal.n) FROM journal JOIN batch ON batch.n = journal.batch "
    "WHERE entity = 'memory' AND subject = ? ORDER BY journal.n"
)


class Verdict(NamedTuple):
    new: list[Version]
    theirs_stands: bool = True
    both_changed: bool = False


def reconcile(connection: Connection, ours: MemoryRecord, story: Story) -> Verdict:
    is_twin = ours.id != story.latest.id
    versions = [each._replace(memory=_as_ours(each.memory, ours, story)) for each in story.versions]

    def essence(memory: MemoryRecord) -> MemoryRecord:
        timeless = is_twin or not story.is_dated
        memory = memory._replace(updated=0, retired=None) if timeless else memory
        return memory._replace(successor=None, scope=memory.scope if story.is_placed and not is_twin else "")

    theirs = [essence(each.memory) for each in versions]
    if theirs == [essence(ours)]:
        return Verdict([])
    entries = connection.execute(_ENTRIES, (ours.n,)).fetchall()
    *_, (_, import_was_undone, is_as_imported) = entries
    # A state that only an undone import gave it does not count as seen.
    seen = [essence(from_state(MemoryRecord, before)) for before, undone, _ in entries if before and not undone]
    seen.append(essence(ours))
    if theirs[: len(seen)] == seen:
        return Verdict(versions[len(seen) :])
    if import_was_undone and ours.reason == "undone":
        return Verdict(versions[-1:])
    known = set(seen)
    if theirs[-1] in known:
        return Verdict([])
    new = [version for version, state in zip(versions, theirs, strict=True) if state not in known]
    is_older = story.latest.updated < ours.updated
    if seen[-1] in theirs or ((is_as_imported or import_was_undone) and not is_older):
        return Verdict(new)
    return Verdict(new, theirs_stands=not is_older and ours.reason != "forgotten", both_changed=True)


def _as_ours(memory: MemoryRecord, ours: MemoryRecord, story: Story) -> MemoryRecord:
    return memory._replace(
        n=ours.n,
        id=ours.id,
        origin=ours.origin,
        created=ours.created,
        time=memory.time if story.is_dated else ours.time,
        scope=memory.scope if story.is_placed else ours.scope,
        source=ours.source,
        conversation=ours.conversation,
        source_id=ours.source_id,
    )
