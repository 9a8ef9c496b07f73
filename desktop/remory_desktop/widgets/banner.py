"""A tinted strip with a message, perhaps a remedy, and perhaps something to do about it."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout

from remory.errors import RemoryError
from remory_desktop.error_text import cause_and_remedy
from remory_desktop.widgets.controls import Button
from remory_desktop.widgets.fitted_label import FittedLabel
from remory_desktop.widgets.theme import set_role

Tone = Literal["info", "warning", "error"]
Offer = tuple[str, Callable[[], object]]


class Banner(QFrame):
    """The strip, which is hidden until it has something to say."""

    def __init__(self, *, dismissible: bool = False) -> None:
        super().__init__()
        self.message = FittedLabel(wrap=True, selectable=True)
        self.hint = FittedLabel(role="muted", wrap=True, selectable=True)
        self.button = Button()
        self.button.clicked.connect(self._accept_offer)
        self._offer: Offer | None = None

        words = QVBoxLayout()
        words.setSpacing(2)
        words.addWidget(self.message)
        words.addWidget(self.hint)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 8, 8, 8)
        row.addLayout(words, 1)
        row.addWidget(self.button)
        if dismissible:
            dismiss = Button(role="flat", icon="close")
            dismiss.setAccessibleName(self.tr("Dismiss"))
            dismiss.clicked.connect(self.clear)
            row.addWidget(dismiss)
        self.hide()

    def say(self, message: str, hint: str = "", *, tone: Tone = "info", offer: Offer | None = None) -> None:
        set_role(self, tone)
        self.message.setText(message)
        self.hint.setText(hint)
        self.hint.setVisible(bool(hint))
        self._offer = offer
        self.button.setText(offer[0] if offer else "")
        self.button.setVisible(bool(offer))
        self.setAccessibleName(f"{message} {hint}".strip())
        self.show()
        if QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self.accessibleName()))

    def report(self, error: RemoryError) -> None:
        self.say(*cause_and_remedy(error), tone="error")

    def clear(self) -> None:
        self.hide()
        self.message.clear()
        self.hint.clear()
        self.setAccessibleName("")
        self._offer = None

    def _accept_offer(self) -> None:
        if self._offer:
            self._offer[1]()
