"""Writing a memory by hand."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from remory.base.unicode import well_formed
from remory.errors import RemoryError
from remory.operations.memories import Remember, Remembered
from remory_desktop.concealing import states_secret
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.memories.fields import KINDS, Filing, MoreFields, TextField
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
        self.text.setPlaceholderText(self.tr("What should Remory keep? One thing at a time works best."))
        self.kind = ComboBox("", {kind_name(kind): kind for kind in KINDS})
        self.title = QLineEdit()
        self.filing = Filing(self, session)
        self.more = MoreFields({self.tr("Title"): self.title, self.tr("Kind"): self.kind})
        self.body.addWidget(self.text, 1)
        self.body.addWidget(self.filing)
        self.body.addWidget(self.more)
        self.text.setFocus()

        self.text.textChanged.connect(self._update_controls)
        self._is_privacy_chosen = False
        self.text.textChanged.connect(self._guess_privacy)
        self.filing.only_me.clicked.connect(self._stop_guessing)
        self.confirm.clicked.connect(self._remember)
        self._update_controls()

    @property
    def holds_draft(self) -> bool:
        return True

    @property
    def has_typed_text(self) -> bool:
        return bool(self.text.written().strip()) or super().has_typed_text

    def _guess_privacy(self) -> None:
        """Turns Only me on for a password or a code. Only the person turns it off."""
        if not self._is_privacy_chosen and states_secret(self.text.written()):
            self.filing.only_me.setChecked(True)

    def _stop_guessing(self) -> None:
        self._is_privacy_chosen = True

    def _update_controls(self) -> None:
        self.text.setReadOnly(self._tasks.busy)
        self.confirm.setEnabled(not self._tasks.busy and bool(self.text.toPlainText().strip()))

    def _remember(self) -> None:
        arguments = {
            "text": self.text.written(),
            "scope": self.filing.scope(),
            "tags": self.filing.tags.written() or None,
            "title": well_formed(self.title.text()).strip() or None,
            "kind": self.kind.currentData(),
        }
        try:
            request = Remember.parse(arguments)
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
