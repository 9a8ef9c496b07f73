"""The box's window. It is built ahead, and only opened and closed."""

import os
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QCursor, QGuiApplication, QHideEvent, QKeySequence, QMouseEvent, QPaintEvent, QShortcut
from PySide6.QtWidgets import QFrame, QVBoxLayout

from remory_desktop.commands import Commands
from remory_desktop.engine.session import Session
from remory_desktop.engine.snapshot import Phase, Snapshot
from remory_desktop.quick.box import QuickBox
from remory_desktop.vault.unlock_page import UnlockPage
from remory_desktop.widgets.tab_order import tab_in_reading_order

if TYPE_CHECKING:
    from remory_desktop.shortcut.x11 import Activator

_WIDTH = 660
_FROM_THE_TOP = 0.2
# Another program's shortcut takes the focus for a moment.
_AWAY_MS = 400
_FOCUS_POLL_MS = 10


class QuickWindow(QFrame):
    """Esc, or a click elsewhere, closes it. Its draft lasts until the owner locks the vault."""

    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__(None, Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowStaysOnTopHint)
        self._session, self._commands = session, commands
        self.unlock_page: UnlockPage | None = None
        self._was_open = False
        self._is_arriving = False
        self._activator: Activator | None = None
        if QGuiApplication.platformName() == "xcb":
            from remory_desktop.shortcut import x11

            self._activator = x11.Activator()
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        self._build_box()
        self._away = QTimer(self, singleShot=True, interval=_AWAY_MS)
        self._away.timeout.connect(self._close_if_left)
        self._awaiting_focus = QTimer(self, singleShot=True, interval=_FOCUS_POLL_MS)
        self._awaiting_focus.timeout.connect(self._report_focus)
        QShortcut(QKeySequence("Esc"), self).activated.connect(self.close)
        commands.quick.triggered.connect(lambda: self.reveal())
        commands.shortcut.pressed.connect(self.reveal)
        commands.destination_chosen.connect(self.close)
        session.language_changed.connect(self._translate)
        session.changed.connect(self._show_state)
        self._show_state(session.snapshot)
        self.grab()  # loads the style and the fonts

    def reveal(self, activation_token: str = "") -> None:
        if self._session.snapshot.phase not in (Phase.OPEN, Phase.STARTING, Phase.LOCKED):
            self._commands.open.triggered.emit()  # the window says what is wrong, or sets Remory up
            self._commands.shortcut.report_focus()
            return
        if activation_token:
            os.putenv("XDG_ACTIVATION_TOKEN", activation_token)  # Qt takes it from there
        if self._activator:
            QGuiApplication.sync()  # an Esc that came before the shortcut may still be on its way
        if not self._has_keyboard():
            self.close()  # on Wayland, only a window that appears is sure of the focus
            room = (QGuiApplication.screenAt(QCursor.pos()) or self.screen()).availableGeometry()
            self.setFixedWidth(min(_WIDTH, room.width()))
            self._fit()
            self.move(room.center().x() - self.width() // 2, room.top() + int(room.height() * _FROM_THE_TOP))
            self._is_arriving = True
        self.box.begin()
        (self.unlock_page or self.box).setFocus()
        self.show()
        self.activateWindow()
        self._away.stop()
        self._report_focus()

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest:
            self._fit()
        elif event.type() == QEvent.Type.WindowDeactivate:
            self._away.start()
        return handled

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._is_arriving and self._activator:  # the window manager knows of it by now
            self._is_arriving = False
            self._activator.activate(self.winId())

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return tab_in_reading_order(self, forwards) or super().focusNextPrevChild(forwards)

    def hideEvent(self, event: QHideEvent) -> None:
        self.box.end()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.windowHandle().startSystemMove()

    def _report_focus(self) -> None:
        if self._has_keyboard():
            self._commands.shortcut.report_focus()
        elif self.isVisible():
            self._awaiting_focus.start()

    def _has_keyboard(self) -> bool:
        is_active = self.isVisible() and self.isActiveWindow()
        return is_active and (not self._activator or self._activator.has_focus(self.winId()))

    def _close_if_left(self) -> None:
        if not (self.isActiveWindow() or self.unlock_page):  # unlocking may take a prompt or a password manager
            self.close()

    def _fit(self) -> None:
        self.setFixedHeight(max(self.heightForWidth(self.width()), self.minimumSizeHint().height()))

    def _build_box(self) -> None:
        self.setWindowTitle(self.tr("Ask or note"))
        self.box = QuickBox(self._session, self._commands)
        self.box.finished.connect(self.close)
        self.box.failed.connect(self.reveal)
        self._column.addWidget(self.box)

    def _replace_box(self) -> QuickBox:
        old = self.box
        old.hide()
        old.deleteLater()
        self._build_box()
        return old

    def _translate(self) -> None:
        old = self._replace_box()
        self.box.take_over(old)
        self.box.begin()
        self.box.setFocus()

    def _show_state(self, snapshot: Snapshot) -> None:
        if self._was_open and snapshot.engine and snapshot.engine.locked_by_owner:
            self.close()
            self._replace_box()
        self._was_open = snapshot.phase is Phase.OPEN
        if snapshot.phase is Phase.LOCKED and snapshot.engine:
            if not self.unlock_page:
                self.unlock_page = UnlockPage(self._session)
                self.unlock_page.setContentsMargins(0, 12, 0, 12)
                self._column.addWidget(self.unlock_page)
                self.box.end()
                self.box.hide()
            self.unlock_page.show_state(snapshot.engine)
            self.unlock_page.restore.hide()
        elif page := self.unlock_page:
            self.unlock_page = None
            self.box.show()
            self.box.setFocus()
            page.hide()
            page.deleteLater()
