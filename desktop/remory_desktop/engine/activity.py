"""Finds out what kind of work the engine's pending jobs are, since its status only counts them."""

from collections.abc import Callable
from enum import Enum, auto

from PySide6.QtCore import QObject, Signal

from remory.client.http import Client
from remory.operations.dream import ListDreams
from remory.operations.models import ListModels
from remory_desktop.engine.snapshot import Snapshot
from remory_desktop.engine.tasks import Tasks


class JobKind(Enum):
    INDEXING = auto()
    DREAMING = auto()
    INSTALLING_MODEL = auto()
    CHECKING_MODEL = auto()


class EngineActivity(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, latest: Callable[[], Snapshot]) -> None:
        super().__init__(parent)
        self.work = JobKind.INDEXING
        self._latest, self._tasks = latest, Tasks(self)
        self._is_stale = False

    def refresh(self) -> None:
        """Asks the engine what it is doing. Only one request is in flight, however fast the events come."""
        snapshot, self._is_stale = self._latest(), False
        if not ((client := snapshot.client) and snapshot.status and snapshot.status.pending_jobs):
            self._tasks.cancel()
            self._take(JobKind.INDEXING)
        elif self._tasks.busy:
            self._is_stale = True
        else:
            self._tasks.submit(lambda: _ask(client), self._take, lambda _: None)

    def _take(self, work: JobKind) -> None:
        if work is not self.work:
            self.work = work
            self.changed.emit()
        if self._is_stale:
            self.refresh()


def _ask(client: Client) -> JobKind:
    if any(night.state == "running" for night in client.run(ListDreams(limit=1)).dreams):
        return JobKind.DREAMING
    stages = {model.activity.stage for model in client.run(ListModels()).models if model.activity}
    if stages - {"Waiting", "Checking"}:
        return JobKind.INSTALLING_MODEL
    return JobKind.CHECKING_MODEL if stages else JobKind.INDEXING
