"""Importing what is dropped on the page, or chosen there."""

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QMenu, QWidget

from remory.operations.imports import ImportList, ImportReport
from remory_desktop.memories.detail import icon_button
from remory_desktop.page import PageContext
from remory_desktop.transfer.export_dialog import ExportDialog
from remory_desktop.transfer.history import ImportHistory, ImportsDialog, ReportRow

_RECENT = 20


def local_paths(dragged: QMimeData) -> list[str]:
    """Returns the local paths among what was dropped. A link from a browser is never fetched."""
    return [url.toLocalFile() for url in dragged.urls() if url.isLocalFile() and not url.host()]


class Importer(ImportHistory):
    """Shows each import that was started here until it is dismissed."""

    def __init__(self, context: PageContext) -> None:
        super().__init__(context, _RECENT)
        self._context = context
        self.hide()

    def menu(self, page: QWidget) -> QMenu:
        menu = QMenu(page)
        for label, ask in self.ways_to_import(page).items():
            menu.addAction(label, ask)
        menu.addAction(self.tr("All imports…"), lambda: ImportsDialog(page, self._context).open())
        menu.addSeparator()
        menu.addAction(self.tr("Export as Markdown…"), lambda: ExportDialog(self).open())
        return menu

    def started(self, report: ImportReport) -> None:
        self._show_only([*(each for each in self.listed.imports if not each.is_over), report])

    def show_imports(self, listed: ImportList) -> None:
        latest = {report.id: report for report in listed.imports}
        self._show_only([latest.get(report.id, report) for report in self.listed.imports])

    def report_row(self, key: str) -> ReportRow:
        row, dismiss = super().report_row(key), icon_button(self.tr("Dismiss"), "close")
        row.line.addWidget(dismiss)
        dismiss.clicked.connect(lambda: self._show_only([each for each in self.listed.imports if each.id != key]))
        return row

    def _show_only(self, reports: list[ImportReport]) -> None:
        self.setVisible(bool(reports))
        super().show_imports(ImportList(imports=reports, total=0, watched=[]))
