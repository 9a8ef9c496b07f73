"""Wires the session, the tray and the window together, and decides when the window opens by itself."""

import contextlib

from PySide6.QtCore import QFileSystemWatcher, QObject, QSocketNotifier, Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from remory.base.home import Home
from remory.client.app_instance import take_request
from remory_desktop.assets import APP_ID, app_icon
from remory_desktop.engine.session import Session
from remory_desktop.engine.snapshot import Phase, Snapshot
from remory_desktop.quick.quick_window import QuickWindow
from remory_desktop.quit_signals import QuitSignals
from remory_desktop.tray import Tray
from remory_desktop.widgets.theme import Theme
from remory_desktop.window.main_window import MainWindow

_REQUESTS_POLL_MS = 1000


class Application(QObject):
    def __init__(self, qt: QApplication, home: Home) -> None:
        super().__init__()
        self._qt, self._home = qt, home
        qt.setApplicationName("Remory")
        qt.setDesktopFileName(APP_ID)
        qt.setWindowIcon(app_icon())
        qt.setQuitOnLastWindowClosed(False)
        self._theme = Theme(qt)
        self._session = Session(home)
        self._window = MainWindow(self._session, home)
        self._tray = Tray(self._session, self._window.commands)
        self._quick = QuickWindow(self._session, self._window.commands)
        self._question: QMessageBox | None = None
        self._has_started = False
        self._box_request = home.folder / "show-box"
        self._session.changed.connect(self._open_if_needed)
        self._window.closed.connect(self._ask_whether_to_quit)
        self._window.commands.quit.triggered.connect(self._quit)

    def run(self, signals: QuitSignals) -> None:
        notifier = QSocketNotifier(signals.fileno(), QSocketNotifier.Type.Read, self)
        notifier.activated.connect(self._quit)
        self._session.start()
        try:
            self._watch_for_requests()
            self._window.commands.shortcut.start()
            if not (self._tray.is_available() or self._box_request.exists()):
                self._window.reveal()
            self._qt.exec()
        finally:
            notifier.setEnabled(False)
            self._window.commands.shortcut.close()
            self._tray.hide()
            for window in self._qt.topLevelWidgets():
                window.hide()
            self._session.stop()

    def _quit(self) -> None:
        # Unlike quit(), exit() cannot be refused by an open dialog.
        self._qt.exit(0)

    def _watch_for_requests(self) -> None:
        watcher = QFileSystemWatcher(self)
        watcher.directoryChanged.connect(self._answer_requests)
        if not watcher.addPath(str(self._home.folder)):  # the system has run out of watches
            timer = QTimer(self, interval=_REQUESTS_POLL_MS)
            timer.timeout.connect(self._answer_requests)
            timer.start()
        QTimer.singleShot(0, self, self._answer_requests)  # quitting does nothing until the event loop runs

    def _answer_requests(self) -> None:
        if take_request(self._home, "quit-app"):
            self._quit()
        elif take_request(self._home, "show-window"):
            if self._question:
                self._question.close()
            self._window.reveal()
        with contextlib.suppress(OSError):
            activation_token = self._box_request.read_text(errors="ignore")
            if take_request(self._home, "show-box"):
                self._quick.reveal(activation_token)

    def _open_if_needed(self, snapshot: Snapshot) -> None:
        """Opens the window if it needs the owner, but only at the start: later it would interrupt their work."""
        if self._has_started or snapshot.phase is Phase.STARTING:
            return
        self._has_started = True
        if snapshot.status:
            needs_owner = snapshot.status.memories == 0
        else:
            needs_owner = not (snapshot.engine and snapshot.engine.locked_by_owner)
        if needs_owner and not (snapshot.status and self._quick.isVisible()):
            self._window.reveal()

    def _ask_whether_to_quit(self) -> None:
        if self._tray.is_available():
            return
        self._question = box = QMessageBox()
        box.setWindowTitle(self.tr("Quit Remory?"))
        box.setWindowModality(Qt.WindowModality.NonModal)
        box.setIconPixmap(app_icon().pixmap(48))
        box.setText(self.tr("Keep Remory running for your agents?"))
        box.setInformativeText(self.tr("This desktop has no tray. To get the window back, start Remory again."))
        box.addButton(self.tr("&Quit"), QMessageBox.ButtonRole.DestructiveRole).clicked.connect(self._quit)
        keep = box.addButton(self.tr("&Keep running"), QMessageBox.ButtonRole.AcceptRole)
        box.setDefaultButton(keep)
        box.setEscapeButton(keep)
        box.show()
