"""Tracks the calls that are running, so that background work keeps out of their way.

A thread that is busy in Python makes a call wait for the interpreter after each of its many steps into SQLite and
NumPy.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_IDLE_SECONDS = 0.04
_LONGEST_WAIT_SECONDS = 1.0
_YIELD_SECONDS = 0.1


class Foreground:
    def __init__(self) -> None:
        self._urgent_calls = 0
        self._last_urgent_end = 0.0
        self._reading_threads: set[int] = set()
        self._changed = threading.Condition()

    @contextmanager
    def call(self, *, is_urgent: bool, is_read: bool = False) -> Iterator[None]:
        """Marks a call as running for the length of the block."""
        thread = threading.get_ident()
        with self._changed:
            self._urgent_calls += is_urgent
            if is_read:
                self._reading_threads.add(thread)
        try:
            yield
        finally:
            with self._changed:
                self._reading_threads.discard(thread)
                if is_urgent:
                    self._urgent_calls -= 1
                    self._last_urgent_end = time.monotonic()
                self._changed.notify_all()

    @property
    def is_busy(self) -> bool:
        """Whether an urgent call is running, or one has only just ended."""
        return bool(self._urgent_calls) or time.monotonic() < self._last_urgent_end + _IDLE_SECONDS

    def wait_until_idle(self, stop: threading.Event) -> None:
        """Waits for a pause in urgent calls, but a second at most. Call it before a step of work."""
        started = time.monotonic()
        while self.is_busy and (waited := time.monotonic() - started) < _LONGEST_WAIT_SECONDS:
            # Ever more seldom, since each look takes the interpreter from a call.
            if stop.wait(min(max(waited, _IDLE_SECONDS), _LONGEST_WAIT_SECONDS - waited)):
                return

    def yield_to_reads(self) -> None:
        """Waits briefly for the reads that are running, unless this thread is one. Call it within a step."""
        if self._reading_threads and threading.get_ident() not in self._reading_threads:
            with self._changed:
                self._changed.wait_for(lambda: not self._reading_threads, _YIELD_SECONDS)
