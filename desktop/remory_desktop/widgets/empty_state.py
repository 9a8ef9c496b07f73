"""A centred picture, heading and explanation, for an empty list or a page with one thing to ask."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from remory_desktop.widgets.controls import Glyph, Label

_WIDTH_IN_CHARACTERS = 62


class EmptyState(QWidget):
    """A picture, a heading and an explanation. Add fields and buttons to `column`."""

    def __init__(self, picture: str, heading: str = "", explanation: str = "") -> None:
        super().__init__()
        self._picture = Glyph(picture, 48)
        self.heading = Label(heading, role="heading", wrap=True)
        self.explanation = Label(explanation, role="muted", wrap=True, selectable=True)

        middle = QWidget()
        middle.setMaximumWidth(self.fontMetrics().averageCharWidth() * _WIDTH_IN_CHARACTERS)
        self.column = QVBoxLayout()
        self.column.setSpacing(10)
        self.column.addWidget(self._picture, 0, Qt.AlignmentFlag.AlignHCenter)
        for label in (self.heading, self.explanation):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            self.column.addWidget(label)
        self.column.addSpacing(6)
        centring = QVBoxLayout(middle)
        centring.setContentsMargins(0, 0, 0, 0)
        centring.addStretch(2)
        centring.addLayout(self.column)
        centring.addStretch(3)
        row = QHBoxLayout(self)
        row.setContentsMargins(24, 12, 24, 12)
        row.addWidget(middle)

    def say(self, picture: str, heading: str, explanation: str) -> None:
        self._picture.set_name(picture)
        self.heading.setText(heading)
        self.explanation.setText(explanation)

    def add_button(self, button: QWidget) -> None:
        self.column.addWidget(button, 0, Qt.AlignmentFlag.AlignHCenter)
