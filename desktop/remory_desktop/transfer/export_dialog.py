"""Exporting everything as Markdown."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox

from remory.errors import RemoryError
from remory.operations.export import ExportMarkdown, MarkdownExported
from remory_desktop.engine.tasks import Tasks
from remory_desktop.page import Page
from remory_desktop.widgets.banner import Banner
from remory_desktop.widgets.cards import Progress
from remory_desktop.widgets.controls import Button, Label
from remory_desktop.widgets.dialog import Dialog
from remory_desktop.widgets.paths import ask_for_path, short_path


class ExportDialog(Dialog):
    def __init__(self, page: Page) -> None:
        super().__init__(page, Button(role="primary"))
        self._page = page
        self.set_words(title=self.tr("Export as Markdown"), confirm=self.tr("&Choose a folder…"))
        about = self.tr(
            "Your memories, documents and conversations become files that any text editor can open, in a new folder."
        )
        warning, self._progress = Banner(), Progress(self.tr("Export"))
        self.private = QCheckBox(self.tr("&Include “Only me” memories"))
        self._effect = Label(role="muted", wrap=True)
        for part in (Label(about, wrap=True), warning, self.private, self._effect, self._progress):
            self.body.addWidget(part)
        self.body.setSpacing(10)
        self.body.setAlignment(self.private, Qt.AlignmentFlag.AlignLeft)
        self.body.addStretch()
        warning.say(
            self.tr("The export is not encrypted."),
            self.tr("Anyone and any agent that can open the folder can read it. Erasing a memory does not reach it."),
            tone="warning",
        )
        self.private.toggled.connect(self._explain)
        self.confirm.clicked.connect(lambda: ask_for_path(self, self.windowTitle(), "folder", self._export))
        self._explain()

    def _explain(self) -> None:
        included = self.tr("They are written as plain text, passwords too, to the folder “Only me”.")
        self._effect.setText(included if self.private.isChecked() else self.tr("They are left out."))

    def _export(self, folder: str) -> None:
        arguments = {"path": folder, "private": self.private.isChecked()}
        self._set_busy(is_busy=True)
        Tasks(self).submit(lambda: self._page.session.run(ExportMarkdown.parse(arguments)), self._done, self._failed)

    def _set_busy(self, *, is_busy: bool) -> None:
        self._progress.show_share(0, 0)
        self._progress.setVisible(is_busy)
        for control in (self.confirm, self.cancel, self.private):
            control.setEnabled(not is_busy)

    def _failed(self, error: RemoryError) -> None:
        self._set_busy(is_busy=False)
        self.problem.report(error)

    def _done(self, made: MarkdownExported) -> None:
        def open_folder() -> None:
            QDesktopServices.openUrl(QUrl.fromLocalFile(made.path))

        message = self.tr("Exported to {folder}.").format(folder=short_path(made.path))
        self._page.feedback.say(message, offer=(self.tr("&Open the folder"), open_folder))
        self.accept()
