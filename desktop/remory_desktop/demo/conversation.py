"""A conversation with an agent, in which the person speaks and Remory learns as it would from a real one."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from remory.base.unicode import well_formed
from remory.errors import RemoryError
from remory_desktop.demo.sample_data import learn_from, story_in
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.error_text import localised
from remory_desktop.language import current_language
from remory_desktop.widgets.controls import Button, Label

_LONGEST_TURN = 2000


class Conversation(QWidget):
    spoken = Signal()
    answered = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._tasks = session, Tasks(self)
        self._story = story_in(current_language())["try"]
        self._suggestions = iter(self._story["turns"])
        self._label, self.send = Label(), Button(role="primary")
        self.words = QLineEdit(next(self._suggestions), maxLength=_LONGEST_TURN)
        self.words.setCursorPosition(0)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self._label)
        row.addWidget(self.words, 1)
        row.addWidget(self.send)
        self.words.returnPressed.connect(self.send.click)
        self.send.clicked.connect(self._say)
        session.language_changed.connect(self._name_parts)
        self._name_parts()

    def _name_parts(self) -> None:
        self._label.setText(self.tr("Say to your agent:"))
        self.words.setAccessibleName(self._label.text())
        self.words.setPlaceholderText(self.tr("Anything, in your own words"))
        self.send.set_label(self.tr("Send"))

    def _say(self) -> None:
        if self._tasks.busy or not (text := well_formed(self.words.text()).strip()):
            return
        if any(notice.code in ("no_embedder", "no_reader") for notice in self._session.snapshot.notices):
            self.answered.emit(
                self.tr("To learn, Remory needs the search model. Download it in Settings, under Models.")
            )
            return
        run, scope = self._session.run, self._story["scope"]
        self.spoken.emit()
        self.answered.emit(self.tr("Remory is reading…"))
        self._tasks.submit(lambda: learn_from(run, text, scope), self._report, self._fail)

    def _report(self, notes: int) -> None:
        self.words.setText(next(self._suggestions, ""))
        self.words.setCursorPosition(0)
        learned = self.tr("Remory took a note of that. It is under “Learned lately”.")
        self.answered.emit(learned if notes else self.tr("Nothing in that sounded lasting, so Remory took no note."))

    def _fail(self, error: RemoryError) -> None:
        self.answered.emit(localised(error.message))
