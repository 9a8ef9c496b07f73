"""The date signal: how well each memory fits the times that a query names."""

from collections.abc import Sequence

import numpy as np

from remory.base.clock import DAY, to_datetime
from remory.search.index import NEVER, Index
from remory.search.selection import Mask
from remory.search.vector_table import Floats, Slots
from remory.store.database import Connection
from remory.store.records import as_json
from remory.text.periods import Period, find_periods
from remory.text.sentences import sentences_of
from remory.text.terms import analyse

Window = tuple[int, int, float]
"""Start, excluded end, and how well it answers to the query."""


TOLD_LATER = 0.5
_YEARS_BACK = 5
_NEAR, _FAR = 14 * DAY, 0.7
_TOLD_WITHIN = 7 * DAY  # people speak of a thing in the days after it
_READ_CHARACTERS = 1000


def date_windows(periods: Sequence[Period], index: Index, searchable: Mask) -> list[Window]:
    """Turns a query's periods into time windows.

    A month with no year is the latest one that the memories reach, and half as much the ones before.
    """
    windows: list[Window] = []
    for period in periods:
        earlier: list[Period] = []
        latest = period
        if period.any_year:
            last_day = to_datetime(int(index.columns.time.max(where=searchable, initial=0))).date()
            year = min(period.first.year, last_day.year - (period.in_year(last_day.year).first > last_day))
            latest, *earlier = (period.in_year(year - back) for back in range(_YEARS_BACK))
        start, end = latest.bounds()
        if period.side == "before":
            windows += [(start - _NEAR, start, 1.0), (-NEVER, start, _FAR)]
        elif period.side == "after":
            windows += [(end, end + _NEAR, 1.0), (end, NEVER, _FAR)]
        elif period.side == "since":
            windows.append((start, NEVER, 1.0))
        else:
            windows += [(start, end, 1.0), *((*each.bounds(), 0.5) for each in earlier)]
    return windows


def date_signal(windows: Sequence[Window], index: Index) -> Floats:
    """Returns, by slot, how well the memory's own time fits the windows."""
    columns = index.columns
    signal = np.zeros(index.size, np.float32)
    for start, end, worth in windows:
        near = np.flatnonzero((columns.time >= start) & (columns.time < end + _TOLD_WITHIN))
        # A turn is dated by when it was said; any other memory, by when it happened.
        told_later = TOLD_LATER * (columns.conversation[near] != 0)
        signal[near] = np.maximum(signal[near], worth * np.where(columns.time[near] < end, 1, told_later))
    return signal


def mentioned_date_signal(windows: Sequence[Window], index: Index, connection: Connection, slots: Slots) -> Floats:
    """Returns how well the times that each memory mentions fit the windows.

    A turn of the 10th that says "I moved last week" belongs to the 3rd as well.
    """
    signal = np.zeros(len(slots), np.float32)
    sql = "SELECT n, time, substr(text, 1, ?) FROM memory WHERE n IN (SELECT value FROM json_each(?))"
    timed = as_json(slots[index.columns.mentions_time[slots]].tolist())
    for slot, time, text in connection.execute(sql, (_READ_CHARACTERS, timed)).fetchall():
        referred = [period.bounds() for period in find_periods(_dated_sentences(text), time)]
        # A year is too vague to stand for one of its days.
        worths = [
            worth
            for first, last in referred
            for start, end, worth in windows
            if first < end and last > start and last - first <= max(32 * DAY, end - start + DAY)
        ]
        signal[slots == slot] = max(worths, default=0)
    return signal


def _dated_sentences(text: str) -> str:
    return ". ".join(sentence for sentence in sentences_of(text) if analyse(sentence).mentions_time)
