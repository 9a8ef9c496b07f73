"""The parts that a memory's detail is made of."""

from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QVBoxLayout, QWidget

from remory.errors import NotFound, RemoryError
from remory.operations.memories import Memory
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.error_text import error_message
from remory_desktop.widgets.cards import clear_layout
from remory_desktop.widgets.controls import Label, PaintedButton
from remory_desktop.widgets.fitted_label import FittedLabel
from remory_desktop.widgets.theme import Colours
from remory_desktop.wording import brief


class LinkButton(PaintedButton):
    """A line of stored text that leads somewhere, under a caption."""

    def __init__(self, caption: str, text: str) -> None:
        super().__init__()
        self.caption, self.words = brief(caption), brief(text)
        self.setAccessibleName(f"{self.caption}: {self.words}")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(0, 2 * self.fontMetrics().height() + 18)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, room = Colours.current(), self.rect().adjusted(8, 7, -8, -7)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colours.accent if self.hasFocus() else colours.line)
            painter.setBrush(colours.hover if self.underMouse() else colours.base)
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            for text, ink, edge in (
                (self.caption, colours.muted, Qt.AlignmentFlag.AlignTop),
                (self.words, colours.link, Qt.AlignmentFlag.AlignBottom),
            ):
                painter.setPen(ink)
                painter.drawText(
                    room, edge, self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room.width())
                )


class Section(QWidget):
    """A part of the details. It is rebuilt only if what it shows has changed."""

    visited = Signal(str)
    """The id of a memory to go to."""

    def __init__(self, session: Session, title: str) -> None:
        super().__init__()
        self.session = session
        self.memory: Memory | None = None
        self._found: object = None
        self._tasks = Tasks(self)
        self._is_stale = False
        self.body = QVBoxLayout()
        self.body.setSpacing(6)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 8)
        column.addWidget(Label(title, role="name"))
        column.addLayout(self.body)

    def fetch(self, memory: Memory) -> Any:
        """Loads what the section shows. Called off the GUI thread."""
        raise NotImplementedError

    def fill(self, found: Any) -> None:
        """Adds the widgets for what was fetched to `body`, which is empty."""
        raise NotImplementedError

    def follow(self, memory: Memory | None) -> None:
        if not (memory and self.memory and memory.id == self.memory.id):
            self._tasks.cancel()
            self.show_found(None)
        self.memory = memory
        self.reload()

    def reload(self) -> None:
        self._is_stale = self._tasks.busy
        if (memory := self.memory) and not self._is_stale:
            self._tasks.submit(lambda: self.fetch(memory), self._take, self._fail)

    def show_found(self, found: object) -> None:
        if found is None or found != self._found:
            self._found = found
            clear_layout(self.body)
            if found is not None:
                self.fill(found)

    def add_note(self, text: str) -> None:
        self.body.addWidget(Label(text, role="muted", wrap=True))

    def add_facts(self, facts: list[tuple[str, str | None]]) -> None:
        form = QGridLayout()
        form.setHorizontalSpacing(16)
        form.setVerticalSpacing(5)
        form.setColumnStretch(1, 1)
        for row, (name, value) in enumerate(facts):
            if value:
                form.addWidget(Label(name, role="muted"), row, 0, Qt.AlignmentFlag.AlignTop)
                form.addWidget(FittedLabel(brief(value), wrap=True, selectable=True), row, 1)
        self.body.addLayout(form)

    def add_link(self, caption: str, text: str, memory_id: str) -> None:
        jump = LinkButton(caption, text)
        jump.clicked.connect(lambda: self.visited.emit(memory_id))
        self.body.addWidget(jump)

    def _take(self, found: object) -> None:
        self.show_found(found)
        if self._is_stale:
            self.reload()

    def _fail(self, error: RemoryError) -> None:
        self.show_found(None)
        if not isinstance(error, NotFound):
            self.add_note(error_message(error))
