"""Correcting a memory."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QLineEdit, QWidget

from remory.base.unicode import well_formed
from remory.errors import InvalidInput, RemoryError
from remory.operations.fields import PRIVATE
from remory.operations.memories import Changed, Memory, Update
from remory.operations.reading import ChangeWhole
from remory_desktop.concealing import conceal
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.memories.fields import KINDS, Cover, Filing, MoreFields, TextField, WordsField
from remory_desktop.memories.sources import get_memory
from remory_desktop.widgets.controls import Button, ComboBox, Label
from remory_desktop.widgets.dialog import Dialog
from remory_desktop.wording import brief, kind_name

_FITS_UNSCROLLED = 500


class EditDialog(Dialog):
    """Edits a memory. It sends only the changed fields, so that what an agent does to the others meanwhile stays."""

    saved = Signal(object, list)
    """The `Changed` of the memory's own fields, if any were changed, and the batches to undo."""

    def __init__(self, session: Session, memory: Memory, parent: QWidget, *, is_part: bool = False) -> None:
        """With `is_part`, its project and Only me are those of its whole file or conversation."""
        super().__init__(parent, Button(role="primary"))
        self.set_words(title=self.tr("Edit the memory"), confirm=self.tr("&Save"))
        self._session, self._memory, self._is_part = session, memory, is_part
        self._tasks = Tasks(self)
        self.text = TextField(self, self.tr("Text of the memory"))
        self.text.setPlainText(memory.text)
        if len(memory.text) < _FITS_UNSCROLLED:
            self.text.moveCursor(QTextCursor.MoveOperation.End)
        self.kind = ComboBox("", {kind_name(kind): kind for kind in (*KINDS, memory.kind)})
        self.kind.choose(memory.kind)
        self.cover = Cover(self.text)
        self.filing = Filing(self, session, memory.scope, memory.tags)
        self.keywords = WordsField(memory.keywords)
        shares = sorted({0.1, 0.3, 0.5, 0.7, 0.9, 1.0, round(memory.importance, 2)})
        self.importance = ComboBox("", {f"{share:.0%}": share for share in shares})
        self.importance.choose(round(memory.importance, 2))
        self.lines = {name: QLineEdit(getattr(memory, name) or "") for name in ("title", "topic", "path", "cue")}
        self.lines["expires"] = QLineEdit(f"{memory.expires.astimezone():%Y-%m-%d %H:%M}" if memory.expires else "")
        self.lines["expires"].setPlaceholderText(self.tr("Never, or YYYY-MM-DD"))
        for line in self.lines.values():
            line.setCursorPosition(0)
        fields: dict[str, QWidget] = {
            self.tr("Title"): self.lines["title"],
            self.tr("Kind"): self.kind,
            self.tr("Topic"): self.lines["topic"],
            self.tr("Keywords"): self.keywords,
            self.tr("Path"): self.lines["path"],
            self.tr("Recall when"): self.lines["cue"],
            self.tr("Importance"): self.importance,
            self.tr("Expires"): self.lines["expires"],
        }
        self.more = MoreFields(fields)
        self.body.addWidget(self.cover)
        self.body.addWidget(self.text, 1)
        self.body.addWidget(self.filing)
        if is_part:
            reach = self.tr("The project and Only me apply to all of its file or conversation.")
            self.body.addWidget(Label(reach, role="muted", wrap=True))
        self.body.addWidget(self.more)
        self.text.setFocus()
        if memory.scope == PRIVATE:
            self.cover.cover_secrets(memory.title)
        self._at_first = self._values()
        self.text.textChanged.connect(self._update_controls)
        self.confirm.clicked.connect(self._save)

    @property
    def holds_draft(self) -> bool:
        return self._values() != self._at_first

    @property
    def has_typed_text(self) -> bool:
        return self.holds_draft

    def _values(self) -> dict[str, object]:
        return {
            **{name: well_formed(field.text()).strip() for name, field in self.lines.items()},
            "tags": self.filing.tags.written(),
            "keywords": self.keywords.written(),
            "text": self.text.written(),
            "kind": self.kind.currentData(),
            "scope": self.filing.scope(),
            "importance": self.importance.currentData(),
        }

    def _update_controls(self) -> None:
        self.text.setReadOnly(self._tasks.busy)
        self.confirm.setEnabled(not self._tasks.busy and bool(self.text.toPlainText().strip()))

    def _save(self) -> None:
        changes = {name: value for name, value in self._values().items() if value != self._at_first[name]}
        if not changes:
            self.accept()
            return
        seen, scope = self._memory, changes.pop("scope", None) if self._is_part else None
        try:
            update = self._request(changes) if changes else None
            move = ChangeWhole.parse({"id": seen.id, "action": "move", "scope": scope}) if scope else None
        except RemoryError as error:
            self._fail(error)
            return

        def work() -> tuple[Changed | None, list[str]] | Memory:
            if update and update.text and (present := get_memory(self._session, seen.id)).text != seen.text:
                return present
            # The move comes first, so that words meant for the owner alone are never where an agent could read them.
            batches = [self._session.run(move).batch] if move else []
            changed = self._session.run(update) if update else None
            return changed, batches + ([changed.batch] if changed else [])

        self._tasks.submit(work, self._finish, self._fail)
        self._update_controls()

    def _request(self, changes: dict[str, object]) -> Update:
        try:
            Update.parse({"id": self._memory.id, "expires": changes.get("expires")})
        except InvalidInput:
            advice = self.tr("Write it like 2027-03-31, or leave it empty.")
            raise InvalidInput(self.tr("That is not a date."), advice) from None
        return Update.parse({"id": self._memory.id, **changes})

    def _fail(self, error: RemoryError) -> None:
        self.problem.report(error)
        self._update_controls()

    def _finish(self, outcome: tuple[Changed | None, list[str]] | Memory) -> None:
        if not isinstance(outcome, Memory):
            self.saved.emit(*outcome)
            self.accept()
            return
        self._memory, start = outcome, brief(outcome.text)
        self.problem.say(
            self.tr("While you wrote, its text became: {text}").format(
                text=conceal(start) if outcome.scope == PRIVATE else start
            ),
            self.tr("Save again to put yours in its place. Both stay in its versions."),
            tone="warning",
        )
        self._update_controls()
