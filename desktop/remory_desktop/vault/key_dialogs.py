"""Changing the passphrase, and the key itself."""

from PySide6.QtWidgets import QCheckBox, QWidget

from remory.errors import RemoryError
from remory.operations.backup import Rotated, RotateKey
from remory.operations.vault import SetPassphrase
from remory_desktop.commands import Commands
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.vault.passphrase_fields import PassphraseFields
from remory_desktop.widgets.cards import Progress
from remory_desktop.widgets.controls import Button, Label, SecretField
from remory_desktop.widgets.dialog import Dialog


class PassphraseDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, Button(role="primary"))
        self.set_words(title=self.tr("Choose a passphrase"), confirm=self.tr("&Save"))
        self._session = session
        self._tasks = Tasks(self)
        self.fields = PassphraseFields()
        self.body.addWidget(Label(self.tr("Backups made before now still open with the old one."), wrap=True))
        self.body.addWidget(self.fields)
        self.fields.setFocus()
        self.fields.entered.connect(self.confirm.click)
        self.confirm.clicked.connect(self._save)

    def _save(self) -> None:
        if problem := self.fields.problem():
            self.problem.report(problem)
            return
        arguments = {"passphrase": self.fields.passphrase.text()}
        self._tasks.submit(
            lambda: self._session.run(SetPassphrase.parse(arguments)), lambda _: self.accept(), self.problem.report
        )


class RotateDialog(Dialog):
    """Changes the vault's key. Its parent must be the window: the vault closes for a moment, and every page with it."""

    def __init__(self, session: Session, commands: Commands, parent: QWidget) -> None:
        super().__init__(parent, Button(role="primary"))
        self.set_words(title=self.tr("Replace the encryption key"), confirm=self.tr("&Replace"))
        self._session = session
        self._tasks = Tasks(self)
        self.summary = Label(self.tr("The vault is encrypted anew. Agents must wait until that is done."), wrap=True)
        self.passphrase = SecretField(self.tr("Your passphrase"))
        self.new_recovery_key = QCheckBox(self.tr("Replace the recovery &key too"))
        self._progress = Progress(self.windowTitle())
        self.show_key = Button(self.tr("Show the new recovery &key"), role="primary")
        for widget in (self.summary, self.passphrase, self.new_recovery_key, self._progress, self.show_key):
            self.body.addWidget(widget)
        self.passphrase.setVisible(bool(session.snapshot.engine and session.snapshot.engine.has_passphrase))
        (self.cancel if self.passphrase.isHidden() else self.passphrase).setFocus()
        self.passphrase.returnPressed.connect(self.confirm.click)
        self.show_key.hide()
        self.show_key.clicked.connect(self.accept)
        self.show_key.clicked.connect(commands.show_recovery_key)
        self.confirm.clicked.connect(self._rotate)

    def _rotate(self) -> None:
        arguments = {
            "passphrase": self.passphrase.text() or None,
            "new_recovery_key": self.new_recovery_key.isChecked(),
        }
        self.problem.clear()
        self.confirm.setEnabled(False)
        self._progress.show_share(0, 0)
        self._tasks.submit(lambda: self._session.run(RotateKey.parse(arguments)), self._finish, self._fail)

    def _finish(self, rotated: Rotated) -> None:
        self.passphrase.wipe()
        for widget in (self.passphrase, self.new_recovery_key, self._progress, self.confirm):
            widget.hide()
        self.summary.setText(self.tr("The vault has a new key."))
        self.show_key.setVisible(bool(rotated.recovery_key))
        self.cancel.set_label(self.tr("&Done"))

    def _fail(self, error: RemoryError) -> None:
        self._progress.hide()
        self.confirm.setEnabled(True)
        self.problem.report(error)
