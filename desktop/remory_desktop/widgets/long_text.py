"""Read-only text of any length."""

import itertools
from collections.abc import Iterator

from PySide6.QtCore import QMimeData, Qt, QTimer
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

_PIECE_CHARACTERS = 4000


class LongText(QPlainTextEdit):
    """Shows text a piece at a time between events, since Qt takes many seconds to lay out a huge paragraph. Overlong
    paragraphs get extra breaks, which a copy leaves out."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("role", "reading")
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.document().setDocumentMargin(0)
        self.text = ""
        self._pieces: Iterator[str] = iter(())
        self._extra_breaks: list[int] = []
        self._feeder = QTimer(self, interval=0)
        self._feeder.timeout.connect(self._feed)

    @property
    def loading(self) -> bool:
        return self._feeder.isActive()

    def set_text(self, text: str) -> None:
        if text == self.text:
            return
        self.text, self._pieces, self._extra_breaks = text, _pieces(text), []
        self.clear()
        self._feeder.start()
        self._feed()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def createMimeDataFromSelection(self) -> QMimeData:
        cursor = self.textCursor()
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        breaks = [position for position in self._extra_breaks if start <= position < end]
        parts = []
        for before, after in itertools.pairwise([start - 1, *breaks, end]):
            cursor.setPosition(before + 1)
            cursor.setPosition(after, QTextCursor.MoveMode.KeepAnchor)
            parts.append(cursor.selectedText().replace("\N{PARAGRAPH SEPARATOR}", "\n"))
        content = QMimeData()
        content.setText("".join(parts))
        return content

    def _feed(self) -> None:
        if (piece := next(self._pieces, None)) is None:
            self._feeder.stop()
            return
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        if not cursor.atBlockStart():
            self._extra_breaks.append(cursor.position())
            cursor.insertBlock()
        cursor.insertText(piece)


def _pieces(text: str) -> Iterator[str]:
    """Yields the text in pieces, each cut after a line if there is one, or else after a word or a Chinese sentence."""
    start = 0
    while len(text) - start > _PIECE_CHARACTERS:
        limit = start + _PIECE_CHARACTERS
        end = next((found + 1 for mark in "\n 。" if (found := text.rfind(mark, start, limit)) >= 0), limit)
        yield text[start:end]
        start = end
    yield text[start:]
