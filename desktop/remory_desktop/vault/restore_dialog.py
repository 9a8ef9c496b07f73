"""Says what restoring a backup would change, and asks."""

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QWidget

from remory.errors import NeedsPassphrase, RemoryError, WrongKey
from remory.operations.backup import Restore, Restored
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.error_text import localised
from remory_desktop.widgets.banner import Banner
from remory_desktop.widgets.cards import Progress
from remory_desktop.widgets.controls import Button, Label, SecretField
from remory_desktop.widgets.dialog import Dialog
from remory_desktop.widgets.paths import ask_for_path, short_path
from remory_desktop.wording import full_time, memory_count


def ask_to_restore(session: Session, parent: QWidget) -> None:
    title = QCoreApplication.translate("RestoreDialog", "Restore a backup")
    ask_for_path(parent, title, "file", lambda path: RestoreDialog(session, path, parent.window()).open())


class RestoreDialog(Dialog):
    """Previews and runs a restore. Its parent must be the window: a restore closes the vault, and every page with
    it."""

    def __init__(self, session: Session, path: str, parent: QWidget) -> None:
        super().__init__(parent, Button(role="primary"))
        self.set_words(title=self.tr("Restore a backup"), confirm=self.tr("&Restore"))
        self._session, self._path = session, path
        self._tasks = Tasks(self)
        self._is_previewed = False
        self.summary = Label(short_path(path), wrap=True)
        self.warning = Banner()
        self.secret = SecretField(self.tr("The backup's passphrase or recovery key"))
        self._progress = Progress(self.windowTitle())
        for widget in (self.summary, self.warning, self.secret, self._progress):
            self.body.addWidget(widget)
        self.secret.hide()
        self.secret.returnPressed.connect(self.confirm.click)
        self.confirm.clicked.connect(self._go_on)
        self._go_on()

    def _go_on(self) -> None:
        arguments = {"path": self._path, "secret": self.secret.text() or None, "preview": not self._is_previewed}
        self.problem.clear()
        self._set_working(True)
        on_result = self._finish if self._is_previewed else self._show_preview
        self._tasks.submit(lambda: self._session.run(Restore.parse(arguments)), on_result, self._fail)

    def _show_preview(self, preview: Restored) -> None:
        self._is_previewed = True
        self._set_working(False)
        self.secret.hide()
        self.confirm.set_label(self.tr("&Restore"))
        self.cancel.setFocus()
        lines = [self._holding(preview)]
        if self._session.snapshot.engine and self._session.snapshot.engine.state != "new":
            lines.append(self.tr("The present vault is kept among the backups, so you can go back to it."))
        self.summary.setText("\n\n".join(lines))
        lost = self.tr("Changes made since then, which are taken back: {what}.").format(what=preview.changes_lost)
        self._warn(([lost] if preview.changes_lost else []) + _notices(preview))

    def _warn(self, lines: list[str]) -> None:
        if lines:
            self.warning.say("\n".join(lines), tone="warning")
        else:
            self.warning.clear()

    def _finish(self, restored: Restored) -> None:
        self._set_working(False)
        self.set_words(title=self.tr("The backup is restored"), confirm="")
        self.summary.setText(self._holding(restored))
        self.secret.wipe()
        self._warn(_notices(restored))
        self.confirm.hide()
        self.cancel.set_label(self.tr("&Done"))
        self.cancel.setFocus()

    def _holding(self, backup: Restored) -> str:
        words = self.tr("It was made on {time}, and holds {memories}.")
        return words.format(time=full_time(backup.created), memories=memory_count(backup.memories))

    def _fail(self, error: RemoryError) -> None:
        self._set_working(False)
        needs_secret = isinstance(error, NeedsPassphrase | WrongKey)
        if self.secret.text() or not needs_secret:
            self.problem.report(error)
        if needs_secret:
            self.confirm.set_label(self.tr("&Open it"))
            self.secret.show()
            self.secret.selectAll()
            self.secret.setFocus()

    def _set_working(self, working: bool) -> None:
        self._progress.show_share(0, 0)
        self._progress.setVisible(working)
        self.confirm.setEnabled(not working)
        self.cancel.setEnabled(not (working and self._is_previewed))


def _notices(restored: Restored) -> list[str]:
    """Returns the notices other than the count of changes."""
    return [localised(each.message, each.hint) for each in restored.notices if each.code != "changes_lost"]
