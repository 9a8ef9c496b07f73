"""Queuing memories for the reader of names."""

from collections.abc import Iterable

from remory.store.database import Connection
from remory.store.queue import CAPTURED, LANE_BY_ORIGIN, NAMES
from remory.store.records import as_json


def add_for_names(connection: Connection, numbers: Iterable[int]) -> None:
    """Remory's notes go with what was captured, ahead of imports."""
    lane = f"CASE WHEN origin = 'extraction' THEN {CAPTURED} ELSE {LANE_BY_ORIGIN} END"
    source = "FROM memory WHERE n IN (SELECT value FROM json_each(?)) ORDER BY time, n"
    NAMES.add_from(connection, source, as_json(numbers), lane=lane)
