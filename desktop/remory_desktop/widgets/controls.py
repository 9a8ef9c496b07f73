"""Labels, buttons and fields. Every label in the app is a `Label`, so that no text is ever read as markup."""

import html

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from remory_desktop.assets import glyph
from remory_desktop.widgets.theme import Colours

_GLYPH_PIXELS = 16


class Label(QLabel):
    def __init__(self, text: str = "", *, role: str = "", wrap: bool = False, selectable: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        if wrap:
            # One long word, such as a path, must not force the window wider.
            self.setMinimumWidth(1)
        if selectable:
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)


class Glyph(QWidget):
    """A decorative icon in the colour of secondary text."""

    def __init__(self, name: str, size: int) -> None:
        super().__init__()
        self._name = name
        self.setFixedSize(size, size)

    def set_name(self, name: str) -> None:
        self._name = name
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            glyph(self._name, Colours.current().muted).paint(painter, self.rect())


class Button(QPushButton):
    def __init__(self, text: str = "", *, role: str = "", icon: str = "") -> None:
        self._glyph = icon
        super().__init__()
        self.set_label(text)
        self.setProperty("role", role)
        self.setAutoDefault(False)
        self.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
        self._tint()

    def set_label(self, text: str) -> None:
        # Qt leaves no gap between a button's icon and its text.
        self.setText(f" {text}" if self._glyph and text else text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event):
            self.click()
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._tint()
        super().changeEvent(event)

    def _tint(self) -> None:
        if self._glyph:
            self.setIcon(glyph(self._glyph, self._ink()))

    def _ink(self) -> QColor:
        colours = Colours.current()
        return {"primary": colours.on_accent, "danger": colours.danger}.get(self.property("role"), colours.text)


class PaintedButton(QAbstractButton):
    """A button that a subclass paints. It takes a click or Enter, and is repainted as the pointer comes and goes."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event):
            self.click()
        else:
            super().keyPressEvent(event)


class Switch(QCheckBox):
    """An on-off switch that applies at once. Connect to `clicked`, which only the person's own change sends."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)


class ComboBox(QComboBox):
    """A drop-down list. Connect to `activated`, which only the person's own change sends."""

    def __init__(self, name: str, options: dict[str, object] | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        for text, value in (options or {}).items():
            self.addItem(text, value)

    def choose(self, value: object) -> None:
        self.setCurrentIndex(self.findData(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Ignores the wheel, so that scrolling a page past the list does not change it."""
        event.ignore()


class SearchField(QLineEdit):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(name)
        self.setClearButtonEnabled(True)
        self.setTextMargins(_GLYPH_PIXELS + 6, 0, 0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        place = QRect(10, (self.height() - _GLYPH_PIXELS) // 2, _GLYPH_PIXELS, _GLYPH_PIXELS)
        with QPainter(self) as painter:
            glyph("search", Colours.current().muted).paint(painter, place)


class SecretField(QLineEdit):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(name)
        self.set_revealed(False)

    def set_revealed(self, revealed: bool) -> None:
        self.setEchoMode(QLineEdit.EchoMode.Normal if revealed else QLineEdit.EchoMode.Password)

    def wipe(self) -> None:
        """Empties the field so that, unlike with clear(), Ctrl+Z cannot bring the secret back."""
        self.setText("")


def is_enter(event: QKeyEvent) -> bool:
    return event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def set_tip(widget: QWidget, text: str) -> None:
    """Sets a tooltip that shows the text as it is. Qt guesses whether a tooltip is markup, so the text is escaped."""
    widget.setToolTip(f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else "")


def escape_mnemonics(text: str) -> str:
    """Escapes stored text for a button, a tab or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")
