"""Backing up, the backups there are, verifying the vault, and its keys."""

from typing import Any

from PySide6.QtCore import QDate

from remory.errors import RemoryError
from remory.operations.backup import BackedUp, Backup, BackupFile, BackupList, ListBackups, Verified, Verify
from remory.operations.base import Operation
from remory_desktop.error_text import localised
from remory_desktop.page import Page, PageContext
from remory_desktop.transfer.export_dialog import ExportDialog
from remory_desktop.vault.key_dialogs import PassphraseDialog, RotateDialog
from remory_desktop.vault.restore_dialog import RestoreDialog, ask_to_restore
from remory_desktop.widgets.banner import Banner
from remory_desktop.widgets.cards import Card, Heading, Progress, Row
from remory_desktop.widgets.controls import Button, Label
from remory_desktop.widgets.paths import ask_for_path, short_path
from remory_desktop.wording import byte_size, full_time, memory_count

_PROBLEMS_SHOWN = 3


class Backups(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.back_up = Button(self.tr("Back up now"), role="primary")
        self.save_as = Button(self.tr("Save a copy…"))
        self.verify = Button(self.tr("Verify"))
        self.outcome = Banner(dismissible=True)
        self._progress = Progress(self.tr("Working"))
        self._summary = Row(self.tr("Backups"), "", self.save_as, self.back_up)
        actions = Card()
        actions.add_row(self._summary)
        actions.add_row(Row(self.tr("Health"), self.tr("Checks the vault for damage and for tampering."), self.verify))
        self.export = Button(self.tr("Export…"))
        actions.add_row(Row(self.tr("Export"), self.tr("Everything as Markdown files, not encrypted."), self.export))

        self.restore = Button(self.tr("From a file…"))
        restoring = Heading(self.tr("Restore"), section=True)
        restoring.row.addWidget(self.restore)
        self.rows: dict[str, Row] = {}
        self._list = Card()
        self._none = Label(self.tr("There is no backup on this computer yet."), role="muted", wrap=True)

        self.passphrase, self.recovery_key, self.rotate = (
            Button(),
            Button(self.tr("Show…")),
            Button(self.tr("Replace…")),
        )
        keys = Card()
        for title, note, button in (
            (self.tr("Passphrase"), self.tr("Opens the vault with no keyring."), self.passphrase),
            (
                self.tr("Recovery key"),
                self.tr("Opens the vault and its backups when all else is lost."),
                self.recovery_key,
            ),
            (self.tr("Encryption key"), self.tr("Replace it if it may have been seen."), self.rotate),
        ):
            button.setAccessibleDescription(title)
            keys.add_row(Row(title, note, button))
        for widget in (actions, self._progress, self.outcome, restoring, self._list, self._none):
            self.column.addWidget(widget)
        self.column.addWidget(Heading(self.tr("Keys"), section=True))
        self.column.addWidget(keys)

        self.back_up.clicked.connect(lambda: self._run(Backup()))
        self.save_as.clicked.connect(self._ask_where)
        self.export.clicked.connect(lambda: ExportDialog(self).open())
        self.verify.clicked.connect(lambda: self._run(Verify()))
        self.restore.clicked.connect(lambda: ask_to_restore(self.session, self))
        self.passphrase.clicked.connect(self._change_passphrase)
        self.recovery_key.clicked.connect(self.commands.show_recovery_key)
        self.rotate.clicked.connect(lambda: RotateDialog(self.session, self.commands, self.window()).open())
        self.session.changed.connect(self.mark_stale)

    def refresh(self) -> None:
        has_passphrase = (engine := self.session.snapshot.engine) and engine.has_passphrase
        self.passphrase.set_label(self.tr("Change…") if has_passphrase else self.tr("Set…"))
        self.read(lambda: self.session.run(ListBackups()), self._show)

    def _show(self, listed: BackupList) -> None:
        lines = [self.tr("Encrypted, in {folder}").format(folder=short_path(listed.folder))]
        if listed.next:
            lines.append(self.tr("Next: {time}").format(time=full_time(listed.next)))
        if listed.uploaded:
            lines.append(self.tr("Last uploaded: {time}").format(time=full_time(listed.uploaded)))
        self._summary.set_note("\n".join(lines))
        backups = {backup.path: backup for backup in listed.backups}
        self._list.keep_rows(self.rows, backups, lambda path: self._row(backups[path]))
        self._none.setVisible(not backups)

    def _row(self, backup: BackupFile) -> Row:
        reason = {
            "scheduled": self.tr("Scheduled"),
            "migration": self.tr("Before an upgrade"),
            "replaced": self.tr("Before a restore"),
        }.get(backup.reason or "", "")
        facts = [None if backup.memories is None else memory_count(backup.memories), byte_size(backup.size)]
        restore = Button(self.tr("Restore…"))
        restore.setAccessibleDescription(full_time(backup.created))
        restore.setEnabled(not backup.problem)
        restore.clicked.connect(lambda: RestoreDialog(self.session, backup.path, self.window()).open())
        row = Row(
            full_time(backup.created), localised(backup.problem or "") or " · ".join(filter(None, facts)), restore
        )
        row.chip.say(self.tr("Damaged") if backup.problem else reason, "error" if backup.problem else "plain")
        return row

    def _ask_where(self) -> None:
        name = f"remory-{QDate.currentDate().toString('yyyy-MM-dd')}.backup"
        ask_for_path(self, self.tr("Save a backup"), "new file", lambda path: self._run(Backup(path=path)), name=name)

    def _change_passphrase(self) -> None:
        dialog = PassphraseDialog(self.session, self)
        dialog.accepted.connect(lambda: self.feedback.confirm(self.tr("The new passphrase is set.")))
        dialog.open()

    def _run(self, request: Operation[Any]) -> None:
        self.outcome.clear()
        self._set_working(True)
        self.write(request, self._finish, self._finish)

    def _finish(self, outcome: BackedUp | Verified | RemoryError) -> None:
        self._set_working(False)
        if isinstance(outcome, RemoryError):
            self.outcome.report(outcome)
        elif isinstance(outcome, BackedUp):
            warnings = [localised(each.message, each.hint) for each in outcome.notices if each.code != "recovery_key"]
            saved = self.tr("Backed up to {path}").format(path=short_path(outcome.path))
            self.outcome.say(saved, " ".join(warnings), tone="warning" if warnings else "info")
        elif outcome.ok:
            self.outcome.say(self.tr("The vault is sound."))
        else:
            details = [localised(problem.message) for problem in outcome.problems[:_PROBLEMS_SHOWN]]
            details.append(localised(outcome.hint or "") or self.tr("Restore the latest backup."))
            found = self.tr("Problems found: {count}").format(count=outcome.problem_count)
            self.outcome.say(found, "\n".join(details), tone="error")
        self.refresh()

    def _set_working(self, working: bool) -> None:
        self._progress.show_share(0, 0)
        self._progress.setVisible(working)
        for button in (self.back_up, self.save_as, self.verify):
            button.setEnabled(not working)
