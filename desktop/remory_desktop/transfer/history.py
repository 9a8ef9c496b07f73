"""Starting imports, and the list of them and of the folders that are followed."""

from collections.abc import Callable
from pathlib import PurePath

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget

from remory.operations.imports import (
    CancelImport,
    Import,
    ImportList,
    ImportReport,
    Imports,
    ImportUndone,
    UndoImport,
    Unwatch,
    WatchedFolder,
)
from remory_desktop.error_text import localised
from remory_desktop.page import Page, PageContext
from remory_desktop.transfer.skipped_files import SkippedFiles, reason_of
from remory_desktop.widgets.cards import Card, ChipTone, Progress, Row, ScrollArea
from remory_desktop.widgets.controls import Button, Label
from remory_desktop.widgets.dialog import Dialog
from remory_desktop.widgets.feedback import Feedback
from remory_desktop.widgets.paths import ask_for_path, ask_for_paths, short_path
from remory_desktop.wording import brief_time

_PROGRESS_MS = 400
_MORE_REPORTS = 20


class ReportRow(Row):
    def __init__(self) -> None:
        self.skipped, self.cancel, self.undo = Button(role="link"), Button(), Button()
        super().__init__("", "", self.skipped, self.cancel, self.undo)
        self.skipped.set_label(self.tr("What was skipped"))
        self.cancel.set_label(self.tr("Cancel"))
        self.undo.set_label(self.tr("Undo"))
        self.progress = Progress(self.tr("Import"))
        self.column.addWidget(self.progress)

    def show_report(self, report: ImportReport) -> None:
        states: dict[str, tuple[str, ChipTone]] = {
            "done": (self.tr("Done"), "good"),
            "cancelled": (self.tr("Cancelled"), "plain"),
            "interrupted": (self.tr("Interrupted"), "warning"),
            "failed": (self.tr("Failed"), "error"),
            "undone": (self.tr("Undone"), "plain"),
        }
        self.title.setText(report.name or self.tr("Import"))
        self.chip.say(*states.get(report.state, ("", "plain")))
        # The row of a single file says itself what is wrong with it.
        is_one_file = len(report.paths) == 1 and all(skip.examples == report.paths for skip in report.skipped)
        counts = {
            self.tr("Added: {count:,}"): report.added,
            self.tr("Updated: {count:,}"): report.updated,
            self.tr("Already known: {count:,}"): report.known,
            self.tr("Skipped: {count:,}"): 0 if is_one_file else sum(skip.count for skip in report.skipped),
        }
        facts = [brief_time(report.started), *(text.format(count=count) for text, count in counts.items() if count)]
        causes = list(map(reason_of, report.skipped)) if is_one_file else []
        if report.problem and (report.files or not report.skipped):
            causes = [localised(report.problem, report.hint)]
        self.set_note("\n".join((" · ".join(facts), *causes)))
        self.progress.show_share(report.bytes_read, report.bytes_total)
        self.progress.setVisible(not report.is_over)
        has_changes = report.state != "undone" and bool(report.added or report.updated or report.archived)
        self.offer(
            {
                self.skipped: report.is_over and bool(report.skipped) and not is_one_file,
                self.cancel: not report.is_over,
                self.undo: report.is_over and has_changes,
            }
        )
        for button in (self.skipped, self.cancel, self.undo):
            button.setAccessibleDescription(report.name)


class FolderRow(Row):
    def __init__(self) -> None:
        self.skipped, self.stop = Button(role="link"), Button()
        super().__init__("", "", self.skipped, self.stop)
        self.skipped.set_label(self.tr("What was skipped"))
        self.stop.set_label(self.tr("Stop following"))

    def show_folder(self, folder: WatchedFolder) -> None:
        self.title.setText(PurePath(folder.path).name or folder.path)
        self.chip.say(self.tr("Followed"), "warning" if folder.problem else "good")
        self.set_note(localised(folder.problem) or short_path(folder.path))
        self.offer({self.skipped: bool(folder.skipped), self.stop: True})
        self.stop.setAccessibleDescription(folder.path)


class ImportHistory(Page):
    """The followed folders and the latest `limit` imports."""

    def __init__(self, context: PageContext, limit: int) -> None:
        super().__init__(context)
        self.rows: dict[str, ReportRow] = {}
        self.folder_rows: dict[str, FolderRow] = {}
        self.more = Button(self.tr("Show earlier imports"), role="link")
        self.listed = ImportList(imports=[], total=0, watched=[])
        self._limit = limit
        self._folders, self._reports = Card(), Card()
        self._follow_up = QTimer(self, singleShot=True, interval=_PROGRESS_MS)
        self._follow_up.timeout.connect(self.mark_stale)
        self.column.addWidget(self._folders)
        self.column.addWidget(self._reports)
        self.column.addWidget(self.more, 0, Qt.AlignmentFlag.AlignLeft)
        self.more.hide()
        self.more.clicked.connect(self._show_more)

    def ways_to_import(self, parent: QWidget) -> dict[str, Callable[[], None]]:
        """Returns the labels of buttons or menu entries, each with what asks for its files."""
        title, follow = self.tr("Import"), self.tr("Follow a folder")
        return {
            self.tr("Import files…"): lambda: ask_for_paths(parent, title, self.start),
            self.tr("Import a folder…"): lambda: ask_for_path(parent, title, "folder", self.start),
            self.tr("Follow a folder…"): lambda: ask_for_path(
                parent, follow, "folder", lambda path: self.start(path, watch=True)
            ),
        }

    def start(self, *paths: str, watch: bool = False) -> None:
        arguments = {"path": list(paths), "watch": watch, "wait": False}
        self.writes.submit(lambda: self.session.run(Import.parse(arguments)), self.started, self.feedback.report)

    def started(self, report: ImportReport) -> None:
        self.refresh()

    def refresh(self) -> None:
        self.read(lambda: self.session.run(Imports(limit=self._limit)), self.show_imports)

    def show_imports(self, listed: ImportList) -> None:
        self.listed = listed
        self._reports.keep_rows(self.rows, (report.id for report in listed.imports), self.report_row)
        for report in listed.imports:
            self.rows[report.id].show_report(report)
        self._folders.keep_rows(self.folder_rows, (folder.path for folder in listed.watched), self._folder_row)
        for folder in listed.watched:
            self.folder_rows[folder.path].show_folder(folder)
        self.more.setVisible(listed.total > len(listed.imports))
        if not all(report.is_over for report in listed.imports):
            self._follow_up.start()

    def report_row(self, key: str) -> ReportRow:
        row = ReportRow()
        row.skipped.clicked.connect(lambda: self.write(Imports(id=key), self._show_skipped))
        row.cancel.clicked.connect(lambda: self.write(CancelImport(id=key), lambda _: self.refresh()))
        row.undo.clicked.connect(lambda: self.write(UndoImport(id=key), self._tell_undone))
        return row

    def _folder_row(self, path: str) -> FolderRow:
        def show_skipped() -> None:
            (folder,) = (each for each in self.listed.watched if each.path == path)
            SkippedFiles(self, [path], folder.skipped).open()

        row = FolderRow()
        row.skipped.clicked.connect(show_skipped)
        row.stop.clicked.connect(lambda: self.write(Unwatch(path=path), lambda _: self.refresh()))
        return row

    def _show_more(self) -> None:
        self._limit += _MORE_REPORTS
        self.refresh()

    def _show_skipped(self, found: ImportList) -> None:
        SkippedFiles(self, found.imports[0].paths, found.imports[0].skipped).open()

    def _tell_undone(self, undone: ImportUndone) -> None:
        if undone.kept:
            self.feedback.confirm(self.tr("Kept, as they were changed since: {count:,}").format(count=undone.kept))
        self.refresh()


class ImportsDialog(Dialog):
    def __init__(self, parent: QWidget, context: PageContext) -> None:
        super().__init__(parent, Button())
        self.set_words(title=self.tr("Imports"), confirm=self.tr("Close"))
        feedback = Feedback()
        self.history = ImportHistory(PageContext(context.session, context.commands, feedback), _MORE_REPORTS)
        about = self.tr("Undoing an import also takes back what Remory learned from it. Your files are never changed.")
        self.body.addWidget(Label(about, role="muted", wrap=True))
        self.body.addWidget(ScrollArea(self.history), 1)
        self.body.addWidget(feedback)
        self.cancel.hide()
        self.confirm.clicked.connect(self.accept)
        self.resize(self.minimumWidth() + 60, 480)
