"""How a memory looks as a row of a list."""

import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import QCoreApplication, QObject, QRect, Qt
from PySide6.QtGui import QPainter, QTextLayout

from remory.operations.recall import Hit
from remory_desktop.memories.highlight import MATCH, matches, qt_matches, tinted
from remory_desktop.memories.scope_names import scope_name
from remory_desktop.memories.sources import EXCERPT_CHARACTERS, Row
from remory_desktop.widgets.row_painter import Index, RowPainter, paint_byline, paint_line
from remory_desktop.widgets.theme import Colours
from remory_desktop.wording import brief_time, kind_name, one_line

translate = QCoreApplication.translate

_LATEST_MATCH = 50
_LEAD_IN = 16


def matched_words(row: Row | None) -> Sequence[str]:
    return row.matched if isinstance(row, Hit) else ()


def is_pinned(row: Row) -> bool:
    return not isinstance(row, Hit) and row.status == "active" and row.priority < 2


def excerpt(row: Row) -> str:
    """Returns the part of the text to show, which starts late enough for the first match to be seen."""
    text = one_line(row.text if isinstance(row, Hit) else row.text[:EXCERPT_CHARACTERS])
    if title := one_line(row.title or ""):
        heading = re.match(rf"#+ {re.escape(title)} ", text)  # a note starts with its own
        text = f"{title}: {text[heading.end() if heading else 0 :]}"
    first = next((start for start, _ in matches(text, matched_words(row))), 0)
    # In bytes, since a Chinese character is as wide as two or three letters.
    if len(text[:first].encode()) > _LATEST_MATCH and len(text.encode()) > 2 * _LATEST_MATCH:
        start = max(first - _LEAD_IN, 0)
        text = f"…{text[max(text.find(' ', start, first) + 1, start) :]}"
    return text[:EXCERPT_CHARACTERS]


def byline(row: Row) -> str:
    who = row.speaker or (role_name(row.role) if row.role else kind_name(row.kind))
    parts = [who, brief_time(row.time), row.path, None if row.scope == "global" else scope_name(row.scope)]
    return " · ".join(one_line(part) for part in parts if part)


def role_name(role: str) -> str:
    return {"user": translate("rows", "You"), "assistant": translate("rows", "Assistant")}.get(role, role)


def topic_name(topic: str) -> str:
    """Returns a topic's name, translated if Remory found it by itself: those are stored in English."""
    return {
        "code": translate("topics", "code"),
        "testing": translate("topics", "testing"),
        "infrastructure": translate("topics", "infrastructure"),
        "data": translate("topics", "data"),
        "security": translate("topics", "security"),
        "tools": translate("topics", "tools"),
        "work": translate("topics", "work"),
        "family": translate("topics", "family"),
        "health": translate("topics", "health"),
        "food": translate("topics", "food"),
        "travel": translate("topics", "travel"),
        "home": translate("topics", "home"),
        "money": translate("topics", "money"),
        "learning": translate("topics", "learning"),
        "leisure": translate("topics", "leisure"),
        "pets": translate("topics", "pets"),
        "version control": translate("topics", "version control"),
    }.get(topic) or one_line(topic)


def flags(row: Row) -> dict[str, str]:
    """Returns the row's flags, such as Disputed, by the name of their colour."""
    disputed = {"warning": translate("rows", "Disputed")} if row.disputed else {}
    if isinstance(row, Hit) and row.stale:
        names = {
            "outdated": translate("rows", "Outdated"),
            "corrected": translate("rows", "Corrected"),
            "forgotten": translate("rows", "Note forgotten"),
        }
        return {"warning": names[row.stale]}
    return disputed | ({"info": translate("rows", "Pinned")} if is_pinned(row) else {})


class MemoryPainter(RowPainter):
    """Marks the words that a search matched, and puts the flags before the byline."""

    def __init__(self, parent: QObject, row_at: Callable[[int], Row | None]) -> None:
        super().__init__(parent)
        self._row_at = row_at

    def paint_content(self, painter: QPainter, room: QRect, index: Index, colours: Colours) -> None:
        if not (row := self._row_at(index.row())):
            _paint_placeholder(painter, room, colours)
            return
        lines, below = self.arrange(painter, room, excerpt(row))
        painter.setPen(colours.text)
        for place, line in lines:
            paint_line(painter, place, line, _marks(line, matched_words(row)))
        for colour, name in flags(row).items():
            chip = QRect(below.left(), below.top(), painter.fontMetrics().horizontalAdvance(name) + 10, below.height())
            painter.setPen(colours.outline)
            painter.setBrush(getattr(colours, colour))
            painter.drawRoundedRect(chip.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
            painter.setPen(colours.text)
            painter.drawText(chip, Qt.AlignmentFlag.AlignCenter, name)
            below.setLeft(chip.right() + 7)
        paint_byline(painter, below, byline(row), colours)


def _paint_placeholder(painter: QPainter, room: QRect, colours: Colours) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colours.line)
    for top, share in ((-14, 0.85), (6, 0.4)):
        painter.drawRoundedRect(room.left(), room.center().y() + top, round(room.width() * share), 9, 4, 4)


def _marks(text: str, words: Sequence[str]) -> list[QTextLayout.FormatRange]:
    marks = []
    for start, length in qt_matches(text, words):
        marks.append(mark := QTextLayout.FormatRange())
        mark.start, mark.length, mark.format = start, length, tinted(MATCH)
    return marks
