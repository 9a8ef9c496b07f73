"""The handler of learned."""

import numpy as np

from remory.features.memories.views import memory_views
from remory.operations.extraction import Learned, Lesson, Lessons
from remory.search.selection import slots_within
from remory.store.database import column, scalar
from remory.store.extracted_facts import is_unsure
from remory.store.origins import EXTRACTION
from remory.store.reach import AGENTS
from remory.store.records import as_json, memories_by_number
from remory.vault.call import Call
from remory.vault.feature import handles

_NO_STATEMENTS = ("message", "handoff", "log")
_LONGEST_TEXT = 400
_LEARNED = (
    "SELECT n FROM json_each(?) CROSS JOIN memory ON n = value "
    f"WHERE origin = '{EXTRACTION}' OR origin GLOB 'agent:*' LIMIT ?"
)
_HEARD_IN = "SELECT source FROM lifted CROSS JOIN memory ON n = message WHERE fact = ? ORDER BY message LIMIT 1"


@handles(Learned)
def learned(call: Call, request: Learned) -> Lessons:
    index = call.vault.index
    with index.current() as connection:
        is_statement = index.among("source", [None]) & ~index.among("kind", _NO_STATEMENTS)
        slots = np.flatnonzero(is_statement & index.live(call.now) & slots_within(index, connection, AGENTS))
        latest = slots[np.lexsort((-slots, -index.columns.known[slots]))]
    with call.read() as connection:
        numbers = column(connection, _LEARNED, as_json(latest.tolist()), request.limit)
        found = memories_by_number(connection, numbers)
        memories = [found[n] for n in numbers]
        return Lessons(
            lessons=[
                Lesson(memory=view, unsure=is_unsure(memory), heard_in=scalar(connection, _HEARD_IN, memory.n))
                for memory, view in zip(memories, memory_views(call, connection, memories, _LONGEST_TEXT), strict=True)
            ]
        )
