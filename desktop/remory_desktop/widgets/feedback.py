"""The strip at the foot of the window that says how the last action went."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence, QShortcut

from remory_desktop.widgets.banner import Banner, Offer, Tone

_READING_MS = 5000
_UNDO_MS = 12_000


class Feedback(Banner):
    """Shows how an action went. A confirmation goes by itself, unless the pointer or the focus is on it. A failure
    stays until it is dismissed or replaced."""

    def __init__(self) -> None:
        super().__init__(dismissible=True)
        self.expiry = QTimer(self, singleShot=True)
        self.expiry.timeout.connect(self._expire)
        QShortcut(QKeySequence.StandardKey.Undo, self.button).activated.connect(self.button.click)

    def confirm(self, message: str, *, undo: Callable[[], None] | None = None) -> None:
        def undo_once() -> None:
            self.clear()
            if undo:
                undo()

        self.say(message, offer=(self.tr("&Undo"), undo_once) if undo else None)
        self.expiry.start(_UNDO_MS if undo else _READING_MS)

    def say(self, message: str, hint: str = "", *, tone: Tone = "info", offer: Offer | None = None) -> None:
        self.expiry.stop()
        super().say(message, hint, tone=tone, offer=offer)

    def withdraw(self) -> None:
        """Takes away a confirmation, once what it is about is out of sight."""
        if self.expiry.isActive():
            self.expiry.stop()
            self.clear()

    def _expire(self) -> None:
        if self.isVisible() and (self.underMouse() or self.button.hasFocus()):
            self.expiry.start()
        else:
            self.clear()
