"""Marking words in stored text. Marks are formats on plain text, never markup."""

import re
from collections.abc import Iterable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QResizeEvent, QTextCharFormat, QTextCursor

from remory_desktop.widgets.long_text import LongText
from remory_desktop.widgets.theme import set_role

# Translucent, so that they suit both themes.
MATCH = QColor(240, 180, 20, 105)
REMOVED = QColor(214, 58, 58, 70)
ADDED = QColor(46, 158, 91, 80)

_SPACED_LETTER = "[a-zA-Z\u00c0-\u052f]"


def matches(text: str, words: Iterable[str]) -> list[tuple[int, int]]:
    """Returns where the words stand, in order. Pairs of Chinese characters overlap, and are joined."""
    found = sorted(match.span(1) for word in words for match in re.finditer(_pattern(word), text))
    spans: list[tuple[int, int]] = []
    for start, end in found:
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans


def _pattern(word: str) -> str:
    if re.match(_SPACED_LETTER, word):
        return f"(?<!{_SPACED_LETTER})({re.escape(word)})(?!{_SPACED_LETTER})"
    return f"(?=({re.escape(word)}))"


def qt_length(text: str) -> int:
    """Returns the length in UTF-16 units, as Qt counts it: an emoji is two."""
    return len(text.encode("utf-16-le")) // 2


def qt_matches(text: str, words: Iterable[str]) -> list[tuple[int, int]]:
    """Returns each match as a start and a length in Qt's units."""
    return [(qt_length(text[:start]), qt_length(text[start:end])) for start, end in matches(text, words)]


def tinted(colour: QColor) -> QTextCharFormat:
    look = QTextCharFormat()
    look.setBackground(colour)
    return look


class MarkedText(LongText):
    """Read-only text with highlights. It is as tall as its text up to `most_lines`, and scrolls beyond that."""

    def __init__(self, name: str, most_lines: int) -> None:
        self._most_lines = most_lines
        super().__init__(name)
        set_role(self, "passage")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.textChanged.connect(self._fit)

    def show_pieces(self, pieces: Iterable[tuple[str, bool]], colour: QColor) -> None:
        """Shows a short text given in pieces, and marks those whose flag is true."""
        self.clear()
        cursor, mark = QTextCursor(self.document()), tinted(colour)
        mark.setFontStrikeOut(colour == REMOVED)
        for text, is_marked in pieces:
            cursor.insertText(text, mark if is_marked else QTextCharFormat())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def _fit(self) -> None:
        most, height = self._most_lines * self.fontMetrics().lineSpacing(), 0.0
        block = self.document().firstBlock()
        while block.isValid() and height <= most:
            height += self.blockBoundingRect(block).height()
            block = block.next()
        policies = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(policies.ScrollBarAlwaysOn if height > most else policies.ScrollBarAlwaysOff)
        self.setFixedHeight(round(min(height, most)) + 3)
