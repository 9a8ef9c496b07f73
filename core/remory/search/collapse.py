"""A note and the message that it was taken from are one result, and what holds comes before what it replaced."""

from collections.abc import Mapping, Sequence

from remory.search.index import NEVER, Index
from remory.search.selection import Selection
from remory.store import extracted_facts
from remory.store.database import Connection, column
from remory.store.disputes import disputes
from remory.store.records import as_json
from remory.text.periods import Period

_UNRANKED = 1 << 30


def valid_in_period(
    index: Index, connection: Connection, periods: Sequence[Period], selection: Selection
) -> dict[int, list[int]]:
    """For a query about a past time, maps each later memory to those that it replaced and that held then."""
    if len(periods) != 1 or periods[0].side not in (None, "before") or not len(selection.superseded):
        return {}
    start, end = periods[0].bounds()
    if periods[0].side == "before":
        start, end = -NEVER, start
    columns, old = index.columns, selection.superseded
    held = (columns.time[old] < end) & (columns.retired[old] > start) & (columns.time[selection.successors] >= end)
    sql = "SELECT n FROM memory WHERE n IN (SELECT value FROM json_each(?)) AND reason = 'replaced' ORDER BY time DESC"
    earlier: dict[int, list[int]] = {}
    for slot in column(connection, sql, as_json(old[held & selection.admitted[old]].tolist())):
        earlier.setdefault(selection.successor_of(slot), []).append(slot)
    return earlier


def collapse(
    connection: Connection, places: dict[int, int], selection: Selection, earlier: Mapping[int, list[int]]
) -> dict[int, int]:
    """Returns `places` with each note and its message as one result, and `earlier` memories before their successors.

    The message stands for both, as it says more. The note does while it is disputed, or the message is stale.
    """
    facts = extracted_facts.facts_of(connection, places)
    stale = extracted_facts.stale_messages(connection, facts, selection.moment)
    ordered: dict[int, int] = {}
    for slot, place in places.items():
        successors = [selection.successor_of(fact) for fact in facts.get(slot, ())]
        asked_for = [old for memory in (*successors, slot) for old in earlier.get(memory, ())]
        current = [successor for successor in successors if slot in stale and selection.returnable[successor]]
        for memory in (*asked_for, *current, slot):
            ordered.setdefault(memory, place)
    messages = extracted_facts.messages_saying(connection, ordered)
    stale |= extracted_facts.stale_messages(
        connection, {each for own in messages.values() for each in own}, selection.moment
    )
    disputed = disputes(connection, messages, selection.moment, lambda scope: True) if messages else {}
    stand_ins: dict[int, int] = {}
    for fact, saying in messages.items():
        is_past = not selection.returnable[fact]
        if fit := [
            message for message in saying if selection.returnable[message] and (is_past or message not in stale)
        ]:
            message = min(fit, key=lambda each: places.get(each, _UNRANKED))
            stand_ins |= {message: fact} if fact in disputed else {fact: message}
    results: dict[int, int] = {}
    for slot, place in ordered.items():
        results.setdefault(stand_ins.get(slot, slot), place)
    return results
