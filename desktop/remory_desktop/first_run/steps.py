"""The steps that are not parts of the ordinary pages."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QWidget

from remory.operations.settings import ChangeSettings
from remory.operations.vault import RecoveryKey, ShowRecoveryKey
from remory_desktop.assets import app_icon
from remory_desktop.language import current_language
from remory_desktop.page import Page, PageContext
from remory_desktop.vault.restore_dialog import ask_to_restore
from remory_desktop.widgets.cards import Card, Row
from remory_desktop.widgets.controls import Button, Glyph
from remory_desktop.widgets.secrets import KeyLabel


class Logo(QWidget):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.setFixedSize(size, size)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            app_icon().paint(painter, self.rect())


class Welcome(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        card = Card()
        for picture, title, note in (
            (
                "agents",
                self.tr("One memory for every agent"),
                self.tr("Tell one of them something, and the others know it too."),
            ),
            (
                "lock",
                self.tr("Private"),
                self.tr("It is one encrypted file on this computer, and works with no network."),
            ),
            (
                "memories",
                self.tr("You decide"),
                self.tr("Remory asks when it is unsure. You can see, change or erase anything."),
            ),
        ):
            row = Row(title, note)
            row.line.setSpacing(14)
            row.line.insertWidget(0, Glyph(picture, 26))
            card.add_row(row)
        self.restore = Button(self.tr("Restore a backup…"), role="link")
        self.language = Button("English" if current_language() == "zh" else "简体中文", role="link")
        links = QHBoxLayout()
        links.addWidget(self.restore)
        links.addStretch()
        links.addWidget(self.language)
        self.column.addWidget(card)
        self.column.addLayout(links)
        self.restore.clicked.connect(lambda: ask_to_restore(self.session, self))
        self.language.clicked.connect(self._change_language)

    def _change_language(self) -> None:
        other = "en" if current_language() == "zh" else "zh"
        if self.session.snapshot.status:
            self.write(ChangeSettings(patch={"language": other}))
        else:
            self.session.use_language_until_stored(other)


class SaveKey(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.key = KeyLabel(self.tr("Your recovery key"))
        self.copy = Button(self.tr("&Copy"), icon="copy")
        self.saved = QCheckBox(self.tr("I have &saved it somewhere safe"))
        row = QHBoxLayout()
        row.addWidget(self.saved)
        row.addWidget(self.copy, 0, Qt.AlignmentFlag.AlignRight)
        self.column.addWidget(self.key)
        self.column.addLayout(row)
        self.copy.clicked.connect(self._copy)
        self.saved.clicked.connect(lambda: self.write(ShowRecoveryKey(saved=True), self._show))

    def refresh(self) -> None:
        if not self.writes.busy:
            self.read(lambda: self.session.run(ShowRecoveryKey()), self._show)

    def _show(self, shown: RecoveryKey) -> None:
        self.key.setText(shown.recovery_key)
        self.saved.setChecked(shown.saved)

    def _copy(self) -> None:
        self.key.copy()
        self.copy.set_label(self.tr("&Copied"))
