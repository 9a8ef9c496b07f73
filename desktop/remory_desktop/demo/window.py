"""The ordinary window, under a strip that says that this is a demo."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from remory.client.http import HttpClient
from remory.errors import RemoryError
from remory_desktop.demo.conversation import Conversation
from remory_desktop.demo.sample_data import fill
from remory_desktop.demo.sandbox import PASSPHRASE
from remory_desktop.engine.session import Session
from remory_desktop.engine.snapshot import Phase, Snapshot
from remory_desktop.engine.tasks import Tasks
from remory_desktop.error_text import error_message
from remory_desktop.language import current_language
from remory_desktop.quick.quick_window import QuickWindow
from remory_desktop.widgets.cards import Progress
from remory_desktop.widgets.controls import Button, Label
from remory_desktop.widgets.empty_state import EmptyState
from remory_desktop.window.main_window import MainWindow
from remory_desktop.window.sizing import fit_to_screen


class DemoWindow(QWidget):
    ended = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._tasks = session, Tasks(self)
        self._has_begun = False
        self.main: MainWindow | None = None
        self.failure: RemoryError | None = None
        self._name, self.note = Label(role="name"), Label(wrap=True, selectable=True)
        self.end = Button()
        self.end.clicked.connect(self.ended)
        self.strip = QFrame()
        self.strip.setProperty("role", "demo")
        self.conversation = Conversation(session)
        self.conversation.answered.connect(self._show_answer)
        self._answer = ""
        row = QHBoxLayout()
        row.setSpacing(10)
        row.addWidget(self._name)
        row.addWidget(self.note, 1)
        row.addWidget(self.end)
        rows = QVBoxLayout(self.strip)
        rows.setContentsMargins(18, 6, 16, 8)
        rows.addLayout(row)
        rows.addWidget(self.conversation)
        explanation = self.tr("Remory is making up a few months of someone's work. This takes a moment.")
        self.empty_state = EmptyState("dreams", self.tr("Getting the demo ready"), explanation)
        self._progress = Progress(self.empty_state.heading.text())
        self.empty_state.column.addWidget(self._progress)
        self._progress.show_share(0, 0)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.empty_state)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.strip)
        column.addWidget(self._stack, 1)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        fit_to_screen(self, QSize(1040, 784))
        session.changed.connect(self._follow)
        self._follow(session.snapshot)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.ended.emit()

    def _follow(self, snapshot: Snapshot) -> None:
        self.setWindowTitle(self.tr("Remory demo"))
        self._name.setText(self.tr("Demo"))
        self.end.set_label(self.tr("End the demo"))
        if snapshot.phase is Phase.LOCKED:
            self.note.setText(self.tr("The demo's passphrase is “{passphrase}”.").format(passphrase=PASSPHRASE))
        else:
            invented = self.tr("These memories are invented. Try anything: it is all deleted when you close.")
            self.note.setText(self._answer or invented)
        self.conversation.setEnabled(bool(self.main and snapshot.status))
        if self._has_begun:
            return
        if snapshot.phase is Phase.OPEN and isinstance(owner := snapshot.client, HttpClient):
            self._has_begun, language = True, current_language()
            self._tasks.submit(
                lambda: fill(lambda agent: HttpClient(owner.endpoint, agent=agent), language), self._open, self._fail
            )
        elif snapshot.problem:
            self._fail(snapshot.problem)
        elif (engine := snapshot.engine) and engine.problem:
            self._fail(RemoryError(engine.problem, engine.hint or ""))

    def _show_answer(self, answer: str) -> None:
        self._answer = answer
        self.note.setText(answer)

    def _open(self, _: None) -> None:
        self.main = main = MainWindow(self._session, self._session.home)
        main.commands.quit.triggered.connect(self.ended)
        main.closed.connect(self.ended)
        self._quick = QuickWindow(self._session, main.commands)  # with no shortcut, which is the real Remory's
        self._stack.addWidget(main)
        self._stack.setCurrentWidget(main)
        main.commands.go("home")
        self.conversation.spoken.connect(lambda: main.commands.go("home"))
        self.conversation.spoken.connect(self.conversation.words.setFocus)
        self._follow(self._session.snapshot)

    def _fail(self, error: RemoryError) -> None:
        self.failure = error
        self._progress.hide()
        self.empty_state.say("trouble", self.tr("The demo could not be set up"), error_message(error))
