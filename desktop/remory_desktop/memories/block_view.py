"""One block of the reader."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QTextCursor
from PySide6.QtWidgets import QTextEdit, QWidget

from remory_desktop.memories.highlight import MATCH, qt_matches, tinted
from remory_desktop.widgets.fitted_label import FittedLabel
from remory_desktop.widgets.markdown_text import MarkdownText
from remory_desktop.widgets.theme import Colours

_MOST_MARKS = 100
_INDENT, _PADDING = 12, 7


class BlockView(QWidget):
    """A caption and a text, as tall as they need. The reader places it, and uses it again for another block."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.caption = FittedLabel(role="small")
        self.text = MarkdownText(self.tr("Text of the memory"))
        self.caption.setParent(self)
        self.text.setParent(self)
        self.is_shaded = self.is_current = False

    def fill(self, caption: str, html: str, words: Sequence[str], width: int, *, is_part: bool) -> None:
        indent = _INDENT if is_part else 0
        self.caption.setText(caption)
        self.caption.setVisible(bool(caption))
        self.caption.setGeometry(indent, _PADDING, width - 2 * indent, self.caption.sizeHint().height())
        top = self.caption.geometry().bottom() + 3 if caption else _PADDING
        self.text.setGeometry(indent, top, width - 2 * indent, self.text.height())
        self.text.show_html(html)
        self.text.fit()
        self.resize(width, self.text.geometry().bottom() + _PADDING + 3)
        marks = []
        for start, length in qt_matches(self.text.toPlainText(), words)[:_MOST_MARKS]:
            marks.append(mark := QTextEdit.ExtraSelection())
            mark.cursor, mark.format = self._cursor(start, start + length), tinted(MATCH)
        self.text.setExtraSelections(marks)

    def first_mark_top(self) -> int:
        marks = self.text.extraSelections()
        return self.text.y() + self.text.cursorRect(marks[0].cursor).top() if marks else 0

    def position_at(self, point: QPoint) -> int:
        """Returns the place in its text that is nearest to a point of the screen."""
        return self.text.cursorForPosition(self.text.viewport().mapFromGlobal(point)).position()

    def select(self, start: int, end: int | None) -> str:
        """Selects its text between two places, or to the end, and returns what that is."""
        cursor = self._cursor(start, self.text.document().characterCount() - 1 if end is None else end)
        self.text.setTextCursor(cursor)
        return cursor.selection().toPlainText()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = Colours.current()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            if self.is_shaded:
                painter.setBrush(colours.hover)
                painter.drawRoundedRect(self.rect().adjusted(0, 1, 0, -1), 6, 6)
            if self.is_current:
                painter.setBrush(colours.accent)
                painter.drawRoundedRect(QRectF(0, 4, 3, self.height() - 8), 1.5, 1.5)

    def _cursor(self, start: int, end: int) -> QTextCursor:
        cursor = QTextCursor(self.text.document())
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor
