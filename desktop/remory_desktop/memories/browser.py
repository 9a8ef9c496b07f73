"""A list of memories beside the chosen one, kept up to date."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QMenu, QSplitter, QStackedWidget

from remory.errors import RemoryError
from remory_desktop.engine.snapshot import Snapshot
from remory_desktop.error_text import error_message
from remory_desktop.memories.actions import Actions, Target
from remory_desktop.memories.detail import MemoryDetail
from remory_desktop.memories.list_view import MemoryList
from remory_desktop.memories.model import MemoryModel
from remory_desktop.page import PageContext
from remory_desktop.widgets.controls import Button, is_enter
from remory_desktop.widgets.empty_state import EmptyState

TYPING_PAUSE_MS = 150
_REFRESH_MS = 250
_TWO_PANES_CHARACTERS = 100


class Browser(QStackedWidget):
    """Where there is no room for both, it shows the list, and in its place the memory that is opened."""

    emptied = Signal()
    """There are no rows: the page should explain that on `empty_state`."""

    def __init__(self, context: PageContext, name: str) -> None:
        super().__init__()
        self._is_reading = False
        self.opens_at_once = False
        """Whether the first row of the next source is opened unasked."""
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
        self.list.opened.connect(lambda: self.read(True, focus=False))
        self.list.doubleClicked.connect(self._edit)
        self.detail.left.connect(lambda: self.read(False))
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._show_menu)
        self.model.loaded.connect(self._show_rows)
        self.model.failed.connect(self._show_failure)
        self.merge.clicked.connect(self._merge)
        self.detail.merge_wanted.connect(self._merge)
        self.forget_all.clicked.connect(self._forget)
        self.bring_all_back.clicked.connect(lambda: actions.bring_back(self._targets(active=False)))
        actions.merged.connect(self.list.choose_when_loaded)
        actions.erased.connect(self.detail.refresh)
        self._bind(QKeySequence(QKeySequence.StandardKey.Delete), self._forget)
        self._bind(QKeySequence("F2"), self._edit)
        self._bind(QKeySequence("Ctrl+P"), self._pin)
        self._bind(QKeySequence("Ctrl+R"), self._reveal)
        self._bind(QKeySequence(QKeySequence.StandardKey.Back), self.detail.back.click)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def read(self, is_reading: bool, *, focus: bool = True) -> None:
        """Goes to the chosen memory, or back to the list."""
        self._is_reading = is_reading
        self._show_panes()
        if focus or not self.list.isVisible():
            (self.detail.reader if is_reading else self.list).setFocus()

    def take_focus(self, event: QKeyEvent) -> bool:
        """Moves to the list if the key is one that leads there from a search field."""
        if leads_here := event.key() == Qt.Key.Key_Down or is_enter(event):
            self.read(False, focus=self.currentWidget() is self._panes)
        return leads_here

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event) and self.list.hasFocus():
            self.read(True)
        elif event.key() == Qt.Key.Key_Escape and self.detail.isAncestorOf(self.focusWidget()):
            self.read(False)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_panes()

    def minimumSizeHint(self) -> QSize:
        return QSize(self.detail.minimumSizeHint().width(), super().minimumSizeHint().height())

    def _show_panes(self) -> None:
        is_narrow = self.width() < _TWO_PANES_CHARACTERS * self.fontMetrics().averageCharWidth()
        are_several = len(self.list.chosen_rows) > 1
        self._panes.setOrientation(Qt.Orientation.Vertical if is_narrow else Qt.Orientation.Horizontal)
        self.list.setVisible(not (is_narrow and self._is_reading) or are_several)
        self._side.setVisible(not is_narrow or self._is_reading or are_several)
        self.detail.stand_alone(is_narrow)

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
        self._panes.setSizes([800, 1200])
        self.addWidget(self._panes)
        self.addWidget(self.empty_state)

    def _bind(self, keys: QKeySequence, action: Callable[[], object]) -> None:
        shortcut = QShortcut(keys, self._panes)
        shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        shortcut.setAutoRepeat(False)
        shortcut.activated.connect(action)

    def _targets(self, *, active: bool = True) -> list[Target]:
        """Returns what a key acts on. The detail may still be showing the row before."""
        if self.detail.is_visiting:
            target, memory = self.detail.target, self.detail.memory
            return [target] if target and memory and (memory.status == "active") == active else []
        return [Target(row.id, row.has_parts) for row in self.list.chosen_rows if (row.status == "active") == active]

    def _forget(self) -> None:
        self._actions.forget(self._targets())

    def _edit(self) -> None:
        if len(self._targets()) == 1 and self.detail.wanted_id:
            self._actions.edit(self.detail.wanted_id)

    def _pin(self) -> None:
        if len(self._targets()) == 1 and self.detail.target:
            self.detail.pin.click()

    def _reveal(self) -> None:
        if self.detail.reveal.isVisible():
            self.detail.reveal.click()
        elif len(rows := self.list.chosen_rows) == 1:
            self.list.toggle_reveal(rows[0])

    def _merge(self) -> None:
        self._actions.merge(self.list.chosen_rows)

    def _show_menu(self, place: QPoint) -> None:
        """Builds the context menu from the buttons that are on offer, and shows it."""
        detail, menu = self.detail, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        is_one = len(self.list.chosen_rows) == 1
        of_one = [detail.edit, detail.pin, detail.copy, detail.original, detail.forget, detail.bring_back]
        for button in of_one if is_one else [self.merge, self.forget_all, self.bring_all_back]:
            if not button.isHidden():
                menu.addAction(button.text().strip() or button.accessibleName()).triggered.connect(button.click)
        menu.addActions([detail.erase] * is_one)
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
        self._show_panes()

    def _show_rows(self, is_new_source: bool) -> None:
        if is_new_source:
            self._is_reading, self.opens_at_once = self.opens_at_once, False
            self._show_panes()
        self.retry.hide()
        self.setCurrentWidget(self._panes if self.model.total else self.empty_state)
        if not self.model.total:
            self.emptied.emit()

    def _show_failure(self, error: RemoryError) -> None:
        self.empty_state.say("trouble", self.tr("The memories could not be loaded"), error_message(error))
        self.retry.show()
        self.setCurrentWidget(self.empty_state)
