"""The list of memories, which keeps the person's choice and place while the rows change."""

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QHideEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from remory_desktop.memories.model import MemoryModel
from remory_desktop.memories.row import Row
from remory_desktop.memories.row_style import REVEAL_WIDTH, MemoryPainter, heading_height
from remory_desktop.widgets.row_painter import row_height

_Flag = QItemSelectionModel.SelectionFlag


class MemoryList(QTableView):
    """The list, as a table of one column, because a QListView visits every row to lay them out."""

    chosen = Signal()
    """`chosen_rows` may differ."""
    opened = Signal()
    """A row was clicked, and not to add it to others or to reveal its secret."""

    def __init__(self, model: MemoryModel, name: str) -> None:
        super().__init__()
        self._model = model
        self._chosen: dict[int, Row] = {}
        self._restoring = False
        self._top = self._into_top = self._total = self._current = 0
        self._headed: set[int] = set()
        self._from_current_on: list[str] = []
        self._awaited = ""
        self.setAccessibleName(name)
        self.painter = MemoryPainter(self, model)
        self.setModel(model)
        self.setItemDelegate(self.painter)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(row_height(self.fontMetrics()))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.verticalScrollBar().valueChanged.connect(self._report_view)
        model.about_to_load.connect(self._note_place)
        model.loaded.connect(self._restore_place)

    @property
    def chosen_rows(self) -> list[Row]:
        return [row for _, row in sorted(self._chosen.items())]

    def choose_when_loaded(self, memory_id: str) -> None:
        """Selects a memory that has just been made, if the next load has it."""
        self._awaited = memory_id
        self._model.refresh()

    def toggle_reveal(self, row: Row | None) -> None:
        self.painter.revealed = row.id if row and row.id != self.painter.revealed else None
        self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        row = self._model.row(self.rowAt(round(event.position().y())))
        if row and event.button() == Qt.MouseButton.LeftButton and self.chosen_rows == [row] and not event.modifiers():
            if row.concealed != row.text and event.position().x() > self.viewport().width() - REVEAL_WIDTH:
                self.toggle_reveal(row)
            else:
                self.opened.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.toggle_reveal(None)

    def keyboardSearch(self, search: str) -> None:
        """Does nothing, since Qt's search would ask for every row."""

    def moveCursor(self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        if action in (QTableView.CursorAction.MoveHome, QTableView.CursorAction.MoveEnd):
            modifiers |= Qt.KeyboardModifier.ControlModifier  # without it, a table moves along its row
        return super().moveCursor(action, modifiers)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._report_view()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.verticalHeader().setDefaultSectionSize(row_height(self.fontMetrics()))

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if self._restoring:
            return
        self.toggle_reveal(None)
        spans = self._selected_spans()
        known = self._chosen | dict(enumerate(self._model.rows, self._model.offset))
        self._chosen = {number: row for number, row in known.items() if any(number in span for span in spans)}
        # What has never been loaded must not look chosen, since no action would reach it.
        if sum(map(len, spans)) > max(len(self._chosen), 1):
            self._show_choice()
        self.chosen.emit()

    def _selected_spans(self) -> list[range]:
        selection = self.selectionModel().selection()
        return [range(each.top(), each.bottom() + 1) for each in map(selection.at, range(selection.size()))]

    def _report_view(self) -> None:
        if not self._restoring:
            top = max(self.rowAt(0), 0)
            rows = self.viewport().height() // self.verticalHeader().defaultSectionSize() + 2
            self._model.look_at(range(top, top + rows))

    def _make_room_for_headings(self) -> None:
        model, height = self._model, self.verticalHeader().defaultSectionSize()
        headed = set(filter(model.heading, range(model.offset, model.offset + len(model.rows))))
        for number in self._headed | headed:
            self.setRowHeight(number, height + heading_height(self.fontMetrics()) * (number in headed))
        self._headed = headed

    def _note_place(self) -> None:
        self._restoring = True
        self._top, self._total = max(self.rowAt(0), 0), self._model.total
        self._into_top = -self.rowViewportPosition(self._top) if self._total else 0
        self._current = max(self.currentIndex().row(), 0)
        later = self._model.rows[self._current - self._model.offset :] if self._model.row(self._current) else []
        self._from_current_on = [row.id for row in later]

    def _restore_place(self, is_new_source: bool) -> None:
        model = self._model
        self._make_room_for_headings()
        if is_new_source or not model.total:
            self._chosen, current, scroll = {}, 0, 0
        else:
            current, top = self._follow_choice(), min(max(self._top + (model.shift or 0), 0), model.total - 1)
            # At the very top, stay there, so that new memories come into view.
            scroll = (self._top or self._into_top) and self.verticalHeader().sectionPosition(top) + self._into_top
        if (awaited := model.number_of(self._awaited)) is not None:
            self._chosen, current = {}, awaited
        if not self._chosen and (row := model.row(current)):
            self._chosen = {current: row}
        self.selectionModel().setCurrentIndex(model.index(current), _Flag.NoUpdate)
        self._show_choice()
        self.updateGeometries()
        self.verticalScrollBar().setValue(scroll)
        if awaited is not None:
            self.scrollTo(model.index(current))
        self._awaited = ""
        self.viewport().update()
        self._restoring = False
        self.chosen.emit()
        self._report_view()

    def _follow_choice(self) -> int:
        """Returns the row to make current: the same memory, or the next if it has gone."""
        model, followed = self._model, {}
        shift = model.total - self._total if model.shift is None else model.shift

        def guess(number: int) -> int:
            return min(max(number + shift, 0), model.total - 1)

        for old, row in self._chosen.items():
            if (number := model.number_of(row.id)) is not None:
                followed[number] = model.row(number) or row
            elif not model.row(guess(old)):  # out of sight, and not known to have gone
                followed[guess(old)] = row
        had_choice, self._chosen = bool(self._chosen), followed
        survivors = (number for key in self._from_current_on if (number := model.number_of(key)) is not None)
        current = next(survivors, guess(self._current) if had_choice else min(self._current, model.total - 1))
        return current if current in followed or len(followed) != 1 else next(iter(followed))

    def _show_choice(self) -> None:
        spans = self._selected_spans()
        if sum(map(len, spans)) == len(self._chosen) and set().union(*spans) == self._chosen.keys():
            return
        selection = QItemSelection()
        for index in map(self._model.index, self._chosen):
            selection.select(index, index)
        was_restoring, self._restoring = self._restoring, True
        self.selectionModel().select(selection, _Flag.ClearAndSelect)
        self._restoring = was_restoring
