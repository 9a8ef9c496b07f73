"""Merging an imported memory's versions with those that this vault has of it."""

from typing import NamedTuple

from remory.features.transfer.systems.records import Version, VersionedMemory
from remory.store.database import Connection
from remory.store.origins import is_owners_words
from remory.store.records import MemoryRecord, from_state

_ENTRIES = (
    "SELECT before, (SELECT operation FROM batch AS undone WHERE undone.n = batch.undoes) IS 'import', "
    "EXISTS (SELECT 1 FROM imported_change WHERE entry = journal.n) FROM journal JOIN batch ON batch.n = journal.batch "
    "WHERE entity = 'memory' AND subject = ? ORDER BY journal.n"
)


class MergeResult(NamedTuple):
    new: list[Version]
    theirs_wins: bool = True
    both_changed: bool = False


def reconcile(connection: Connection, ours: MemoryRecord, versioned: VersionedMemory) -> MergeResult:
    """Returns the imported versions that are new here, and whether the last of them becomes current."""
    is_twin = ours.id != versioned.latest.id
    versions = [each._replace(memory=_as_ours(each.memory, ours, versioned)) for each in versioned.versions]

    def comparable(memory: MemoryRecord) -> MemoryRecord:
        timeless = is_twin or not versioned.is_dated
        memory = memory._replace(updated=0, retired=None) if timeless else memory
        return memory._replace(successor=None, scope=memory.scope if versioned.has_own_scope and not is_twin else "")

    theirs = [comparable(each.memory) for each in versions]
    if theirs == [comparable(ours)]:
        return MergeResult([])
    entries = connection.execute(_ENTRIES, (ours.n,)).fetchall()
    *_, (_, import_was_undone, is_as_imported) = entries
    # A state that only an undone import gave it does not count as seen.
    seen = [comparable(from_state(MemoryRecord, before)) for before, undone, _ in entries if before and not undone]
    seen.append(comparable(ours))
    if theirs[: len(seen)] == seen:
        return MergeResult(versions[len(seen) :])
    if import_was_undone and ours.reason == "undone":
        return MergeResult(versions[-1:])
    known = set(seen)
    if theirs[-1] in known:
        return MergeResult([])
    new = [version for version, state in zip(versions, theirs, strict=True) if state not in known]
    is_older = versioned.latest.updated < ours.updated
    if seen[-1] in theirs or ((is_as_imported or import_was_undone) and not is_older):
        return MergeResult(new)
    return MergeResult(new, theirs_wins=not is_older and ours.reason != "forgotten", both_changed=True)


def has_wrong_role(theirs: MemoryRecord, ours: MemoryRecord) -> bool:
    """Whether a turn comes as the owner's words, as all did from format 1, though this vault knows that it is not."""
    return ours.kind == "message" and is_owners_words(theirs) and not is_owners_words(ours)


def _as_ours(memory: MemoryRecord, ours: MemoryRecord, versioned: VersionedMemory) -> MemoryRecord:
    return memory._replace(
        n=ours.n,
        id=ours.id,
        origin=ours.origin,
        created=ours.created,
        time=memory.time if versioned.is_dated else ours.time,
        scope=memory.scope if versioned.has_own_scope else ours.scope,
        role=ours.role if has_wrong_role(memory, ours) else memory.role,
        source=ours.source,
        conversation=ours.conversation,
        source_id=ours.source_id,
    )
