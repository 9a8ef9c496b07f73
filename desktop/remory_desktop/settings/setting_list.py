"""Rows of settings under headings. A change is applied at once."""

from PySide6.QtCore import QTimer

from remory.operations.settings import ChangeSettings, SettingInfo, SettingValues
from remory_desktop.page import Page, PageContext
from remory_desktop.settings.editors import SettingRow, ShortcutRow, row_for
from remory_desktop.widgets.cards import Card, Heading

# Building a hundred rows at once would freeze the window for a second.
_ROWS_A_TURN = 4


class SettingList(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._sections: dict[str, tuple[Heading, Card, dict[str, SettingRow]]] = {}
        self._wanted: dict[str, list[str]] = {}
        self._latest_change: ChangeSettings | None = None
        self.filling = QTimer(self, singleShot=True, interval=0)
        self.filling.timeout.connect(self.refresh)

    @property
    def declared(self) -> dict[str, SettingInfo]:
        """Every setting by its key, or none unless the vault is open."""
        return {each.key: each for each in found.settings} if (found := self.session.snapshot.settings) else {}

    @property
    def rows(self) -> dict[str, SettingRow]:
        """The rows that are on show."""
        return {key: row for _, _, rows in self._sections.values() for key, row in rows.items()}

    def show_sections(self, keys: dict[str, list[str]]) -> None:
        """Shows these settings, by the title of their section. The sections keep the order of their first call."""
        self._wanted = keys
        for title in keys:
            if title not in self._sections:
                heading, card, _ = self._sections[title] = Heading(title, section=True), Card(), {}
                self.column.addWidget(heading)
                self.column.addWidget(card)
        if self.isVisible():
            self.refresh()

    def refresh(self) -> None:
        allowance, declared = _ROWS_A_TURN, self.declared
        for title, (heading, card, rows) in self._sections.items():
            keys = [key for key in self._wanted.get(title, []) if key in declared]
            unbuilt = [key for key in keys if key not in rows]
            if later := unbuilt[allowance:]:
                self.filling.start()
            allowance = max(allowance - len(unbuilt), 0)
            card.keep_rows(rows, [key for key in keys if key not in later], lambda key: self._row(declared[key]))
            heading.setVisible(bool(rows and title))
        if (settings := self.session.snapshot.settings) and not self.writes.busy:
            self._show_values(settings)

    def _row(self, setting: SettingInfo) -> SettingRow:
        row = row_for(setting)
        if isinstance(row, ShortcutRow):
            row.follow(self.commands.shortcut)
        row.edited.connect(lambda value: self._change(setting.key, value))
        if settings := self.session.snapshot.settings:
            row.show_values(settings)
        return row

    def _change(self, key: str, value: object) -> None:
        if row := self.rows.get(key):
            row.problem.clear()
        request = self._latest_change = ChangeSettings(patch={key: value})
        self.write(
            request,
            # The answer to an earlier change would overwrite what has been typed since.
            lambda settings: self._show_values(settings) if request is self._latest_change else None,
            # The person may have moved on to another group by now.
            lambda error: self.rows[key].refuse(error) if key in self.rows else self.feedback.report(error),
        )

    def _show_values(self, settings: SettingValues) -> None:
        for row in self.rows.values():
            row.show_values(settings)
