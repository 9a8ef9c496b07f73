"""Opens a locked vault with the keyring, the passphrase or the recovery key."""

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCheckBox

from remory.errors import Damaged, NewerVault, RemoryError
from remory.operations.vault import EngineState, Unlock
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.error_text import localised
from remory_desktop.vault.restore_dialog import ask_to_restore
from remory_desktop.widgets.banner import Banner
from remory_desktop.widgets.controls import Button, SecretField
from remory_desktop.widgets.empty_state import EmptyState


class UnlockPage(EmptyState):
    def __init__(self, session: Session) -> None:
        super().__init__("lock")
        self.heading.setText(self.tr("Remory is locked"))
        self._session = session
        self._tasks = Tasks(self)
        self.secret = SecretField("")
        self._reveal = QCheckBox(self.tr("&Show what I type"))
        self.problem = Banner()
        self.submit = Button(self.tr("&Unlock"), role="primary")
        self.restore = Button(self.tr("Restore a backup…"), role="link")
        for widget in (self.secret, self._reveal, self.problem, self.submit, self.restore):
            self.column.addWidget(widget)

        self._reveal.toggled.connect(self.secret.set_revealed)
        self.secret.returnPressed.connect(self.submit.click)
        self.submit.clicked.connect(self._unlock)
        self.restore.clicked.connect(lambda: ask_to_restore(session, self))

    def show_state(self, state: EngineState) -> None:
        if state.locked_by_owner:
            self.explanation.setText(self.tr("Agents can neither recall nor remember until you unlock it."))
        else:
            self.explanation.setText(localised(state.problem, state.hint))
        self.restore.setVisible(not state.locked_by_owner)
        if state.has_passphrase:
            name = self.tr("Passphrase or recovery key")
        else:
            name = self.tr("Recovery key, or nothing to try the keyring")
        self.secret.setPlaceholderText(name)
        self.secret.setAccessibleName(name)
        keyring_will_do = state.locked_by_owner and not state.has_passphrase and self.problem.isHidden()
        self._ask_for_secret(not keyring_will_do and state.code not in (NewerVault.code, Damaged.code))

    def unlock_if_nothing_to_type(self) -> None:
        if self.secret.isHidden():
            self.submit.click()

    def hideEvent(self, event: QHideEvent) -> None:
        if event.spontaneous():  # only minimised, perhaps to reach a password manager
            return
        self.secret.wipe()
        self._reveal.setChecked(False)
        self.problem.clear()

    def _ask_for_secret(self, ask: bool) -> None:
        self.secret.setVisible(ask)
        self._reveal.setVisible(ask)
        self.setFocusProxy(self.secret if ask else self.submit)

    def _unlock(self) -> None:
        """Unlocks with what was typed or, with nothing typed, with the keyring."""
        secret = self.secret.text() or None
        self.problem.clear()
        self.submit.setEnabled(False)
        self._tasks.submit(
            lambda: self._session.run(Unlock.parse({"secret": secret})),
            lambda _: self.submit.setEnabled(True),
            self._fail,
        )

    def _fail(self, error: RemoryError) -> None:
        self.submit.setEnabled(True)
        self.problem.report(error)
        self._ask_for_secret(True)
        self.secret.selectAll()
        self.secret.setFocus()
