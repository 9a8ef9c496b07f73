"""The sidebar and the pages of an open vault."""

from typing import TypeVar

from PySide6.QtGui import (
    QFocusEvent,
    QKeySequence,
    QResizeEvent,
    QShortcut,
    QShowEvent,
)
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from remory_desktop.agents.agents_page import AgentsPage
from remory_desktop.commands import Commands
from remory_desktop.demo.sandbox import is_demo
from remory_desktop.dreams.dreams_page import DreamsPage
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.first_run.guide import done_marker
from remory_desktop.graph.graph_page import GraphPage
from remory_desktop.home.home_page import HomePage
from remory_desktop.memories.forgotten_page import ForgottenPage
from remory_desktop.memories.memories_page import MemoriesPage
from remory_desktop.page import Page, PageContext
from remory_desktop.review.review_page import ReviewPage
from remory_desktop.settings.settings_page import SettingsPage
from remory_desktop.widgets.controls import SearchField
from remory_desktop.widgets.feedback import Feedback
from remory_desktop.window.notices import Notices
from remory_desktop.window.sidebar import Entry, Sidebar
from remory_desktop.wording import status_line

PageT = TypeVar("PageT", bound=Page)


class Workspace(QWidget):
    """The sidebar and the pages. All that shows stored text is its child, and is destroyed with it when the vault
    closes."""

    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session = session
        self._counting = Tasks(self)
        self.feedback = Feedback()
        self.notices = Notices(session, commands, self.feedback)
        self.pages: dict[str, Page] = {}
        self.entries: dict[str, Entry] = {}
        self.current = ""
        self._stack = QStackedWidget()
        self._sidebar = Sidebar()
        self.status = self._sidebar.status

        context = PageContext(session, commands, self.feedback)
        self.home = self._add_page("home", self.tr("Home"), HomePage(context))
        self.memories = self._add_page("memories", self.tr("Memories"), MemoriesPage(context))
        self.review = self._add_page("review", self.tr("Review"), ReviewPage(context))
        self.dreams = self._add_page("dreams", self.tr("Dreams"), DreamsPage(context))
        self.graph = self._add_page("graph", self.tr("Graph"), GraphPage(context))
        self.forgotten = self._add_page("forgotten", self.tr("Forgotten"), ForgottenPage(context))
        self.agents = self._add_page("agents", self.tr("Agents"), AgentsPage(context))
        self.settings = self._add_page("settings", self.tr("Settings"), SettingsPage(context))

        self.get_started = Entry(self.tr("Get started"), "start")
        self.get_started.clicked.connect(commands.first_run.trigger)
        self._sidebar.bottom.addWidget(self.get_started)
        lock = Entry(self.tr("&Lock"), "lock")
        lock.clicked.connect(commands.lock.trigger)
        self._sidebar.bottom.addWidget(lock)
        content = QVBoxLayout()
        content.setContentsMargins(16, 14, 16, 14)
        content.setSpacing(0)
        content.addWidget(self.notices)
        content.addWidget(self._stack, 1)
        content.addWidget(self.feedback)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addWidget(self._sidebar)
        row.addLayout(content, 1)

        QShortcut(QKeySequence("Ctrl+F"), self).activated.connect(self.search)
        self.go("home")
        session.changed.connect(self._show_status)
        session.changed.connect(self._count)
        session.activity.changed.connect(self._show_status)
        self._show_status()

    def go(self, name: str, subject: str = "") -> None:
        if name != self.current:
            self.feedback.withdraw()
        page, self.current = self.pages[name], name
        self._stack.setCurrentWidget(page)
        for each, entry in self.entries.items():
            entry.setChecked(each == name)
        page.setFocus()
        if subject:
            page.show_subject(subject)

    def search(self) -> None:
        """Goes to the search field of the page, or to that of Memories if it has none."""
        page = self.pages[self.current]
        if not (field := next((each for each in page.findChildren(SearchField) if each.isVisibleTo(page)), None)):
            self.go("memories")
            field = self.memories.search
        field.setFocus()
        field.selectAll()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._sidebar.fit_to(self.width())

    def focusInEvent(self, event: QFocusEvent) -> None:
        # With a focus proxy, Tab would skip everything that comes before the page.
        self.pages[self.current].setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self.get_started.setVisible(not (done_marker(self._session.home).exists() or is_demo(self._session.home)))
        self._count()

    def _add_page(self, name: str, title: str, page: PageT) -> PageT:
        """Adds a page and its sidebar entry. `name` is also that of its icon."""
        self.pages[name] = page
        number = self._stack.addWidget(page) + 1
        page.setAccessibleName(title)
        self.entries[name] = entry = Entry(title, name)
        entry.setCheckable(True)
        entry.clicked.connect(lambda: self.go(name))
        self._sidebar.top.addWidget(entry)
        QShortcut(QKeySequence(f"Ctrl+{number}"), self).activated.connect(entry.click)
        return page

    def _show_status(self) -> None:
        self.status.setText(status_line(self._session.snapshot, self._session.activity.work))

    def _count(self) -> None:
        if self.isVisible() and self._session.snapshot.status:
            session, counters = self._session, {name: page.count for name, page in self.pages.items()}
            self._counting.replace(
                lambda: {name: count(session) for name, count in counters.items()},
                self._show_counts,
                self.feedback.report,
            )

    def _show_counts(self, counts: dict[str, int]) -> None:
        for name, count in counts.items():
            self.entries[name].show_count(count)
