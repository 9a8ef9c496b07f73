"""The engine as the GUI thread sees it."""

from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from remory.base.home import Home
from remory.errors import Unreachable
from remory.operations.base import Operation, ResultT
from remory.operations.settings import ChangeSettings
from remory_desktop.engine.activity import EngineActivity
from remory_desktop.engine.snapshot import Phase, Snapshot
from remory_desktop.engine.supervisor import Supervisor
from remory_desktop.engine.tasks import Tasks
from remory_desktop.language import set_language


class Session(QObject):
    changed = Signal(Snapshot)
    revised = Signal()
    """What a list or a search shows may be out of date."""
    language_changed = Signal()
    """Comes just before `changed`. The window then builds its pages anew; only what outlives them need listen."""

    _reported = Signal(Snapshot)

    def __init__(self, home: Home) -> None:
        super().__init__()
        self.home = home
        self._tasks = Tasks(self)
        self.snapshot = Snapshot(Phase.STARTING)
        self.activity = EngineActivity(self, lambda: self.snapshot)
        self._wished_language: str | None = None
        set_language("auto")
        self._reported.connect(self._take, Qt.ConnectionType.QueuedConnection)
        self._supervisor = Supervisor(home, self._reported.emit)

    def start(self) -> None:
        self._supervisor.start()

    def retry(self) -> None:
        self._supervisor.retry()

    def stop(self) -> None:
        self._supervisor.stop()

    def setting(self, key: str) -> Any:
        """Returns a setting's latest value without calling the engine, or None unless the vault is open."""
        return settings.values[key] if (settings := self.snapshot.settings) else None

    def use_language_until_stored(self, language: str) -> None:
        """Uses a language that was chosen before there is a vault, and stores it as the setting once there is one."""
        self._wished_language = language
        set_language(language)
        self.language_changed.emit()
        self.changed.emit(self.snapshot)

    def run(self, request: Operation[ResultT]) -> ResultT:
        """Runs a request, and blocks: call it only in work given to `Tasks`."""
        if not (client := self.snapshot.client):
            raise Unreachable(self.tr("Remory's engine is not running."), self.tr("Try again once it has started."))
        return client.run(request)

    def _store_language(self, wished: str, stored: str) -> None:
        def give_up(_: object) -> None:
            self._wished_language = None

        if wished == stored:
            give_up(None)
        else:
            self._tasks.submit(lambda: self.run(ChangeSettings(patch={"language": wished})), lambda _: None, give_up)

    def _take(self, snapshot: Snapshot) -> None:
        before, self.snapshot = self.snapshot, snapshot
        if snapshot.settings and (wished := self._wished_language):
            self._store_language(wished, snapshot.settings.values["language"])
        elif snapshot.settings and set_language(snapshot.settings.values["language"]):
            self.language_changed.emit()
        self.activity.refresh()
        self.changed.emit(snapshot)
        if before.status and snapshot.status:
            # New vectors change what a search finds, though no memory has changed.
            indexed = before.status.pending_jobs and not snapshot.status.pending_jobs
            if indexed or snapshot.revision != before.revision:
                self.revised.emit()
