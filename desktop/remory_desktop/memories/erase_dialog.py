"""Shows what erasing would destroy, and asks."""

from PySide6.QtWidgets import QCheckBox, QWidget

from remory.errors import RemoryError
from remory.operations.memories import Erase, Erased, Glimpse
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.memories.sources import conceal_private
from remory_desktop.widgets.controls import Button, Label
from remory_desktop.widgets.dialog import Dialog
from remory_desktop.widgets.long_text import LongText
from remory_desktop.wording import kind_name, one_line

_MOST_LISTED = 200


class EraseDialog(Dialog):
    def __init__(self, session: Session, memory_id: str, parent: QWidget, *, whole: bool = False) -> None:
        super().__init__(parent, Button(role="danger", icon="erase"))
        self.set_words(title=self.tr("Erase for good?"), confirm=self.tr("&Erase for good"))
        self._session, self._memory_id, self._whole = session, memory_id, whole
        self._tasks = Tasks(self)
        self.doomed = LongText(self.tr("What will be erased"))
        self.doomed.setProperty("role", "")
        self.doomed.setMaximumHeight(self.fontMetrics().height() * 10)
        self.summary = Label(role="muted", wrap=True)
        self.with_sources = QCheckBox(self.tr("Also erase what it was &derived from"))
        self.with_sources.hide()
        self.body.addWidget(Label(self.tr("Nothing brings an erased memory back, not even Undo."), wrap=True))
        self.body.addWidget(self.doomed)
        self.body.addWidget(self.summary)
        self.body.addWidget(self.with_sources)
        self.cancel.setDefault(True)
        self.cancel.setFocus()
        self.with_sources.toggled.connect(self._preview)
        self.confirm.clicked.connect(self._erase)
        self._preview()

    def _preview(self) -> None:
        self.confirm.setEnabled(False)
        request = Erase(id=self._memory_id, preview=True, sources=self.with_sources.isChecked(), whole=self._whole)

        def work() -> Erased:
            preview = self._session.run(request)
            conceal_private(self._session, [*preview.memories[:_MOST_LISTED], *preview.sources[:_MOST_LISTED]])
            return preview

        self._tasks.replace(work, self._show_preview, self.problem.report)

    def _show_preview(self, preview: Erased) -> None:
        paragraphs = [_line(glimpse) for glimpse in preview.memories[:_MOST_LISTED]]
        paragraphs += ["…"] * (len(preview.memories) > _MOST_LISTED)
        if preview.sources:
            paragraphs += [
                self.tr("It was derived from these, which stay:"),
                *map(_line, preview.sources[:_MOST_LISTED]),
            ]
        self.doomed.set_text("\n\n".join(paragraphs))
        self.summary.setText(
            self.tr("Memories: {memories} · Versions: {versions} · Links: {links}").format(
                memories=len(preview.memories), versions=preview.versions, links=preview.links
            )
        )
        self.with_sources.setVisible(bool(preview.sources) or self.with_sources.isChecked())
        self.confirm.setEnabled(True)

    def _erase(self) -> None:
        self._set_working(True)
        request = Erase(id=self._memory_id, sources=self.with_sources.isChecked(), whole=self._whole)
        self._tasks.submit(lambda: self._session.run(request), lambda _: self.accept(), self._fail)

    def _fail(self, error: RemoryError) -> None:
        self._set_working(False)
        self.problem.report(error)

    def _set_working(self, working: bool) -> None:
        for control in (self.confirm, self.cancel, self.with_sources):
            control.setEnabled(not working)


def _line(glimpse: Glimpse) -> str:
    return f"{kind_name(glimpse.kind)}: {one_line(glimpse.text)}"
