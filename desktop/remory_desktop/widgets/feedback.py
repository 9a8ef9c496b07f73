"""The strip at the foot of the window that says how the last action went."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence, QShortcut

from remory.errors import RemoryError
from remory_desktop.widgets.banner import Banner

_READING_MS = 5000


class Feedback(Banner):
    """Shows how an action went. A plain confirmation goes by itself, and a failure or an offer to undo stays until it
    is dismissed or replaced."""

    def __init__(self) -> None:
        super().__init__(dismissible=True)
        self._expiry = QTimer(self, singleShot=True, interval=_READING_MS)
        self._expiry.timeout.connect(self.clear)
        QShortcut(QKeySequence.StandardKey.Undo, self.button).activated.connect(self.button.click)

    def confirm(self, message: str, *, undo: Callable[[], None] | None = None) -> None:
        if undo is None:
            self.say(message)
            self._expiry.start()
            return

        def undo_once() -> None:
            self.clear()
            undo()

        self._expiry.stop()
        self.say(message, offer=(self.tr("&Undo"), undo_once))

    def report(self, error: RemoryError) -> None:
        self._expiry.stop()
        super().report(error)
