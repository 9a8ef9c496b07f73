"""Where each entity goes: one in the middle, its neighbours in a ring, and theirs outside that. None overlaps."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF

_MOST_IN_THE_RING = 14
_MOST_OUTSIDE_EACH = 3
_REACHES = (0.6, 0.68, 0.76, 0.88, 1.0)
_TURNS = [math.radians(degrees) for degrees in sorted(range(-42, 43, 3), key=abs)]
_CLEARANCE = 3


@dataclass(frozen=True)
class NodeBox:
    name: str
    size: QSizeF
    beside: str = ""
    """For one of the outer ring: the neighbour through which it is reached."""


def arrange(area: QSizeF, middle: NodeBox, ring: Sequence[NodeBox], outer: Sequence[NodeBox]) -> dict[str, QRectF]:
    """Returns each node's rectangle, by name. Those for which there is no room are left out, the last first."""
    for count in range(min(len(ring), _MOST_IN_THE_RING), 0, -1):
        # An even ring is turned, so that no line runs straight down through the middle one's name.
        first = -math.pi / 2 + (0 if count % 2 else math.pi / count)
        angles = {box.name: first + 2 * math.pi * place / count for place, box in enumerate(ring[:count])}
        for reach in _REACHES if outer else _REACHES[2:]:
            placed = {middle.name: _at(area, middle, 0, 0)}
            placed |= {box.name: _at(area, box, angles[box.name], reach) for box in ring[:count]}
            if not any(itertools.starmap(_touch, itertools.combinations(placed.values(), 2))):
                _add_outer(area, placed, angles, outer)
                return placed
    return {middle.name: _at(area, middle, 0, 0)}


def _add_outer(area: QSizeF, placed: dict[str, QRectF], angles: dict[str, float], outer: Sequence[NodeBox]) -> None:
    """Places the outer ring. Each neighbour gets its first node before any gets a second."""
    queues = [[box for box in outer if box.beside == name][:_MOST_OUTSIDE_EACH] for name in angles]
    for box in filter(None, itertools.chain.from_iterable(itertools.zip_longest(*queues))):
        spots = (_at(area, box, angles[box.beside] + turn, 1, corners=True) for turn in _TURNS)
        if spot := next((spot for spot in spots if not any(_touch(spot, other) for other in placed.values())), None):
            placed[box.name] = spot


def _at(area: QSizeF, box: NodeBox, angle: float, reach: float, *, corners: bool = False) -> QRectF:
    x, y = math.cos(angle), math.sin(angle)
    if corners:  # a squarer curve, since that is where the room is
        reach /= (x**4 + y**4) ** 0.25
    room = (area - box.size) / 2
    return QRectF(QPointF(room.width() * (1 + reach * x), room.height() * (1 + reach * y)), box.size)


def _touch(one: QRectF, other: QRectF) -> bool:
    return one.adjusted(-_CLEARANCE, -_CLEARANCE, _CLEARANCE, _CLEARANCE).intersects(other)
