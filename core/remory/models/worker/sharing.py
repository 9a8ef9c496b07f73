"""Chooses how many threads a query gets. Sharing it is twice as fast on idle cores, and twice as slow on busy ones."""

import contextlib
import time
from collections import deque
from collections.abc import Callable, Iterator

_TRY_SHARING_EVERY = 10  # queries
_FIXED_COST = 2  # in tokens


class QuerySharing:
    """Takes whichever was faster lately. Only one thread may call it."""

    def __init__(self, most_threads: int, clock: Callable[[], float] = time.perf_counter) -> None:
        self._most, self._clock, self._queries = most_threads, clock, 0
        # The last two of each, so that one slow query decides nothing.
        self._seconds_a_token = {threads: deque[float](maxlen=2) for threads in (most_threads, 1)}

    @contextlib.contextmanager
    def threads(self, tokens: int) -> Iterator[int]:
        """Yields the number of threads, and times the block."""
        self._queries += 1
        faster = min(self._seconds_a_token, key=lambda threads: min(self._seconds_a_token[threads], default=0))
        chosen = faster if self._queries % _TRY_SHARING_EVERY else self._most
        started = self._clock()
        yield chosen
        self._seconds_a_token[chosen].append((self._clock() - started) / (tokens + _FIXED_COST))
