"""The timeline of an entity's facts, the latest first. Each entry leads to its memory."""

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from remory.operations.entities import Chronicle, Fact, Portrait
from remory_desktop.graph.phrases import display_name, kind_name, other_end, period, relation
from remory_desktop.widgets.cards import Heading, ScrollArea, clear_layout
from remory_desktop.widgets.controls import Button, Label, PaintedButton
from remory_desktop.widgets.fitted_label import FittedLabel
from remory_desktop.widgets.tab_order import tab_from
from remory_desktop.widgets.theme import Colours
from remory_desktop.wording import brief, memory_count

_RAIL = 12
_PADDING = 7
_QUOTED_CHARACTERS = 160


class TimelineEntry(PaintedButton):
    """A button that opens a memory. With a `fact` it is a stop on the timeline, hollow once that has ended."""

    def __init__(self, memory_id: str, labels: list[Label], fact: Fact | None = None) -> None:
        super().__init__()
        self.memory_id, self.fact = memory_id, fact
        self.setAccessibleName(". ".join(label.text() for label in labels))
        self.setAccessibleDescription(self.tr("Opens the memory"))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(2 * _RAIL + 2 if fact else 6, _PADDING, 6, _PADDING)
        self.column.setSpacing(2)
        for label in labels:
            self.column.addWidget(label)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = Colours.current()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.underMouse() or self.hasFocus():
                painter.setPen(colours.accent if self.hasFocus() else Qt.PenStyle.NoPen)
                painter.setBrush(colours.hover)
                painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            if self.fact:
                painter.setPen(QPen(colours.line, 2))
                painter.drawLine(_RAIL, 1, _RAIL, self.height() - 1)
                painter.setPen(QPen(colours.accent if self.fact.current else colours.disabled, 1.6))
                painter.setBrush(colours.accent if self.fact.current else colours.base)
                painter.drawEllipse(QPointF(_RAIL, _PADDING + self.fontMetrics().height() / 2), 4, 4)


class TimelinePane(QWidget):
    memory_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.claims: list[TimelineEntry] = []
        self._shown: tuple[Portrait, Chronicle] | None = None
        self.heading = Heading("", " ")
        self.names = Button(self.tr("Names…"), role="link")
        self.heading.row.addWidget(self.names, 0, Qt.AlignmentFlag.AlignTop)
        self.heading.row.setContentsMargins(6, 0, 0, 0)
        self.earlier = Button(role="link")
        self._facts, self._memories = QVBoxLayout(), QVBoxLayout()
        self._scrolling = ScrollArea()
        self._scrolling.column.setSpacing(0)
        self._scrolling.column.addLayout(self._facts)
        self._scrolling.column.addWidget(self.earlier, 0, Qt.AlignmentFlag.AlignLeft)
        self._scrolling.column.addLayout(self._memories)
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 4, 0, 0)
        column.setSpacing(8)
        column.addWidget(self.heading)
        column.addWidget(self._scrolling, 1)

    def show_entity(self, portrait: Portrait, chronicle: Chronicle) -> None:
        if (portrait, chronicle) == self._shown:
            return
        entity = portrait.entity
        if not self._shown or self._shown[0].entity.name != entity.name:
            self._scrolling.verticalScrollBar().setValue(0)
        focused = next((claim.accessibleName() for claim in self.claims if claim.hasFocus()), None)
        self.clear()
        self._shown = portrait, chronicle
        about = f"{kind_name(entity.kind)} · {memory_count(entity.memories)}"
        if entity.aliases:
            about += "\n" + self.tr("Also called {names}").format(names=", ".join(entity.aliases))
        self.heading.title.setText(display_name(entity.name))
        self.heading.explanation.setText(about)

        for fact in reversed(chronicle.facts):
            self._add(self._facts, self._claim(fact, entity.name))
        if not chronicle.facts:
            self._facts.addWidget(_indented(self.tr("Memories name it, but none states a fact about it."), "muted", 0))
        left = chronicle.total - len(chronicle.facts)
        self.earlier.setText(self.tr("Show earlier ({count})").format(count=f"{left:,}"))
        self.earlier.setVisible(left > 0)
        if portrait.memories:
            self._memories.addWidget(_indented(self.tr("Latest memories"), "name", 14))
        for memory in portrait.memories:
            self._add(
                self._memories,
                TimelineEntry(memory.id, [FittedLabel(brief(memory.text, _QUOTED_CHARACTERS), wrap=True)]),
            )
        tab_from(self.names, [*self.claims[: len(chronicle.facts)], self.earlier, *self.claims[len(chronicle.facts) :]])
        if again := next((claim for claim in self.claims if claim.accessibleName() == focused), None):
            again.show()
            again.setFocus()

    def clear(self) -> None:
        clear_layout(self._facts)
        clear_layout(self._memories)
        self.claims, self._shown = [], None
        self.heading.title.clear()
        self.heading.explanation.clear()

    def _add(self, layout: QVBoxLayout, claim: TimelineEntry) -> None:
        claim.clicked.connect(lambda: self.memory_chosen.emit(claim.memory_id))
        self.claims.append(claim)
        layout.addWidget(claim)

    def _claim(self, fact: Fact, name: str) -> TimelineEntry:
        other = other_end(fact, name)
        is_entity = fact.value_kind or fact.subject != name
        title = self.tr("{relation}: {value}").format(
            relation=relation(fact, name), value=display_name(other) if is_entity else other
        )
        labels = [
            FittedLabel(title, role="name" if fact.current else "", wrap=True),
            Label(period(fact), role="small", wrap=True),
            FittedLabel(f"“{brief(fact.quote, _QUOTED_CHARACTERS)}”", role="muted", wrap=True),
        ]
        claim = TimelineEntry(fact.memory_id, [label for label in labels if label.text()], fact)
        if (ending := fact.ended_by) and ending != fact.memory_id:
            link = Button(self.tr("What ended it"), role="aside")
            link.clicked.connect(lambda: self.memory_chosen.emit(ending))
            claim.column.addWidget(link, 0, Qt.AlignmentFlag.AlignLeft)
        return claim


def _indented(text: str, role: str, above: int) -> Label:
    label = Label(text, role=role, wrap=True)
    label.setContentsMargins(6, above, 0, 4)
    return label
