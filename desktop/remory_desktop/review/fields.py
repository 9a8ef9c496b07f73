"""Controls for answering from the keyboard."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit

from remory.base.unicode import well_formed
from remory.text.words import has_han
from remory_desktop.widgets.controls import Button, Label, is_enter

_MOST_LINES = 8


class KeyButton(Button):
    """A button that shows the key that presses it."""

    def __init__(self, text: str, key: str, *, role: str = "") -> None:
        super().__init__(text, role=role)
        self.setAccessibleDescription(self.tr("Key: {key}").format(key=key))
        self.setProperty("keyed", True)
        cap = Label(key, role="keycap")
        cap.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 0, 0, 0)
        row.addWidget(cap, 0, Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        # A key that is held down must not answer the questions that follow.
        QShortcut(QKeySequence(key), self, autoRepeat=False).activated.connect(self.click)


class WordsField(QPlainTextEdit):
    """A field that grows with its text. Enter submits, and Shift+Enter starts a new line."""

    submitted = Signal()

    def __init__(self, lines: int) -> None:
        super().__init__()
        self._fewest_lines = lines
        self.setTabChangesFocus(True)
        self.document().setDocumentMargin(1)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    @property
    def words(self) -> str:
        # toPlainText() would turn no-break spaces into plain ones.
        return well_formed(self.document().toRawText().replace("\N{PARAGRAPH SEPARATOR}", "\n")).strip()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not is_enter(event):
            super().keyPressEvent(event)
        elif not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.submitted.emit()
        elif not self.isReadOnly():
            self.insertPlainText("\n")

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        # Qt wraps a paragraph only as it paints it, and does not report the lines that this adds.
        for number in range(min(self.blockCount(), _MOST_LINES)):
            self.blockBoundingRect(self.document().findBlockByNumber(number))
        self._fit()

    def _fit(self) -> None:
        lines = min(max(int(self.document().size().height()), self._fewest_lines), _MOST_LINES)
        bars = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(bars.ScrollBarAsNeeded if lines == _MOST_LINES else bars.ScrollBarAlwaysOff)
        # Chinese comes from another font, whose lines are taller.
        spacing = self.fontMetrics().lineSpacing() * (1.25 if lines > 1 and has_han(self.toPlainText()) else 1)
        self.setFixedHeight(lines * (round(spacing) + 2) + 16)
