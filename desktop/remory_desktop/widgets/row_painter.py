"""Draws a row of a list, as plain text."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QTextLayout, QTextOption
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from remory_desktop.widgets.theme import Colours

Index = QModelIndex | QPersistentModelIndex

_PADDING = 10
_GAP = 4


def row_height(metrics: QFontMetrics, lines: int = 2) -> int:
    return (lines + 1) * _line_height(metrics) + _GAP + 2 * _PADDING


class RowPainter(QStyledItemDelegate):
    """Paints one or two lines of an item's text, and under them its accessible description. With 0, the text alone."""

    def __init__(self, parent: QObject, lines: int = 2) -> None:
        super().__init__(parent)
        self._lines = lines

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, row_height(option.fontMetrics, self._lines))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours = Colours.current()
        painter.save()
        painter.setClipRect(option.rect)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(option.font)
        selected = option.state & QStyle.StateFlag.State_Selected
        focused = option.state & QStyle.StateFlag.State_HasFocus
        if selected or focused or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setBrush(colours.selected if selected else colours.hover)
            painter.setPen(colours.accent if focused else Qt.PenStyle.NoPen)
            painter.drawRoundedRect(option.rect.toRectF().adjusted(0.5, 1.5, -0.5, -1.5), 6, 6)
        self.paint_content(painter, option.rect.adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING), index, colours)
        painter.restore()

    def paint_content(self, painter: QPainter, room: QRect, index: Index, colours: Colours) -> None:
        lines, below = self.arrange(painter, room, index.data())
        painter.setPen(colours.text)
        for place, line in lines:
            paint_line(painter, place, line)
        paint_byline(painter, below, index.data(Qt.ItemDataRole.AccessibleDescriptionRole), colours)

    def arrange(self, painter: QPainter, room: QRect, text: str) -> tuple[list[tuple[QRect, str]], QRect]:
        """Returns the lines of the text with their places, and the byline's place, centred together in `room`."""
        width, height = room.width(), _line_height(painter.fontMetrics())
        lines = _two_lines(text, painter, width) if self._lines > 1 else [_elided(text, painter, width)]
        whole = (len(lines) + 1) * height + _GAP if self._lines else height
        first = QRect(room.left(), room.center().y() - whole // 2, width, height)
        placed = [(first.translated(0, number * height), line) for number, line in enumerate(lines)]
        return placed, first.translated(0, len(lines) * height + _GAP)


def paint_line(painter: QPainter, place: QRect, text: str, marks: Sequence[QTextLayout.FormatRange] = ()) -> None:
    layout = QTextLayout(text, painter.font())
    layout.setFormats(list(marks))
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    # By the baseline, since a fallback font may be taller.
    layout.draw(painter, QPointF(place.left(), place.top() + 1 + painter.fontMetrics().ascent() - line.ascent()))


def paint_byline(painter: QPainter, place: QRect, text: str, colours: Colours) -> None:
    painter.setPen(colours.muted)
    paint_line(painter, place, _elided(text, painter, place.width()))


def _line_height(metrics: QFontMetrics) -> int:
    return metrics.height() + 3


def _two_lines(text: str, painter: QPainter, width: int) -> list[str]:
    layout, wrapping = QTextLayout(text, painter.font()), QTextOption()
    wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(wrapping)
    layout.beginLayout()
    line = layout.createLine()
    line.setLineWidth(width)
    # Qt counts in UTF-16 units, where an emoji is two.
    first = text.encode("utf-16-le")[: 2 * line.textLength()].decode("utf-16-le", "ignore")
    layout.endLayout()
    rest = text[len(first) :]
    return [first, _elided(rest, painter, width)] if rest else [first]


def _elided(text: str, painter: QPainter, width: int) -> str:
    return painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width)
