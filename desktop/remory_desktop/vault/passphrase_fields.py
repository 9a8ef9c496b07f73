"""Typing a new passphrase, twice."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from remory.errors import InvalidInput
from remory_desktop.widgets.controls import SecretField

_SHORTEST = 8


class PassphraseFields(QWidget):
    entered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.passphrase = SecretField(self.tr("Passphrase, at least {count} characters").format(count=_SHORTEST))
        self.repeated = SecretField(self.tr("The same again"))
        self._reveal = QCheckBox(self.tr("&Show what I type"))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(10)
        for widget in (self.passphrase, self.repeated, self._reveal):
            column.addWidget(widget)
        self.setFocusProxy(self.passphrase)
        self._reveal.toggled.connect(self.passphrase.set_revealed)
        self._reveal.toggled.connect(self.repeated.set_revealed)
        self.passphrase.returnPressed.connect(self.repeated.setFocus)
        self.repeated.returnPressed.connect(self.entered)

    def problem(self) -> InvalidInput | None:
        """Returns what is wrong with the passphrase, if anything, and puts the focus on that field."""
        if len(self.passphrase.text()) < _SHORTEST:
            self.passphrase.setFocus()
            advice = self.tr("Use at least {count} characters. A few unrelated words work well.")
            return InvalidInput(self.tr("That passphrase is too short."), advice.format(count=_SHORTEST))
        if self.passphrase.text() != self.repeated.text():
            self.repeated.setFocus()
            return InvalidInput(self.tr("The two passphrases differ."), self.tr("Type the same one in both."))
        return None

    def wipe(self) -> None:
        self.passphrase.wipe()
        self.repeated.wipe()
        self._reveal.setChecked(False)
