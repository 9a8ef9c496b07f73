"""The tray icon, which owns the menu and the notifications."""

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QSystemTrayIcon

from remory_desktop.assets import state_icon
from remory_desktop.commands import Commands
from remory_desktop.engine.session import Session
from remory_desktop.notifications.notifier import Notifier
from remory_desktop.review.answering import waiting
from remory_desktop.tray.menu import TrayMenu

_FIRST_LOOK_MS = 500
_SLOWEST_LOOK_MS = 15_000
# Each write is a moment's work, and the icon must not flicker with every one.
_BRIEF_WORK_MS = 1000


class Tray(QObject):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session, self._commands = session, commands
        self.notifier = Notifier(session, commands, self)
        self.menu = TrayMenu(session, commands, self.notifier)
        commands.shortcut.failed.connect(self.notifier.report)
        self._still_working = QTimer(self, singleShot=True, interval=_BRIEF_WORK_MS)
        self._still_working.timeout.connect(lambda: self._draw("working"))
        self._dock()
        self.menu.relabelled.connect(self._show_state)

        self._look_again = QTimer(self, singleShot=True)
        self._look_again.timeout.connect(self._look_for_panel)
        if not self.is_available():
            self._look_again.start(_FIRST_LOOK_MS)

    def is_available(self) -> bool:
        return QSystemTrayIcon.isSystemTrayAvailable()

    def hide(self) -> None:
        """Removes the icon for good, and the notifications with it."""
        self.icon.hide()
        self.notifier.close()

    def _dock(self) -> None:
        self.icon = QSystemTrayIcon(self)
        self.icon.setContextMenu(self.menu)
        self.icon.activated.connect(self._open_on_click)
        self.notifier.backend.use_icon(self.icon)
        self.state = ""
        self._show_state()
        self.icon.show()

    def _look_for_panel(self) -> None:
        if not self.is_available():
            self._look_again.start(min(self._look_again.interval() * 3 // 2, _SLOWEST_LOOK_MS))
            return
        # An icon chooses between the X11 and D-Bus protocols as it is made, so a late panel needs a new one.
        self.icon.hide()
        self.icon.deleteLater()
        self._dock()

    def _show_state(self) -> None:
        snapshot = self._session.snapshot
        questions = snapshot.status.questions if snapshot.status else 0
        tip = self.tr("Remory: {status}").format(status=self.menu.status.text())
        self.icon.setToolTip(f"{tip}\n{waiting(questions)}" if questions else tip)
        state: str = snapshot.activity
        if state in ("idle", "working"):
            state = "paused" if self._session.setting("capture.paused") else "questions" if questions else state
        if (self.state, state) != ("idle", "working"):
            self._still_working.stop()
            self._draw(state)
        elif not self._still_working.isActive():
            self._still_working.start()

    def _draw(self, state: str) -> None:
        if state != self.state:
            self.state = state
            self.icon.setIcon(state_icon(state))

    def _open_on_click(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        is_open = self._commands.search.isVisible()
        if reason == QSystemTrayIcon.ActivationReason.MiddleClick and is_open:
            self._commands.quick.trigger()
        elif reason == QSystemTrayIcon.ActivationReason.Trigger and self.state == "questions":
            self._commands.go("review")
        elif reason == QSystemTrayIcon.ActivationReason.Trigger:
            (self._commands.search if is_open else self._commands.open).trigger()
