"""Raising conflict and merge questions about what has been written, without costing the write anything.

The journal and the stored vectors are followed into a queue. A memory waits there for its vector, and comes back if
it gets one later.
"""

import functools
import logging
import time
from collections.abc import Callable, Iterator

from remory.errors import RemoryError
from remory.features.review import items, proposals
from remory.features.review.proposals import MERGE, Proposal, oldest_first
from remory.features.review.revise import revise
from remory.features.review.rivals import have_one_subject, is_statement, rivals
from remory.language.statements.clauses import ParsedText
from remory.language.statements.verdict import compare
from remory.store.database import Connection, scalar
from remory.store.journal_cursor import JournalCursor
from remory.store.queue import EMBEDDING, REVIEW
from remory.store.records import MemoryRecord, memories_by_number
from remory.vault.vault import Vault

_JOURNAL, _VECTORS = JournalCursor("review"), JournalCursor("review_vectors")
_PAGE = 2000
_MOST_AT_ONCE, _SECONDS_AT_ONCE = 50, 0.25
_MOST_CONFLICTS = 3
_LARGEST_MERGE = 20

_EXAMINED = "kind != 'message' AND status = 'active'"
_COMPARED_COLUMNS = ("wording", "status", "scope", "time", "kind", "priority", "expires", "anchor")
_DIFFERS = " OR ".join(f"before ->> '{name}' IS NOT {name}" for name in _COMPARED_COLUMNS)

log = logging.getLogger(__name__)


def _ends(connection: Connection) -> list[tuple[int, int]]:
    """How far the journal and the vectors have been followed, and where they end."""
    return [
        (cursor.place(connection), scalar(connection, f"SELECT max(n) FROM {table}") or 0)
        for cursor, table in ((_JOURNAL, "journal"), (_VECTORS, "vector"))
    ]


def _is_behind(connection: Connection) -> bool:
    return any(place < end for place, end in _ends(connection))


def has_little_to_do(connection: Connection) -> bool:
    """Whether nothing is ready to examine, and less than a page is left to follow."""
    is_near = all(end - place < _PAGE for place, end in _ends(connection))
    return is_near and not REVIEW.peek(connection, 1, lane=0)


def backlog(connection: Connection) -> int:
    return REVIEW.size(connection) or int(_is_behind(connection))


def work(vault: Vault) -> bool:
    """Examines a few queued memories and raises their questions. Returns False if nothing can be done now."""
    with vault.database.read() as connection:
        was_behind = _is_behind(connection)
    if was_behind:
        with vault.database.write() as connection:
            _follow(connection)
    with vault.database.read() as connection:
        ready = REVIEW.peek(connection, _MOST_AT_ONCE, up_to=0 if vault.embedding.is_busy(connection) else 1)
        memories = memories_by_number(connection, [job.memory for job in ready])
    if not ready:
        return was_behind
    deadline, done, raised = time.monotonic() + _SECONDS_AT_ONCE, [], []
    read = functools.cache(ParsedText)  # memories that came together have many of the same candidates
    for job in ready:
        n = job.memory
        try:
            raised += _questions(vault, memories[n], read) if n in memories else []
        except RemoryError:
            raise
        except Exception as error:  # one odd text must not hold up every question after it
            log.warning("The memory %s could not be examined: %s", memories[n].id, type(error).__name__)
        done.append(job)
        if time.monotonic() > deadline:
            break
    with vault.database.write() as connection:
        ids = [items.propose(connection, proposal, vault.clock()) for proposal in raised]
        REVIEW.finish(connection, done)
    if any(ids):
        vault.announce()
    return True


def _follow(connection: Connection) -> None:
    """Queues the memories of the next page of the journal, and of the vectors."""
    (entry, last_entry), (vector, last_vector) = _ends(connection)
    last_entry, last_vector = min(last_entry, entry + _PAGE), min(last_vector, vector + _PAGE)
    changed = (
        "FROM journal CROSS JOIN memory ON memory.n = subject WHERE journal.n > ? AND journal.n <= ? "
        f"AND +entity = 'memory' AND {_EXAMINED} AND ({_DIFFERS}) ORDER BY journal.n"
    )
    REVIEW.add_from(connection, changed, entry, last_entry, lane=EMBEDDING.is_waiting_sql("subject"))
    embedded = (
        f"FROM vector CROSS JOIN memory ON memory.n = memory WHERE vector.n > ? AND vector.n <= ? AND {_EXAMINED}"
    )
    REVIEW.add_from(connection, embedded, vector, last_vector)
    _JOURNAL.move(connection, max(entry, last_entry))
    _VECTORS.move(connection, max(vector, last_vector))


def _questions(vault: Vault, memory: MemoryRecord, read: Callable[[str], ParsedText]) -> list[Proposal]:
    if not (memory.is_live(vault.clock()) and is_statement(memory)):
        return []
    found = sorted(rivals(vault, memory, read), key=lambda rival: (rival[1].confidence, rival[0].time), reverse=True)
    found = revise(vault, memory, found)
    raised = [proposals.conflict(memory, other, verdict) for other, verdict in found if verdict.relation == "conflict"]
    duplicates = [(other, verdict) for other, verdict in found if verdict.relation == "duplicate"]
    if not (raised or duplicates):
        return []
    with vault.database.read() as connection:
        raised = [each for each in raised[:_MOST_CONFLICTS] if items.is_new(connection, each, vault.clock())]
        group = _group(connection, memory, [other for other, _ in duplicates], vault.clock())
    return [*raised, proposals.merge(group, duplicates[0][1].confidence)] if len(group) > 1 else raised


def _group(
    connection: Connection, memory: MemoryRecord, duplicates: list[MemoryRecord], now: int
) -> list[MemoryRecord]:
    """Returns the memories to put in one merge question.

    Similarity is not transitive, so each must agree with every other.
    """
    group = [memory]

    def candidates() -> Iterator[MemoryRecord]:
        yield from duplicates
        pending = items.pending_about(connection, [each.n for each in group], now, MERGE) if len(group) > 1 else []
        yield from memories_by_number(connection, [n for item in pending for n in item.sources]).values()

    for other in candidates():
        if len(group) < _LARGEST_MERGE and other.scope == memory.scope and all(other.n != each.n for each in group):
            pairs = (oldest_first((each, other)) for each in group if each is not memory or other not in duplicates)
            is_opposed = any(compare(old.text, new.text).relation == "conflict" for old, new in pairs)
            larger = [*group, other]
            if not is_opposed and have_one_subject(larger) and not items.kept_apart(connection, larger, MERGE):
                group.append(other)
    return group
