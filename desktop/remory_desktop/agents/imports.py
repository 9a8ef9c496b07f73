"""What there is to import, the imports under way, and the folders of notes that are followed."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout

from remory.operations.imports import (
    CancelImport,
    Import,
    Importable,
    ImportList,
    ImportReport,
    Imports,
    Offer,
    Offers,
    UndoImport,
    Unwatch,
)
from remory_desktop.agents.capture import SOURCE_TITLES
from remory_desktop.engine.tasks import Tasks
from remory_desktop.error_text import localised
from remory_desktop.page import Page, PageContext
from remory_desktop.widgets.cards import Card, ChipTone, Progress, Row
from remory_desktop.widgets.controls import Button
from remory_desktop.widgets.paths import ask_for_path, short_path
from remory_desktop.wording import brief_time, byte_size

_PROGRESS_MS = 400
_REPORTS_SHOWN = 3


class ReportRow(Row):
    def __init__(self) -> None:
        super().__init__()
        self.cancel, self.undo = Button(self.tr("Cancel")), Button(self.tr("Undo"))
        self.progress = Progress(self.tr("Import"))
        self.line.addWidget(self.cancel)
        self.line.addWidget(self.undo)
        self.column.addWidget(self.progress)

    def show_report(self, report: ImportReport) -> None:
        states: dict[str, tuple[str, ChipTone]] = {
            "done": (self.tr("Done"), "good"),
            "cancelled": (self.tr("Cancelled"), "plain"),
            "interrupted": (self.tr("Interrupted"), "warning"),
            "failed": (self.tr("Failed"), "error"),
            "undone": (self.tr("Undone"), "plain"),
        }
        self.title.setText(self.tr("Import · {time}").format(time=brief_time(report.started)))
        self.chip.say(*states.get(report.state, ("", "plain")))
        counts = self.tr("Added: {added:,} · Already known: {known:,} · Skipped: {skipped:,}").format(
            added=report.added, known=report.known, skipped=sum(skip.count for skip in report.skipped)
        )
        self.set_note(localised(report.problem, report.hint) if report.problem else counts)
        self.progress.show_share(report.bytes_read, report.bytes_total)
        self.progress.setVisible(not report.is_over)
        self.cancel.setVisible(not report.is_over)
        self.undo.setVisible(report.is_over and report.state != "undone" and bool(report.added or report.updated))


class ImportOffers(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.offer_rows: dict[str, Row] = {}
        self.report_rows: dict[str, ReportRow] = {}
        self.watched_rows: dict[str, Row] = {}
        self._offers, self._reports, self._watched = Card(), Card(), Card()
        self._has_looked = False
        self._follow_up = QTimer(self, singleShot=True, interval=_PROGRESS_MS)
        self._follow_up.timeout.connect(self.mark_stale)
        self.file = Button(self.tr("Import a file…"))
        self.folder = Button(self.tr("Import a folder…"))
        self.notes = Button(self.tr("Follow a folder of notes…"))
        buttons = QHBoxLayout()
        for button in (self.file, self.folder, self.notes):
            buttons.addWidget(button)
        buttons.addStretch()
        self.column.addWidget(self._offers)
        self.column.addLayout(buttons)
        self.column.addWidget(self._reports)
        self.column.addWidget(self._watched)
        title = self.tr("Import")
        self.file.clicked.connect(lambda: ask_for_path(self, title, "file", self._start))
        self.folder.clicked.connect(lambda: ask_for_path(self, title, "folder", self._start))
        self.notes.clicked.connect(
            lambda: ask_for_path(self, title, "folder", lambda path: self._start(path, watch=True))
        )

    def refresh(self) -> None:
        if not self._has_looked:  # it goes through every transcript's size
            self._has_looked = True
            Tasks(self).submit(lambda: self.session.run(Importable()), self._show_offers, self.feedback.report)
        self.read(lambda: self.session.run(Imports()), self._show_imports)

    def _show_offers(self, found: Offers) -> None:
        offers = {offer.path: offer for offer in found.offers}
        self._offers.keep_rows(self.offer_rows, offers, lambda path: self._offer_row(offers[path]))

    def _offer_row(self, offer: Offer) -> Row:
        source, _, what = offer.what.partition(" ")
        history = self.tr("Earlier conversations of {agent}").format(agent=SOURCE_TITLES.get(source, source))
        button = Button(self.tr("Import"))
        button.setAccessibleDescription(offer.path)
        button.clicked.connect(lambda: self._start(offer.path))
        note = f"{short_path(offer.path)} · {byte_size(offer.bytes)}"
        titles = {"history": history, "memory": self.tr("What Claude Code remembers of a project")}
        return Row(titles.get(what) or self.tr("Your instructions to agents"), note, button)

    def _start(self, path: str, *, watch: bool = False) -> None:
        self.write(Import(path=path, watch=watch, wait=False), lambda _: self.refresh())

    def _show_imports(self, listed: ImportList) -> None:
        reports = {report.id: report for report in listed.imports[:_REPORTS_SHOWN]}
        self._reports.keep_rows(self.report_rows, reports, self._report_row)
        for key, report in reports.items():
            self.report_rows[key].show_report(report)
        self._watched.keep_rows(self.watched_rows, (folder.path for folder in listed.watched), self._watched_row)
        for folder in listed.watched:
            self.watched_rows[folder.path].set_note(localised(folder.problem) or self.tr("Its notes are kept in step."))
        if not all(report.is_over for report in reports.values()):
            self._follow_up.start()

    def _report_row(self, key: str) -> ReportRow:
        row = ReportRow()
        row.cancel.clicked.connect(lambda: self.write(CancelImport(id=key), lambda _: self.refresh()))
        row.undo.clicked.connect(lambda: self.write(UndoImport(id=key), lambda _: self.refresh()))
        return row

    def _watched_row(self, path: str) -> Row:
        stop = Button(self.tr("Stop following"))
        stop.setAccessibleDescription(path)
        stop.clicked.connect(lambda: self.write(Unwatch(path=path), lambda _: self.refresh()))
        return Row(short_path(path), "", stop)
