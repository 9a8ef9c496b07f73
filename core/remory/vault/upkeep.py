"""The worker that does ahead of time what the next recall would otherwise wait for."""

import logging

from remory.base.heap import trim_heap
from remory.errors import RemoryError
from remory.vault.workers import Worker

_DELAY_SECONDS = 2

log = logging.getLogger(__name__)


class Upkeep(Worker):
    """Loads the search index, and a little later writes the log of use and gives memory back."""

    name = "upkeep"

    def step(self) -> bool:
        try:
            self.vault.index.catch_up(self.vault.closing)
        except RemoryError as error:
            log.warning("The search index could not be loaded: %s", error)
        if not self.vault.closing.wait(_DELAY_SECONDS):
            self.vault.write_reads_if_possible()
            self.vault.database.shrink()
            trim_heap()
        return False
