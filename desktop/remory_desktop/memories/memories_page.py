"""Searching and browsing the active memories."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSplitter, QTabBar

from remory.base.unicode import well_formed
from remory.operations.conversations import ListConversations
from remory_desktop.error_text import localised
from remory_desktop.memories.browser import TYPING_PAUSE_MS, Browser
from remory_desktop.memories.drag_and_drop import Importer, local_paths
from remory_desktop.memories.filters import Filters
from remory_desktop.memories.groups import Grouping, Groups
from remory_desktop.memories.sources import RowPage, listing, search, single_memory
from remory_desktop.page import Page, PageContext
from remory_desktop.widgets.controls import Button, Label, SearchField
from remory_desktop.widgets.empty_state import EmptyState
from remory_desktop.widgets.fitted_label import FittedLabel

_CONVERSATIONS = 1
_GROUPS_BESIDE_CHARACTERS = 100
_GROUPINGS: tuple[Grouping | None, ...] = (None, None, "scope", "topic", "path")


class MemoriesPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._query = ""
        self._memory: str | None = None
        """Shown alone, until a search, a tab or Esc."""
        self.search = SearchField(self.tr("Search your memories"))
        self.filter = Button(self.tr("F&ilter"), icon="filter")
        self.importing = Button(self.tr("Im&port"), icon="import")
        self.add = Button(self.tr("&Add"), role="primary", icon="add")
        self.filters = Filters(context)
        self.tabs = QTabBar()
        self.caption = FittedLabel(role="muted")
        self.show_all = Button(self.tr("Show all"), role="link")
        self.see_conversations = Button(self.tr("Read your conversations"))
        self.notice = Label(role="muted", wrap=True)
        self.groups = Groups(context)
        self.browser = Browser(context, self.tr("Memories"))
        self.importer = Importer(context)
        advice = self.tr("PDF, Word, HTML or EPUB documents, notes, or exported chats. A folder or a ZIP will do.")
        self.drop_zone = EmptyState("import", self.tr("Drop to import"), advice)
        self._lay_out()

        self._typing_pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._typing_pause.timeout.connect(self._search)
        self.search.textChanged.connect(lambda: self._typing_pause.start())
        self.add.clicked.connect(self.commands.add.trigger)
        menu = self.importer.menu(self)
        self.importing.clicked.connect(
            lambda: menu.popup(self.importing.mapToGlobal(self.importing.rect().bottomLeft()))
        )
        self.filter.toggled.connect(self._toggle_filters)
        self.filters.changed.connect(self._search)
        self.tabs.currentChanged.connect(self._browse)
        self.groups.changed.connect(self._load)
        self.show_all.clicked.connect(self._start_over)
        self.browser.model.loaded.connect(self._describe_rows)
        self.browser.emptied.connect(self._explain_emptiness)
        self.see_conversations.clicked.connect(lambda: self.tabs.setCurrentIndex(_CONVERSATIONS))
        self._load()

    def show_subject(self, subject: str) -> None:
        """Shows the memory with that id alone."""
        self._start_over()
        self._memory, self.browser.opens_at_once = subject, True
        self._load()

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_narrow = self.width() < _GROUPS_BESIDE_CHARACTERS * self.fontMetrics().averageCharWidth()
        self._panes.setOrientation(Qt.Orientation.Vertical if is_narrow else Qt.Orientation.Horizontal)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Handles the keys that the search field and the list have no use for."""
        if event.key() == Qt.Key.Key_Escape:
            if self.search.text():
                self.search.clear()
            else:
                self._start_over()
            self.search.setFocus()
        elif not (self.search.hasFocus() and self.browser.take_focus(event)):
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if local_paths(event.mimeData()):
            self.dragMoveEvent(event)
            self.drop_zone.setGeometry(self.rect())
            self.drop_zone.raise_()
            self.drop_zone.show()

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        # Were it accepted as a move, a file manager would delete the files.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.drop_zone.hide()

    def dropEvent(self, event: QDropEvent) -> None:
        self.drop_zone.hide()
        if paths := local_paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.importer.start(*paths)

    def _lay_out(self) -> None:
        self.filter.setCheckable(True)
        self.add.setAccessibleName(self.tr("Add a memory"))
        self.tabs.setAccessibleName(self.tr("Browse by"))
        self.tabs.setDrawBase(False)
        self.tabs.setExpanding(False)
        self.tabs.setUsesScrollButtons(False)
        for name in (
            self.tr("Memories"),
            self.tr("Conversations"),
            self.tr("Projects"),
            self.tr("Topics"),
            self.tr("Paths"),
        ):
            self.tabs.addTab(name)
        self.browser.empty_state.add_button(self.see_conversations)
        top, middle, panes = QHBoxLayout(), QHBoxLayout(), QSplitter()
        self._panes = panes
        top.addWidget(self.search, 1)
        for button in (self.filter, self.importing, self.add):
            top.addWidget(button)
        middle.addWidget(self.tabs)
        middle.addStretch()
        middle.addWidget(self.caption)
        middle.addWidget(self.show_all)
        panes.setChildrenCollapsible(False)
        panes.addWidget(self.groups)
        panes.addWidget(self.browser)
        panes.setStretchFactor(1, 1)
        panes.setSizes([self.fontMetrics().averageCharWidth() * 30, 600])
        self.column.setSpacing(8)
        self.column.addLayout(top)
        self.column.addWidget(self.filters)
        self.column.addLayout(middle)
        self.column.addWidget(self.notice)
        self.column.addWidget(panes, 1)
        self.column.addWidget(self.importer)
        self.drop_zone.setParent(self)
        self.drop_zone.setProperty("role", "drop")
        self.drop_zone.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        for part in (self.filters, self.show_all, self.see_conversations, self.notice, self.drop_zone):
            part.hide()
        self.setAcceptDrops(True)
        self.search.setAcceptDrops(False)
        self.setFocusProxy(self.search)

    def _start_over(self) -> None:
        self.search.clear()
        self.filter.setChecked(False)
        self.tabs.setCurrentIndex(0)
        self._search()

    def _toggle_filters(self, is_open: bool) -> None:
        """Shows or hides the filters. Hiding resets them, since a filter that cannot be seen must not apply."""
        applied = self.filters.narrowing() or self.filters.ordering()
        self.filters.reset()
        self.filters.setVisible(is_open)
        if applied:
            self._search()

    def _browse(self, tab: int) -> None:
        self._memory = None
        self.groups.browse(_GROUPINGS[tab])
        self._load()

    def _search(self) -> None:
        self._typing_pause.stop()
        self._query, self._memory = well_formed(self.search.text()).strip(), None
        self._load()

    def _load(self) -> None:
        model, grouping = self.browser.model, self.groups.grouping
        self.browser.setContentsMargins(6 if self.groups.chosen else 0, 0, 0, 0)
        self.filters.order.setEnabled(not self._query)
        self.filters.scope.setEnabled(grouping != "scope")
        are_conversations = self.tabs.currentIndex() == _CONVERSATIONS
        self.filters.kind.setEnabled(not are_conversations)
        criteria = dict(self.filters.narrowing())
        if grouping:
            criteria[grouping] = self.groups.chosen
        criteria |= {"kind": "message"} if are_conversations else {}
        if self._memory:
            model.load(single_memory(self.session, self._memory))
        elif grouping and self.groups.chosen is None:
            if self.groups.has_loaded:
                model.load(lambda offset, limit: RowPage(0, [], 0))
        elif self._query:
            model.load(search(self.session, self._query, criteria))
        else:
            ordering = self.filters.ordering()
            usual = (
                {"order": "newest"} if are_conversations else {"conversations": bool(grouping or "pinned" in ordering)}
            )
            model.load(listing(self.session, {**criteria, **usual, **ordering}))

    def _describe_rows(self) -> None:
        model = self.browser.model
        if self._query:
            caption = self.tr("Best matches first")
        else:
            caption = (
                self.tr("{count} items").format(count=f"{model.total:,}") if model.total > 1 else self.tr("1 item")
            )
        self.caption.setText(caption if model.total else "")
        self.show_all.setVisible(bool(self._memory))
        # The window's own banner says when there is no search model.
        has_banner = any(notice.code == "no_embedder" for notice in self.session.snapshot.notices)
        self.notice.setText("" if has_banner else localised(model.notice or ""))
        self.notice.setVisible(bool(self.notice.text()))

    def _explain_emptiness(self) -> None:
        say, grouping = self.browser.empty_state.say, self.groups.grouping
        is_filtered = bool(self.filters.narrowing() or self.filters.ordering())
        self.see_conversations.hide()
        self.reads.cancel()
        if grouping == "topic" and not self.groups.chosen:
            advice = self.tr("Remory files memories under topics as it reads them. You can also give one with Edit.")
            say("memories", self.tr("No topics yet"), advice)
        elif grouping == "path" and not self.groups.chosen:
            advice = self.tr("A path, such as deploy/steps, files a memory in a tree. Give one with Edit.")
            say("memories", self.tr("No paths yet"), advice)
        elif self.tabs.currentIndex() == _CONVERSATIONS and not (self._query or is_filtered):
            advice = self.tr("Turn on capture under Agents, or drop an export of ChatGPT or Claude here.")
            say("memories", self.tr("No conversations yet"), advice)
        elif is_filtered or (self._query and self.tabs.currentIndex()):
            say("search", self.tr("Nothing found here"), self.tr("Look under Memories, or with fewer filters."))
        elif self._query:
            advice = self.tr("Try other words, or a whole sentence. Forgotten memories are not searched.")
            say("search", self.tr("Nothing found"), advice)
        else:
            advice = self.tr(
                "What your agents remember appears here as they work. You can also add a memory yourself, or drop "
                "notes here to import them."
            )
            say("memories", self.tr("No memories yet"), advice)
            stored = ListConversations(limit=1)
            self.read(
                lambda: self.session.run(stored), lambda found: self.see_conversations.setVisible(bool(found.total))
            )
