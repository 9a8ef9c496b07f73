"""The worker that does ahead of time what the next recall would otherwise wait for."""

import logging
import time

from remory.base.heap import trim_heap
from remory.errors import RemoryError
from remory.search.index import Columns
from remory.vault.workers import Worker

_DELAY_SECONDS, _TRIM_SECONDS = 2, 20

log = logging.getLogger(__name__)


class Upkeep(Worker):
    """Loads the search index, and a little later writes the log of use and gives memory back."""

    name = "upkeep"
    _trimmed_with: Columns | None = None
    _trimmed_at = 0.0

    def step(self) -> bool:
        try:
            self.vault.index.catch_up(self.vault.closing)
        except RemoryError as error:
            log.warning("The search index could not be loaded: %s", error)
        if not self.vault.closing.wait(_DELAY_SECONDS):
            self.vault.write_reads_if_possible()
            self._give_memory_back()
        return False

    def _give_memory_back(self) -> None:
        """At once after a change. After searches alone it waits, since the next would need the same pages again."""
        columns, wait = self.vault.index.columns, self._trimmed_at + _TRIM_SECONDS - time.monotonic()
        self.longest_sleep = wait if columns is self._trimmed_with and wait > 0 else None
        if self.longest_sleep is None:
            self.vault.database.shrink()
            trim_heap()
            self._trimmed_with, self._trimmed_at = columns, time.monotonic()
