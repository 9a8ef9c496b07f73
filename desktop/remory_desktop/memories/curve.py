"""The section that shows a memory on its forgetting curve."""

import math
from datetime import timedelta

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QHBoxLayout, QWidget

from remory.operations.memories import Memory
from remory.operations.strength import GetStrength, Strength
from remory_desktop.engine.session import Session
from remory_desktop.memories.section import Section
from remory_desktop.widgets.controls import Button, Label
from remory_desktop.widgets.theme import Colours
from remory_desktop.wording import brief_time

_FADED = 0.2
_STEPS = 60


class Curve(QWidget):
    """Draws a memory's strength from its last use to well past fading, with a dot for now."""

    def __init__(self, strength: Strength) -> None:
        super().__init__()
        # Both in units of its stability.
        self._now = -math.log(max(strength.strength, 0.001))
        self._span = max(2.2, 1.1 * self._now)
        self._ends = strength.since, strength.since + timedelta(days=self._span * strength.stability_days)
        self.setAccessibleName(self.tr("Forgetting curve"))
        self.setFixedHeight(6 * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = Colours.current()
        plot = QRectF(self.rect()).adjusted(5, 5, -1, -self.fontMetrics().height() - 5)

        def point(idle: float) -> QPointF:
            return QPointF(
                plot.left() + plot.width() * idle / self._span, plot.bottom() - plot.height() * math.exp(-idle)
            )

        line = [point(self._span * step / _STEPS) for step in range(_STEPS + 1)]
        faded = plot.bottom() - plot.height() * _FADED
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colours.info)
            painter.drawPolygon(QPolygonF([plot.bottomLeft(), *line, plot.bottomRight()]))
            painter.setPen(QPen(colours.disabled, 1, Qt.PenStyle.DashLine))
            painter.drawLine(QPointF(plot.left(), faded), QPointF(plot.right(), faded))
            painter.setPen(QPen(colours.accent, 1.6))
            painter.drawPolyline(QPolygonF(line))
            painter.setPen(QPen(colours.base, 1.5))
            painter.setBrush(colours.accent)
            painter.drawEllipse(point(self._now), 4.5, 4.5)
            painter.setPen(colours.muted)
            align = Qt.AlignmentFlag
            painter.drawText(
                QRectF(0, 0, plot.right(), faded - 2), align.AlignBottom | align.AlignRight, self.tr("faded")
            )
            for moment, side in zip(self._ends, (align.AlignLeft, align.AlignRight), strict=True):
                painter.drawText(self.rect(), align.AlignBottom | side, brief_time(moment))


class Fading(Section):
    rehearsal_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session, self.tr("Strength"))

    def fetch(self, memory: Memory) -> Strength:
        found = self.session.run(GetStrength(id=memory.id))
        # Or it would differ at every look, and be built again.
        return found.model_copy(update={"strength": round(found.strength, 2)})

    def fill(self, found: Strength) -> None:
        if found.fades is None:
            self.add_note(self.tr("It is pinned, so it never fades."))
            return
        if found.strength < _FADED:
            outlook = self.tr("{strength:.0%}. It has faded from want of use, and is still found.")
        else:
            outlook = self.tr("{strength:.0%}. Unless it is used, it fades on {day}.")
        row = QHBoxLayout()
        row.addWidget(Label(outlook.format(strength=found.strength, day=brief_time(found.fades)), wrap=True), 1)
        if found.strength < 1:
            self.rehearse = Button(self.tr("Strengthen"), role="link")
            self.rehearse.clicked.connect(self.rehearsal_wanted)
            row.addWidget(self.rehearse)
        self.body.addLayout(row)
        self.body.addWidget(Curve(found))
        self.add_note(self.tr("Days on which it was used: {uses}").format(uses=found.uses))
