"""A proposal's before and after, also once it has been approved and the memories have moved on."""

from remory.features.review import changes
from remory.features.review.changes import NEW, Effect
from remory.features.review.items import Item
from remory.store.database import Connection, column, scalar
from remory.store.records import MemoryRecord, from_state, memories_by_number


def of_approving(connection: Connection, item: Item, now: int) -> list[Effect]:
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
