"""Installing models in the background."""

import logging
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from remory.errors import Conflict, RemoryError
from remory.models.catalogue import Role, title
from remory.models.install import install_with_reader
from remory.operations.models import (
    Activity,
)
from remory.operations.vault import Notice
from remory.vault.vault import Vault
from remory.vault.workers import Service

_ANNOUNCE_SECONDS = 0.5
_STOP_SECONDS = 2


log = logging.getLogger(__name__)


class _Cancelled(Exception):
    pass


@dataclass
class Install:
    role: Role
    source: Path | None
    activity: Activity | None = field(default_factory=lambda: Activity(stage="Waiting", done=0, total=1))
    problem: RemoryError | None = None
    announced: float = 0


class Installs(Service):
    """Installs models, each on a thread of its own, and keeps their progress and failures."""

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault)
        # Held while the vault is used. An install that is no longer listed is cancelled, and leaves the vault alone.
        self._lock = threading.RLock()
        self._installs: dict[Role, Install] = {}
        self._threads: list[threading.Thread] = []

    def unfinished(self) -> list[Install]:
        """Returns the installs that are running or have failed."""
        return list(self._installs.values())

    def start(self, role: Role, source: Path | None) -> None:
        with self._lock:
            if (running := self._installs.get(role)) and running.activity:
                if running.source != source:
                    raise Conflict("Another {role} is being installed.", "Wait for it, or cancel it.", role=title(role))
                return
            job = self._installs[role] = Install(role, source)
            thread = threading.Thread(target=self._run, args=(job,), name="install", daemon=True)
            self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
            thread.start()

    def cancel(self, role: Role) -> None:
        with self._lock:
            self._installs.pop(role, None)
        self.vault.announce()

    def pending(self) -> int:
        return sum(job.activity is not None for job in self.unfinished())

    def notices(self) -> Iterator[Notice]:
        for job in self.unfinished():
            if job.problem:
                yield Notice(code="install_failed", message=job.problem.message, hint=job.problem.hint)

    def close(self) -> None:
        with self._lock:
            self._installs.clear()
        for thread in self._threads:
            thread.join(_STOP_SECONDS)  # one that waits for a silent server ends by itself later

    def _run(self, job: Install) -> None:
        problem = None
        try:
            report = partial(self._report, job)
            install_with_reader(job.role, self.vault.home.models, source=job.source, progress=report)
        except _Cancelled:
            return
        except RemoryError as error:
            problem = error
        except Exception:
            log.exception("Installing the %s failed", title(job.role))
            problem = RemoryError("Installing the {role} failed.", "See the log.", role=title(job.role))
        with self._lock:
            if self._installs.get(job.role) is not job:
                return
            if problem:
                job.problem, job.activity = problem, None
            else:
                try:
                    self.vault.refresh_models()
                finally:
                    del self._installs[job.role]
            self.vault.announce()

    def _report(self, job: Install, stage: str, done: int, total: int) -> None:
        with self._lock:
            if self._installs.get(job.role) is not job:
                raise _Cancelled
            job.activity = Activity.model_validate({"stage": stage.split()[0], "done": done, "total": total})
            if time.monotonic() >= job.announced + _ANNOUNCE_SECONDS:
                job.announced = time.monotonic()
                self.vault.announce()
