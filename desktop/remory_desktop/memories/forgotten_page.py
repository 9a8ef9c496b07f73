"""Memories that agents no longer recall, to bring back or to erase."""

from PySide6.QtGui import QFocusEvent

from remory_desktop.memories.browser import Browser
from remory_desktop.memories.sources import listing
from remory_desktop.page import Page, PageContext
from remory_desktop.widgets.cards import Heading
from remory_desktop.widgets.controls import ComboBox


class ForgottenPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.status = ComboBox(
            self.tr("Which memories to show"),
            {self.tr("Forgotten or expired"): "archived", self.tr("Replaced or merged"): "superseded"},
        )
        self.browser = Browser(context, self.tr("Forgotten memories"))
        explanation = self.tr("Agents do not recall these. They stay in the vault until you erase them.")
        heading = Heading(self.tr("Forgotten"), explanation)
        heading.row.addWidget(self.status)
        self.column.addWidget(heading)
        self.column.addWidget(self.browser, 1)

        self.status.currentIndexChanged.connect(self._load)
        self.browser.emptied.connect(self._explain_emptiness)
        self._load()

    def focusInEvent(self, event: QFocusEvent) -> None:
        (self.browser.list if self.browser.list.isVisible() else self.status).setFocus()

    def _load(self) -> None:
        self.browser.model.load(listing(self.session, {"status": self.status.currentData()}))

    def _explain_emptiness(self) -> None:
        advice = self.tr("When a memory is forgotten or replaced it waits here, so that you can bring it back.")
        self.browser.empty_state.say("forgotten", self.tr("Nothing here"), advice)
