"""Joining memories into one."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from remory.errors import RemoryError
from remory.operations.fields import PRIVATE
from remory.operations.memories import Memory, Merge, Merged
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.memories.fields import Cover, TextField
from remory_desktop.memories.sources import get_memory
from remory_desktop.widgets.controls import Button, Label
from remory_desktop.widgets.dialog import Dialog
from remory_desktop.widgets.only_me import OnlyMeSwitch


class MergeDialog(Dialog):
    merged = Signal(Merged)

    def __init__(self, session: Session, ids: list[str], parent: QWidget) -> None:
        super().__init__(parent, Button(role="primary"))
        self.set_words(title=self.tr("Merge {count} memories").format(count=len(ids)), confirm=self.tr("&Merge"))
        self._session, self._ids = session, ids
        self._tasks = Tasks(self)
        self._offered: str | None = None
        self.text = TextField(self, self.tr("Text of the merged memory"))
        explanation = self.tr("One memory takes their place, with their tags and links. You can reword it here.")
        self.body.addWidget(Label(explanation, role="muted", wrap=True))
        self.cover, self.only_me = Cover(self.text), OnlyMeSwitch()
        self.body.addWidget(self.cover)
        self.body.addWidget(self.text, 1)
        self.body.addWidget(self.only_me)
        self.text.setFocus()
        self.text.textChanged.connect(self._update_controls)
        self.confirm.clicked.connect(self._merge)
        self._tasks.submit(lambda: [get_memory(session, each) for each in ids], self._offer, self._fail)
        self._update_controls()

    @property
    def holds_draft(self) -> bool:
        return self._offered not in (None, self.text.written())

    @property
    def has_typed_text(self) -> bool:
        return self.holds_draft

    def _offer(self, parts: list[Memory]) -> None:
        texts = dict.fromkeys(part.text for part in sorted(parts, key=lambda part: part.time))
        self.text.setPlainText("\n\n".join(texts))
        self._offered = self.text.written()
        if any(part.scope == PRIVATE for part in parts):
            self.only_me.setChecked(True)
            self.only_me.setEnabled(False)
            self.cover.cover_secrets(" ".join(part.title or "" for part in parts))

    def _update_controls(self) -> None:
        self.text.setReadOnly(self._tasks.busy)
        self.confirm.setEnabled(not self._tasks.busy and bool(self.text.toPlainText().strip()))

    def _merge(self) -> None:
        # Left as it was, the engine joins the texts as they are by now, so an agent's edit is not lost.
        text = None if self.text.written() == self._offered else self.text.written()
        arguments = {"ids": self._ids, "text": text, "keep_secrets": self.only_me.isChecked()}
        self._tasks.submit(lambda: self._session.run(Merge.parse(arguments)), self._finish, self._fail)
        self._update_controls()

    def _fail(self, error: RemoryError) -> None:
        self.problem.report(error)
        self._update_controls()

    def _finish(self, merged: Merged) -> None:
        self.merged.emit(merged)
        self.accept()
