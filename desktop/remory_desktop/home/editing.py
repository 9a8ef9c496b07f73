"""Changing a memory where it is shown, undoably."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from remory.errors import RemoryError
from remory.operations.fields import PRIVATE
from remory.operations.history import Undo
from remory.operations.memories import Changed, Forget, Get, Memory, Remembered, Update
from remory_desktop.memories.scope_names import kept_private
from remory_desktop.page import Page, PageContext
from remory_desktop.review.fields import WordsField
from remory_desktop.widgets.banner import Banner
from remory_desktop.widgets.controls import Button
from remory_desktop.widgets.only_me import OnlyMeSwitch
from remory_desktop.wording import left_out

CONFIRMED = 1.0
"""The confidence of what the owner has kept, corrected or added."""
_LONGEST_IN_PLACE = 4000


class InlineEditor(QWidget):
    """A field with its buttons. Enter saves, and Esc closes it. Add other buttons to `row`."""

    closed = Signal()

    def __init__(self, text: str) -> None:
        super().__init__()
        self.field, self.only_me, self.problem = WordsField(2), OnlyMeSwitch(), Banner()
        self.field.setAccessibleName(self.tr("Text"))
        self.field.setPlainText(text)
        self.field.moveCursor(QTextCursor.MoveOperation.End)
        self.save, self.cancel = Button(self.tr("Save"), role="primary"), Button(self.tr("Cancel"))
        self.row = QHBoxLayout()
        self.row.addWidget(self.only_me)
        self.row.addStretch()
        self.row.addWidget(self.cancel)
        self.row.addWidget(self.save)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 4, 0, 4)
        column.addWidget(self.field)
        column.addWidget(self.problem)
        column.addLayout(self.row)
        self.setFocusProxy(self.field)
        self.field.submitted.connect(self.save.click)
        self.field.textChanged.connect(lambda: self.save.setEnabled(bool(self.field.words)))
        self.save.setEnabled(bool(text))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.closed.emit()
        else:
            super().keyPressEvent(event)


class EditablePart(Page):
    """A part of Home with one editor at a time. It holds still while that is open. Esc keeps the draft."""

    def __init__(self, context: PageContext, *, poll_ms: int = 0) -> None:
        super().__init__(context, poll_ms=poll_ms)
        self.editor: InlineEditor | None = None
        self._edited: tuple[str, str, QWidget] | None = None
        self._drafts: dict[str, str] = {}

    def open_editor(
        self, key: str, text: str, shown: QWidget, layout: QVBoxLayout, save: Callable[[str], None]
    ) -> InlineEditor:
        """Opens the editor in the place of `shown`, which is in `layout`."""
        self.close_editor(keep_draft=True)
        self.reads.cancel()
        self.editor = editor = InlineEditor(self._drafts.pop(key, text))
        self._edited = key, text, shown
        layout.insertWidget(layout.indexOf(shown) + 1, editor)
        editor.show()
        editor.setFocus()
        shown.hide()
        editor.save.clicked.connect(lambda: editor.save.setEnabled(False))
        editor.save.clicked.connect(lambda: save(editor.field.words))
        editor.cancel.clicked.connect(lambda: self.close_editor())
        editor.closed.connect(lambda: self.close_editor(keep_draft=True))
        return editor

    def close_editor(self, *, keep_draft: bool = False) -> None:
        if not (self.editor and self._edited):
            return
        (key, original, shown), editor = self._edited, self.editor
        if keep_draft and editor.field.words != original:
            self._drafts[key] = editor.field.words
        self.editor = self._edited = None
        shown.show()
        shown.setFocus()
        editor.hide()  # or its layout might yet show it, as a window
        editor.setParent(None)
        editor.deleteLater()
        self.mark_stale()

    def correct(
        self, id: str, shown: QWidget, layout: QVBoxLayout, on_open: Callable[[InlineEditor], None] = lambda _: None
    ) -> None:
        """Opens the editor on a memory's whole text. A long one opens in Memories."""

        def edit(memory: Memory) -> None:
            if len(memory.text) > _LONGEST_IN_PLACE:
                self.commands.show_memory(id)
            else:
                on_open(self.open_editor(id, memory.text, shown, layout, lambda text: self._save(id, text)))

        self.reads.cancel()
        self.write(Get(id=id, peek=True), edit)

    def forget(self, id: str) -> None:
        self.write(
            Forget(id=id),
            lambda done: self.finish(self.tr("Forgotten. Agents no longer recall it."), done.batch),
        )

    def finish(self, message: str, batch: str) -> None:
        self.finish_with(message, lambda: self.write(Undo(batch=batch), lambda _: self.refresh()))

    def finish_with(self, message: str, undo: Callable[[], None]) -> None:
        self.close_editor(keep_draft=True)
        self.feedback.confirm(message, undo=undo)
        self.refresh()

    def finish_writing(self, written: Changed | Remembered, message: str) -> None:
        if written.made_private:
            message = kept_private()
        elif self.is_only_me:
            message = self.tr("Saved under “Only me”, where no agent can see it.")
        self.close_editor()
        self.finish(left_out(written.masked) or message, written.batch)

    def refuse(self, error: RemoryError) -> None:
        (self.editor.problem if self.editor else self.feedback).report(error)
        if self.editor:
            self.editor.save.setEnabled(True)

    @property
    def is_only_me(self) -> bool:
        return bool(self.editor and self.editor.only_me.isChecked())

    def _save(self, id: str, text: str) -> None:
        fields = {"id": id, "text": text, "confidence": CONFIRMED, "scope": PRIVATE if self.is_only_me else None}
        self.writes.submit(
            lambda: self.session.run(Update.parse(fields)),
            lambda changed: self.finish_writing(changed, self.tr("Corrected. Agents get the new wording from now on.")),
            self.refuse,
        )
