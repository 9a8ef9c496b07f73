"""Correcting a memory."""

import itertools
import re

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from remory.base.unicode import well_formed
from remory.errors import InvalidInput, RemoryError
from remory.operations.memories import Changed, Memory, Update
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.memories.fields import KINDS, ScopeField, TextField, labelled
from remory_desktop.memories.sources import get_memory
from remory_desktop.widgets.controls import Button, ComboBox
from remory_desktop.widgets.dialog import Dialog
from remory_desktop.wording import brief, kind_name

_LISTS = ("tags", "keywords")


class EditDialog(Dialog):
    """Edits a memory. It sends only the changed fields, so that what an agent does to the others meanwhile stays."""

    saved = Signal(Changed)

    def __init__(self, session: Session, memory: Memory, parent: QWidget) -> None:
        super().__init__(parent, Button(role="primary"))
        self.set_words(title=self.tr("Edit the memory"), confirm=self.tr("&Save"))
        self._session, self._memory = session, memory
        self._tasks = Tasks(self)
        self.text = TextField(self, self.tr("Text of the memory"))
        self.text.setPlainText(memory.text)
        self.kind = ComboBox("", {kind_name(kind): kind for kind in (*KINDS, memory.kind)})
        self.kind.choose(memory.kind)
        self.scope = ScopeField(self, session, memory.scope)
        shares = sorted({0.1, 0.3, 0.5, 0.7, 0.9, 1.0, round(memory.importance, 2)})
        self.importance = ComboBox("", {f"{share:.0%}": share for share in shares})
        self.importance.choose(round(memory.importance, 2))
        self.lines = {name: QLineEdit(getattr(memory, name) or "") for name in ("title", "topic", "path", "cue")}
        self.lines |= {name: QLineEdit(", ".join(getattr(memory, name))) for name in _LISTS}
        self.lines["expires"] = QLineEdit(f"{memory.expires.astimezone():%Y-%m-%d %H:%M}" if memory.expires else "")
        self.lines["expires"].setPlaceholderText(self.tr("Never, or YYYY-MM-DD"))
        for line in self.lines.values():
            line.setCursorPosition(0)
        for name in _LISTS:
            self.lines[name].setPlaceholderText(self.tr("Separated by commas"))
        fields: dict[str, QWidget] = {
            self.tr("Title"): self.lines["title"],
            self.tr("Kind"): self.kind,
            self.tr("Scope"): self.scope,
            self.tr("Topic"): self.lines["topic"],
            self.tr("Tags"): self.lines["tags"],
            self.tr("Keywords"): self.lines["keywords"],
            self.tr("Path"): self.lines["path"],
            self.tr("Recall when"): self.lines["cue"],
            self.tr("Importance"): self.importance,
            self.tr("Expires"): self.lines["expires"],
        }
        self.body.addWidget(self.text, 1)
        self.body.addLayout(labelled(fields))
        for before, after in itertools.pairwise([self.text, *fields.values()]):
            self.setTabOrder(before, after)
        self.text.setFocus()
        self._at_first = self._values()
        self.text.textChanged.connect(self._update_controls)
        self.confirm.clicked.connect(self._save)

    @property
    def holds_draft(self) -> bool:
        return self._values() != self._at_first

    def _values(self) -> dict[str, object]:
        lines = {name: well_formed(field.text()).strip() for name, field in self.lines.items()}
        return {
            **lines,
            **{name: [word.strip() for word in re.split("[,，、]", lines[name]) if word.strip()] for name in _LISTS},
            "text": self.text.written(),
            "kind": self.kind.currentData(),
            "scope": self.scope.written(),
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
        try:
            request = self._request(changes)
        except RemoryError as error:
            self._fail(error)
            return
        seen = self._memory

        def work() -> Changed | Memory:
            present = get_memory(self._session, seen.id)
            return present if request.text and present.text != seen.text else self._session.run(request)

        self._tasks.submit(work, self._finish, self._fail)
        self._update_controls()

    def _request(self, changes: dict[str, object]) -> Update:
        for name, cause, remedy in (
            ("scope", self.tr("That is not a scope."), self.tr("Use global, project:NAME or agent:NAME.")),
            ("expires", self.tr("That is not a date."), self.tr("Write it like 2027-03-31, or leave it empty.")),
        ):
            try:
                Update.parse({"id": self._memory.id, name: changes.get(name)})
            except InvalidInput:
                raise InvalidInput(cause, remedy) from None
        return Update.parse({"id": self._memory.id, **changes})

    def _fail(self, error: RemoryError) -> None:
        self.problem.report(error)
        self._update_controls()

    def _finish(self, outcome: Changed | Memory) -> None:
        if isinstance(outcome, Changed):
            self.saved.emit(outcome)
            self.accept()
            return
        self._memory = outcome
        self.problem.say(
            self.tr("While you wrote, its text became: {text}").format(text=brief(outcome.text)),
            self.tr("Save again to put yours in its place. Both stay in its versions."),
            tone="warning",
        )
        self._update_controls()
