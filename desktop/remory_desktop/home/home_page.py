"""Lays out the parts of Home, side by side where there is room."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QVBoxLayout

from remory_desktop.home.brief import BriefPart
from remory_desktop.home.learned import LearnedPart
from remory_desktop.home.questions import QuestionsPart
from remory_desktop.page import Page, PageContext
from remory_desktop.widgets.cards import Heading, ScrollArea
from remory_desktop.widgets.controls import Button, Label

_TWO_COLUMNS_IN_CHARACTERS = 110


class HomePage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.questions, self.learned, self.brief = QuestionsPart(context), LearnedPart(context), BriefPart(context)
        self.search = Button(self.tr("Search"), icon="search")
        self.search.clicked.connect(self.commands.search.trigger)
        self.quick, self._keys = Button(self.tr("Ask or note"), role="primary"), Label(role="muted")
        self.quick.clicked.connect(self.commands.quick.trigger)
        self.commands.shortcut.changed.connect(self._show_keys)
        heading = Heading(self.tr("Home"))
        for widget in (self.search, self.quick, self._keys):
            heading.row.addWidget(widget)
        self._show_keys()
        self._columns = QBoxLayout(QBoxLayout.Direction.TopToBottom)
        self._columns.setSpacing(16)
        for parts in ((self.questions, self.learned), (self.brief,)):
            column = QVBoxLayout()
            column.setSpacing(0)
            for part in parts:
                column.addWidget(part)
            column.addStretch()
            self._columns.addLayout(column)
        scrolling = ScrollArea()
        scrolling.column.addLayout(self._columns)
        if content := scrolling.widget():
            content.setMinimumHeight(1)  # or it scrolls as far as its text would reach in the narrowest window
        self.column.setSpacing(4)
        self.column.addWidget(heading)
        self.column.addWidget(scrolling, 1)
        self.setFocusProxy(self.search)

    def _show_keys(self) -> None:
        self._keys.setText(self.commands.shortcut.name)
        self._keys.setVisible(bool(self._keys.text()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() >= self.fontMetrics().horizontalAdvance("x") * _TWO_COLUMNS_IN_CHARACTERS
        self._columns.setDirection(QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom)
        for place in range(self._columns.count()):
            self._columns.setStretch(place, is_wide)
