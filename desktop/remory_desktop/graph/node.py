"""One entity in the picture. It is a button, so that the keyboard and a screen reader reach it."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from remory.operations.entities import Neighbour
from remory_desktop.assets import glyph
from remory_desktop.graph.phrases import display_name, kind_name
from remory_desktop.widgets.controls import PaintedButton, set_tip
from remory_desktop.widgets.theme import Colours

_DIAMETERS = (54, 38, 24)
_HALO = 5
_WIDTH_IN_CHARACTERS = (22, 16, 13)
_HUES = {
    "person": "#3b86d1",
    "team": "#8b68d6",
    "organisation": "#c9822b",
    "place": "#2f9e6a",
    "project": "#d45d79",
    "tool": "#2a9aa8",
    "other": "#808892",
}
_ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)


class Node(PaintedButton):
    def __init__(self, entity: Neighbour, relation: str, has_ended: bool, parent: QWidget) -> None:
        super().__init__(parent)
        self.entity, self._has_ended = entity, has_ended
        self.relation = self.tr("{relation} (past)").format(relation=relation) if has_ended else relation
        self.diameter = _DIAMETERS[entity.depth]
        about = " · ".join(filter(None, (kind_name(entity.kind), self.relation)))
        self.setAccessibleName(display_name(entity.name))
        self.setAccessibleDescription(about)
        set_tip(self, f"{display_name(entity.name)}\n{about}")
        if not entity.depth:
            self.unsetCursor()

    @property
    def anchor(self) -> QPointF:
        """The middle of its disc, in the picture's coordinates."""
        return self._middle() + self.pos().toPointF()

    def sizeHint(self) -> QSize:
        lines = [(QFontMetrics(font), text) for font, text in self._lines()]
        disc = self.diameter + 2 * _HALO
        width = max(disc, *(metrics.horizontalAdvance(text) + 6 for metrics, text in lines))
        return QSize(width, disc + sum(metrics.height() for metrics, _ in lines))

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave, QEvent.Type.FocusIn, QEvent.Type.FocusOut) and (
            picture := self.parentWidget()
        ):
            picture.update()  # which picks out this one's lines
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ARROWS:  # the picture knows what lies that way
            event.ignore()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = Colours.current()
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            self._paint_disc(painter, colours)
            top = self.diameter + 2 * _HALO
            for number, (font, text) in enumerate(self._lines()):
                metrics = QFontMetrics(font)
                width = metrics.horizontalAdvance(text) + 6
                place = QRectF((self.width() - width) / 2, top, width, metrics.height())
                painter.fillRect(place, colours.base)
                painter.setFont(font)
                painter.setPen(colours.muted if number or self._has_ended or self.entity.depth > 1 else colours.text)
                painter.drawText(place, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine, text)
                top += metrics.height()

    def _paint_disc(self, painter: QPainter, colours: Colours) -> None:
        hue = colours.disabled if self._has_ended else QColor(_HUES[self.entity.kind])
        is_middle, middle, radius = self.entity.depth == 0, self._middle(), self.diameter / 2
        wash = QColor(hue)
        wash.setAlpha(255 if is_middle else 90 if self.underMouse() else 42)
        painter.setPen(QPen(colours.accent, 1.5) if self.hasFocus() else Qt.PenStyle.NoPen)
        painter.setBrush(colours.base)
        painter.drawEllipse(middle, radius + _HALO - 1.5, radius + _HALO - 1.5)
        painter.setPen(QPen(hue, 1.2))
        painter.setBrush(wash)
        painter.drawEllipse(middle, radius, radius)
        half = round(radius * 0.58)
        place = QRectF(middle.x() - half, middle.y() - half, 2 * half, 2 * half).toRect()
        glyph(f"kinds/{self.entity.kind}", QColor("white") if is_middle else hue).paint(painter, place)

    def _middle(self) -> QPointF:
        return QPointF(self.width() // 2, _HALO + self.diameter / 2)

    def _lines(self) -> list[tuple[QFont, str]]:
        small, strong = self.font(), self.font()
        small.setPointSizeF(small.pointSizeF() * 0.9)
        strong.setWeight(QFont.Weight.DemiBold)
        depth = self.entity.depth
        lines = [((strong, self.font(), small)[depth], display_name(self.entity.name))]
        if depth == 1:
            lines.append((small, self.relation))
        width = self.fontMetrics().horizontalAdvance("x") * _WIDTH_IN_CHARACTERS[depth]
        return [(font, QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, width)) for font, text in lines]
