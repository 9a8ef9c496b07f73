"""The forgetting curve. Strength is computed when it is asked for, so it follows time and not a count of runs."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from remory.base.clock import DAY
from remory.search.index import Columns
from remory.search.vector_table import Slots
from remory.store.database import Connection
from remory.store.records import ORDINARY_PRIORITY, MemoryRecord, as_json

FADED = 0.2
_WEEK, _IMPORTANCE_GAIN = 7, 7

WITH_USE = "memory LEFT JOIN use ON use.memory = memory.n"
_SINCE = "max(updated, coalesce(use.last, 0))"
_STABILITY = f"({_WEEK} * (1 + {_IMPORTANCE_GAIN} * importance) * (1 + coalesce(use.count, 0)))"
DECAY = f"iif(priority < {ORDINARY_PRIORITY}, 0, max(? - {_SINCE}, 0) / ({_STABILITY} * {DAY}))"
"""SQL over `WITH_USE` for minus the logarithm of the strength; takes the time."""


class Curve(NamedTuple):
    since: int
    """When it was last stored, changed, recalled or rehearsed."""
    stability_days: float
    uses: int
    is_pinned: bool

    def at(self, time: int) -> float:
        """Returns the strength at that time, from 0 to 1."""
        return 1.0 if self.is_pinned else math.exp(-max(time - self.since, 0) / DAY / self.stability_days)

    def reaches(self, strength: float) -> int | None:
        """Returns when it falls to that strength, or None if it is pinned."""
        return None if self.is_pinned else self.since + int(decay_at(strength) * self.stability_days * DAY)


def decay_at(strength: float) -> float:
    return -math.log(strength) if strength else math.inf


def curves(connection: Connection, numbers: Iterable[int]) -> dict[int, Curve]:
    rows = connection.execute(
        f"SELECT n, {_SINCE}, {_STABILITY}, coalesce(use.count, 0), priority < {ORDINARY_PRIORITY} FROM {WITH_USE} "
        "WHERE n IN (SELECT value FROM json_each(?))",
        (as_json(numbers),),
    ).fetchall()
    return {n: Curve(since, stability, uses, bool(pinned)) for n, since, stability, uses, pinned in rows}


def strengths(connection: Connection, columns: Columns, slots: Slots, now: int) -> NDArray[np.float64]:
    """Returns each slot's strength, from the index's arrays: reading each row would slow every recall."""
    sql = "SELECT coalesce(count, 0), coalesce(last, 0) FROM json_each(?) LEFT JOIN use ON memory = value ORDER BY key"
    uses, last_use = np.array(connection.execute(sql, (as_json(slots.tolist()),)).fetchall()).T
    idle_days = (now - np.maximum(last_use, columns.updated[slots])).clip(0) / DAY
    stability_days = _WEEK * (1 + _IMPORTANCE_GAIN * columns.importance[slots]) * (1 + uses)
    return np.where(columns.priority[slots] < ORDINARY_PRIORITY, 1, np.exp(-idle_days / stability_days))


def strength_of(connection: Connection, memories: Iterable[MemoryRecord], now: int) -> dict[int, float]:
    """Returns each memory's strength, by its number."""
    return {n: curve.at(now) for n, curve in curves(connection, (memory.n for memory in memories)).items()}
