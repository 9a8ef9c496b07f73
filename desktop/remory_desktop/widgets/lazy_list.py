"""A list of any length, loaded in the background as far as it is scrolled."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, Qt, Signal
from PySide6.QtWidgets import QListView

from remory.errors import RemoryError
from remory_desktop.engine.tasks import Tasks
from remory_desktop.widgets.row_painter import Index, RowPainter

_PAGE_ROWS = 100
_ROWS_A_CALL = 1000
_ROOT = QModelIndex()


@dataclass(frozen=True)
class Item:
    key: str
    text: str
    byline: str
    value: Any = None


Fetch = Callable[[int, int], list[Item]]
"""Takes an offset and a limit, and blocks. Fewer items than the limit end the list."""


class _Items(QAbstractListModel):
    wanted_more = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.items: list[Item] = []
        self.has_more = False

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return self.items[index.row()].text
        return self.items[index.row()].byline if role == Qt.ItemDataRole.AccessibleDescriptionRole else None

    def canFetchMore(self, parent: Index = _ROOT) -> bool:
        return self.has_more

    def fetchMore(self, parent: Index = _ROOT) -> None:
        self.wanted_more.emit()


class LazyList(QListView):
    chosen = Signal()
    """`current` may differ."""
    loaded = Signal()
    failed = Signal(RemoryError)

    def __init__(self, name: str, *, lines: int = 2) -> None:
        super().__init__()
        self._model = _Items(self)
        self._tasks = Tasks(self)
        self._fetch: Fetch = lambda offset, limit: []
        self.setAccessibleName(name)
        self.setModel(self._model)
        self.setItemDelegate(RowPainter(self, lines))
        self.setUniformItemSizes(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self._model.wanted_more.connect(self._load_more)

    @property
    def items(self) -> list[Item]:
        return self._model.items

    @property
    def current(self) -> Item | None:
        return self.items[index.row()] if (index := self.currentIndex()).isValid() else None

    def load(self, fetch: Fetch) -> None:
        self._fetch = fetch
        self._reload(_PAGE_ROWS, keep_place=False)

    def refresh(self) -> None:
        """Reloads the list, and keeps the chosen item and the scroll position."""
        if not self._tasks.busy:
            self._reload(max(len(self.items), _PAGE_ROWS), keep_place=True)

    def choose(self, key: str) -> bool:
        row = next((row for row, item in enumerate(self.items) if item.key == key), None)
        if row is not None:
            self.setCurrentIndex(self._model.index(row))
        return row is not None

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.chosen.emit()

    def _reload(self, count: int, *, keep_place: bool) -> None:
        fetch = self._fetch

        def work() -> list[Item]:
            offsets = range(0, count, _ROWS_A_CALL)
            return [item for offset in offsets for item in fetch(offset, min(count - offset, _ROWS_A_CALL))]

        self._tasks.replace(work, lambda items: self._take(items, count, keep_place), self.failed.emit)

    def _take(self, items: list[Item], asked: int, keep_place: bool) -> None:
        self._model.has_more = len(items) >= asked
        if items != self.items or not keep_place:
            before, row, scroll = self.current, self.currentIndex().row(), self.verticalScrollBar().value()
            self._model.beginResetModel()
            self._model.items = list({item.key: item for item in items}.values())
            self._model.endResetModel()
            if not (keep_place and before and self.choose(before.key)):
                self.setCurrentIndex(self._model.index(min(max(row, 0), len(self.items) - 1) if keep_place else 0))
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scroll if keep_place else 0)
            if not items:
                self.chosen.emit()
        self.loaded.emit()

    def _load_more(self) -> None:
        if not self._tasks.busy:
            fetch, offset = self._fetch, len(self.items)
            self._tasks.submit(lambda: fetch(offset, _PAGE_ROWS), self._append, self.failed.emit)

    def _append(self, items: list[Item]) -> None:
        self._model.has_more = len(items) >= _PAGE_ROWS
        known = {item.key for item in self.items}
        if fresh := [item for item in items if item.key not in known]:
            self._model.beginInsertRows(_ROOT, len(self.items), len(self.items) + len(fresh) - 1)
            self.items.extend(fresh)
            self._model.endInsertRows()
