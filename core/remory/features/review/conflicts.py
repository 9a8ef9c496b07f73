"""Raising conflict and merge questions about what has been written, without costing the write anything."""

import functools
import logging
import time
from collections.abc import Callable, Iterator

from remory.errors import RemoryError
from remory.features.review import following, items, proposals
from remory.features.review.proposals import MERGE, Proposal, oldest_first
from remory.features.review.revise import revise
from remory.features.review.rivals import have_one_subject, is_statement, rivals
from remory.language.statements.clauses import ParsedText
from remory.language.statements.verdict import compare
from remory.store.database import Connection
from remory.store.queue import REVIEW
from remory.store.records import MemoryRecord, memories_by_number
from remory.vault.vault import Vault

_MOST_AT_ONCE, _SECONDS_AT_ONCE = 50, 0.25
_BURST = 5
_MOST_CONFLICTS = 3
_LARGEST_MERGE = 20

log = logging.getLogger(__name__)


def work(vault: Vault) -> bool:
    """Examines a few queued memories and raises their questions. Returns False if nothing can be done now."""
    was_behind = following.queue_page(vault)
    with vault.database.read() as connection:
        is_embedding = vault.embedding.is_busy(connection)
        ready = REVIEW.peek(connection, _MOST_AT_ONCE, up_to=0 if is_embedding else 1)
        memories = memories_by_number(connection, [job.memory for job in ready])
    # A burst of writes is embedded first, so that it can be searched. One write beside an import does not wait.
    is_burst = sum(each.origin != "import" for each in memories.values()) >= _BURST
    if not ready or (is_embedding and is_burst):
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
