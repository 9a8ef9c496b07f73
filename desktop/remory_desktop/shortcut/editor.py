"""The control that records the shortcut."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence

from remory_desktop.widgets.controls import Button

_MODIFIER_KEYS = (Qt.Key.Key_Control, Qt.Key.Key_Shift, Qt.Key.Key_Alt, Qt.Key.Key_AltGr, Qt.Key.Key_Meta)


class ShortcutEditor(Button):
    """Shows the keys. Once pressed, it takes the next combination: Backspace for none, and Esc to leave it as it is."""

    chosen = Signal(str)
    """With a value for the setting, which the engine has yet to check."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._keys = ""
        self.setAccessibleName(name)
        self.setCheckable(True)
        self.toggled.connect(self._show)
        self._show()

    def show_keys(self, keys: str) -> None:
        self._keys = keys
        self._show()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self.isChecked():  # or the window's own would be run
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.isChecked():
            super().keyPressEvent(event)
        elif event.key() not in (*_MODIFIER_KEYS, Qt.Key.Key_Super_L, Qt.Key.Key_Super_R):
            self.setChecked(False)
            if event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete) and not event.modifiers():
                self.chosen.emit("")
            elif event.key() != Qt.Key.Key_Escape:
                self.chosen.emit(QKeySequence(event.keyCombination()).toString())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.setChecked(False)
        super().focusOutEvent(event)

    def _show(self) -> None:
        keys = QKeySequence(self._keys).toString(QKeySequence.SequenceFormat.NativeText) or self.tr("None")
        self.setText(self.tr("Press the keys, or Backspace for none") if self.isChecked() else keys)
        self.setAccessibleDescription(self.text())
