"""The Agents page, with a tab for each other part of this package."""

from PySide6.QtWidgets import QTabWidget

from remory_desktop.agents.activity import Activity
from remory_desktop.agents.capture import CaptureRules, CaptureSources
from remory_desktop.agents.connections import Connections
from remory_desktop.agents.imports import ImportOffers
from remory_desktop.agents.mutes import MutedList
from remory_desktop.agents.projects import ProjectsTab
from remory_desktop.page import Page, PageContext
from remory_desktop.widgets.cards import Heading, ScrollArea

_TABS = ("connections", "capture", "activity", "muted", "projects")


class AgentsPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.connections = Connections(context)
        self.sources = CaptureSources(context)
        self.rules = CaptureRules(context)
        self.imports = ImportOffers(context)
        self.activity = Activity(context)
        self.muted = MutedList(context)
        self.projects = ProjectsTab(context)
        importing = Heading(
            self.tr("Import"),
            self.tr("Earlier conversations, exports from ChatGPT or Claude.ai, notes and instruction files."),
            section=True,
        )
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName(self.tr("Agents"))
        self.tabs.addTab(ScrollArea(self.connections), self.tr("Connections"))
        self.tabs.addTab(ScrollArea(self.sources, self.rules, importing, self.imports), self.tr("Capture"))
        self.tabs.addTab(self.activity, self.tr("Activity"))
        self.tabs.addTab(self.muted, self.tr("Wrong here"))
        self.tabs.addTab(self.projects, self.tr("Projects"))
        self.column.addWidget(Heading(self.tr("Agents")))
        self.column.addWidget(self.tabs, 1)
        self.setFocusProxy(self.tabs)

    def show_subject(self, subject: str) -> None:
        self.tabs.setCurrentIndex(_TABS.index(subject))
