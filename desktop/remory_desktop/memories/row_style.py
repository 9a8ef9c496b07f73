"""Draws a row of the list of memories."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QTextLayout
from PySide6.QtWidgets import QStyleOptionViewItem

from remory.operations.fields import PRIVATE
from remory_desktop.assets import glyph
from remory_desktop.memories.highlight import MATCH, qt_matches, tinted
from remory_desktop.memories.model import MemoryModel
from remory_desktop.memories.row import Row, icon_of
from remory_desktop.widgets.row_painter import Index, RowPainter, paint_byline, paint_line
from remory_desktop.widgets.theme import Colours
from remory_desktop.wording import brief

REVEAL_WIDTH = 40
"""The end of a row with a secret, where a click reveals it."""
_ICON, _MARK, _GAP = 18, 14, 10


def heading_height(metrics: QFontMetrics) -> int:
    return metrics.height() + 14


class MemoryPainter(RowPainter):
    """Paints a row under its date group's heading, with its icon, its marks and the words that a search matched."""

    def __init__(self, parent: QObject, model: MemoryModel) -> None:
        super().__init__(parent)
        self._model = model
        self.revealed: str | None = None
        """The id of the row whose secrets show."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        below = QStyleOptionViewItem(option)
        if heading := self._model.heading(index.row()):
            height, place = heading_height(option.fontMetrics), option.rect
            below.rect = place.adjusted(0, height, 0, 0)
            painter.save()
            painter.setFont(_bold(option.font))
            painter.setPen(Colours.current().muted)
            painter.drawText(
                place.adjusted(_GAP, 0, 0, height - place.height() - 4), Qt.AlignmentFlag.AlignBottom, heading
            )
            painter.restore()
        super().paint(painter, below, index)

    def paint_content(self, painter: QPainter, room: QRect, index: Index, colours: Colours) -> None:
        if not (row := self._model.row(index.row())):
            _paint_placeholder(painter, room, colours)
            return
        if row.concealed != row.text:
            ink = colours.link if row.id == self.revealed else colours.muted
            glyph("reveal", ink).paint(painter, room.right() - _ICON, room.center().y() - _ICON // 2, _ICON, _ICON)
            room = room.adjusted(0, 0, _GAP - REVEAL_WIDTH, 0)
        below = self._paint_words(painter, room.adjusted(_ICON + _GAP, 0, 0, 0), row, colours)
        for name, applies in (("pin", row.is_pinned), ("lock", row.entry.scope == PRIVATE)):
            if applies:
                glyph(name, colours.link).paint(painter, below.left(), below.center().y() - _MARK // 2, _MARK, _MARK)
                below.setLeft(below.left() + _MARK + 4)
        if flag := row.flag:
            chip = QRect(below.left(), below.top(), painter.fontMetrics().horizontalAdvance(flag) + 10, below.height())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colours.warning)
            painter.drawRoundedRect(chip, 4, 4)
            painter.setPen(colours.text)
            painter.drawText(chip, Qt.AlignmentFlag.AlignCenter, flag)
            below.setLeft(chip.right() + 7)
        paint_byline(painter, below, row.byline, colours)

    def _paint_words(self, painter: QPainter, room: QRect, row: Row, colours: Colours) -> QRect:
        """Paints the title and the text, with the icon before them, and returns the byline's place."""
        text, font = brief(row.text) if row.id == self.revealed else row.excerpt, painter.font()
        if row.title:
            # The arrangement of two lines, or of one.
            lines, below = self.arrange(painter, room, "\N{LINE SEPARATOR}-" if text else "-")
            written = [(row.title, _bold(font)), (text, font)]
        else:
            lines, below = self.arrange(painter, room, text)
            written = [(line, font) for _, line in lines]
        painter.setPen(colours.text)
        for (place, _), (words, look) in zip(lines, written, strict=False):
            painter.setFont(look)
            line = painter.fontMetrics().elidedText(words.rstrip(), Qt.TextElideMode.ElideRight, place.width() + 1)
            paint_line(painter, place, line, _marks(line, row.words))
        painter.setFont(font)
        icon = glyph(icon_of(row.entry, row.entry.whole), colours.muted)
        icon.paint(painter, room.left() - _ICON - _GAP, lines[0][0].top(), _ICON, _ICON)
        return below


def _bold(font: QFont) -> QFont:
    bold = QFont(font)
    bold.setWeight(QFont.Weight.DemiBold)
    return bold


def _paint_placeholder(painter: QPainter, room: QRect, colours: Colours) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colours.line)
    for top, share in ((-14, 0.85), (6, 0.4)):
        painter.drawRoundedRect(room.left(), room.center().y() + top, round(room.width() * share), 9, 4, 4)


def _marks(text: str, words: Sequence[str]) -> list[QTextLayout.FormatRange]:
    marks = []
    for start, length in qt_matches(text, words):
        marks.append(mark := QTextLayout.FormatRange())
        mark.start, mark.length, mark.format = start, length, tinted(MATCH)
    return marks
