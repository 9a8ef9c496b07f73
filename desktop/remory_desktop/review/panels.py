"""One text on a question's card, with its date and its differences."""

import math

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QFont, QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QHBoxLayout, QTextEdit, QVBoxLayout

from remory.operations.fields import PRIVATE
from remory_desktop.concealing import conceal
from remory_desktop.review.card_content import CardText
from remory_desktop.review.diff import DiffSpan
from remory_desktop.widgets.controls import Button, Label
from remory_desktop.widgets.fitted_label import FittedLabel
from remory_desktop.widgets.only_me import RevealButton
from remory_desktop.wording import full_time, origin_name

_MOST_LINES = 6
# See-through, so that it suits both themes.
_HIGHLIGHTER = QColor(240, 175, 30, 95)


class MarkedText(QTextEdit):
    """A text with its differences marked as character formats, never as markup. It grows with its text, up to a
    point."""

    def __init__(self, name: str, pieces: list[DiffSpan]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.write(pieces)

    def write(self, pieces: list[DiffSpan]) -> None:
        differences = ", ".join(text for text, differs in pieces if differs)
        self.setAccessibleDescription(self.tr("Differs in: {words}").format(words=differences) if differences else "")
        self.clear()
        plain, mark = QTextCharFormat(), QTextCharFormat()
        mark.setBackground(_HIGHLIGHTER)
        mark.setFontWeight(QFont.Weight.DemiBold)
        cursor = QTextCursor(self.document())
        first_difference = None
        for text, differs in pieces:
            if differs and first_difference is None:
                first_difference = cursor.position()
            cursor.insertText(text, mark if differs else plain)
        cursor.setPosition(first_difference or 0)
        self.setTextCursor(cursor)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Refits, and keeps the first difference of a long text in view."""
        super().resizeEvent(event)
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + self.cursorRect().top() - 2 * self.cursorRect().height())

    def _fit(self) -> None:
        tallest = self.fontMetrics().lineSpacing() * _MOST_LINES
        self.setFixedHeight(min(math.ceil(self.document().size().height()), tallest) + 2)


class Panel(QFrame):
    followed = Signal()
    """Its link, which opens a memory or edits a proposal."""

    def __init__(self, card_text: CardText, *, private: bool = False) -> None:
        super().__init__()
        memory = card_text.memory
        self.setProperty("role", "memory" if memory else "proposal")
        date = full_time(memory.time) if memory else ""
        cut = [("…", False)] if card_text.is_cut else []
        whole = card_text.pieces + cut
        is_private = private or (memory is not None and memory.scope == PRIVATE)
        concealed = conceal(card_text.text, memory.title if memory else None) if is_private else card_text.text
        at_first = whole if concealed == card_text.text else [(concealed, False), *cut]
        self.text = MarkedText(card_text.caption or date, at_first)
        self.reveal = RevealButton()
        self.reveal.toggled.connect(lambda is_revealed: self.text.write(whole if is_revealed else at_first))
        self.link = Button(self.tr("Open") if memory else self.tr("Edit"), role="link")
        self.link.setAccessibleDescription(card_text.caption or date)
        self.link.setEnabled(bool(memory) or not card_text.is_cut)
        self.link.clicked.connect(self.followed)
        origin = f" · {origin_name(memory.origin)}" if memory and card_text.shows_origin else ""
        self.when = FittedLabel(date + origin, role="small")

        top = QHBoxLayout()
        top.setSpacing(8)
        if card_text.caption:
            top.addWidget(Label(card_text.caption, role="name"))
        top.addWidget(self.when, 1)
        top.addWidget(self.link)
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 6, 8, 14)
        column.setSpacing(4)
        column.addLayout(top)
        column.addWidget(self.text)
        column.addWidget(self.reveal, 0, Qt.AlignmentFlag.AlignLeft)
        self.reveal.setVisible(at_first is not whole)
        column.addStretch()
