"""What Remory learned lately, each with keep, correct and forget."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from remory.operations.extraction import Learned, Lesson, Lessons
from remory.operations.memories import Update
from remory_desktop.agents.capture import SOURCE_TITLES
from remory_desktop.home.editing import CONFIRMED, EditablePart
from remory_desktop.memories.scope_names import scope_name
from remory_desktop.page import PageContext
from remory_desktop.widgets.cards import Card, Chip, Heading
from remory_desktop.widgets.controls import Button, Label, set_tip
from remory_desktop.widgets.fitted_label import FittedLabel
from remory_desktop.wording import brief, brief_time

_AT_A_TIME, _MOST = 5, 100
_ROWS_A_TURN = 2
_LONGEST_TEXT = 300


class LessonRow(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.text, self.byline, self.chip = FittedLabel(wrap=True, selectable=True), FittedLabel(role="small"), Chip()
        self.keep = Button(self.tr("Keep"), role="link")
        self.correct = Button(self.tr("Correct"), role="link")
        self.forget = Button(self.tr("Forget"), role="link")
        self.open = Button(role="flat", icon="folded")
        self.open.setAccessibleName(self.tr("See where it came from"))
        set_tip(self.open, self.open.accessibleName())
        foot = QHBoxLayout()
        foot.setSpacing(2)
        foot.addWidget(self.chip, 0, Qt.AlignmentFlag.AlignVCenter)
        foot.addStretch()
        for button in (self.keep, self.correct, self.forget, self.open):
            foot.addWidget(button)
        self.content = QWidget()
        self.content.setFocusProxy(self.correct)
        inner = QVBoxLayout(self.content)
        inner.setContentsMargins(0, 0, 0, 0)
        inner.setSpacing(3)
        inner.addWidget(self.text)
        inner.addWidget(self.byline)
        inner.addLayout(foot)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(14, 10, 8, 4)
        self.column.addWidget(self.content)

    def show_lesson(self, lesson: Lesson) -> None:
        memory = lesson.memory
        self.text.setText(brief(f"{memory.title}: {memory.text}" if memory.title else memory.text, _LONGEST_TEXT))
        who = (lesson.heard_in or memory.origin).removeprefix("agent:")
        source = self.tr("From a conversation in {agent}") if lesson.heard_in else self.tr("Noted by {agent}")
        facts = scope_name(memory.scope), brief_time(memory.time), source.format(agent=SOURCE_TITLES.get(who, who))
        self.byline.setText(" · ".join(facts))
        is_kept = memory.confidence >= CONFIRMED
        if is_kept and memory.updated > memory.created:
            self.chip.say(self.tr("Kept"), "good")
        else:
            self.chip.say(self.tr("Not sure yet") if lesson.unsure else "", "warning")
        set_tip(self.chip, self.tr("Agents are told it unasked only once you keep it or say it again.") * lesson.unsure)
        if is_kept and self.keep.hasFocus():
            self.correct.setFocus()
        self.keep.setVisible(not is_kept)
        for button in (self.keep, self.correct, self.forget, self.open):
            button.setAccessibleDescription(self.text.text())


class LearnedPart(EditablePart):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.rows: dict[str, LessonRow] = {}
        self._limit = _AT_A_TIME
        self._lessons: dict[str, Lesson] = {}
        self.filling = QTimer(self, singleShot=True, interval=0)
        self.filling.timeout.connect(self._fill)
        self._remedy = ("", "")
        self._card, self.empty = Card(), Card(padded=True)
        self._why, self.start = Label(role="muted", wrap=True), Button(role="primary")
        start = QHBoxLayout()
        start.addWidget(self.start)
        start.addStretch()
        self.empty.column.addWidget(Label(self.tr("Nothing learned yet"), role="name"))
        self.empty.column.addWidget(self._why)
        self.empty.column.addLayout(start)
        self.more = Button(self.tr("Show more"), role="link")
        for widget in (Heading(self.tr("Learned lately"), section=True), self._card, self.empty, self.more):
            self.column.addWidget(widget)
        self.empty.hide()
        self.more.hide()
        self.more.clicked.connect(self._show_more)
        self.start.clicked.connect(lambda: self.commands.go(*self._remedy))
        self.session.changed.connect(self._explain_absence)

    def refresh(self) -> None:
        if not (self.editor or self.writes.busy):
            session, request = self.session, Learned(limit=self._limit + 1)
            self.read(lambda: session.run(request), self._show)

    def _show(self, learned: Lessons) -> None:
        self._lessons = {each.memory.id: each for each in learned.lessons[: self._limit]}
        self.more.setVisible(len(learned.lessons) > self._limit < _MOST)
        self.empty.setVisible(not self._lessons)
        self._explain_absence()
        self._fill()

    def _fill(self) -> None:
        """Brings the rows up to date, making only a few in each turn of the event loop."""
        if later := [id for id in self._lessons if id not in self.rows][_ROWS_A_TURN:]:
            self.filling.start()
        self._card.keep_rows(self.rows, [id for id in self._lessons if id not in later], self._row)
        for id, row in self.rows.items():
            row.show_lesson(self._lessons[id])

    def _explain_absence(self) -> None:
        """Says what stands between the person and a first note, and offers the way there."""
        if any(notice.code in ("no_embedder", "no_reader") for notice in self.session.snapshot.notices):
            why = self.tr("To learn from your conversations, Remory needs one download. It runs on this computer.")
            action, self._remedy = self.tr("See the download"), ("settings", "downloads")
        elif not self.session.setting("capture.sources"):
            why = self.tr("Remory can pick up your rules, decisions and facts as you talk to your agents.")
            action, self._remedy = self.tr("Choose the conversations"), ("agents", "capture")
        else:
            why = self.tr("Tell an agent something that lasts, such as “always use pnpm here”, and it appears here.")
            action = ""
        self._why.setText(why)
        self.start.set_label(action)
        self.start.setVisible(bool(action))

    def _show_more(self) -> None:
        self._limit += _AT_A_TIME
        self.refresh()

    def _row(self, id: str) -> LessonRow:
        row, kept = LessonRow(), self.tr("Kept. Remory is now sure of it.")
        keep = Update(id=id, confidence=CONFIRMED)
        row.keep.clicked.connect(lambda: self.write(keep, lambda done: self.finish(kept, done.batch)))
        row.correct.clicked.connect(lambda: self.correct(id, row.content, row.column))
        row.forget.clicked.connect(lambda: self.forget(id))
        row.open.clicked.connect(lambda: self.commands.show_memory(id))
        return row
