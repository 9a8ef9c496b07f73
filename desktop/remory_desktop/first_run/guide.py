"""Leads through the steps. Each applies its choices at once, so leaving at any point loses nothing."""

import os
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from remory.base.home import Home
from remory_desktop.agents.capture import CaptureSources
from remory_desktop.agents.connections import Connections
from remory_desktop.agents.imports import ImportOffers
from remory_desktop.commands import Commands
from remory_desktop.engine.session import Session
from remory_desktop.engine.snapshot import Phase, Snapshot
from remory_desktop.first_run.steps import Logo, SaveKey, Welcome
from remory_desktop.page import PageContext
from remory_desktop.settings.downloads import Downloads
from remory_desktop.settings.login import StartAtLogin
from remory_desktop.settings.setting_list import SettingList
from remory_desktop.vault.create_page import CreatePage
from remory_desktop.widgets.cards import Heading, Progress, ScrollArea
from remory_desktop.widgets.controls import Button, Label
from remory_desktop.widgets.feedback import Feedback

_WIDTH_IN_CHARACTERS = 100
_KEY_STEP = 1


def done_marker(home: Home) -> Path:
    """Returns the file that exists once the guide has been finished or skipped."""
    return home.folder / "first-run-done"


def opens_by_itself(snapshot: Snapshot, home: Home) -> bool:
    is_empty = snapshot.status is not None and snapshot.status.memories == 0
    return is_empty and not os.environ.get("REMORY_PASSPHRASE") and not done_marker(home).exists()


class Guide(QWidget):
    finished = Signal()

    def __init__(self, session: Session, commands: Commands, step: int = 0) -> None:
        super().__init__()
        self._session = session
        self.step = step
        self.feedback = Feedback()
        context = PageContext(session, commands, self.feedback)
        self.welcome, self.key, self.create_page = Welcome(context), SaveKey(context), CreatePage(session)
        self.models, self.connections = Downloads(context), Connections(context, only_clients=True)
        self.sources, self.imports = CaptureSources(context, only_found=True), ImportOffers(context)
        self.login, self.shortcut = StartAtLogin(context), SettingList(context)
        self.shortcut.show_sections({"": ["shortcut"]})
        self._steps = QStackedWidget()
        self._add_steps()
        self._count = self._steps.count()
        self._steps.addWidget(ScrollArea(self.create_page))

        self._place = Label(role="muted")
        self._progress = Progress(self.tr("Set-up"))
        self.skip = Button(self.tr("S&kip the rest"), role="link")
        self.back = Button(self.tr("&Back"))
        self.next = Button(role="primary")
        buttons = QHBoxLayout()
        buttons.addWidget(self.skip)
        buttons.addStretch()
        buttons.addWidget(self.back)
        buttons.addWidget(self.next)
        middle = QWidget()
        middle.setMaximumWidth(self.fontMetrics().horizontalAdvance("x") * _WIDTH_IN_CHARACTERS)
        column = QVBoxLayout(middle)
        column.setContentsMargins(16, 24, 16, 16)
        column.addWidget(self._place, 0, Qt.AlignmentFlag.AlignLeft)
        column.addWidget(self._progress)
        column.addSpacing(18)
        column.addWidget(self._steps, 1)
        column.addWidget(self.feedback)
        column.addSpacing(8)
        column.addLayout(buttons)
        QHBoxLayout(self).addWidget(middle)
        self.setFocusProxy(self.next)

        self.skip.clicked.connect(self.finished)
        self.back.clicked.connect(lambda: self.go(self.step - 1))
        self.next.clicked.connect(lambda: self.go(self.step + 1))
        session.changed.connect(self._show_state)
        self._show_state(session.snapshot)

    def go(self, step: int) -> None:
        if step == self._count:
            self.finished.emit()
            return
        self.step = step
        self.feedback.clear()
        self._show_state(self._session.snapshot)

    def _add_steps(self) -> None:
        self._add_step(
            self.tr("Welcome to Remory"),
            self.tr("It gives your AI agents a memory that lasts. Setting it up takes about two minutes."),
            self.welcome,
        )
        self._add_step(
            self.tr("Save your recovery key"),
            self.tr(
                "Your memories are encrypted. If your keyring or passphrase is ever lost, only this key opens them. "
                "Keep it in a password manager or on paper, away from this computer."
            ),
            self.key,
        )
        self._add_step(
            self.tr("Choose your models"),
            self.tr(
                "They run on this computer, and a download carries on in the background. You can skip them: Remory "
                "then searches by keyword."
            ),
            self.models,
        )
        self._add_step(
            self.tr("Connect your agents"),
            self.tr("You choose what each one may see, and can change that or disconnect it at any time."),
            self.connections,
        )
        self._add_step(
            self.tr("What should Remory take in?"),
            self.tr("It can capture conversations as they happen, with keys and passwords masked."),
            self.sources,
            Heading(self.tr("Import"), section=True),
            self.imports,
        )
        self._add_step(
            self.tr("Keep Remory at hand"),
            self.tr("Closing the window leaves it running in the tray. All of this can be changed later."),
            self.shortcut,
            self.login,
        )

    def _add_step(self, title: str, explanation: str, *parts: QWidget) -> None:
        heading = Heading(title, explanation)
        heading.row.setContentsMargins(0, 0, 0, 8)
        if self.welcome in parts:
            heading.row.insertWidget(0, Logo(56))
            heading.row.setSpacing(14)
        self._steps.addWidget(ScrollArea(heading, *parts))

    def _show_state(self, snapshot: Snapshot) -> None:
        if snapshot.phase is Phase.LOCKED:
            return
        if not (is_new := snapshot.phase is Phase.NEW):
            self.create_page.set_working(False)
        needs_passphrase = is_new and self.step == _KEY_STEP
        if snapshot.engine and is_new:
            self.create_page.show_state(snapshot.engine)
        self._place.setText(self.tr("Step {step} of {count}").format(step=self.step + 1, count=self._count))
        self._progress.show_share(self.step + 1, self._count)
        self.skip.setVisible(not is_new and self.step < self._count - 1)
        self.back.setVisible(self.step > 0)
        self.next.setVisible(not needs_passphrase)
        self.next.set_label(self.tr("&Finish") if self.step == self._count - 1 else self.tr("Con&tinue"))
        if (index := self._count if needs_passphrase else self.step) != self._steps.currentIndex():
            self._steps.setCurrentIndex(index)
            (self.create_page if needs_passphrase else self.next).setFocus()
