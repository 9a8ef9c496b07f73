"""Asks for a passphrase where no keyring can hold the new vault's key."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent

from remory.errors import RemoryError
from remory.operations.vault import CreateVault, EngineState
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.error_text import localised
from remory_desktop.vault.passphrase_fields import PassphraseFields
from remory_desktop.widgets.banner import Banner
from remory_desktop.widgets.controls import Button
from remory_desktop.widgets.empty_state import EmptyState


class CreatePage(EmptyState):
    failed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__("key")
        self.heading.setText(self.tr("Choose a passphrase"))
        self._session = session
        self._tasks = Tasks(self)
        self._is_creating = False
        """The engine says that it is locked from when the file exists until it is open."""
        self.fields = PassphraseFields()
        self.problem = Banner()
        self.submit = Button(role="primary")
        self.use_keyring = Button(self.tr("Try the &keyring again"), role="flat")
        for widget in (self.fields, self.problem, self.submit, self.use_keyring):
            self.column.addWidget(widget)
        self.setFocusProxy(self.fields)
        self.set_working(False)

        self.fields.entered.connect(self.submit.click)
        self.submit.clicked.connect(self._check_passphrase)
        # The engine never prompts by itself, so a keyring that is only locked works when asked from here.
        self.use_keyring.clicked.connect(lambda: self._create(None))

    def show_state(self, state: EngineState) -> None:
        if self._is_creating:
            return
        offer = self.tr("A passphrase can protect your memories instead. Remory will ask for it each time it starts.")
        self.explanation.setText(localised(state.problem or "") + f"\n\n{offer}")

    def hideEvent(self, event: QHideEvent) -> None:
        if event.spontaneous():  # only minimised, perhaps to reach a password manager
            return
        self.fields.wipe()
        self.problem.clear()

    def _check_passphrase(self) -> None:
        if problem := self.fields.problem():
            self._fail(problem)
        else:
            self._create(self.fields.passphrase.text())

    def _create(self, passphrase: str | None) -> None:
        self.problem.clear()
        self.set_working(True)
        self._tasks.submit(
            lambda: self._session.run(CreateVault.parse({"passphrase": passphrase})),
            lambda _: None,
            self._fail,
        )

    def _fail(self, error: RemoryError) -> None:
        self.set_working(False)
        self.problem.report(error)
        self.failed.emit()

    def set_working(self, working: bool) -> None:
        self._is_creating = working
        self.submit.set_label(self.tr("Creating the vault…") if working else self.tr("&Create the vault"))
        self.submit.setEnabled(not working)
        self.use_keyring.setEnabled(not working)
