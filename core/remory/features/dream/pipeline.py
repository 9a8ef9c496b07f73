"""One dream, from gathering to the audit. It only reads: `proposals` stores the outcome, in one transaction."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from remory.errors import ModelError
from remory.features.dream import gather, merges, records, unsure
from remory.features.dream.audit import audit
from remory.features.dream.corrections import rules
from remory.features.dream.distillations import distillations, subjects
from remory.features.dream.keyword_fixes import keyword_plans
from remory.features.dream.patterns import Patterns
from remory.features.dream.plans import Plan
from remory.features.dream.preferences import global_preferences
from remory.features.dream.preflight import preflight
from remory.features.dream.procedures import procedures
from remory.features.dream.project_summaries import project_summaries
from remory.features.dream.reflection import Reflection
from remory.features.dream.run import DreamRun
from remory.features.dream.similarity import Similarity
from remory.features.dream.talk import Talk
from remory.features.dream.tasks import closings
from remory.store import vectors
from remory.store.database import Connection, scalar
from remory.store.queue import EMBEDDING
from remory.store.records import MemoryRecord

BY_RULES, BY_MODEL = "rules", "model"

_VECTORS_WORTH_WAITING_FOR = 1000
_PATIENCE_SECONDS, _POLL_SECONDS = 30, 0.02
_NO_SPACE = -1


@dataclass
class Outcome:
    """What a dream found, with the journal entry and the vector space that it saw."""

    journal: int
    space: int
    passed: list[Plan] = field(default_factory=list)
    withdrawn: list[Plan] = field(default_factory=list)
    seen: dict[str, dict[int, str]] = field(default_factory=dict)
    """By reader, each memory's stamp."""


def dream(run: DreamRun) -> Outcome:
    """Gathers memories and recalls, makes plans, and returns those that pass preflight and the audit."""
    has_vectors = _wait_for_vectors(run)
    recalls, similarity = gather.recent_recalls(run), Similarity(run)
    with run.vault.database.read() as connection:
        space = vectors.space(connection).number if has_vectors else _NO_SPACE
        outcome = Outcome(scalar(connection, "SELECT max(n) FROM journal") or 0, space)
        has_changes = _has_changes(connection, space, run.now)
    talk = Talk(run, similarity)
    # These follow the logs and the clock, which change while no memory does.
    plans = [*merges.retirements(run), *keyword_plans(run, similarity, recalls), *unsure.plans(run)]
    plans += _found(talk, procedures, closings)
    if has_changes:
        plans += _found(talk, rules, global_preferences, subjects)
        plans += [*_make_plans(talk, recalls, outcome), *project_summaries(run)]
    else:
        run.counts["unchanged"] = 1
    passed, waiting = preflight(run, plans)
    try:
        outcome.passed, outcome.withdrawn = audit(run, passed, recalls)
    except ModelError:  # the embedder failed on the way, and nothing is proposed untried
        run.checkpoint()
        run.counts["unaudited"], waiting = len(passed), passed + waiting
    run.counts["waiting"] = len(waiting)
    # A proposal may yet be undone or go stale, so what it is about stays open to the rules.
    for reader, unsettled in ((BY_RULES, passed + waiting), (BY_MODEL, waiting)):
        for n in {n for plan in unsettled for n in plan.cited | plan.family}:
            outcome.seen.get(reader, {}).pop(n, None)
    run.checkpoint()
    return outcome


def _found(talk: Talk, *finders: Callable[[Talk], Iterator[Plan]]) -> Iterator[Plan]:
    """Yields each finder's plans. One whose model fails gives what it had found by then."""
    for find in finders:
        try:
            yield from find(talk)
        except ModelError:
            talk.run.checkpoint()
            talk.run.counts["unread"] = 1


def _wait_for_vectors(run: DreamRun) -> bool:
    """Waits briefly for new memories' vectors, and returns whether all are there. A whole import is not waited for."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while run.vault.embedding.can_run and time.monotonic() < deadline:
        with run.vault.database.read() as connection:
            waiting = EMBEDDING.count_waiting(connection, _VECTORS_WORTH_WAITING_FOR)
        if waiting in (0, _VECTORS_WORTH_WAITING_FOR):
            return not waiting
        run.vault.closing.wait(_POLL_SECONDS)
        run.checkpoint()
    return False


def _has_changes(connection: Connection, space: int, now: int) -> bool:
    """Whether anything but dreams has changed the vault since the last one that looked, or it left work over."""
    where = "state = 'done' AND NOT undone AND counts ->> 'unchanged' IS NULL ORDER BY batch DESC LIMIT 1"
    if not (found := records.dreams(connection, where)) or (last := found[0]).space != space:
        return True
    if last.counts["unread"] or (last.counts["waiting"] and not records.open_proposals(connection, now)):
        return True
    sql = "SELECT 1 FROM journal CROSS JOIN batch ON batch.n = batch WHERE journal.n > ? AND parent IS NULL LIMIT 1"
    return bool(scalar(connection, sql, last.journal))


def _make_plans(talk: Talk, recalls: list[gather.Recall], outcome: Outcome) -> list[Plan]:
    run, similarity = talk.run, talk.similarity
    with run.vault.database.read() as connection:
        by_rules, by_model = (records.seen(connection, reader) for reader in (BY_RULES, BY_MODEL))
    sample = gather.sample(run, by_rules.keys(), recalls)
    run.counts["sampled"] = len(sample)

    def stamps(memories: Sequence[MemoryRecord]) -> dict[int, str]:
        """Returns each memory's stamp, which changes when it is edited or gets another embedder's vector."""
        return {each.n: f"{each.updated} {outcome.space}" for each in memories}

    current = stamps(sample)
    fresh = [memory for memory in sample if by_rules.get(memory.n) != current[memory.n]]
    plans = [*merges.RivalPlanner(run).plans(fresh), *merges.asked_already(run, sample)]
    contested = {n for plan in plans for n in plan.altered}
    plans += _found(talk, lambda talk: Patterns(talk).plans(fresh))
    plans += distillations(run, similarity, sample, contested | {n for plan in plans for n in plan.family})
    reflection = Reflection(run, similarity)
    unread = {n for n, stamp in current.items() if by_model.get(n) != stamp}
    plans += reflection.plans([memory for memory in sample if memory.n not in contested], unread)
    outcome.seen = {BY_RULES: stamps(fresh), BY_MODEL: stamps(reflection.read)}
    return plans
