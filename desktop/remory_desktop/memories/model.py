"""A list of memories of any length. It holds only the rows around those in view, and loads them in the background."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, Qt, Signal

from remory.errors import RemoryError
from remory_desktop.engine.tasks import Tasks
from remory_desktop.memories.row import Row
from remory_desktop.memories.sources import RowPage, Source
from remory_desktop.widgets.row_painter import Index

HELD_ROWS = 200
_ROWS_ABOVE = 80
_ROWS_IN_RESERVE = 30
_CHASES = 3
_ROOT = QModelIndex()


class MemoryModel(QAbstractListModel):
    about_to_load = Signal()
    loaded = Signal(bool)
    """True if the rows come from a new source, false if they are the same list brought up to date."""
    failed = Signal(RemoryError)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: Sequence[Row] = []
        self.offset = 0
        self.total = 0
        self.notice: str | None = None
        self.shift: int | None = None
        """How far the last load pushed down the rows that were held. None if it holds none of them."""
        self._numbers: dict[str, int] = {}
        self._in_view = range(0)
        self._source: Source | None = None
        self._is_new_source = False
        self._tasks = Tasks(self)

    @property
    def busy(self) -> bool:
        return self._tasks.busy

    def load(self, source: Source) -> None:
        self._source, self._is_new_source = source, True
        self.refresh()

    def refresh(self) -> None:
        if source := self._source:
            in_view = range(0) if self._is_new_source else self._in_view
            # At the very top the view stays there, so that new memories come into it.
            followed = {row.id for row in map(self.row, in_view) if row} if in_view.start else set()
            offset, total = max(in_view.start - _ROWS_ABOVE, 0), self.total
            self._tasks.replace(lambda: _load_following(source, offset, total, followed), self._take, self.failed.emit)

    def look_at(self, numbers: range) -> None:
        self._in_view = numbers
        ends = max(numbers.start - _ROWS_IN_RESERVE, 0), min(numbers.stop + _ROWS_IN_RESERVE, self.total - 1)
        if self.total and not self.busy and not all(map(self.row, ends)):
            self.refresh()

    def row(self, number: int) -> Row | None:
        return self.rows[number - self.offset] if 0 <= number - self.offset < len(self.rows) else None

    def heading(self, number: int) -> str:
        """Returns the name of the date group that starts at a row, if one does."""
        row, above = self.row(number), self.row(number - 1)
        return row.group if row and (above.group != row.group if above else number == 0) else ""

    def number_of(self, memory_id: str) -> int | None:
        return self._numbers.get(memory_id)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.total

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if row := self.row(index.row()):
            if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
                return ": ".join(filter(None, [row.title, row.excerpt]))
            if role == Qt.ItemDataRole.AccessibleDescriptionRole:
                return " · ".join(filter(None, [self.tr("Pinned") * row.is_pinned, row.flag, row.byline]))
        return None

    def _take(self, page: RowPage) -> None:
        is_new_source, self._is_new_source = self._is_new_source, False
        self.about_to_load.emit()
        numbers = {row.id: number for number, row in enumerate(page.rows, page.offset)}
        kept = [(old, numbers[key]) for key, old in self._numbers.items() if key in numbers]
        old, new = min(kept, key=lambda pair: (pair[0] < self._in_view.start, pair[0]), default=(0, 0))
        self.shift = new - old if kept else None
        self.rows, self.offset, self.notice, self._numbers = page.rows, page.offset, page.notice, numbers
        self._resize(page.total)
        if self.rows:
            self.dataChanged.emit(self.index(self.offset), self.index(self.offset + len(self.rows) - 1))
        self.loaded.emit(is_new_source)

    def _resize(self, total: int) -> None:
        if total > self.total:
            self.beginInsertRows(_ROOT, self.total, total - 1)
            self.total = total
            self.endInsertRows()
        elif total < self.total:
            self.beginRemoveRows(_ROOT, total, self.total - 1)
            self.total = total
            self.endRemoveRows()


def _load_following(source: Source, offset: int, total: int, followed: set[str]) -> RowPage:
    """Loads the rows that hold the `followed` memories. An import may have pushed them far down, and goes on pushing
    while they are looked for."""
    page, pushed = source(offset, HELD_ROWS), 0
    for _ in range(_CHASES if followed else 0):
        if pushed == page.total - total or any(row.id in followed for row in page.rows):
            break
        pushed = page.total - total
        page = source(max(offset + pushed, 0), HELD_ROWS)
    return page
