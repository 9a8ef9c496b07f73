"""The choices that are kept outside the vault: the theme, and starting at login."""

from remory_desktop.page import PageContext
from remory_desktop.settings.login import StartAtLogin
from remory_desktop.widgets.cards import Row
from remory_desktop.widgets.controls import ComboBox
from remory_desktop.widgets.theme import current_theme, set_theme, store_theme


class ThisComputer(StartAtLogin):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        themes = {self.tr("As the system"): "system", self.tr("Light"): "light", self.tr("Dark"): "dark"}
        self.theme = ComboBox(self.tr("Theme"), dict(themes))
        self.theme.setCurrentIndex(max(self.theme.findData(current_theme()), 0))
        self.theme.activated.connect(self._change_theme)
        self.card.add_row(Row(self.tr("Theme"), self.tr("Light or dark windows."), self.theme))

    def _change_theme(self) -> None:
        home, theme = self.session.home, self.theme.currentData()
        set_theme(theme)
        self.writes.submit(lambda: store_theme(home, theme), lambda _: None, self.feedback.report)
