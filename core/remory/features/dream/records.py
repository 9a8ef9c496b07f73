"""What is stored of dreams: how each ended, what it proposed, and what has been looked at."""

import json
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple

from remory.features.dream.plans import Plan
from remory.features.review import changes
from remory.features.review.changes import NEW, Effect
from remory.features.review.items import Item
from remory.store.database import Connection, column, scalar
from remory.store.disputes import OPEN
from remory.store.records import MemoryRecord, as_json, from_state, memories_by_number
from remory.store.schema.v1 import SOURCE_STATE

Cause = Literal["schedule", "request"]
State = Literal["running", "done", "interrupted", "failed"]

_AMONG = "IN (SELECT value FROM json_each(?))"
_IS_OPEN = f"EXISTS (SELECT 1 FROM review_item WHERE id = dream_proposal.item AND {OPEN})"


class DreamRecord(NamedTuple):
    batch: int
    id: str
    started: int
    cause: Cause
    state: State
    finished: int | None
    undone: int
    journal: int
    space: int
    counts: Counter[str]


class ProposalRecord(NamedTuple):
    n: int
    kind: str
    item: str | None
    adopted: int
    by_model: int
    last_answer: str | None


def dreams(connection: Connection, where: str, *parameters: object) -> list[DreamRecord]:
    sql = (
        "SELECT batch, id, time, cause, state, finished, undone, journal, space, counts "
        f"FROM dream CROSS JOIN batch ON n = batch WHERE {where}"
    )
    rows = connection.execute(sql, parameters).fetchall()
    return [DreamRecord._make((*plain, Counter(json.loads(counts)))) for *plain, counts in rows]


def proposals_of(connection: Connection, dream: int) -> list[ProposalRecord]:
    sql = f"SELECT {', '.join(ProposalRecord._fields)} FROM dream_proposal WHERE dream = ? ORDER BY n"
    return [ProposalRecord(*row) for row in connection.execute(sql, (dream,)).fetchall()]


def sources_of(connection: Connection, proposal: int) -> list[int]:
    return column(connection, "SELECT memory FROM dream_source WHERE proposal = ?", proposal)


def begin(connection: Connection, batch: int, cause: Cause) -> None:
    connection.execute("UPDATE dream SET state = 'interrupted' WHERE state = 'running'")
    connection.execute("INSERT INTO dream (batch, cause, state) VALUES (?, ?, 'running')", (batch, cause))


def end(connection: Connection, batch: int, state: State, now: int, counts: Mapping[str, int]) -> None:
    told = json.dumps({name: count for name, count in counts.items() if count})
    connection.execute(
        "UPDATE dream SET state = ?, finished = ?, counts = ? WHERE batch = ?", (state, now, told, batch)
    )


def add_proposal(connection: Connection, dream: int, plan: Plan, item: str | None, *, adopted: bool = False) -> None:
    n = connection.execute(
        "INSERT INTO dream_proposal (dream, kind, item, adopted, by_model) VALUES (?, ?, ?, ?, ?)",
        (dream, plan.kind, item, adopted, bool(plan.quotes)),
    ).lastrowid
    sources = as_json(plan.cited | plan.family)
    connection.execute(f"INSERT INTO dream_source SELECT ?, n FROM memory WHERE n {_AMONG}", (n, sources))


def open_proposals(connection: Connection, now: int) -> int:
    """Counts the open questions that dreams have added."""
    return int(scalar(connection, f"SELECT count(*) FROM dream_proposal WHERE NOT adopted AND {_IS_OPEN}", now))


def covered(connection: Connection, kind: str, memories: Collection[int], now: int) -> set[int]:
    """Returns the memories behind a proposal of this kind that is open, was ever answered, or failed its audit."""
    sql = (
        f"SELECT memory FROM dream_source CROSS JOIN dream_proposal ON n = proposal WHERE memory {_AMONG} "
        f"AND kind = ? AND (item IS NULL OR last_answer NOT NULL OR {_IS_OPEN})"
    )
    return set(column(connection, sql, as_json(memories), kind, now))


def earlier_outcomes(connection: Connection, plan: Plan) -> set[str]:
    """Returns how the same proposal ended before: `withdrawn` by an audit, or its answer when its night was undone."""
    sql = (
        "SELECT coalesce(last_answer, 'withdrawn') FROM dream_source CROSS JOIN dream_proposal ON n = proposal "
        f"WHERE memory {_AMONG} AND kind = ? AND (item IS NULL OR (undone AND last_answer NOT NULL)) "
        "GROUP BY proposal HAVING count(*) = ?"
    )
    return set(column(connection, sql, as_json(plan.cited), plan.kind, len(plan.cited)))


def seen(connection: Connection, reader: str) -> dict[int, str]:
    return dict(connection.execute("SELECT memory, stamp FROM dream_seen WHERE reader = ?", (reader,)).fetchall())


def mark_seen(connection: Connection, reader: str, stamps: Mapping[int, str]) -> None:
    connection.executemany(
        "INSERT OR REPLACE INTO dream_seen SELECT n, ?, ? FROM memory WHERE n = ?",
        [(reader, stamp, n) for n, stamp in stamps.items()],
    )


def prune(connection: Connection, kept: int, now: int) -> None:
    """Deletes all but the latest `kept` diaries. One stays while a proposal of its own is open."""
    connection.execute(
        "DELETE FROM dream WHERE batch NOT IN (SELECT batch FROM dream ORDER BY batch DESC LIMIT ?) AND NOT EXISTS "
        f"(SELECT 1 FROM dream_proposal WHERE dream = batch AND NOT adopted AND {_IS_OPEN})",
        (kept, now),
    )
    orphans = "FROM dream_proposal WHERE last_answer IS NULL AND dream NOT IN (SELECT batch FROM dream)"
    connection.execute(
        f"DELETE FROM review_item WHERE answer IS NULL AND id IN (SELECT item {orphans} AND NOT adopted)"
    )
    connection.execute(f"UPDATE review_item SET dream = NULL WHERE (id, dream) IN (SELECT item, dream {orphans})")
    connection.execute(f"DELETE {orphans}")


def follow_undoing(connection: Connection, dream: int, undone: bool) -> None:
    """Withdraws an undone dream's own questions, and lets go of those that it took up. Redoing reverses both."""
    connection.execute("UPDATE dream SET undone = ? WHERE batch = ?", (undone, dream))
    connection.execute("UPDATE dream_proposal SET undone = ? WHERE dream = ?", (undone, dream))
    its = "id IN (SELECT item FROM dream_proposal WHERE dream_proposal.dream = ?2 AND adopted = ?3)"
    has_changed = (
        "read IS 0 OR EXISTS (SELECT 1 FROM review_source CROSS JOIN memory ON memory.n = memory "
        f"WHERE item = review_item.n AND state NOT NULL AND (status != 'active' OR state != {SOURCE_STATE}))"
    )
    connection.execute(f"UPDATE review_item SET stale = ?1 OR {has_changed} WHERE {its}", (undone, dream, False))
    connection.execute(
        f"UPDATE review_item SET dream = iif(?1, NULL, ?2) WHERE coalesce(dream, ?2) = ?2 AND {its}",
        (undone, dream, True),
    )


def approval_effects(connection: Connection, item: Item, now: int) -> list[Effect]:
    """Returns what approving a proposal would change or, once approved, what it changed."""
    planned = changes.preview(connection, item.options[0].changes, now)
    if item.answer != item.options[0].id:
        return planned
    batch = scalar(connection, "SELECT max(batch) FROM review_turn WHERE item = ?", item.n)
    made = column(connection, "SELECT memory FROM review_source WHERE item = ? AND state IS NULL", item.n)
    # The owner may have approved it in other words.
    newest = list(memories_by_number(connection, made).values())[-1:]

    def as_it_was(memory: MemoryRecord) -> MemoryRecord:
        sql = "SELECT before FROM journal WHERE entity = 'memory' AND subject = ? AND +batch = ? ORDER BY n LIMIT 1"
        state = scalar(connection, sql, memory.n, batch)
        return from_state(MemoryRecord, state) if state else memory

    return [
        Effect(action, list(map(as_it_was, before)), newest if newest and after and after[0].n == NEW else after)
        for action, before, after in planned
    ]
