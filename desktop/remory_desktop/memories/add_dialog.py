"""Writing a memory by hand."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from remory.errors import InvalidInput, RemoryError
from remory.operations.memories import Remember, Remembered
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.memories.fields import KINDS, ScopeField, TextField, labelled
from remory_desktop.widgets.controls import Button, ComboBox
from remory_desktop.widgets.dialog import Dialog
from remory_desktop.wording import kind_name


class AddDialog(Dialog):
    remembered = Signal(Remembered)

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, Button(role="primary"))
        self.set_words(title=self.tr("Add a memory"), confirm=self.tr("&Remember"))
        self._session = session
        self._tasks = Tasks(self)
        self.text = TextField(self, self.tr("What to remember"))
        self.text.setPlaceholderText(self.tr("What should your agents know? One self-contained statement works best."))
        self.kind = ComboBox("", {kind_name(kind): kind for kind in KINDS})
        self.scope = ScopeField(self, session)
        self.body.addWidget(self.text, 1)
        self.body.addLayout(labelled({self.tr("&Kind"): self.kind, self.tr("&Scope"): self.scope}))
        self.setTabOrder(self.text, self.kind)
        self.setTabOrder(self.kind, self.scope)
        self.text.setFocus()

        self.text.textChanged.connect(self._update_controls)
        self.confirm.clicked.connect(self._remember)
        self._update_controls()

    @property
    def holds_draft(self) -> bool:
        return True

    def _update_controls(self) -> None:
        self.text.setReadOnly(self._tasks.busy)
        self.confirm.setEnabled(not self._tasks.busy and bool(self.text.toPlainText().strip()))

    def _remember(self) -> None:
        arguments = {"text": self.text.written(), "kind": self.kind.currentData(), "scope": self.scope.written()}
        try:
            request = Remember.parse(arguments)
        except InvalidInput:
            self._fail(
                InvalidInput(self.tr("That is not a scope."), self.tr("Use global, project:NAME or agent:NAME."))
            )
        except RemoryError as error:
            self._fail(error)
        else:
            self._tasks.submit(lambda: self._session.run(request), self._finish, self._fail)
            self._update_controls()

    def _fail(self, error: RemoryError) -> None:
        self.problem.report(error)
        self._update_controls()

    def _finish(self, remembered: Remembered) -> None:
        self.remembered.emit(remembered)
        self.accept()
