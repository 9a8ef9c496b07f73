"""Makes background work stand still for queries, without losing it or starving it."""

import contextlib
import math
import threading
import time
from collections.abc import Callable, Iterator

_AFTER_QUERY = 0.03  # seconds in which the engine is still ranking, on the same cores
_TURN = 0.25  # under a steady stream of queries, one thread waits this long and then works this long


class QueryPriority:
    def __init__(
        self, clock: Callable[[], float] = time.monotonic, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._clock = clock
        self._sleep = sleep
        self._reserved_until = 0.0
        self._turn_ends = 0.0
        self._turn = threading.Lock()
        self._turn_holder = 0

    @contextlib.contextmanager
    def query(self) -> Iterator[None]:
        """Reserve the cores for a query. Only one thread may call it."""
        self._reserved_until = math.inf
        try:
            yield
        finally:
            self._reserved_until = self._clock() + _AFTER_QUERY

    def give_way(self) -> None:
        """Block a background thread while the cores are reserved."""
        arrived = now = self._clock()
        while now < self._reserved_until and not self._has_turn(now, waited=now - arrived):
            self._sleep(min(self._reserved_until - now, _AFTER_QUERY))
            now = self._clock()

    def _has_turn(self, now: float, waited: float) -> bool:
        with self._turn:
            if waited >= _TURN and now >= self._turn_ends + _TURN:
                self._turn_holder, self._turn_ends = threading.get_ident(), now + _TURN
            return now < self._turn_ends and self._turn_holder == threading.get_ident()
