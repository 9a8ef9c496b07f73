"""The engine's notices, each with its remedy."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QVBoxLayout, QWidget

from remory.operations.capture import ChangeCapture
from remory.operations.vault import Notice, RetryJobs
from remory_desktop.commands import Commands
from remory_desktop.engine.session import Session
from remory_desktop.engine.snapshot import Snapshot
from remory_desktop.engine.tasks import Tasks
from remory_desktop.error_text import localised
from remory_desktop.widgets.banner import Banner, Offer, Tone
from remory_desktop.widgets.feedback import Feedback


class Notices(QWidget):
    def __init__(self, session: Session, commands: Commands, feedback: Feedback) -> None:
        super().__init__()
        self._session, self._commands, self._feedback = session, commands, feedback
        self._tasks = Tasks(self)
        self._shown: dict[str, Notice] = {}
        self.banners: dict[str, Banner] = {}
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        session.changed.connect(self._show_notices)
        self._show_notices(session.snapshot)

    def _show_notices(self, snapshot: Snapshot) -> None:
        notices: dict[str, Notice] = {notice.code: notice for notice in snapshot.notices}
        for code in self._shown.keys() - notices.keys():
            self.banners[code].clear()
        for code, notice in notices.items():
            # A notice that has been dismissed stays away until it says something new.
            if notice != self._shown.get(code):
                self._show(notice)
        self._shown = notices

    def _show(self, notice: Notice) -> None:
        if notice.code not in self.banners:
            self.banners[notice.code] = Banner(dismissible=notice.code != "recovery_key")
            self._column.addWidget(self.banners[notice.code])
        banner, message, offer = self.banners[notice.code], localised(notice.message), self._remedy(notice.code)
        if notice.code == "recovery_key":
            message = self.tr("Save your recovery key. Without it, a lost keyring or passphrase means lost memories.")
            banner.say(message, tone="warning", offer=offer)
        elif notice.code in ("no_embedder", "no_reader", "newer_embedder", "capture_paused"):
            banner.say(message, offer=offer)
        else:
            tone: Tone = "error" if "fail" in notice.code else "warning"
            banner.say(message, localised(notice.hint), tone=tone, offer=offer)

    def _remedy(self, code: str) -> Offer | None:
        go = self._commands.go
        if code == "recovery_key":
            return self.tr("Show the &key"), self._commands.save_recovery_key.trigger
        if code == "capture_paused":
            return self.tr("Resume"), self._resume_capture
        if code in ("capture_failing", "notes_folder"):
            return self.tr("See capture"), lambda: go("agents", "capture")
        if code in ("no_embedder", "no_reader", "newer_embedder", "install_failed"):
            return self.tr("See models"), lambda: go("settings", "downloads")
        if code.startswith("chat"):
            return self.tr("See models"), lambda: go("settings", "models")
        if code.startswith(("backup", "upload")):
            return self.tr("See backups"), lambda: go("settings", "backup")
        if code in ("embedder_failing", "failed_jobs") or code.endswith("_set_aside"):
            return self.tr("Try again"), self._retry
        log = QUrl.fromLocalFile(self._session.home.log)
        return (self.tr("Open the log"), lambda: QDesktopServices.openUrl(log)) if "fail" in code else None

    def _resume_capture(self) -> None:
        self._tasks.submit(
            lambda: self._session.run(ChangeCapture(paused=False)), lambda _: None, self._feedback.report
        )

    def _retry(self) -> None:
        self._tasks.submit(
            lambda: self._session.run(RetryJobs()),
            lambda _: self._feedback.confirm(self.tr("Remory has looked for models and retried its background work.")),
            self._feedback.report,
        )
