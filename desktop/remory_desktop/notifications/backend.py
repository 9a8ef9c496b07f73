"""Where notes go: to the desktop's daemon if there is one, or else to the tray icon's own messages."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QSystemTrayIcon

from remory_desktop.assets import app_icon
from remory_desktop.engine.tasks import Tasks
from remory_desktop.notifications.messages import GONE, OPEN, Notification

if TYPE_CHECKING:
    from remory_desktop.notifications.freedesktop import Daemon

_ICON_PIXELS = 48


class NotificationBackend(QObject):
    acted = Signal(str, str)
    """A note's key, and the action chosen."""

    _heard = Signal(str, str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = Tasks(self)
        self._icon: QSystemTrayIcon | None = None
        self._in_tray = ""
        self._heard.connect(self.acted, Qt.ConnectionType.QueuedConnection)
        self._daemon: Daemon | None = None
        if sys.platform == "linux":
            from remory_desktop.notifications import freedesktop

            image = app_icon().pixmap(_ICON_PIXELS).toImage().convertToFormat(QImage.Format.Format_RGBA8888)
            self._daemon = freedesktop.Daemon(self._heard.emit, (image.width(), bytes(image.constBits())))

    @property
    def busy(self) -> bool:
        return self._tasks.busy

    def use_icon(self, icon: QSystemTrayIcon) -> None:
        self._icon = icon
        icon.messageClicked.connect(self._open_latest)

    def show(self, note: Notification, on_done: Callable[[bool], object] = lambda _: None) -> None:
        """Shows a notification, and tells `on_done` whether anything could show it."""
        daemon = self._daemon
        self._tasks.submit(
            lambda: daemon is not None and daemon.show(note),
            lambda shown: on_done(shown or self._show_in_tray(note)),
            lambda _: on_done(self._show_in_tray(note)),
        )

    def withdraw(self, key: str, *, blank: bool = False) -> None:
        if daemon := self._daemon:
            self._tasks.submit(lambda: daemon.withdraw(key, blank=blank), lambda _: None, lambda _: None)

    def close(self) -> None:
        self._tasks.cancel()
        if self._daemon:
            self._daemon.close()

    def _show_in_tray(self, note: Notification) -> bool:
        """Shows a tray message, never with memory text: macOS and Windows write notifications to disk, and Qt cannot
        withdraw one."""
        self.acted.emit(note.key, GONE)
        if not (self._icon and self._icon.isSystemTrayAvailable() and self._icon.supportsMessages()):
            return False
        self._in_tray = note.key
        self._icon.showMessage(note.title, note.body or note.title, app_icon(), note.seconds * 1000)
        return True

    def _open_latest(self) -> None:
        """Opens the latest message's subject, since Qt does not say which one was clicked."""
        key, self._in_tray = self._in_tray, ""
        if key:
            self.acted.emit(key, OPEN)
