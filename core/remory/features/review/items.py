"""Stored questions: asking one, reading it back, and answering it."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from remory.errors import Conflict
from remory.features.review import changes, replies
from remory.features.review.proposals import CONFLICT, MERGE, Option, Proposal
from remory.store import withheld
from remory.store.database import Connection, column, scalar
from remory.store.disputes import OPEN
from remory.store.editing import MaySee, sees_all
from remory.store.journal import Batch
from remory.store.records import ORDINARY_PRIORITY, MemoryRecord, as_json, memories_by_number, new_id, wording_of
from remory.store.schema.v1 import SOURCE_STATE


class Item(NamedTuple):
    """A stored question: a row of `review_item`, with the numbers of the memories that it asks about."""

    n: int
    id: str
    kind: str
    scope: str
    rank: float
    created: int
    dream: int | None
    read: int | None
    answer: str | None
    """The id of the option in force."""
    stale: int
    expires: int | None
    snoozed: int
    template: str
    parameters: dict[str, Any]
    options: list[Option]
    sources: list[int]

    def status(self, now: int) -> Literal["pending", "answered", "withdrawn"]:
        if self.answer is not None:
            return "answered"
        return "withdrawn" if self.stale or (self.expires is not None and self.expires <= now) else "pending"


def select_items(connection: Connection, where: str, *parameters: object) -> list[Item]:
    sql = f"SELECT {', '.join(Item._fields[:-1])} FROM review_item WHERE {where}"
    sources = "SELECT memory FROM review_source WHERE item = ? AND state NOT NULL ORDER BY place"
    return [
        Item._make(
            (
                *plain,
                json.loads(stored),
                [Option(id, changes.from_json(each)) for id, each in json.loads(options)],
                column(connection, sources, plain[0]),
            )
        )
        for *plain, stored, options in connection.execute(sql, parameters).fetchall()
    ]


def item_by_id(connection: Connection, id: str) -> Item | None:
    return next(iter(select_items(connection, "id = ?", id)), None)


def of_dream(connection: Connection, dream: int) -> list[Item]:
    """Returns a dream's questions, whatever their status."""
    return select_items(connection, "dream = ? ORDER BY n", dream)


def pending_about(connection: Connection, memories: Sequence[int], now: int, *kinds: str) -> list[Item]:
    """Returns the open questions about any of the memories, of these kinds or of any."""
    about = "n IN (SELECT item FROM review_source WHERE memory IN (SELECT value FROM json_each(?)) AND state NOT NULL)"
    found = select_items(connection, f"{about} AND +{OPEN} ORDER BY n", as_json(memories), now)
    return [item for item in found if not kinds or item.kind in kinds]


def proposed_text(item: Item) -> str:
    made = (change for option in item.options for change in option.changes if isinstance(change, changes.Create))
    return next((change.text for change in made), "")


def search_of(connection: Connection, item: Item) -> str:
    """Returns the query that a question is about, or an ellipsis."""
    return str((item.read and scalar(connection, "SELECT query FROM read WHERE n = ?", item.read)) or "…")


def key_of(proposal: Proposal) -> str:
    """Returns the digest by which the same question is recognised again."""
    about = proposal.key or as_json(sorted((each.n, wording_of(each.text)) for each in proposal.sources))
    return hashlib.sha256(f"{proposal.kind} {about}".encode()).hexdigest()[:32]


def is_new(connection: Connection, proposal: Proposal, now: int) -> bool:
    """Whether the question may be asked: it is not pending, and was neither answered nor rejected."""
    sql = f"SELECT 1 FROM review_item WHERE key = ? AND (answer NOT NULL OR {OPEN})"
    if scalar(connection, sql, key_of(proposal), now):
        return False
    if proposal.kind not in (CONFLICT, MERGE):
        return True
    numbers = [each.n for each in proposal.sources]
    if any(set(numbers) <= set(item.sources) for item in pending_about(connection, numbers, now, proposal.kind)):
        return False
    return not kept_apart(connection, proposal.sources, proposal.kind)


def kept_apart(connection: Connection, memories: Sequence[MemoryRecord], kind: str) -> bool:
    """Whether the owner chose to keep two of them, as they read now, or two that have since been merged into them."""
    sql = f"""
        WITH RECURSIVE line (head, n) AS (
            SELECT value, value FROM json_each(?)
            UNION SELECT head, memory.n FROM line CROSS JOIN memory ON successor = line.n WHERE reason = 'merged'
        )
        SELECT 1 FROM line CROSS JOIN memory USING (n) CROSS JOIN review_source ON memory = memory.n
        WHERE substr(state, -16) = substr({SOURCE_STATE}, -16) AND EXISTS (
            SELECT 1 FROM review_item WHERE review_item.n = item AND answer = 'keep_both' AND kind IN (?, '{CONFLICT}')
        ) GROUP BY item HAVING count(DISTINCT head) > 1"""
    return bool(scalar(connection, sql, as_json(each.n for each in memories), kind))


def propose(connection: Connection, proposal: Proposal, now: int) -> str | None:
    """Stores a question and returns its id. None if it is not new, or if a source has changed since it was read."""
    numbers = list(dict.fromkeys(each.n for each in proposal.sources))
    if not {n for option in proposal.options for n in changes.mentioned(option.changes)} <= set(numbers):
        raise ValueError("a proposal's changes may name its sources alone")
    stored = memories_by_number(connection, numbers)
    if not all(_still_holds(each, stored.get(each.n), now) for each in proposal.sources):
        return None
    if withheld.hidden_among(connection, numbers):  # a question may end up in a notification
        return None
    if proposal.read and not scalar(connection, "SELECT 1 FROM read WHERE n = ?", proposal.read):
        return None
    key = key_of(proposal)
    is_wanted = is_new(connection, proposal, now)
    if proposal.kind == MERGE:
        pending = pending_about(connection, numbers, now, MERGE)
        if is_wanted or any(set(item.sources) == set(numbers) for item in pending):
            for smaller in (item for item in pending if set(item.sources) < set(numbers)):
                withdraw(connection, smaller)
    if not is_wanted:
        return None
    connection.execute("DELETE FROM review_item WHERE key = ?", (key,))
    row = {
        "id": new_id(),
        "key": key,
        "kind": proposal.kind,
        "scope": proposal.scope,
        "rank": proposal.rank,
        "created": now,
        "dream": proposal.dream,
        "read": proposal.read,
        "expires": min((each.expires for each in stored.values() if each.expires is not None), default=None),
        "template": proposal.template or proposal.kind,
        "parameters": json.dumps(proposal.parameters, ensure_ascii=False),
        "options": as_json((option.id, changes.to_json(option.changes)) for option in proposal.options),
    }
    sql = f"INSERT INTO review_item ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    n = connection.execute(sql, tuple(row.values())).lastrowid
    connection.executemany(
        f"INSERT INTO review_source SELECT ?, n, ?, {SOURCE_STATE} FROM memory WHERE n = ?",
        [(n, place, memory) for place, memory in enumerate(numbers)],
    )
    return str(row["id"])


def _still_holds(read: MemoryRecord, stored: MemoryRecord | None, now: int) -> bool:
    def state(memory: MemoryRecord) -> tuple[object, ...]:
        return memory.text, memory.scope, memory.time, memory.priority < ORDINARY_PRIORITY

    return stored is not None and stored.is_live(now) and state(stored) == state(read)


def adopt(connection: Connection, item: Item, dream: int) -> None:
    """Makes a pending item, found with `pending_about`, one of this dream's proposals."""
    connection.execute("UPDATE review_item SET dream = ? WHERE n = ? AND answer IS NULL", (dream, item.n))


def withdraw(connection: Connection, item: Item) -> None:
    """Drops an unanswered item. It may be proposed again."""
    connection.execute("DELETE FROM review_item WHERE n = ? AND answer IS NULL", (item.n,))


def answer_batch(connection: Connection, item: Item) -> str | None:
    """The id of the batch to undo, to take the answer back."""
    sql = "SELECT id FROM review_turn CROSS JOIN batch ON n = batch WHERE item = ? ORDER BY n DESC LIMIT 1"
    return None if item.answer is None else str(scalar(connection, sql, item.n))


def answer_item(
    batch: Batch, item: Item, option: str | None, text: str | None = None, may_see: MaySee = sees_all
) -> tuple[str, list[MemoryRecord]]:
    """Makes an answer's changes.

    Returns the answer as recorded, and the memories that it made. An agent's `text` must have been masked.
    """
    connection = batch.connection
    current = item_by_id(connection, item.id)
    if current and current.answer is not None:
        raise Conflict(
            "That question has been answered already, with {answer}.",
            "To answer differently, first undo the batch {connection}.",
            answer=current.answer,
            connection=answer_batch(connection, current),
        )
    if current is None or current.status(batch.now) == "withdrawn":
        raise Conflict(
            "That question has been withdrawn, because a memory that it asks about has changed.",
            "review lists the ones that remain.",
        )
    stored = memories_by_number(connection, current.sources)
    sources = [stored[n] for n in current.sources]
    chosen = replies.interpret(current.kind, current.options, sources, option, text)
    planned = list(chosen.changes)
    if current.read:  # "On Tuesdays" means nothing without the question, and would not be found by it
        title = {"title": search_of(connection, current)}
        planned = [replace(each, fields=title) if isinstance(each, changes.Create) else each for each in planned]
    made = changes.apply(batch, planned, may_see)
    connection.executemany("INSERT INTO review_source VALUES (?, ?, NULL, NULL)", [(item.n, new.n) for new in made])
    connection.execute("UPDATE review_item SET answer = ? WHERE n = ?", (chosen.id, item.n))
    connection.execute("INSERT INTO review_turn VALUES (?, ?, NULL, ?)", (batch.n, item.n, chosen.id))
    if current.dream is not None and current.dream != batch.n:
        connection.execute("UPDATE batch SET parent = ? WHERE n = ?", (current.dream, batch.n))
    batch.tables.add("review_item")
    return chosen.id, made
