"""A list of memories beside the chosen one, kept up to date."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QMenu, QSplitter, QStackedWidget

from remory.errors import RemoryError
from remory_desktop.engine.snapshot import Snapshot
from remory_desktop.error_text import error_message
from remory_desktop.memories.actions import Actions
from remory_desktop.memories.detail import MemoryDetail
from remory_desktop.memories.list_view import MemoryList
from remory_desktop.memories.model import MemoryModel
from remory_desktop.page import PageContext
from remory_desktop.widgets.controls import Button
from remory_desktop.widgets.empty_state import EmptyState

_REFRESH_MS = 250


class Browser(QStackedWidget):
    emptied = Signal()
    """There are no rows: the page should explain that on `empty_state`."""

    def __init__(self, context: PageContext, name: str) -> None:
        super().__init__()
        self._actions = actions = Actions(context, self)
        self.model = MemoryModel(self)
        self.list = MemoryList(self.model, name)
        self.detail = MemoryDetail(context.session, actions)
        self.several = EmptyState("memories")
        self.merge = Button(self.tr("&Merge…"), icon="merge")
        self.forget_all = Button(self.tr("&Forget them"), icon="forgotten")
        self.bring_all_back = Button(self.tr("&Bring them back"), icon="bring-back")
        self.empty_state = EmptyState("memories")
        self.retry = Button(self.tr("&Try again"))
        self._lay_out()

        self._is_stale = False
        self._questions = 0
        self._refresh_soon = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._refresh_soon.timeout.connect(self._refresh)
        context.session.revised.connect(self._mark_stale)
        context.session.changed.connect(self._notice_disputes)
        self.retry.clicked.connect(self._mark_stale)
        self.list.chosen.connect(self._show_chosen)
        self.list.doubleClicked.connect(self._edit)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._show_menu)
        self.model.loaded.connect(self._show_rows)
        self.model.failed.connect(self._show_failure)
        self.merge.clicked.connect(self._merge)
        self.detail.merge_wanted.connect(self._merge)
        self.forget_all.clicked.connect(self._forget)
        self.bring_all_back.clicked.connect(lambda: actions.bring_back([row.id for row in self.list.chosen_rows]))
        actions.merged.connect(self.list.choose_when_loaded)
        actions.erased.connect(self.detail.refresh)
        self._bind(QKeySequence(QKeySequence.StandardKey.Delete), self._forget)
        self._bind(QKeySequence("F2"), self._edit)
        self._bind(QKeySequence("Ctrl+P"), self._pin)
        self._bind(QKeySequence(QKeySequence.StandardKey.Back), self.detail.back.click)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _lay_out(self) -> None:
        for button in (self.merge, self.forget_all, self.bring_all_back):
            self.several.add_button(button)
        self.empty_state.add_button(self.retry)
        self.retry.hide()
        self._side = QStackedWidget()
        self._side.addWidget(self.detail)
        self._side.addWidget(self.several)
        self._panes = QSplitter()
        self._panes.setChildrenCollapsible(False)
        self._panes.addWidget(self.list)
        self._panes.addWidget(self._side)
        self._panes.setSizes([900, 1100])
        self.addWidget(self._panes)
        self.addWidget(self.empty_state)

    def _bind(self, keys: QKeySequence, action: Callable[[], object]) -> None:
        shortcut = QShortcut(keys, self._panes)
        shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        shortcut.setAutoRepeat(False)
        shortcut.activated.connect(action)

    def _active_ids(self) -> list[str]:
        """Returns the memories that a key acts on. The detail may still be showing the row before."""
        rows, wanted, shown = self.list.chosen_rows, self.detail.wanted_id, self.detail.memory
        if len(rows) == 1 and wanted != rows[0].id:
            rows = [shown] if shown and shown.id == wanted else []
        return [row.id for row in rows if row.status == "active"]

    def _forget(self) -> None:
        self._actions.forget(self._active_ids())

    def _edit(self) -> None:
        if len(ids := self._active_ids()) == 1:
            self._actions.edit(ids[0])

    def _pin(self) -> None:
        if self.detail.memory and self._active_ids() == [self.detail.memory.id]:
            self.detail.pin.click()

    def _merge(self) -> None:
        self._actions.merge(self.list.chosen_rows)

    def _show_menu(self, place: QPoint) -> None:
        """Builds the context menu from the buttons that are on offer, and shows it."""
        detail, menu = self.detail, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        offered: list[QAbstractButton] = [detail.edit, detail.pin, detail.copy, detail.forget, detail.bring_back]
        for button in (*offered, detail.erase, self.merge, self.forget_all, self.bring_all_back):
            if button.isVisible():
                menu.addAction(button.text().strip() or button.accessibleName()).triggered.connect(button.click)
        menu.popup(self.list.viewport().mapToGlobal(place))

    def _notice_disputes(self, snapshot: Snapshot) -> None:
        if snapshot.status and snapshot.status.questions != self._questions:
            self._questions = snapshot.status.questions
            self._mark_stale()

    def _mark_stale(self) -> None:
        self._is_stale = True
        # Restarting the timer would put the refresh off for as long as an import runs.
        if not self._refresh_soon.isActive():
            self._refresh_soon.start()

    def _refresh(self) -> None:
        if not (self._is_stale and self.isVisible()):
            return
        if self.model.busy:
            self._refresh_soon.start()
        else:
            self._is_stale = False
            self.model.refresh()

    def _show_chosen(self) -> None:
        rows = self.list.chosen_rows
        self.detail.show_row(rows[0] if len(rows) == 1 else None)
        self._side.setCurrentWidget(self.several if len(rows) > 1 else self.detail)
        self.several.heading.setText(self.tr("{count} memories chosen").format(count=len(rows)))
        are_active = all(row.status == "active" for row in rows)
        self.merge.setVisible(are_active)
        self.forget_all.setVisible(are_active)
        self.bring_all_back.setVisible(not are_active)

    def _show_rows(self) -> None:
        self.retry.hide()
        self.setCurrentWidget(self._panes if self.model.total else self.empty_state)
        if not self.model.total:
            self.emptied.emit()

    def _show_failure(self, error: RemoryError) -> None:
        self.empty_state.say("trouble", self.tr("The memories could not be loaded"), error_message(error))
        self.retry.show()
        self.setCurrentWidget(self.empty_state)
