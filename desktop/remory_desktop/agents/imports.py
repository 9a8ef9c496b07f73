"""What there is to import on this machine, above the history of imports."""

from PySide6.QtWidgets import QHBoxLayout

from remory.operations.imports import Importable, Offer, Offers
from remory_desktop.agents.capture import SOURCE_TITLES
from remory_desktop.engine.tasks import Tasks
from remory_desktop.page import Page, PageContext
from remory_desktop.transfer.history import ImportHistory
from remory_desktop.widgets.cards import Card, Row
from remory_desktop.widgets.controls import Button
from remory_desktop.widgets.paths import short_path
from remory_desktop.wording import byte_size

_REPORTS_SHOWN = 3


class ImportOffers(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.offer_rows: dict[str, Row] = {}
        self.history = ImportHistory(context, _REPORTS_SHOWN)
        self.report_rows = self.history.rows
        ways = self.history.ways_to_import(self)
        self.file, self.folder, self.follow = buttons = [Button(label) for label in ways]
        self._offers = Card()
        self._has_looked = False
        line = QHBoxLayout()
        for button, ask in zip(buttons, ways.values(), strict=True):
            button.clicked.connect(ask)
            line.addWidget(button)
        line.addStretch()
        self.column.addWidget(self._offers)
        self.column.addLayout(line)
        self.column.addWidget(self.history)

    def refresh(self) -> None:
        if not self._has_looked:  # it goes through every transcript's size
            self._has_looked = True
            Tasks(self).submit(lambda: self.session.run(Importable()), self._show_offers, self.feedback.report)

    def _show_offers(self, found: Offers) -> None:
        offers = {offer.path: offer for offer in found.offers}
        self._offers.keep_rows(self.offer_rows, offers, lambda path: self._offer_row(offers[path]))

    def _offer_row(self, offer: Offer) -> Row:
        source, _, what = offer.what.partition(" ")
        history = self.tr("Earlier conversations of {agent}").format(agent=SOURCE_TITLES.get(source, source))
        button = Button(self.tr("Import"))
        button.setAccessibleDescription(offer.path)
        button.clicked.connect(lambda: self.history.start(offer.path))
        note = f"{short_path(offer.path)} · {byte_size(offer.bytes)}"
        titles = {"history": history, "memory": self.tr("What Claude Code remembers of a project")}
        return Row(titles.get(what) or self.tr("Your instructions to agents"), note, button)
