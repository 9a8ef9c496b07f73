"""A heading that folds and unfolds what stands under it."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from remory_desktop.assets import glyph
from remory_desktop.widgets.controls import PaintedButton
from remory_desktop.widgets.theme import Colours


class Fold(PaintedButton):
    """Checked while unfolded. Connect to `toggled`."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setText(title)
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 14)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, room, font = Colours.current(), self.rect().adjusted(0, 8, 0, 0), self.font()
        font.setUnderline(self.hasFocus())
        ink = colours.link if self.hasFocus() else colours.text if self.underMouse() else colours.muted
        with QPainter(self) as painter:
            painter.fillRect(0, 0, self.width(), 1, colours.line)
            painter.setFont(font)
            painter.setPen(ink)
            painter.drawText(room.adjusted(20, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self.text())
            glyph("unfolded" if self.isChecked() else "folded", ink).paint(painter, 0, room.center().y() - 8, 16, 16)
