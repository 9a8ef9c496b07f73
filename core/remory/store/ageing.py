"""The time by which things are deleted for their age. It does not follow a leap of the clock until that has lasted.

A clock set far ahead looks like a computer that was off. So of any gap only a day counts at once, and the rest when the
clock has gone on from there for as long again, 30 days at most. A clock that is put right cancels its leap.
"""

import json
from typing import NamedTuple

from remory.base.clock import DAY
from remory.store.database import Connection, get_meta, scalar, set_meta

CLOCK_SEEN = "clock_seen"
_LONGEST_DOUBT = 30 * DAY
_NOTED_EVERY = DAY // 24


class _Seen(NamedTuple):
    time: int
    doubted: int = 0
    """How much of that time does not count yet."""
    to_wait: int = 0
    """How long the clock must still go on before it counts."""

    def at(self, now: int) -> "_Seen":
        passed = min(max(now - self.time, 0), DAY)
        leap = now - self.time - passed
        doubted = max(self.doubted + leap, 0)
        to_wait = min(max(self.to_wait - passed, 0) + max(leap, 0), doubted, _LONGEST_DOUBT)
        return _Seen(now, doubted if to_wait else 0, to_wait)


def trusted_time(connection: Connection, now: int) -> int:
    """Returns `now`, less the leaps that are still in doubt."""
    return now - (_stored(connection) or _at_last_change(connection, now)).at(now).doubted


def note_time(connection: Connection, now: int) -> int:
    """Records what the clock says, at most hourly, and returns the trusted time."""
    stored = _stored(connection)
    seen = (stored or _at_last_change(connection, now)).at(now)
    if not stored or abs(now - stored.time) >= _NOTED_EVERY:
        set_meta(connection, CLOCK_SEEN, json.dumps(seen))
    return now - seen.doubted


def _stored(connection: Connection) -> _Seen | None:
    try:
        return _Seen(*map(int, json.loads(get_meta(connection, CLOCK_SEEN))))
    except (TypeError, ValueError):
        return None


def _at_last_change(connection: Connection, now: int) -> _Seen:
    return _Seen(scalar(connection, "SELECT time FROM batch ORDER BY n DESC LIMIT 1") or now)
