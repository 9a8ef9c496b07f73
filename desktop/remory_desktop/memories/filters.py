"""The row of choices that narrows a list or a search."""

from collections.abc import Callable, Iterable
from typing import get_args

from PySide6.QtCore import QDate, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from remory.operations.fields import Kind
from remory.operations.vault import Statistics, Stats
from remory_desktop.engine.tasks import Tasks
from remory_desktop.memories.scope_names import scope_name
from remory_desktop.memories.sources import Criteria
from remory_desktop.page import PageContext
from remory_desktop.widgets.controls import ComboBox
from remory_desktop.wording import kind_name, one_line


class Filters(QWidget):
    changed = Signal()

    def __init__(self, context: PageContext) -> None:
        super().__init__()
        self._context = context
        self._tasks = Tasks(self)
        kinds = {kind_name(kind): kind for kind in get_args(Kind)}
        self.kind = ComboBox(self.tr("Kind"), {self.tr("Any kind"): None, **kinds})
        self.scope = ComboBox(self.tr("Project"), {self.tr("Any project"): None})
        self.tag = ComboBox(self.tr("Tag"), {self.tr("Any tag"): None})
        periods = {
            self.tr("Today"): 1,
            self.tr("Last 7 days"): 7,
            self.tr("Last 30 days"): 30,
            self.tr("Last 12 months"): 365,
        }
        self.days = ComboBox(self.tr("Time"), {self.tr("Any time"): None, **periods})
        self.order = ComboBox(
            self.tr("Order"),
            {
                self.tr("Latest added"): None,
                self.tr("Newest first"): "newest",
                self.tr("Oldest first"): "oldest",
                self.tr("Most important"): "importance",
                self.tr("Only pinned"): "pinned",
            },
        )
        self._choices = (self.kind, self.scope, self.tag, self.days, self.order)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for choice in self._choices:
            choice.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            choice.activated.connect(self.changed)
            row.addWidget(choice, 1)

    def narrowing(self) -> Criteria:
        """Returns the filters that apply to a search as well as to a list."""
        days = self.days.currentData()
        chosen = {
            "kind": self.kind.currentData(),
            "scope": self.scope.currentData(),
            "tag": self.tag.currentData(),
            "since": days and QDate.currentDate().addDays(1 - days).toString(Qt.DateFormat.ISODate),
        }
        return {name: value for name, value in chosen.items() if value}

    def ordering(self) -> Criteria:
        order = self.order.currentData()
        return {"pinned": True} if order == "pinned" else {"order": order} if order else {}

    def reset(self) -> None:
        for choice in self._choices:
            choice.setCurrentIndex(0)

    def showEvent(self, event: QShowEvent) -> None:
        self._tasks.replace(lambda: self._context.session.run(Stats()), self._offer, self._context.feedback.report)

    def _offer(self, counted: Statistics) -> None:
        _extend(self.scope, counted.by_scope, scope_name)
        _extend(self.tag, counted.top_tags)


def _extend(choice: ComboBox, values: Iterable[str], name_of: Callable[[str], str] = str) -> None:
    """Replaces the choices after the first, and keeps the chosen one."""
    chosen = choice.currentData()
    while choice.count() > 1:
        choice.removeItem(1)
    for value in dict.fromkeys(filter(None, [*values, chosen])):
        choice.addItem(one_line(name_of(value)), value)
    choice.setCurrentIndex(max(choice.findData(chosen), 0) if chosen else 0)
