"""The section that shows how a memory has changed."""

import itertools
from dataclasses import dataclass
from datetime import datetime

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout

from remory.operations.history import History, Version
from remory.operations.memories import Memory
from remory_desktop.engine.session import Session
from remory_desktop.memories.highlight import ADDED, REMOVED, MarkedText
from remory_desktop.memories.scope_names import scope_name
from remory_desktop.memories.section import Section
from remory_desktop.review.diff import DiffSpan, marked
from remory_desktop.widgets.cards import Card
from remory_desktop.widgets.controls import Button, Label
from remory_desktop.widgets.fitted_label import FittedLabel
from remory_desktop.wording import brief, full_time, kind_name, origin_name, reason_name

_AT_FIRST = 5
_MOST = 50
_COMPARED_CHARACTERS = 1500
_AROUND_CHARACTERS = 80
_VALUE_CHARACTERS = 60


@dataclass(frozen=True)
class Step:
    version: Version
    before: Memory | None
    wordings: tuple[list[DiffSpan], list[DiffSpan]] | None


def _shared_start(one: str, other: str) -> int:
    differing = (place for place, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(one), len(other)))


def compared(old: str, new: str) -> tuple[list[DiffSpan], list[DiffSpan]]:
    """Returns both texts with their differences marked. Of long texts, only the part around the change is kept."""
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    start, spare = max(head - _AROUND_CHARACTERS, 0), max(tail - _AROUND_CHARACTERS, 0)

    def part(text: str) -> str:
        end = min(len(text) - spare, start + _COMPARED_CHARACTERS)
        return f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}"

    return marked(part(old), [part(new)]), marked(part(new), [part(old)])


class Versions(Section):
    restore_wanted = Signal(Memory)

    def __init__(self, session: Session) -> None:
        super().__init__(session, self.tr("Versions"))
        self._unabridged: str | None = None

    def fetch(self, memory: Memory) -> tuple[list[Step], int]:
        count = _MOST if memory.id == self._unabridged else _AT_FIRST
        history = self.session.run(History(id=memory.id, limit=count + 1))
        steps = []
        for version, earlier in itertools.zip_longest(history.versions, history.versions[1:]):
            before = earlier.memory if earlier else None
            reworded = before and "text" in version.changed
            steps.append(
                Step(version, before, compared(before.text, version.memory.text) if before and reworded else None)
            )
        return steps[:count], history.total

    def fill(self, found: tuple[list[Step], int]) -> None:
        steps, total = found
        if total == 1:
            self.add_note(self.tr("Unchanged since it was stored."))
            return
        for step in steps:
            self._add_step(step)
        if total > len(steps) == _AT_FIRST:
            more = Button(self.tr("Show earlier versions"), role="link")
            more.clicked.connect(self._show_more)
            self.body.addWidget(more)
        elif total > len(steps):
            self.add_note(self.tr("And {count} more.").format(count=total - len(steps)))

    def _show_more(self) -> None:
        self._unabridged = self.memory.id if self.memory else None
        self.reload()

    def _add_step(self, step: Step) -> None:
        version, before, card = step.version, step.before, Card(padded=True)
        card.column.setContentsMargins(10, 8, 10, 8)
        card.column.setSpacing(4)
        self.body.addWidget(card)
        card.column.addWidget(
            Label(f"{origin_name(version.actor)} · {full_time(version.time)}", role="muted", wrap=True)
        )
        if before is None:
            card.column.addWidget(Label(self.tr("First stored")))
            return
        sides = ((self.tr("Before"), REMOVED), (self.tr("After"), ADDED))
        for pieces, (name, colour) in zip(step.wordings or (), sides, strict=False):
            text = MarkedText(name, 12)
            card.column.addWidget(text)
            text.show_pieces(pieces, colour)
        for field, name in self._field_names().items():
            if field in version.changed:
                values = (self._value(memory, field) for memory in (before, version.memory))
                change = self.tr("{name}: {old} → {new}").format(name=name, old=next(values), new=next(values))
                card.column.addWidget(FittedLabel(change, wrap=True, selectable=True))
        if step.wordings and self.memory and self.memory.status == "active" and before.text != self.memory.text:
            restore, row = Button(self.tr("Restore the earlier text"), role="link"), QHBoxLayout()
            restore.clicked.connect(lambda: self.restore_wanted.emit(before))
            row.addStretch()
            row.addWidget(restore)
            card.column.addLayout(row)

    def _field_names(self) -> dict[str, str]:
        return {
            "reason": self.tr("Status"),
            "priority": self.tr("Priority"),
            "title": self.tr("Title"),
            "kind": self.tr("Kind"),
            "scope": self.tr("Project"),
            "topic": self.tr("Topic"),
            "path": self.tr("Path"),
            "tags": self.tr("Tags"),
            "keywords": self.tr("Keywords"),
            "cue": self.tr("Recall when"),
            "importance": self.tr("Importance"),
            "confidence": self.tr("Confidence"),
            "occurrences": self.tr("Times stated"),
            "time": self.tr("Time"),
            "expires": self.tr("Expires"),
        }

    def _value(self, memory: Memory, field: str) -> str:
        match field, getattr(memory, field):
            case "reason", reason:
                return reason_name(reason) if reason else self.tr("Active")
            case "priority", priority if priority <= 2:
                return self.tr("Pinned") if priority < 2 else self.tr("Ordinary")
            case "scope", scope:
                return scope_name(scope)
            case "kind", kind:
                return kind_name(kind)
            case _, float(share):
                return f"{share:.0%}"
            case _, datetime() as moment:
                return full_time(moment)
            case _, value:
                return (
                    brief(", ".join(value) if isinstance(value, list) else str(value or ""), _VALUE_CHARACTERS) or "—"
                )
        raise AssertionError(field)
