"""The lines and headings of a brief."""

from PySide6.QtCore import QCoreApplication, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QVBoxLayout

from remory_desktop.assets import glyph
from remory_desktop.widgets.controls import PaintedButton
from remory_desktop.widgets.fitted_label import FittedLabel
from remory_desktop.widgets.theme import Colours

translate = QCoreApplication.translate

_PENCIL = 14


class LineButton(PaintedButton):
    """One line. A click or Enter edits it, and Delete removes it."""

    removed = Signal()

    def __init__(self, text: str) -> None:
        super().__init__()
        self.label = FittedLabel(text.replace("\n  > ", "\n").strip(), wrap=True)
        self.label.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setAccessibleName(self.label.text())
        column = QVBoxLayout(self)
        column.setContentsMargins(7, 5, _PENCIL + 12, 5)
        column.addWidget(self.label)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Delete and not event.isAutoRepeat():
            self.removed.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (self.isEnabled() and (self.underMouse() or self.hasFocus())):
            return
        colours = Colours.current()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colours.accent, 2) if self.hasFocus() else Qt.PenStyle.NoPen)
            painter.setBrush(colours.hover)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 5, 5)
            glyph("edit", colours.muted).paint(painter, QRect(self.width() - _PENCIL - 7, 6, _PENCIL, _PENCIL))


def heading_name(heading: str) -> str:
    """Returns a heading of the brief, which speaks to an agent, as it reads to the owner."""
    return {
        "Boot memories": translate("brief", "Always first"),
        "Identity": translate("brief", "Who you are"),
        "Guidance": translate("brief", "How to use Remory"),
        "Pinned": translate("brief", "Pinned"),
        "About this project": translate("brief", "About this project"),
        "About the user": translate("brief", "About you"),
        "How they like to work": translate("brief", "How you like to work"),
        "Rules of this project": translate("brief", "Rules of this project"),
        "Procedures": translate("brief", "Procedures"),
        "Decisions": translate("brief", "Decisions"),
        "Key facts": translate("brief", "Key facts"),
        "Insights": translate("brief", "Insights"),
        "Other key memories": translate("brief", "Other key memories"),
        "Open tasks": translate("brief", "Open tasks"),
        "Handoff from earlier work here": translate("brief", "Where the last conversation left off"),
    }.get(heading, heading)
