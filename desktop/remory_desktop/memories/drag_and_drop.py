"""Importing what is dropped on the page, or chosen there."""

from PySide6.QtCore import QMimeData, QTimer
from PySide6.QtWidgets import QMenu, QWidget

from remory.operations.imports import CancelImport, Import, ImportList, ImportReport, Imports, UndoImport
from remory_desktop.agents.imports import ReportRow
from remory_desktop.memories.detail import icon_button
from remory_desktop.page import Page, PageContext
from remory_desktop.widgets.cards import Card
from remory_desktop.widgets.paths import ask_for_path

_PROGRESS_MS = 300


def local_paths(dragged: QMimeData) -> list[str]:
    """Returns the local paths among what was dropped. A link from a browser is never fetched."""
    return [url.toLocalFile() for url in dragged.urls() if url.isLocalFile() and not url.host()]


class Importer(Page):
    """Shows each import that was started here until it is dismissed."""

    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.rows: dict[str, ReportRow] = {}
        self._reports: dict[str, ImportReport] = {}
        self._card = Card()
        self.column.addWidget(self._card)
        self._follow_up = QTimer(self, singleShot=True, interval=_PROGRESS_MS)
        self._follow_up.timeout.connect(self.mark_stale)
        self.hide()

    def menu(self, page: QWidget) -> QMenu:
        menu, title = QMenu(page), self.tr("Import")
        menu.addAction(self.tr("Import a file…"), lambda: ask_for_path(page, title, "file", self.start))
        menu.addAction(self.tr("Import a folder…"), lambda: ask_for_path(page, title, "folder", self.start))
        return menu

    def start(self, *paths: str) -> None:
        arguments = {"path": list(paths), "wait": False}
        self.writes.submit(lambda: self.session.run(Import.parse(arguments)), self._add, self.feedback.report)

    def refresh(self) -> None:
        self.read(lambda: self.session.run(Imports()), self._update)

    def _add(self, report: ImportReport) -> None:
        self._reports = {key: each for key, each in self._reports.items() if not each.is_over} | {report.id: report}
        self._show()

    def _update(self, listed: ImportList) -> None:
        self._reports |= {report.id: report for report in listed.imports if report.id in self._reports}
        self._show()

    def _dismiss(self, key: str) -> None:
        self._reports.pop(key, None)
        self._show()

    def _show(self) -> None:
        self._card.keep_rows(self.rows, self._reports, self._row)
        for key, report in self._reports.items():
            self.rows[key].show_report(report)
        self.setVisible(bool(self._reports))
        if not all(report.is_over for report in self._reports.values()):
            self._follow_up.start()

    def _row(self, key: str) -> ReportRow:
        row, dismiss = ReportRow(), icon_button(self.tr("Dismiss"), "close")
        row.line.addWidget(dismiss)
        row.cancel.clicked.connect(lambda: self.write(CancelImport(id=key), lambda _: self.refresh()))
        row.undo.clicked.connect(lambda: self.write(UndoImport(id=key), lambda _: self.refresh()))
        dismiss.clicked.connect(lambda: self._dismiss(key))
        return row
