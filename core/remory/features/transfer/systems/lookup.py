"""What this vault already has, or once had, of what arrives."""

from remory.features.transfer.systems.notes import twin_section
from remory.store.database import Connection, scalar
from remory.store.erase import erasure_digests
from remory.store.origins import EXTRACTION
from remory.store.records import MemoryRecord, select_one


def number_of(connection: Connection, id: str) -> int | None:
    sql = "SELECT n FROM memory WHERE id = ?1 UNION ALL SELECT memory FROM imported_twin WHERE id = ?1"
    n: int | None = scalar(connection, sql, id)
    return n


def counterpart(connection: Connection, memory: MemoryRecord) -> MemoryRecord | None:
    """Two vaults that read one transcript or note give its parts, and the facts in them, different ids."""
    if n := number_of(connection, memory.id):
        return select_one(connection, MemoryRecord, "n = ?", n)
    if memory.conversation is not None:
        where = "conversation = ? AND source = ? AND source_id = ?"
        turn = select_one(connection, MemoryRecord, where, memory.conversation, memory.source, memory.source_id)
        return turn or twin_section(connection, memory)
    if memory.origin == EXTRACTION:
        where = "wording = ? AND +scope = ? AND origin = ? AND time = ?"
        return select_one(connection, MemoryRecord, where, memory.wording, memory.scope, EXTRACTION, memory.time)
    return None


def is_erased_id(connection: Connection, id: str) -> bool:
    return bool(scalar(connection, "SELECT 1 FROM erased_memory WHERE id = ?", id))


def was_erased(connection: Connection, key: bytes, memory: MemoryRecord) -> bool:
    if is_erased_id(connection, memory.id):
        return True
    if memory.conversation is None:
        return False
    digests = erasure_digests(key, memory.source, memory.conversation, memory.source_id)
    return any(scalar(connection, "SELECT 1 FROM erased_message WHERE digest = ?", each) for each in digests)


def removed_links(connection: Connection) -> set[tuple[int, int, str]]:
    """Those that somebody took away here, other than by undoing an import."""
    return set(
        connection.execute(
            "SELECT before ->> 'source', before ->> 'target', before ->> 'relation' FROM journal "
            "JOIN batch ON batch.n = journal.batch WHERE entity = 'link' AND before NOT NULL AND after_digest IS NULL "
            "AND (SELECT operation FROM batch AS undone WHERE undone.n = batch.undoes) IS NOT 'import'"
        )
    )
