"""The tray's menu, whose labels carry the state."""

from datetime import timedelta

from PySide6.QtCore import QLocale, QTime, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from remory.operations.capture import ChangeCapture
from remory.operations.dream import Dream
from remory_desktop.commands import Commands
from remory_desktop.engine.activity import JobKind
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.notifications.notifier import Notifier
from remory_desktop.wording import status_line


class TrayMenu(QMenu):
    relabelled = Signal()

    def __init__(self, session: Session, commands: Commands, notifier: Notifier) -> None:
        super().__init__()
        self._session, self._notifier = session, notifier
        self._tasks = Tasks(self)
        self.status, self.review, self.dream, self.pause, self.wake = (QAction(self) for _ in range(5))
        self.status.setEnabled(False)
        self.snooze = QMenu(self)
        self.for_an_hour, self.for_four_hours, self.until_morning = (self.snooze.addAction("") for _ in range(3))
        self.addAction(self.status)
        for group in (
            [commands.open, commands.quick, commands.search, self.review],
            [self.dream, self.pause, self.snooze.menuAction(), self.wake],
            [commands.save_recovery_key, commands.lock, commands.unlock, commands.restart, commands.settings],
            [commands.quit],
        ):
            self.addSeparator()
            self.addActions(group)

        self.review.triggered.connect(lambda: commands.go("review"))
        self.dream.triggered.connect(self._dream)
        self.pause.triggered.connect(self._toggle_capture)
        self.for_an_hour.triggered.connect(lambda: self._snooze(hours=1))
        self.for_four_hours.triggered.connect(lambda: self._snooze(hours=4))
        self.until_morning.triggered.connect(lambda: self._snooze(hours=None))
        self.wake.triggered.connect(lambda: self._snooze(hours=0))
        self.aboutToShow.connect(self._relabel)
        session.changed.connect(self._relabel)
        session.activity.changed.connect(self._relabel)
        self._relabel()

    def _relabel(self) -> None:
        snapshot, policy = self._session.snapshot, self._notifier.policy
        questions = snapshot.status.questions if snapshot.status else 0
        is_paused = bool(self._session.setting("capture.paused"))
        work = self._session.activity.work
        line = status_line(snapshot, work)
        self.status.setText(self.tr("{status}, capture paused").format(status=line) if is_paused else line)
        counted = self.tr("Re&view ({count})").format(count=f"{questions:,}")
        self.review.setText(counted if questions else self.tr("Re&view"))
        self.dream.setText(self.tr("&Dream now"))
        self.dream.setEnabled(work is not JobKind.DREAMING)
        self.pause.setText(self.tr("Resume &capture") if is_paused else self.tr("Pause &capture"))
        for action in (self.review, self.dream, self.pause):
            action.setVisible(bool(snapshot.status))

        until, now = self._notifier.history.snoozed_until, self._notifier.clock()
        notifies, is_snoozed = bool(policy and policy.enabled), bool(until and until > now)
        self.snooze.setTitle(self.tr("Snoo&ze notifications"))
        self.for_an_hour.setText(self.tr("For an hour"))
        self.for_four_hours.setText(self.tr("For 4 hours"))
        self.until_morning.setText(self.tr("Until the morning"))
        self.snooze.menuAction().setVisible(notifies and not is_snoozed)
        self.wake.setVisible(notifies and is_snoozed)
        if until:
            local = until.astimezone(now.tzinfo)
            pattern = QLocale().timeFormat(QLocale.FormatType.ShortFormat).replace(":ss", "")
            time = QLocale().toString(QTime(local.hour, local.minute), pattern)
            self.wake.setText(self.tr("End the snoo&ze (until {time})").format(time=time))
        self.relabelled.emit()

    def _dream(self) -> None:
        session, notifier = self._session, self._notifier
        self._tasks.submit(lambda: session.run(Dream()).batch, notifier.await_dream, notifier.report)

    def _toggle_capture(self) -> None:
        session, request = self._session, ChangeCapture(paused=not self._session.setting("capture.paused"))
        self._tasks.submit(lambda: session.run(request), lambda _: None, self._notifier.report)

    def _snooze(self, hours: int | None) -> None:
        now = self._notifier.clock()
        if hours is not None:
            self._notifier.snooze(now + timedelta(hours=hours) if hours else None)
        elif policy := self._notifier.policy:
            self._notifier.snooze(policy.next_morning(now))
        self._relabel()
