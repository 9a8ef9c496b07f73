"""Times are stored as whole microseconds since the epoch, and shown in the local zone."""

import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

Clock = Callable[[], int]

DAY = 86_400_000_000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def system_clock() -> int:
    return time.time_ns() // 1000


def to_micros(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND


def to_datetime(micros: int) -> datetime:
    moment = _EPOCH + timedelta(microseconds=micros)
    try:
        local = moment.astimezone()
    except (OSError, OverflowError):
        return moment
    # Zones had offsets with seconds in them a century ago, which ISO 8601 cannot write.
    return moment if (local.utcoffset() or timedelta()).seconds % 60 else local
