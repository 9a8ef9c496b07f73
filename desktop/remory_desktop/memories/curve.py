"""The section that shows how much a memory is used."""

import math
from datetime import timedelta

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QHBoxLayout, QWidget

from remory.operations.memories import Memory
from remory.operations.strength import GetStrength, Strength
from remory_desktop.engine.session import Session
from remory_desktop.memories.section import Section
from remory_desktop.widgets.controls import Button, Label
from remory_desktop.widgets.theme import Colours
from remory_desktop.wording import brief_time

_LASTING = ("profile", "preference", "fact", "decision", "procedure", "note", "insight")
"""These are as true unused as used, so they are shown on no falling curve."""
_STEPS = 60


class Curve(QWidget):
    """Draws a memory's strength from its last use on, with a dot for now."""

    def __init__(self, strength: Strength) -> None:
        super().__init__()
        # Both in units of its stability.
        self._now = -math.log(max(strength.strength, 0.001))
        self._span = max(2.2, 1.1 * self._now)
        self._ends = strength.since, strength.since + timedelta(days=self._span * strength.stability_days)
        self.setAccessibleName(self.tr("Freshness over time"))
        self.setFixedHeight(6 * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = Colours.current()
        plot = QRectF(self.rect()).adjusted(5, 5, -1, -self.fontMetrics().height() - 5)

        def point(idle: float) -> QPointF:
            return QPointF(
                plot.left() + plot.width() * idle / self._span, plot.bottom() - plot.height() * math.exp(-idle)
            )

        line = [point(self._span * step / _STEPS) for step in range(_STEPS + 1)]
        fill = QColor(colours.link)
        fill.setAlphaF(0.3)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(fill)
            painter.drawPolygon(QPolygonF([plot.bottomLeft(), *line, plot.bottomRight()]))
            painter.setPen(QPen(colours.link, 2))
            painter.drawPolyline(QPolygonF(line))
            painter.setPen(QPen(colours.base, 1.5))
            painter.setBrush(colours.link)
            painter.drawEllipse(point(self._now), 4.5, 4.5)
            painter.setPen(colours.muted)
            align = Qt.AlignmentFlag
            for moment, side in zip(self._ends, (align.AlignLeft, align.AlignRight), strict=True):
                painter.drawText(self.rect(), align.AlignBottom | side, brief_time(moment))


class Use(Section):
    rehearsal_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session, self.tr("Use"))

    def fetch(self, memory: Memory) -> Strength:
        found = self.session.run(GetStrength(id=memory.id))
        # Or it would differ at every look, and be built again.
        return found.model_copy(update={"strength": round(found.strength, 2)})

    def fill(self, found: Strength) -> None:
        self.add_facts([(self.tr("Days on which it was used"), str(found.uses))])
        if found.fades is None:
            self.add_note(self.tr("It is pinned, so it always counts as fresh."))
        elif self.memory and self.memory.kind in _LASTING:
            self.add_note(self.tr("It is kept and found however long it goes unused."))
        else:
            row = QHBoxLayout()
            outlook = self.tr("Freshness: {strength:.0%}. Of two equal matches, the fresher comes first.")
            row.addWidget(Label(outlook.format(strength=found.strength), wrap=True), 1)
            if found.strength < 1:
                self.rehearse = Button(self.tr("Strengthen"), role="link")
                self.rehearse.clicked.connect(self.rehearsal_wanted)
                row.addWidget(self.rehearse)
            self.body.addLayout(row)
            self.body.addWidget(Curve(found))
