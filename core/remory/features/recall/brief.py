"""Chooses what a conversation opens with: the key memories, what matters most first, and the latest handoff."""

from collections.abc import Sequence

import numpy as np

from remory.base.settings import Settings
from remory.features.recall.settings import CONTEXT_KEY_IMPORTANCE
from remory.search.index import Index
from remory.search.selection import Filter, select_memories
from remory.store import extracted_facts, summaries
from remory.store.database import Connection, column
from remory.store.records import LIVE, ORDINARY_PRIORITY, MemoryRecord, as_json, memories_by_number, select
from remory.store.withheld import HIDDEN
from remory.vault.call import GLOBAL

EPISODE = "episode"
"""The origin and the source of the handoffs that Remory makes."""
ASIDE_IMPORTANCE = 0.3
"""Marks the handoff of a short conversation beside unfinished work, which it does not displace."""
OPEN_ITEMS = "Open items"

SECTIONS = {
    "summary": "About this project",
    "profile": "About the user",
    "habit": "How they like to work",
    "preference": "Rules of this project",
    "procedure": "Procedures",
    "decision": "Decisions",
    "fact": "Key facts",
    "insight": "Insights",
    "task": "Open tasks",
}
"""The brief's headings, in order, by kind. A habit is a preference that holds everywhere."""
PINNED, OTHER = "Pinned", "Other key memories"

_EVERYWHERE = ("insight", "profile", "preference")
_IN_A_PROJECT = ("procedure", "decision", "fact")
_BY_WORTH = ("preference", "profile", "decision", "procedure", "insight", "fact")
_TASKS_FIRST = 8
_SAME_SUBJECT = 0.7
_MOST_KEY_MEMORIES = 200


def latest_handoff(connection: Connection, scopes: Sequence[str], now: int) -> MemoryRecord | None:
    """Returns the latest one that is no aside, less what no longer holds and what the brief lists as a task."""
    where = (
        "n IN (SELECT n FROM memory INDEXED BY memory_handoffs WHERE kind = 'handoff' AND status = 'active' "
        f"AND scope IN (SELECT value FROM json_each(?))) AND {LIVE} IS TRUE AND NOT {HIDDEN}"
    )
    latest = select(connection, MemoryRecord, f"{where} ORDER BY time DESC, n DESC LIMIT 10", as_json(scopes), now)
    handoff = min(latest, key=is_aside, default=None)
    return _without_stale_items(connection, handoff, now) if handoff else None


def is_aside(handoff: MemoryRecord) -> bool:
    return handoff.origin == EPISODE and handoff.importance == ASIDE_IMPORTANCE


def _without_stale_items(connection: Connection, handoff: MemoryRecord, now: int) -> MemoryRecord:
    if handoff.origin != EPISODE:
        return handoff
    sources = column(connection, "SELECT source FROM provenance WHERE derived = ?", handoff.n)
    stale = memories_by_number(connection, extracted_facts.stale_messages(connection, sources, now)).values()
    quoted = [" ".join(turn.text.replace("**", "").split()) for turn in stale]
    sql = (  # by its quote, since a task's note may have been rewritten
        "SELECT coalesce(quote, text) FROM memory INDEXED BY memory_tasks LEFT JOIN lifted ON fact = n "
        "WHERE kind = 'task' AND memory.scope = ? AND "
    )
    closed = column(connection, f"{sql} status = 'archived' AND retired > ?", handoff.scope, handoff.time)
    listed = column(connection, f"{sql} {LIVE} ORDER BY n DESC LIMIT {_TASKS_FIRST}", handoff.scope, now)
    if not (quoted or closed or listed):
        return handoff

    def is_a_task(item: str) -> bool:
        return any(task in item for task in closed) or 2 * sum(len(task) for task in listed if task in item) > len(item)

    lines = []
    for heading, _, items in (line.partition(": ") for line in handoff.text.split("\n")):
        kept = [item for item in items.split(" | ") if not any(item.rstrip("…") in text for text in quoted)]
        if kept := [item for item in kept if heading != OPEN_ITEMS or not is_a_task(item)]:
            lines.append(f"{heading}: {' | '.join(kept)}")
    return handoff._replace(text="\n".join(lines))


def heading_of(memory: MemoryRecord) -> str:
    if memory.priority < ORDINARY_PRIORITY:
        return PINNED
    if summaries.is_of_project(memory):
        return SECTIONS["summary"]
    return SECTIONS.get("habit" if (memory.kind, memory.scope) == ("preference", GLOBAL) else memory.kind, OTHER)


def key_memories(index: Index, wanted: Filter, here: str, settings: Settings, now: int) -> list[MemoryRecord]:
    """Returns the memories for a brief in the scope `here`, in the order in which they get its room.

    Pinned ones lead, then the project's summary, the latest tasks, and what was corrected or repeated most. A note that
    the reader is unsure of waits until it has been said again or confirmed. An insight that is out of date is left out.
    """
    with index.current() as connection:
        columns = index.columns
        is_global = index.among("scope", [GLOBAL])
        is_key = index.among("kind", _EVERYWHERE) | index.among("kind", _IN_A_PROJECT) & ~is_global
        is_key |= index.among("kind", ["task"]) & index.among("scope", [here])
        is_key &= columns.by_owner
        is_key |= columns.priority < ORDINARY_PRIORITY
        is_key |= (is_important := columns.importance >= np.float32(settings[CONTEXT_KEY_IMPORTANCE]))
        is_key &= ~columns.unsure
        selection = select_memories(index, connection, wanted, now)
        slots = np.flatnonzero(is_key & selection.returnable)
        is_task = index.among("kind", ["task"])[slots]
        leads = is_task & (np.cumsum(is_task[::-1])[::-1] <= _TASKS_FIRST)
        times_said = columns.occurrences[slots] + np.bincount(selection.successors, minlength=index.size)[slots]
        worth = np.select([index.among("kind", [kind])[slots] for kind in _BY_WORTH], range(len(_BY_WORTH)), 9)
        importance = np.where(is_important[slots], columns.importance[slots], 0)
        pin = np.minimum(columns.priority[slots], ORDINARY_PRIORITY)
        order = np.lexsort((-slots, is_global[slots], worth, -importance, -times_said, ~leads, pin))
        chosen = slots[order[:_MOST_KEY_MEMORIES]]
        likeness = index.space.likeness(index.vectors.pairwise_cosines(chosen))
        by_number = memories_by_number(connection, chosen.tolist())
        memories = [by_number[slot] for slot in chosen.tolist()]
        said = extracted_facts.last_said(connection, memories)
        insights = [each.n for each in memories if each.kind == "insight" and each.priority >= ORDINARY_PRIORITY]
        outdated = summaries.outdated(connection, insights)
    overtaken = outdated | {
        older.n
        for older, newer in ((memories[a], memories[b]) for a, b in np.argwhere(likeness >= _SAME_SUBJECT).tolist())
        if (said[older.n], older.n) < (said[newer.n], newer.n) and extracted_facts.is_unpinned_note(older)
    }
    distinct = {memory.wording or memory.n: memory for memory in reversed(memories) if memory.n not in overtaken}
    kept = [memory for memory in memories if distinct.get(memory.wording or memory.n) is memory]
    return sorted(kept, key=lambda each: (heading_of(each) != PINNED, not summaries.is_of_project(each)))
