"""Every setting, by group or by search. A change is applied at once."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QWidget

from remory.operations.settings import ChangeSettings, SettingInfo, SettingValues
from remory_desktop.page import Page, PageContext
from remory_desktop.settings.backups import Backups
from remory_desktop.settings.editors import SettingRow, row_for
from remory_desktop.settings.login import StartAtLogin
from remory_desktop.settings.models import Models
from remory_desktop.settings.names import english_texts, group_of, group_titles, translated
from remory_desktop.widgets.cards import Card, Heading, Row, ScrollArea
from remory_desktop.widgets.controls import Button, SearchField
from remory_desktop.widgets.empty_state import EmptyState

_TYPING_PAUSE_MS = 150
# Building a hundred rows at once would freeze the window for a second.
_ROWS_A_TURN = 4


class SettingsPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.search = SearchField(self.tr("Search settings"))
        self.groups = QListWidget()
        self.groups.ensurePolished()  # or the rows are measured without their padding, and overlap
        self.groups.setAccessibleName(self.tr("Groups of settings"))
        self.groups.setFixedWidth(self.fontMetrics().horizontalAdvance("x") * 24)
        self.groups.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.models, self.backups, self.login = Models(context), Backups(context), StartAtLogin(context)
        self.nothing = EmptyState("search", self.tr("No setting matches"), self.tr("Try another word."))
        self._parts: dict[str, QWidget] = {"general": self.login, "models": self.models, "backup": self.backups}
        self._sections: dict[str, tuple[Heading, Card, dict[str, SettingRow]]] = {}
        self._latest_change: ChangeSettings | None = None
        self.filling = QTimer(self, singleShot=True, interval=0)
        self.filling.timeout.connect(self.refresh)
        self._scrolling = ScrollArea(*self._parts.values(), self.nothing)
        again = Button(self.tr("Go through it"))
        again.clicked.connect(self.commands.first_run.trigger)
        self.login.card.add_row(
            Row(self.tr("Get started"), self.tr("The set-up of a first start, step by step."), again)
        )

        self._settings = settings.settings if (settings := self.session.snapshot.settings) else []
        used = {group_of(setting.key) for setting in self._settings} | self._parts.keys()
        for group, title in group_titles().items():
            if group in used:
                item = QListWidgetItem(title, self.groups)
                item.setData(Qt.ItemDataRole.UserRole, group)
                heading, card = Heading(title, section=True), Card()
                self._sections[group] = heading, card, {}
                self._scrolling.column.addWidget(heading)
                self._scrolling.column.addWidget(card)
        self.groups.setCurrentRow(0)
        top = Heading(self.tr("Settings"))
        top.row.addWidget(self.search, 1)
        panes = QHBoxLayout()
        panes.setSpacing(16)
        panes.addWidget(self.groups)
        panes.addWidget(self._scrolling, 1)
        self.column.addWidget(top)
        self.column.addLayout(panes, 1)
        self.setFocusProxy(self.search)
        for part in self._parts.values():
            part.hide()

        typing_pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        typing_pause.timeout.connect(self._filter)
        self.search.textChanged.connect(lambda: typing_pause.start())
        self.groups.currentRowChanged.connect(self._open_group)
        self.groups.itemClicked.connect(self._open_group)

    @property
    def rows(self) -> dict[str, SettingRow]:
        """The rows that are on show."""
        return {key: row for _, _, rows in self._sections.values() for key, row in rows.items()}

    def show_subject(self, subject: str) -> None:
        """Opens the group of that name, or else searches for the words."""
        if subject in self._sections:
            self.groups.setCurrentRow(list(self._sections).index(subject))
            self._open_group()
        else:
            self.search.setText(subject)

    def refresh(self) -> None:
        words = self.search.text().lower().split()
        chosen = None if words else self.groups.currentItem().data(Qt.ItemDataRole.UserRole)
        for group, part in self._parts.items():
            part.setVisible(group == chosen)
        allowance = _ROWS_A_TURN
        for group, (heading, card, rows) in self._sections.items():
            shown = {
                setting.key: setting
                for setting in self._settings
                if group_of(setting.key) == group and (_matches(setting, words) if words else group == chosen)
            }
            unbuilt = [key for key in shown if key not in rows]
            for key in unbuilt[allowance:]:
                del shown[key]
                self.filling.start()
            allowance = max(allowance - len(unbuilt), 0)
            card.keep_rows(rows, shown, lambda key, shown=shown: self._row(shown[key]))  # type: ignore[misc]
            heading.title.setText(group_titles()[group] if words else self.tr("More settings"))
            heading.setVisible(bool(shown) and (bool(words) or group in ("models", "backup")))
        self.nothing.setVisible(bool(words) and not self.rows)
        if (settings := self.session.snapshot.settings) and not self.writes.busy:
            self._show_values(settings)

    def _open_group(self) -> None:
        self.search.clear()
        self._filter()

    def _filter(self) -> None:
        self.groups.currentItem().setSelected(not self.search.text().strip())
        self._scrolling.verticalScrollBar().setValue(0)
        self.refresh()

    def _row(self, setting: SettingInfo) -> SettingRow:
        row = row_for(setting)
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


def _matches(setting: SettingInfo, words: list[str]) -> bool:
    english = english_texts(setting)
    text = " ".join([setting.key, group_titles()[group_of(setting.key)], *english, *map(translated, english)]).lower()
    return all(word in text for word in words)
