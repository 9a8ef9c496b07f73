"""The parts that a page is laid out with."""

from collections.abc import Callable, Iterable
from typing import Literal, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLayout, QProgressBar, QScrollArea, QVBoxLayout, QWidget

from remory_desktop.widgets.controls import Label
from remory_desktop.widgets.fitted_label import FittedLabel
from remory_desktop.widgets.theme import set_role

RowT = TypeVar("RowT", bound=QWidget)
ChipTone = Literal["plain", "good", "warning", "error"]


class Heading(QWidget):
    """The heading of a page or, with `section`, of a part of one. Add controls to `row`."""

    def __init__(self, title: str, explanation: str = "", *, section: bool = False) -> None:
        super().__init__()
        self.title = FittedLabel(title, role="section" if section else "heading", wrap=True)
        self.explanation = Label(explanation, role="muted", wrap=True)
        words = QVBoxLayout()
        words.setSpacing(3)
        words.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        words.addWidget(self.title)
        words.addWidget(self.explanation)
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(0, 10 if section else 0, 0, 0)
        self.row.addLayout(words, 1)
        self.explanation.setVisible(bool(explanation))


class Chip(Label):
    """A state in a word or two. Hidden while it has none."""

    def __init__(self) -> None:
        super().__init__()
        self.hide()

    def say(self, text: str, tone: ChipTone = "plain") -> None:
        self.setText(text)
        if tone != self.property("role"):
            set_role(self, tone)
        if self.parentWidget() or not text:
            self.setVisible(bool(text))
        else:  # shown now it would be a window of its own, so it is left to appear with its parent
            self.setAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide, False)


class Card(QFrame):
    """A rounded box. Fill `column` freely, or with `add_row`, which rules off one row from the next."""

    def __init__(self, *, padded: bool = False) -> None:
        super().__init__()
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(*[14 if padded else 0] * 4)
        self.column.setSpacing(8 if padded else 0)

    def add_row(self, row: QWidget) -> None:
        if (role := "ruled" if self.column.count() else "") != (row.property("role") or ""):
            set_role(row, role)
        self.column.addWidget(row)

    def keep_rows(self, rows: dict[str, RowT], keys: Iterable[str], make: Callable[[str], RowT]) -> None:
        """Leaves one row for each key, here and in `rows`. Those that stay are not made again, so focus stays too."""
        wanted = list(keys)
        if wanted != list(rows):
            for row in rows.values():
                self.column.removeWidget(row)
            for gone in map(rows.pop, rows.keys() - set(wanted)):
                gone.hide()
                gone.deleteLater()
            for key in wanted:
                rows[key] = rows.pop(key, None) or make(key)
                self.add_row(rows[key])
        self.setVisible(bool(wanted))

    def clear(self) -> None:
        clear_layout(self.column)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.column.count():  # until its rows arrive, its border would be a stray line
            super().paintEvent(event)


class Row(QFrame):
    """A name and a note, with controls at the right. Anything wide goes under them, in `column`."""

    def __init__(self, title: str = "", note: str = "", *controls: QWidget) -> None:
        super().__init__()
        self.title = FittedLabel(title, role="name")
        self.chip = Chip()
        self.note = FittedLabel(role="muted", wrap=True, selectable=True)
        top = QHBoxLayout()
        top.setSpacing(8)
        top.addWidget(self.title)
        top.addWidget(self.chip, 0, Qt.AlignmentFlag.AlignVCenter)
        top.addStretch()
        words = QVBoxLayout()
        words.setSpacing(3)
        words.addLayout(top)
        words.addWidget(self.note)
        self.line = QHBoxLayout()
        self.line.setSpacing(8)
        self.line.addLayout(words, 1)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(14, 10, 14, 10)
        self.column.setSpacing(8)
        self.column.addLayout(self.line)
        for control in controls:
            self.line.addWidget(control)
        self.set_note(note)

    def set_note(self, note: str) -> None:
        self.note.setText(note)
        self.note.setVisible(bool(note))

    def offer(self, applies: dict[QWidget, bool]) -> None:
        """Shows the controls that apply. Qt would pass the focus of one that goes to the next row, where pressing
        the key again would do something else."""
        shown = [control for control, is_shown in applies.items() if is_shown]
        for control in shown:
            control.show()
        for control in applies.keys() - set(shown):
            if shown and self.window().focusWidget() is control:
                shown[0].setFocus()
            control.hide()


class Progress(QProgressBar):
    """A progress bar, hidden until `show_share`."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setTextVisible(False)
        self.hide()

    def show_share(self, done: int, total: int) -> None:
        """Shows the share that is done or, with no total, only that work goes on."""
        self.setMaximum(1000 if total else 0)
        self.setValue(1000 * min(done, total) // (total or 1))
        self.show()


class ScrollArea(QScrollArea):
    """Scrolls what is added to `column`, which stays at the top. It scrolls sideways only on too small a screen."""

    def __init__(self, *parts: QWidget) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        content = QWidget()
        outer = QVBoxLayout(content)
        outer.setContentsMargins(0, 0, 0, 0)
        self.column = QVBoxLayout()
        self.column.setSpacing(10)
        outer.addLayout(self.column)
        outer.addStretch(1)
        self.setWidget(content)
        content.setAutoFillBackground(False)
        for part in parts:
            self.column.addWidget(part)


def clear_layout(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear_layout(inner)
