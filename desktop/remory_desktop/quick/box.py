"""The box: one field, whose text is asked as it is typed, or noted."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from remory.errors import RemoryError
from remory.operations.ask import Ask, Reply
from remory.operations.fields import PRIVATE
from remory.operations.history import Undo
from remory.operations.memories import Remember, Remembered
from remory_desktop.commands import Commands
from remory_desktop.engine.session import Session
from remory_desktop.engine.snapshot import Phase, Snapshot
from remory_desktop.engine.tasks import Tasks
from remory_desktop.memories.scope_names import kept_private
from remory_desktop.quick.draft import LONGEST_QUESTION, Draft
from remory_desktop.quick.reply_view import ReplyView
from remory_desktop.review.fields import WordsField
from remory_desktop.widgets.banner import Banner
from remory_desktop.widgets.controls import Button, Glyph
from remory_desktop.widgets.fitted_label import FittedLabel
from remory_desktop.widgets.only_me import OnlyMeSwitch
from remory_desktop.widgets.theme import set_role
from remory_desktop.wording import left_out

_TYPING_MS = 350
_GLANCE_MS = 1500


class QuickBox(QWidget):
    finished = Signal()
    """A note is stored, and that has been seen."""
    failed = Signal()

    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session = session
        self._finding, self._writing, self._noting = Tasks(self), Tasks(self), Tasks(self)
        self.draft = Draft("")
        self._asked = ""
        self._wants_private: bool | None = None
        self._once_open: Callable[[], None] | None = None
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._glance = QTimer(self, singleShot=True, interval=_GLANCE_MS)

        self.field = WordsField(lines=1)
        self.field.setProperty("role", "quick")
        self.field.setAccessibleName(self.tr("Ask or note"))
        self.field.setPlaceholderText(self.tr("Ask, or note something with #tags"))
        self.setFocusProxy(self.field)
        self.replies, self.banner = ReplyView(), Banner()
        self.only_me, self.tags = OnlyMeSwitch(), FittedLabel(role="muted")
        self.ask, self.note = Button(), Button()
        self._picture = Glyph("search", 20)
        self._lay_out()
        self.field.ensurePolished()  # its height follows its font

        self.field.textChanged.connect(self._take_draft)
        self.field.submitted.connect(lambda: (self.note if self._is_note else self.ask).click())
        self.ask.clicked.connect(self._ask)
        self.note.clicked.connect(self._note)
        self.only_me.clicked.connect(self._choose_privacy)
        self.replies.opened.connect(commands.show_memory)
        self._pause.timeout.connect(self._find)
        self._glance.timeout.connect(self.finished)
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(QKeySequence(keys), self).activated.connect(self.note.click)
        QShortcut(QKeySequence("Ctrl+R"), self).activated.connect(self.replies.toggle_secrets)
        self.field.installEventFilter(self)
        session.changed.connect(self._go_on_if_open)
        self._show_controls()

    def begin(self) -> None:
        """Gets ready for typing: on from a draft, or over the last question."""
        self._glance.stop()
        self.field.moveCursor(QTextCursor.MoveOperation.End)
        if self.draft.typed == self._asked:
            self.field.selectAll()
        self._pause.start()

    def end(self) -> None:
        """Drops the answers, and keeps the draft."""
        self._stop_asking()
        self._glance.stop()
        self.replies.clear()
        self.banner.clear()

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        is_down = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Down
        if is_down and event.type() == QEvent.Type.KeyPress and self.replies.texts:
            self.replies.texts[0].text.setFocus()
            return True
        return False

    def take_over(self, other: "QuickBox") -> None:
        self._wants_private = other._wants_private
        self.field.setPlainText(other.draft.typed)

    @property
    def _is_note(self) -> bool:
        return self.draft.looks_like_note or (bool(self._wants_private) and not self.draft.is_question)

    def _lay_out(self) -> None:
        top = QHBoxLayout()
        top.setContentsMargins(18, 8, 12, 8)
        beside = QVBoxLayout()
        beside.setContentsMargins(0, 8, 0, 0)
        beside.addWidget(self._picture, 0, Qt.AlignmentFlag.AlignTop)
        top.addLayout(beside)
        top.addWidget(self.field, 1)
        around = QVBoxLayout()
        around.setContentsMargins(12, 0, 12, 0)
        around.addWidget(self.banner)
        foot = QFrame()
        foot.setProperty("role", "foot")
        row = QHBoxLayout(foot)
        row.setContentsMargins(14, 8, 10, 8)
        row.setSpacing(8)
        for widget in (self.only_me, self.tags, self.ask, self.note):
            row.addWidget(widget, int(widget is self.tags))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(top)
        column.addLayout(around)
        column.addWidget(self.replies)
        column.addWidget(foot)

    def _take_draft(self) -> None:
        if self.field.words == self.draft.typed:
            return
        self.draft = Draft(self.field.words)
        self._stop_asking()
        self._glance.stop()
        self.banner.clear()
        if self.draft.typed:
            self._pause.start()
        else:
            self._wants_private = self._wants_private or None  # overruling one guess does not overrule the next
            self.replies.clear()
        self._show_controls()

    def _choose_privacy(self, is_on: bool) -> None:
        if self.draft.must_be_private:
            self.banner.say(kept_private())
        else:
            self._wants_private = is_on if is_on or self.draft.gives_secret else None
        self._show_controls()
        self.field.setFocus()

    def _show_controls(self) -> None:
        draft, is_note = self.draft, self._is_note
        is_private = draft.gives_secret if self._wants_private is None else self._wants_private
        self.only_me.setChecked(is_private or draft.must_be_private)
        self.tags.setText("  ".join(f"#{tag}" for tag in draft.tags[:20]))
        self._picture.set_name("edit" if is_note else "search")
        other_keys = QKeySequence("Ctrl+↵").toString(QKeySequence.SequenceFormat.NativeText)
        self.ask.set_label(self.tr("&Ask") + "  ↵" * (not is_note))
        self.note.set_label(self.tr("&Note") + f"  {'↵' if is_note else other_keys}")
        for button, role in (
            (self.ask, "flat" if is_note else "primary"),
            (self.note, "primary" if is_note else "flat"),
        ):
            if button.property("role") != role:
                set_role(button, role)

    def _stop_asking(self) -> None:
        self._pause.stop()
        self._finding.cancel()
        self._writing.cancel()

    def _find(self) -> None:
        """Looks while the person pauses. It leaves the chat model alone."""
        draft = self.draft
        if self._is_note or not 0 < len(draft.typed) <= LONGEST_QUESTION:
            self.replies.clear()
        elif self._session.snapshot.status:
            self._submit(self._finding, self._show_found, write=False)

    def _show_found(self, reply: Reply) -> None:
        """Until Enter, the text may be half a note, so having nothing is not worth saying."""
        if reply.quotes:
            self.replies.show_reply(reply)
            self._asked = self.draft.typed if self.draft.is_question else self._asked
        else:
            self.replies.clear()

    def _ask(self) -> None:
        if self.draft.typed and not self._waits_for_engine(self._ask):
            self._stop_asking()
            self._asked = self.draft.typed
            self._submit(self._finding, self._show_and_write, write=False)

    def _show_and_write(self, reply: Reply) -> None:
        self.replies.show_reply(reply, is_writing=reply.can_write)
        if reply.can_write:
            self._submit(self._writing, self.replies.show_reply, write=True)

    def _submit(self, tasks: Tasks, on_reply: Callable[[Reply], None], *, write: bool) -> None:
        session, arguments = self._session, {"question": self.draft.typed, "write": write}
        tasks.replace(lambda: session.run(Ask.parse(arguments)), on_reply, self._fail_to_ask)

    def _fail_to_ask(self, error: RemoryError) -> None:
        self.replies.clear()
        self.banner.report(error)

    def _note(self) -> None:
        if not self.draft.typed or self._waits_for_engine(self._note):
            return
        session, draft, is_private = self._session, self.draft, self.only_me.isChecked()
        arguments = {
            "text": draft.text,
            "kind": "note",
            "tags": draft.tags,
            "scope": PRIVATE if is_private else "global",
        }
        self._noting.submit(
            lambda: session.run(Remember.parse(arguments)),
            lambda noted: self._confirm(noted, draft),
            lambda error: self._fail_to_note(error, draft, is_private),
        )
        self._wants_private = None
        self.field.setPlainText("")  # at once, so that the next thought can be typed

    def _confirm(self, noted: Remembered, draft: Draft) -> None:
        if noted.status == "duplicate":
            message = self.tr("Remory already had that.")
        elif noted.scope == PRIVATE:
            message = self.tr("Noted for only you. No agent can see it.")
        else:
            message = self.tr("Noted.")
        if self.isVisible():
            undo = self.tr("&Undo"), lambda: self._undo(noted, draft)
            self.banner.say(left_out(noted.masked) or message, offer=undo)
            if not (noted.masked or self.draft.typed):
                self._glance.start()

    def _undo(self, noted: Remembered, draft: Draft) -> None:
        self._glance.stop()
        session, request = self._session, Undo(batch=noted.batch)
        self._noting.submit(
            lambda: session.run(request), lambda _: self._put_back(draft, noted.scope == PRIVATE), self.banner.report
        )

    def _fail_to_note(self, error: RemoryError, draft: Draft, is_private: bool) -> None:
        self._put_back(draft, is_private)
        self.failed.emit()
        self.banner.report(error)

    def _put_back(self, draft: Draft, is_private: bool) -> None:
        self._wants_private = is_private or self._wants_private
        self.field.setPlainText(f"{draft.typed}\n{self.draft.typed}".strip())
        self.field.moveCursor(QTextCursor.MoveOperation.End)
        self.field.setFocus()

    def _waits_for_engine(self, action: Callable[[], None]) -> bool:
        if is_starting := self._session.snapshot.phase is Phase.STARTING:
            self._once_open = action
            self.banner.say(self.tr("Remory is starting…"))
        return is_starting

    def _go_on_if_open(self, snapshot: Snapshot) -> None:
        if snapshot.phase is not Phase.STARTING and (action := self._once_open):
            self._once_open = None
            self.banner.clear()
            action()
