"""A small window for one thought, which leaves the main window where it is."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QHBoxLayout, QVBoxLayout

from remory.errors import RemoryError
from remory.operations.memories import Remember, Remembered
from remory_desktop.engine.session import Session
from remory_desktop.engine.snapshot import Snapshot
from remory_desktop.engine.tasks import Tasks
from remory_desktop.memories.scope_names import kept_private
from remory_desktop.review.fields import WordsField
from remory_desktop.widgets.banner import Banner
from remory_desktop.widgets.controls import Button, Label
from remory_desktop.wording import left_out

_GLANCE_MS = 900


class QuickNote(QDialog):
    """The window. Closing it keeps the draft, until the owner locks the vault."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._tasks = Tasks(self)
        self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint)
        self.text = WordsField(lines=4)
        self.text.setMinimumWidth(self.fontMetrics().averageCharWidth() * 68)
        self.hint = Label(role="small")
        self.problem = Banner()
        self.confirm = Button(role="primary")
        self._closing = QTimer(self, singleShot=True, interval=_GLANCE_MS)
        self._closing.timeout.connect(self.accept)

        foot = QHBoxLayout()
        foot.addWidget(self.hint, 1)
        foot.addWidget(self.confirm)
        column = QVBoxLayout(self)
        column.setSizeConstraint(QVBoxLayout.SizeConstraint.SetFixedSize)
        column.setContentsMargins(14, 14, 14, 12)
        column.setSpacing(10)
        column.addWidget(self.text)
        column.addWidget(self.problem)
        column.addLayout(foot)

        self.confirm.clicked.connect(self._remember)
        self.text.submitted.connect(self.confirm.click)
        self.text.textChanged.connect(self._closing.stop)
        self.text.textChanged.connect(self._update_controls)
        session.changed.connect(self._clear_if_locked)

    def reveal(self) -> None:
        self.setWindowTitle(self.tr("Quick note"))
        self.text.setAccessibleName(self.tr("Quick note"))
        self.text.setPlaceholderText(self.tr("What should your agents know?"))
        self.confirm.set_label(self.tr("Remember"))
        self._closing.stop()
        self._update_controls()
        self.show()
        self.raise_()
        self.activateWindow()
        self.text.setFocus()

    def _update_controls(self) -> None:
        self.hint.setText(self.tr("Enter to remember · Shift+Enter for a new line"))
        self.text.setReadOnly(self._tasks.busy)
        self.confirm.setEnabled(not self._tasks.busy and bool(self.text.words))

    def _remember(self) -> None:
        session, arguments = self._session, {"text": self.text.words, "kind": "note", "scope": "global"}
        self.problem.clear()
        self._tasks.submit(lambda: session.run(Remember.parse(arguments)), self._finish, self._fail)
        self._update_controls()

    def _finish(self, remembered: Remembered) -> None:
        self.text.setPlainText("")
        self._update_controls()
        if remembered.masked or remembered.made_private:  # worth more than a glance
            self.problem.say(left_out(remembered.masked) or kept_private())
            return
        self.hint.setText(
            self.tr("Remory already had that.") if remembered.status == "duplicate" else self.tr("Remembered.")
        )
        self._closing.start()

    def _fail(self, error: RemoryError) -> None:
        self.problem.report(error)
        self._update_controls()
        if self.text.words:
            self.show()

    def _clear_if_locked(self, snapshot: Snapshot) -> None:
        if snapshot.engine and snapshot.engine.locked_by_owner:
            self.text.setPlainText("")
            self.problem.clear()
            self.hide()
