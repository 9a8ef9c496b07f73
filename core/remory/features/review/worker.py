"""Keeping the questions up to date: in the background, and when somebody asks for them."""

import time

from remory.errors import RemoryError
from remory.features.review import conflicts, following, upkeep
from remory.vault.vault import Vault
from remory.vault.workers import Worker

_GATHER_SECONDS = 0.1
_POLL_SECONDS = 0.02


class ReviewWorker(Worker):
    name = "review"
    longest_sleep = 600

    def pending(self) -> int:
        if self.is_stuck:
            return 0
        with self.vault.database.read() as connection:
            return following.backlog(connection)

    def step(self) -> bool:
        with self.vault.database.read() as connection:
            has_work, is_due = following.backlog(connection), upkeep.is_due(connection, self.vault.clock())
            may_linger = has_work and following.has_little_to_do(connection)
        # A burst of writes is taken in one go, rather than with a commit after each.
        if may_linger and self.closing.wait(_GATHER_SECONDS):
            return False
        if has_work and conflicts.work(self.vault):
            return True
        if is_due:
            upkeep.sweep(self.vault)
        return is_due


def catch_up(vault: Vault, seconds: float, *, waits_for_vectors: bool) -> int:
    """Examines queued memories in the caller's thread, and returns how much is left.

    A failure, as on a full disk, is not raised, so that the stored questions can still be read.
    """
    deadline = time.monotonic() + seconds
    try:
        while True:
            worked = conflicts.work(vault)
            with vault.database.read() as connection:
                left = following.backlog(connection)
            if not left or time.monotonic() > deadline or not (worked or waits_for_vectors):
                return left
            if not worked:
                time.sleep(_POLL_SECONDS)
    except RemoryError:
        return 0


def has_worker(vault: Vault) -> bool:
    """Whether questions are raised in the background. In an engine that lives for one command they are not."""
    return any(isinstance(service, ReviewWorker) for service in vault.services)
