"""What a memory is worth whatever the query. These signals are small, and only settle near-ties."""

import numpy as np

from remory.base.clock import DAY
from remory.search.index import Index
from remory.search.strength import strengths
from remory.search.vector_table import Floats, Slots
from remory.store.database import Connection
from remory.store.records import ORDINARY_PRIORITY


def standing(index: Index, connection: Connection, slots: Slots, now: int, half_life_days: int) -> dict[str, Floats]:
    """Each from 0 to 1."""
    columns = index.columns
    signals = {
        "importance": columns.importance[slots],
        "confidence": columns.confidence[slots],
        "priority": np.interp(columns.priority[slots], (0, ORDINARY_PRIORITY, 9), (1, 0.2, 0)),
        "recency": 0.5 ** (np.abs(now - columns.time[slots]) / DAY / half_life_days),
        "strength": strengths(connection, columns, slots, now),
    }
    return {name: np.asarray(signal, np.float32) for name, signal in signals.items()}
