"""The everyday choices, the models, the backups, and under Advanced every other setting. A search covers all."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QTabWidget

from remory.operations.settings import SettingInfo
from remory_desktop.page import Page, PageContext
from remory_desktop.settings.backups import Backups
from remory_desktop.settings.downloads import Downloads
from remory_desktop.settings.models import Models
from remory_desktop.settings.names import (
    EVERYDAY,
    english_texts,
    everyday_sections,
    group_of,
    group_titles,
    translated,
)
from remory_desktop.settings.setting_list import SettingList
from remory_desktop.settings.this_computer import ThisComputer
from remory_desktop.widgets.cards import Heading, ScrollArea
from remory_desktop.widgets.controls import Button, ComboBox, Label, SearchField
from remory_desktop.widgets.empty_state import EmptyState

_TYPING_PAUSE_MS = 150
_TABS = ("general", "downloads", "backup", "advanced")


class SettingsPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.search = SearchField(self.tr("Search settings"))
        self.computer, self.everyday = ThisComputer(context), SettingList(context)
        self.everyday.show_sections(everyday_sections())
        again = Button(self.tr("Go through the first set-up again"), role="link")
        again.clicked.connect(self.commands.first_run.trigger)
        self.downloads, self.backups = Downloads(context), Backups(context)
        own_model = Button(self.tr("Use a model of your own…"), role="link")
        own_model.clicked.connect(lambda: self.show_subject("models"))
        self.models, self.advanced, self.found = Models(context), SettingList(context), SettingList(context)
        used = {group_of(key) for key in self.advanced.declared.keys() - EVERYDAY}
        groups = {title: group for group, title in group_titles().items() if group in used}
        self.groups = ComboBox(self.tr("Groups of settings"), dict(groups))
        choosing = QHBoxLayout()
        choosing.addWidget(self.groups)
        choosing.addWidget(Label(self.tr("Remory works well with these as they are."), role="muted", wrap=True), 1)
        advanced = ScrollArea(self.models, self.advanced)
        advanced.column.insertLayout(0, choosing)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName(self.tr("Settings"))
        general, backups = ScrollArea(self.computer, self.everyday, again), ScrollArea(self.backups)
        self._places = {self.backups: backups, self.computer: general}
        self.tabs.addTab(general, self.tr("General"))
        self.tabs.addTab(ScrollArea(self.downloads, own_model), self.tr("Models"))
        self.tabs.addTab(backups, self.tr("Backup and keys"))
        self.tabs.addTab(advanced, self.tr("Advanced"))
        self.nothing = EmptyState("search", self.tr("No setting matches"), self.tr("Try another word."))
        self._results = ScrollArea(self.found, self.nothing)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.tabs)
        self._stack.addWidget(self._results)
        top = Heading(self.tr("Settings"))
        top.row.addWidget(self.search, 1)
        self.column.addWidget(top)
        self.column.addWidget(self._stack, 1)
        self.setFocusProxy(self.search)

        typing_pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        typing_pause.timeout.connect(self._find)
        self.search.textChanged.connect(lambda: typing_pause.start())
        self.groups.currentIndexChanged.connect(self._show_group)
        self._show_group()

    def show_subject(self, subject: str) -> None:
        """Opens the tab or the advanced group of that name, or else searches for the words."""
        is_group = subject not in _TABS and self.groups.findData(subject) >= 0
        self.search.setText("" if is_group or subject in _TABS else subject)
        if is_group:
            self.groups.choose(subject)
        if not self.search.text():
            self.tabs.setCurrentIndex(_TABS.index("advanced" if is_group else subject))
        self._find()

    def _show_group(self) -> None:
        group = self.groups.currentData()
        self.models.setVisible(group == "models")
        keys = [key for key in self.advanced.declared if group_of(key) == group and key not in EVERYDAY]
        self.advanced.show_sections({"": keys})

    def _find(self) -> None:
        words = self.search.text().lower().split()
        keys = [key for key, setting in self.found.declared.items() if words and _matches(setting, words)]
        self.found.show_sections(
            {title: [key for key in keys if group_of(key) == group] for group, title in group_titles().items()}
        )
        parts = [part for part in self._places if words and _is_labelled(part, words)]
        for part, usual_place in self._places.items():
            place = self._results if part in parts else usual_place
            if place.column.indexOf(part) < 0:
                place.column.insertWidget(0, part)
        self.nothing.setVisible(not (keys or parts))
        self._results.verticalScrollBar().setValue(0)
        self._stack.setCurrentWidget(self._results if words else self.tabs)


def _is_labelled(part: Page, words: list[str]) -> bool:
    text = " ".join(label.text() for label in part.findChildren(Label)).lower()
    return all(word in text for word in words)


def _matches(setting: SettingInfo, words: list[str]) -> bool:
    english = english_texts(setting)
    text = " ".join([setting.key, group_titles()[group_of(setting.key)], *english, *map(translated, english)]).lower()
    return all(word in text for word in words)
