"""The projects, topics or paths to browse by."""

from typing import Literal

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QStackedWidget

from remory.operations.extraction import Topics
from remory.operations.vault import Stats
from remory_desktop.engine.session import Session
from remory_desktop.memories.path_tree import PathTree
from remory_desktop.memories.row import topic_name
from remory_desktop.memories.scope_names import scope_name
from remory_desktop.page import PageContext
from remory_desktop.widgets.lazy_list import Fetch, Item, LazyList
from remory_desktop.wording import one_line

Grouping = Literal["scope", "topic", "path"]
"""Each is also the name of a filter."""

# Counting goes through the whole vault.
_REFRESH_MS = 3000


def _scopes(session: Session) -> Fetch:
    def fetch(offset: int, limit: int) -> list[Item]:
        scopes = list(session.run(Stats()).by_scope)[offset : offset + limit]
        return [Item(scope, one_line(scope_name(scope)), "", scope) for scope in scopes]

    return fetch


def _topics(session: Session) -> Fetch:
    return lambda offset, limit: [
        Item(topic.name, topic_name(topic.name), "", topic.name)
        for topic in session.run(Topics(offset=offset, limit=limit)).topics
    ]


class Groups(QStackedWidget):
    changed = Signal()
    """`grouping` has loaded, or `chosen` differs."""

    def __init__(self, context: PageContext) -> None:
        super().__init__()
        self._session = context.session
        self.grouping: Grouping | None = None
        self.chosen: str | None = None
        self.has_loaded = False
        self.list = LazyList(self.tr("What to browse"), lines=0)
        self.tree = PathTree(context.session)
        self._refresh_soon = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._refresh_soon.timeout.connect(self._refresh)
        context.session.revised.connect(self._mark_stale)
        for view in (self.list, self.tree):
            self.addWidget(view)
            view.failed.connect(context.feedback.report)
            view.chosen.connect(self._report)
        self.list.loaded.connect(lambda: self._note_loaded(self.grouping != "path"))
        self.tree.loaded.connect(lambda: self._note_loaded(self.grouping == "path"))
        self.setMinimumWidth(self.fontMetrics().averageCharWidth() * 22)
        self.hide()

    def browse(self, grouping: Grouping | None) -> None:
        self.grouping, self.chosen, self.has_loaded = grouping, None, False
        self.hide()
        self.setCurrentWidget(self.tree if grouping == "path" else self.list)
        if grouping == "path":
            self.tree.refresh()
        elif grouping:
            self.list.load({"scope": _scopes, "topic": _topics}[grouping](self._session))

    def _mark_stale(self) -> None:
        if self.grouping and not self._refresh_soon.isActive():
            self._refresh_soon.start()

    def _refresh(self) -> None:
        if self.grouping and (page := self.parentWidget()) and not page.isVisible():
            self._refresh_soon.start()
        elif self.grouping:
            (self.tree if self.grouping == "path" else self.list).refresh()

    def _note_loaded(self, is_wanted: bool) -> None:
        if is_wanted and self.grouping:
            is_first, self.has_loaded = not self.has_loaded, True
            self._report(always=is_first)

    def _report(self, *, always: bool = False) -> None:
        if not self.has_loaded:
            return
        item = self.list.current
        chosen = self.tree.path if self.grouping == "path" else item.value if item else None
        self.setVisible(chosen is not None)
        if always or chosen != self.chosen:
            self.chosen = chosen
            self.changed.emit()
