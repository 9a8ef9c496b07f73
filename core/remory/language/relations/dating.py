"""When a clause says that something happened."""

from remory.text.periods import find_periods


def moments_in(words: str, said: int) -> list[int | None]:
    """The start of each period, in order. None for one that was still running when it was said, such as "today"."""
    try:
        bounds = sorted(period.bounds() for period in find_periods(words, said))
    except (ValueError, OverflowError, OSError):  # a year that the system's calendar lacks
        return []
    return [None if start <= said < end else start for start, end in bounds]
