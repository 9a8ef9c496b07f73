"""Stored words in a place that may be too narrow for them."""

import re

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QPainter, QPaintEvent

from remory_desktop.widgets.controls import Label, set_tip

# Qt breaks a line after a slash or a hyphen, and between Chinese characters.
_LONG_WORD = re.compile(r"[^\s/\-\u2e80-\uffff]{16,}")


class FittedLabel(Label):
    """A label that ends in an ellipsis, with the whole as a tooltip, or with `wrap` breaks a word that is wider than
    itself. A QLabel would cut in the middle of a letter."""

    def __init__(self, text: str = "", *, role: str = "", wrap: bool = False, selectable: bool = False) -> None:
        super().__init__(text, role=role, wrap=wrap, selectable=selectable)
        self.setMinimumWidth(1)

    def heightForWidth(self, width: int) -> int:
        if self.wordWrap() and self._overflows(width):
            return self.fontMetrics().boundingRect(0, 0, width, 0, Qt.TextFlag.TextWrapAnywhere, self.text()).height()
        return super().heightForWidth(width)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._overflows(self.width()):
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            if self.wordWrap():
                painter.drawText(self.rect(), Qt.TextFlag.TextWrapAnywhere, self.text())
            else:
                shortened = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
                painter.drawText(self.rect(), self.alignment(), shortened)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and not self.wordWrap():
            set_tip(self, self.text() if self._overflows(self.width()) else "")
        return super().event(event)

    def _overflows(self, width: int) -> bool:
        unbroken = _LONG_WORD.findall(self.text()) if self.wordWrap() else [self.text()]
        return any(self.fontMetrics().horizontalAdvance(each) > width for each in unbroken)
