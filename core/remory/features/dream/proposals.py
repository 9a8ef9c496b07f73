"""Storing a dream's proposals and diary, all or nothing, and answering its proposals together."""

from contextlib import suppress
from dataclasses import replace

from remory.errors import Conflict, InvalidInput, TooLarge
from remory.features.dream import records, settings
from remory.features.dream.pipeline import Outcome
from remory.features.dream.plans import Plan
from remory.features.dream.run import DreamRun
from remory.features.review import items
from remory.features.review.items import Item
from remory.features.review.proposals import FOR_OWNER
from remory.store.database import Connection, savepoint, scalar
from remory.store.journal import Batch
from remory.store.origins import DREAM


def propose(run: DreamRun, dream: int, outcome: Outcome) -> None:
    """Stores a dream's outcome as questions, and approves them if the settings say so."""
    with run.vault.change(DREAM, "propose") as batch:
        connection = batch.connection
        if scalar(connection, "SELECT undone FROM dream WHERE batch = ?", dream):
            records.end(connection, dream, "interrupted", batch.now, {})
            return
        for plan in outcome.passed:
            _store(connection, dream, plan, batch.now)
        for plan in outcome.withdrawn:
            records.add_proposal(connection, dream, plan, None)
        for reader, stamps in outcome.seen.items():
            records.mark_seen(connection, reader, stamps)
        if run.vault.settings[settings.AUTO_APPROVE]:
            # A batch to each, so that one can be undone alone.
            for item in (each for each in items.of_dream(connection, dream) if FOR_OWNER not in each.parameters):
                with suppress(Conflict, InvalidInput, TooLarge), savepoint(connection):  # it then stays a question
                    answer_proposal(approving := Batch(connection, DREAM, "answer", batch.now), item, approve=True)
                    run.counts["auto_approved"] += 1
                    batch.tables |= approving.tables
        connection.execute(
            "UPDATE dream SET journal = ?, space = ? WHERE batch = ?", (outcome.journal, outcome.space, dream)
        )
        records.end(connection, dream, "done", batch.now, run.counts)
        batch.tables.add("dream")


def _store(connection: Connection, dream: int, plan: Plan, now: int) -> None:
    if plan.item is None and (id := items.propose(connection, replace(plan.proposal, dream=dream), now)):
        records.add_proposal(connection, dream, plan, id)
        return
    # The same question may have been raised while the dream ran.
    for item in items.pending_about(connection, list(plan.cited), now, plan.kind):
        if item.dream is None and set(item.sources) == plan.cited:
            items.adopt(connection, item, dream)
            records.add_proposal(connection, dream, plan, item.id, adopted=True)


def answer_proposal(batch: Batch, item: Item, *, approve: bool) -> None:
    """Approves a proposal by its first option, such as `keep_new`, or rejects it by its last."""
    items.answer_item(batch, item, item.options[0 if approve else -1].id)
