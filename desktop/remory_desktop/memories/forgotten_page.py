"""Memories that agents no longer recall, to bring back or to erase."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent

from remory.base.unicode import well_formed
from remory_desktop.memories.browser import TYPING_PAUSE_MS, Browser
from remory_desktop.memories.sources import search_inactive
from remory_desktop.page import Page, PageContext
from remory_desktop.widgets.cards import Heading
from remory_desktop.widgets.controls import SearchField


class ForgottenPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.search = SearchField(self.tr("Search what was forgotten or replaced"))
        self.browser = Browser(context, self.tr("Forgotten memories"))
        explanation = self.tr("Agents do not recall these. They stay in the vault until you erase them.")
        self.column.addWidget(Heading(self.tr("Forgotten"), explanation))
        self.column.addWidget(self.search)
        self.column.addWidget(self.browser, 1)

        self._typing_pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._typing_pause.timeout.connect(self._load)
        self.search.textChanged.connect(lambda: self._typing_pause.start())
        self.browser.emptied.connect(self._explain_emptiness)
        self._load()

    def focusInEvent(self, event: QFocusEvent) -> None:
        (self.browser.list if self.browser.list.isVisible() else self.search).setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.search.clear()
            self.search.setFocus()
        elif not (self.search.hasFocus() and self.browser.take_focus(event)):
            super().keyPressEvent(event)

    def _load(self) -> None:
        self.browser.model.load(search_inactive(self.session, well_formed(self.search.text()).strip()))

    def _explain_emptiness(self) -> None:
        if self.search.text().strip():
            self.browser.empty_state.say("search", self.tr("Nothing found"), self.tr("Try fewer words, or others."))
        else:
            advice = self.tr("When a memory is forgotten or replaced it waits here, so that you can bring it back.")
            self.browser.empty_state.say("forgotten", self.tr("Nothing here"), advice)
