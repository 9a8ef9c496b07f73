"""Which memories are queued for notes and for descriptions."""

from collections.abc import Iterable

from remory.base.clock import DAY
from remory.base.settings import Settings
from remory.features.learning.store_facts import yields_notes
from remory.store.database import Connection, column
from remory.store.origins import EXTRACTION, OWN_OUTPUT
from remory.store.queue import LANE_BY_ORIGIN, REWRITES, RULE_DESCRIPTIONS, TURNS
from remory.store.records import as_json

_TURN_LANE = f"iif(lower(role) IS 'assistant' AND created - time > {DAY}, {1 << 60}, 0) - time"
_DESCRIBED = "EXISTS (SELECT 1 FROM description WHERE description.memory = memory.n)"
_TO_DESCRIBE = f"(status = 'active' AND kind != 'message' AND NOT {OWN_OUTPUT})"
_IS_NOTE = f"(status = 'active' AND origin = '{EXTRACTION}')"
_CHANGED = (
    "FROM journal CROSS JOIN memory ON memory.n = subject WHERE journal.n > ? AND journal.n <= ? AND +entity = 'memory'"
)


def add_changed(connection: Connection, after: int, until: int) -> None:
    """Queues the memories of a page of the journal that lack a description, as one does once its text changes."""
    source = f"{_CHANGED} AND {_TO_DESCRIBE} AND NOT {_DESCRIBED} ORDER BY journal.n"
    RULE_DESCRIPTIONS.add_from(connection, source, after, until, lane=LANE_BY_ORIGIN)


def add_new_notes(connection: Connection, after: int, until: int) -> None:
    """Queues the notes that a page of the journal made, for rewriting."""
    source = f"{_CHANGED} AND before_digest IS NULL AND {_IS_NOTE} ORDER BY journal.n"
    REWRITES.add_from(connection, source, after, until)


def add_changed_turns(connection: Connection, after: int, until: int, settings: Settings) -> None:
    add_turns(connection, column(connection, f"SELECT subject {_CHANGED}", after, until), settings)


def add_turns(connection: Connection, numbers: Iterable[int], settings: Settings) -> int:
    """Queues those of the memories that may yield notes, newest first. Returns how many."""
    source = (
        "FROM memory WHERE n IN (SELECT value FROM json_each(?)) "
        f"AND +status = 'active' AND {yields_notes(settings)} IS TRUE"
    )
    return TURNS.add_from(connection, source, as_json(numbers), lane=_TURN_LANE)


def add_again(connection: Connection, first: int, last: int, lane: int, settings: Settings) -> int:
    """Queues the memories numbered `first` to `last` for descriptions, notes and rewriting. Returns how many."""
    source = f"FROM memory WHERE n BETWEEN ? AND ? AND {_TO_DESCRIBE} IS TRUE ORDER BY n"
    described = RULE_DESCRIPTIONS.add_from(connection, source, first, last, lane=lane)
    REWRITES.add_from(connection, f"FROM memory WHERE n BETWEEN ? AND ? AND {_IS_NOTE} IS TRUE ORDER BY n", first, last)
    return described + add_turns(connection, range(first, last + 1), settings)
