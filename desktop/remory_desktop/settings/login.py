"""The switch for starting at login."""

from remory.errors import RemoryError
from remory_desktop.autostart import autostart
from remory_desktop.demo.sandbox import is_demo
from remory_desktop.page import Page, PageContext
from remory_desktop.widgets.cards import Card, Row
from remory_desktop.widgets.controls import Switch


class StartAtLogin(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._entry = autostart(self.session.home)
        self.switch = Switch(self.tr("Start at login"))
        self.card = Card()
        note = self.tr("Remory waits in the tray, ready for you and your agents.")
        if is_demo(self.session.home):  # Windows keeps the entry in its registry, which no sandbox stands in for
            note = self.tr("A demo cannot start at login.")
            self.switch.setEnabled(False)
        self.card.add_row(Row(self.tr("Start at login"), note, self.switch))
        self.column.addWidget(self.card)
        self.switch.clicked.connect(self._set)

    def refresh(self) -> None:
        if not self.writes.busy:
            self.read(self._entry.is_enabled, self.switch.setChecked)

    def _set(self, enabled: bool) -> None:
        self.reads.cancel()
        self.writes.submit(lambda: self._entry.set_enabled(enabled), lambda _: None, self._refused)

    def _refused(self, error: RemoryError) -> None:
        self.feedback.report(error)
        self.refresh()
