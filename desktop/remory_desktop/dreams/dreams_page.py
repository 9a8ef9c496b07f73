"""The heading, which starts a dream, over the diaries and the insights."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget

from remory.operations.dream import Dream, ListDreams, Night, Nights
from remory_desktop.dreams.diaries import Diaries
from remory_desktop.dreams.insights import InsightList
from remory_desktop.page import Page, PageContext
from remory_desktop.widgets.cards import Heading
from remory_desktop.widgets.controls import Button
from remory_desktop.wording import full_time


class DreamsPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.heading = Heading(self.tr("Dreams"), " ")
        self.schedule = Button(self.tr("Change the schedule"), role="link")
        self.dream = Button(self.tr("&Dream now"), icon="dreams")
        for button in (self.schedule, self.dream):
            self.heading.row.addWidget(button, 0, Qt.AlignmentFlag.AlignVCenter)
        self.diaries, self.insights = Diaries(context), InsightList(context)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.diaries, self.tr("Diary"))
        self.tabs.addTab(self.insights, self.tr("Insights"))
        self.column.addWidget(self.heading)
        self.column.addWidget(self.tabs, 1)
        self.schedule.clicked.connect(lambda: self.commands.go("settings", "dream"))
        self.dream.clicked.connect(self._dream)
        # A dream that only proposes changes no memory, so the session does not call it a revision.
        self.session.changed.connect(self.mark_stale)

    def show_subject(self, subject: str) -> None:
        """Opens the diary of the dream with that batch, or the tab `insights`."""
        if subject == "insights":
            self.tabs.setCurrentWidget(self.insights)
        else:
            self.tabs.setCurrentWidget(self.diaries)
            self.diaries.show_subject(subject)

    def refresh(self) -> None:
        session = self.session
        self.read(lambda: session.run(ListDreams(limit=1)), self._show_state)

    def _show_state(self, nights: Nights) -> None:
        if any(night.state == "running" for night in nights.dreams):
            state = self.tr("Dreaming…")
            self.mark_stale()
        elif nights.next:
            state = self.tr("The next is due {time}.").format(time=full_time(nights.next))
        else:
            state = self.tr("Remory dreams only when you ask.")
        self.heading.explanation.setText(state)

    def _dream(self) -> None:
        def follow(night: Night) -> None:
            self.show_subject(night.batch)
            self.refresh()

        if not self.writes.busy:
            self.write(Dream(), follow)
