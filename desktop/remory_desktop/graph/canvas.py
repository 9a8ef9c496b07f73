"""Draws an entity among its neighbours."""

import itertools
import math

from PySide6.QtCore import QPointF, QSizeF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget

from remory.operations.entities import Fact, Neighbour, Neighbouring
from remory_desktop.graph.node import Node
from remory_desktop.graph.phrases import display_name, other_end, relation
from remory_desktop.graph.ring_layout import NodeBox, arrange
from remory_desktop.widgets.tab_order import tab_from
from remory_desktop.widgets.theme import Colours

_MARGIN = 10
_DIRECTIONS = {
    Qt.Key.Key_Left.value: QPointF(-1, 0),
    Qt.Key.Key_Right.value: QPointF(1, 0),
    Qt.Key.Key_Up.value: QPointF(0, -1),
    Qt.Key.Key_Down.value: QPointF(0, 1),
}


class GraphCanvas(QWidget):
    chosen = Signal(str)
    arranged = Signal(bool)
    """Whether a neighbour had to be left out."""

    def __init__(self, tabbed_from: QWidget) -> None:
        super().__init__()
        self._tabbed_from = tabbed_from
        self.nodes: dict[str, Node] = {}
        self._neighbourhood: Neighbouring | None = None
        self._lines: dict[frozenset[str], Fact] = {}
        self._reached_through: dict[str, str] = {}
        self.setAccessibleName(self.tr("Neighbourhood"))
        self.setAccessibleDescription(self.tr("The arrow keys move, Enter opens, and Backspace goes back."))
        self.setMinimumSize(300, 300)

    def show_neighbourhood(self, neighbourhood: Neighbouring) -> None:
        if neighbourhood == self._neighbourhood:
            return
        focused = next((name for name, node in self.nodes.items() if node.hasFocus()), None)
        has_moved = not self._neighbourhood or self._neighbourhood.entities[0].name != neighbourhood.entities[0].name
        old, self._neighbourhood, self._reached_through = list(self.nodes.values()), neighbourhood, {}
        # Of several facts between two entities, one that holds is drawn.
        facts = sorted(neighbourhood.facts, key=lambda fact: fact.current)
        self._lines = {frozenset((fact.subject, fact.value)): fact for fact in facts if fact.subject != fact.value}
        self.nodes = {entity.name: self._node(entity, neighbourhood.entities) for entity in neighbourhood.entities}
        self._arrange()
        middle = self.nodes[neighbourhood.entities[0].name]
        if focused:
            kept = self.nodes.get(focused)
            (kept if kept and not has_moved and not kept.isHidden() else middle).setFocus()
        for node in old:
            node.hide()
            node.deleteLater()

    def clear(self) -> None:
        for node in self.nodes.values():
            node.hide()
            node.deleteLater()
        self.nodes, self._neighbourhood, self._lines = {}, None, {}

    def take_focus(self) -> None:
        if self._neighbourhood:
            self.nodes[self._neighbourhood.entities[0].name].setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        start, way = QApplication.focusWidget(), _DIRECTIONS.get(event.key())
        if way is None or not isinstance(start, Node):
            super().keyPressEvent(event)
            return
        efforts = {node: _step_cost(node.anchor - start.anchor, way) for node in self._shown()}
        if math.isfinite(min(efforts.values())):
            min(efforts, key=efforts.__getitem__).setFocus()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, shown = Colours.current(), {node.entity.name: node for node in self._shown()}
        marked = {name for name, node in shown.items() if node.entity.depth and (node.underMouse() or node.hasFocus())}
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for ends, fact in self._lines.items():
                if ends <= shown.keys():
                    one, other = (shown[name] for name in ends)
                    is_spoke = 0 in (one.entity.depth, other.entity.depth)
                    colour = colours.accent if ends & marked else colours.disabled if is_spoke else colours.outline
                    painter.setPen(QPen(colour, 1.5 if is_spoke else 0.8, _stroke(fact)))
                    painter.drawLine(one.anchor, other.anchor)

    def _shown(self) -> list[Node]:
        return [node for node in self.nodes.values() if not node.isHidden()]

    def _node(self, entity: Neighbour, everyone: list[Neighbour]) -> Node:
        inner = (each.name for each in everyone if each.depth == entity.depth - 1)
        facts = [fact for name in inner if (fact := self._lines.get(frozenset((name, entity.name))))]
        words = ""
        if fact := max(facts, key=lambda each: each.current, default=None):
            self._reached_through[entity.name] = through = other_end(fact, entity.name)
            words = relation(fact, through)
            if entity.depth > 1:
                words = f"{display_name(through)}: {words}"
        node = Node(entity, words, fact is not None and not fact.current, self)
        if entity.depth:
            node.clicked.connect(lambda: self.chosen.emit(entity.name))
        return node

    def _arrange(self) -> None:
        if not self._neighbourhood:
            return
        middle, ring, outer = (
            [
                NodeBox(name, QSizeF(node.sizeHint()), self._reached_through.get(name, ""))
                for name, node in self.nodes.items()
                if node.entity.depth == depth
            ]
            for depth in range(3)
        )
        area = QSizeF(self.width() - 2 * _MARGIN, self.height() - 2 * _MARGIN)
        places = arrange(area, middle[0], self._side_by_side(self._varied(ring)), outer)
        for name, node in self.nodes.items():
            node.setVisible(name in places)
            if name in places:
                node.setGeometry(places[name].translated(_MARGIN, _MARGIN).toRect())
        tab_from(self._tabbed_from, (self.nodes[name] for name in places))
        self.update()
        self.arranged.emit(any(box.name not in places for box in ring))

    def _varied(self, ring: list[NodeBox]) -> list[NodeBox]:
        """Puts one neighbour of each relation first, so that twenty tools do not crowd out the one maintainer."""
        by_relation: dict[str, list[NodeBox]] = {}
        for box in ring:
            by_relation.setdefault(self.nodes[box.name].relation, []).append(box)
        return [box for turn in itertools.zip_longest(*by_relation.values()) for box in turn if box]

    def _side_by_side(self, ring: list[NodeBox]) -> list[NodeBox]:
        """Puts related neighbours next to each other, so that fewer lines cross."""
        ordered, waiting = ring[:1], ring[1:]
        while waiting:
            related = (each for each in waiting if frozenset((each.name, ordered[-1].name)) in self._lines)
            ordered.append(next(related, waiting[0]))
            waiting.remove(ordered[-1])
        return ordered


def _stroke(fact: Fact) -> Qt.PenStyle:
    if fact.attribute == "mentioned_with":
        return Qt.PenStyle.DotLine
    return Qt.PenStyle.SolidLine if fact.current else Qt.PenStyle.DashLine


def _step_cost(step: QPointF, way: QPointF) -> float:
    """Returns the cost of an arrow key's step to a node. Straying from the arrow's direction costs double."""
    along, across = QPointF.dotProduct(step, way), abs(step.x() * way.y() - step.y() * way.x())
    return along + 2 * across if along > 1 else math.inf
