"""Showing and copying a key or a token."""

from PySide6.QtCore import QByteArray, QMimeData, Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from remory_desktop.widgets.controls import Label


class KeyLabel(Label):
    def __init__(self, description: str) -> None:
        super().__init__(" ", role="key", selectable=True)
        self.setAccessibleDescription(description)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))

    def copy(self) -> None:
        copy_secret(self.text())


def copy_secret(text: str) -> None:
    content = QMimeData()
    content.setText(text)
    # Clipboard managers that know this mark keep it out of their history on disk.
    content.setData("x-kde-passwordManagerHint", QByteArray(b"secret"))
    QApplication.clipboard().setMimeData(content)
