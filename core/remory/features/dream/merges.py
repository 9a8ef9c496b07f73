"""Merges and supersessions, and retiring what an earlier dream wrote once its sources no longer bear it out."""

from collections.abc import Iterator, Sequence

from remory.features.dream.plans import OUTDATED, Plan, plan_for_item
from remory.features.dream.run import DreamRun
from remory.features.review import items, proposals
from remory.features.review.changes import Archive
from remory.features.review.rivals import have_one_subject, is_statement, rivals
from remory.language.statements.verdict import Verdict
from remory.store import summaries
from remory.store.origins import DREAM
from remory.store.records import LIVE, ORDINARY_PRIORITY, MemoryRecord, memories_by_number, select

_LARGEST_MERGE = 20

# A procedure outlasts its forgotten parts and a summary is trimmed as they change; an insight needs its evidence.
# A source counts only if it changed after the memory's own last edit, which may have put it right.
_UNDERMINED = f"origin = '{DREAM}' AND kind != 'note' AND {LIVE} AND {summaries.OUTDATED}"


class RivalPlanner:
    """Plans conflict and merge questions, searching for each memory's rivals once."""

    def __init__(self, run: DreamRun) -> None:
        self._run = run
        self._known: dict[int, list[tuple[MemoryRecord, Verdict]]] = {}

    def plans(self, memories: Sequence[MemoryRecord]) -> Iterator[Plan]:
        merged: set[int] = set()
        paired: set[frozenset[int]] = set()
        for memory in filter(is_statement, memories):
            for other, verdict in self._rivals(memory):
                if verdict.relation == "conflict" and (pair := frozenset((memory.n, other.n))) not in paired:
                    paired.add(pair)
                    yield Plan(proposals.conflict(memory, other, verdict))
            is_free = memory.n not in merged and memory.priority >= ORDINARY_PRIORITY
            if is_free and (plan := self._merge(memory, merged)):
                merged |= plan.cited
                yield plan

    def _rivals(self, memory: MemoryRecord) -> list[tuple[MemoryRecord, Verdict]]:
        if memory.n not in self._known:
            self._run.checkpoint()
            self._known[memory.n] = rivals(self._run.vault, memory)
        return self._known[memory.n]

    def _merge(self, memory: MemoryRecord, taken: set[int]) -> Plan | None:
        """Plans one merge of all that repeat one another, so that nothing is left for a second night."""
        group, opposed, confidence = [memory], set(), 1.0
        for member in group:
            found = self._rivals(member)
            opposed |= {other.n for other, verdict in found if verdict.relation == "conflict"}
            for other, verdict in found:
                if verdict.relation == "duplicate" and other.n not in opposed | taken and self._may_join(group, other):
                    group.append(other)
                    confidence = min(confidence, verdict.confidence)
        return Plan(proposals.merge(group, confidence)) if len(group) > 1 else None

    def _may_join(self, group: list[MemoryRecord], other: MemoryRecord) -> bool:
        numbers = {member.n for member in group}
        if other.n in numbers or other.priority < ORDINARY_PRIORITY or len(group) == _LARGEST_MERGE:
            return False
        if not have_one_subject([*group, other]):
            return False
        if any(rival.n in numbers and verdict.relation == "conflict" for rival, verdict in self._rivals(other)):
            return False
        with self._run.vault.database.read() as connection:
            return not items.kept_apart(connection, [*group, other], proposals.MERGE)


def asked_already(run: DreamRun, memories: Sequence[MemoryRecord]) -> list[Plan]:
    """The open questions about these memories that no dream has taken up."""
    with run.vault.database.read() as connection:
        numbers = [memory.n for memory in memories]
        found = items.pending_about(connection, numbers, run.now, proposals.MERGE, proposals.CONFLICT)
        stored = memories_by_number(connection, {n for item in found for n in item.sources})
    free = (item for item in found if item.dream is None and item.snoozed <= run.now)
    return [plan_for_item(item, [stored[n] for n in item.sources]) for item in free]


def retirements(run: DreamRun) -> list[Plan]:
    """Plans to forget each memory that a dream wrote whose sources have changed."""
    with run.vault.database.read() as connection:
        undermined = select(connection, MemoryRecord, _UNDERMINED, run.now)
    return [
        Plan(proposals.approval(OUTDATED, memory.scope, [memory], [Archive(memory.n)], rank=1)) for memory in undermined
    ]
