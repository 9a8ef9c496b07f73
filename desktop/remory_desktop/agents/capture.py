"""Whose conversations are captured, how each watcher fares, and the rules for all of them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from remory.errors import RemoryError
from remory.operations.capture import CaptureSource, CaptureState, CaptureStatus, ChangeCapture, Source
from remory.operations.settings import ChangeSettings
from remory_desktop.demo.sandbox import is_demo
from remory_desktop.error_text import localised
from remory_desktop.page import Page, PageContext
from remory_desktop.widgets.cards import Card, ChipTone, Heading, Row
from remory_desktop.widgets.controls import Button, ComboBox, Label, Switch
from remory_desktop.widgets.paths import ask_for_path, short_path
from remory_desktop.wording import brief_time

SOURCE_TITLES = {
    "claude-code": "Claude Code",
    "codex": "Codex",
    "gemini": "Gemini CLI",
    "openclaw": "OpenClaw",
    "opencode": "OpenCode",
    "pi": "pi",
}

_POLL_MS = 3000
_TTL = "sessions.ttl_days"
_A_MONTH = 30


class SourceRow(Row):
    def __init__(self, name: str) -> None:
        super().__init__(SOURCE_TITLES.get(name, name))
        self.folder = Button(self.tr("Folder…"), role="link")
        self.switch = Switch(self.tr("Capture {agent}").format(agent=self.title.text()))
        self.line.addWidget(self.folder)
        self.line.addWidget(self.switch)

    def show_source(self, source: CaptureSource, paused: bool) -> None:
        states: dict[str, tuple[str, ChipTone]] = {
            "off": ("", "plain"),
            "stopped": (self.tr("Stopped"), "warning"),
            "waiting": (self.tr("Waiting for its folder"), "plain"),
            "failing": (self.tr("Failing"), "error"),
        }
        running: tuple[str, ChipTone] = (self.tr("Paused"), "warning") if paused else (self.tr("Capturing"), "good")
        self.chip.say(*states.get(source.state, running))
        self.switch.setChecked(source.state != "off")
        self.folder.setVisible(not source.found or source.state in ("waiting", "failing"))
        facts = [short_path(source.folder) if source.found else self.tr("Not found on this computer")]
        for words, count in (
            (self.tr("Transcripts: {count}"), source.transcripts),
            (self.tr("To read: {count}"), source.pending),
            (self.tr("Unreadable records: {count}"), sum(source.skipped.values())),
        ):
            facts += [words.format(count=f"{count:,}")] if count else []
        if source.last_read:
            facts.append(self.tr("Last read: {time}").format(time=brief_time(source.last_read)))
        trouble = localised(source.problem, source.hint)
        self.set_note("\n".join(filter(None, [" · ".join(facts), trouble])))


class CaptureSources(Page):
    def __init__(self, context: PageContext, *, only_found: bool = False) -> None:
        super().__init__(context, poll_ms=_POLL_MS)
        self._only_found = only_found
        self._is_demo = is_demo(self.session.home)
        self.rows: dict[str, SourceRow] = {}
        self._sources = Card()
        self._none = Label(self.tr("No agent's conversations were found on this computer."), role="muted", wrap=True)
        if self._is_demo:
            self._none.setText(self.tr("A demo does not capture your own conversations."))
        self._none.hide()
        self.with_history = QCheckBox(self.tr("When I turn one on, also read its earlier conversations"))
        self.with_history.setChecked(True)
        self.keep = ComboBox(self.tr("Keep captured conversations"))
        keeping = Card()
        note = self.tr(
            "With a limit, older messages are forgotten unless they were recalled or cited. Imports are always kept."
        )
        keeping.add_row(Row(self.keep.accessibleName(), note, self.keep))
        for widget in (self.with_history, self._sources, self._none, keeping):
            self.column.addWidget(widget)
        self.keep.activated.connect(lambda: self.write(ChangeSettings(patch={_TTL: self.keep.currentData() or None})))

    def refresh(self) -> None:
        self.read(lambda: self.session.run(CaptureStatus()), self._show)

    def _show(self, state: CaptureState) -> None:
        if self.writes.busy:  # this was read before a click, which it would take back
            return
        shown: dict[str, CaptureSource] = {
            each.name: each
            for each in state.sources
            if not self._is_demo and (each.found or each.state != "off" or not self._only_found)
        }
        self._sources.keep_rows(self.rows, shown, lambda name: self._row(shown[name].name))
        for name, source in shown.items():
            self.rows[name].show_source(source, state.paused)
        self._none.setVisible(not shown)
        self.with_history.setVisible(bool(shown))
        days = self.session.setting(_TTL) or 0
        for each in (0, _A_MONTH, days):
            if self.keep.findData(each) < 0:
                self.keep.addItem(self.tr("For {days} days").format(days=each) if each else self.tr("For good"), each)
        if not self.keep.view().isVisible():
            self.keep.choose(days)

    def _row(self, name: Source) -> SourceRow:
        row, title = SourceRow(name), self.tr("The agent's data folder")
        row.switch.clicked.connect(lambda on: self._turn_on(name) if on else self._change(ChangeCapture(off=[name])))
        row.folder.clicked.connect(lambda: ask_for_path(self, title, "folder", lambda path: self._turn_on(name, path)))
        return row

    def _turn_on(self, name: Source, folder: str | None = None) -> None:
        self._change(ChangeCapture(on=[name], from_now=not self.with_history.isChecked(), folder=folder))

    def _change(self, request: ChangeCapture) -> None:
        self.write(request, self._show, self._refused)

    def _refused(self, error: RemoryError) -> None:
        self.feedback.report(error)
        self.refresh()


class CaptureRules(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.pause = Switch(self.tr("Pause capture"))
        pausing = Card()
        pausing.add_row(
            Row(self.tr("Pause capture"), self.tr("What is said while paused is never captured."), self.pause)
        )
        self.exclude = Button(self.tr("Add a folder…"), icon="add")
        explanation = self.tr("Nothing is captured from work in these folders.")
        heading = Heading(self.tr("Private folders"), explanation, section=True)
        heading.row.addWidget(self.exclude, 0, Qt.AlignmentFlag.AlignVCenter)
        self.rows: dict[str, Row] = {}
        self._excluded = Card()
        for widget in (pausing, heading, self._excluded):
            self.column.addWidget(widget)
        self.pause.clicked.connect(lambda paused: self.write(ChangeCapture(paused=paused)))
        self.exclude.clicked.connect(
            lambda: ask_for_path(
                self, heading.title.text(), "folder", lambda path: self.write(ChangeCapture(exclude=[path]))
            )
        )

    def refresh(self) -> None:
        self.pause.setChecked(self.session.setting("capture.paused"))
        self._excluded.keep_rows(self.rows, self.session.setting("capture.exclude"), self._row)

    def _row(self, place: str) -> Row:
        remove = Button(self.tr("Remove"))
        remove.setAccessibleDescription(place)
        remove.clicked.connect(lambda: self.write(ChangeCapture(include=[place])))
        return Row(short_path(place), "", remove)
