"""What every page of an open vault is built on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from remory.operations.base import Operation, ResultT
from remory_desktop.commands import Commands
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import OnFailure, Tasks
from remory_desktop.widgets.feedback import Feedback

T = TypeVar("T")

_REFRESH_MS = 200


@dataclass(frozen=True)
class PageContext:
    """What every page is given."""

    session: Session
    commands: Commands
    feedback: Feedback


class Page(QWidget):
    """The base of a page, or of a part of one. Put the content in `column`, and load it in `refresh`."""

    def __init__(self, context: PageContext, *, poll_ms: int = 0) -> None:
        """With `poll_ms`, the page also refreshes on a timer, for what changes with no word from the engine."""
        super().__init__()
        self.session, self.commands, self.feedback = context.session, context.commands, context.feedback
        self.reads, self.writes = Tasks(self), Tasks(self)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(10)
        self._refresh_soon = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._refresh_soon.timeout.connect(self._refresh_if_seen)
        self._poll = QTimer(self, interval=poll_ms)
        self._poll.timeout.connect(self._refresh_if_seen)
        self.session.revised.connect(self.mark_stale)

    def refresh(self) -> None:
        """Loads the content. Called as the page comes into view, and after each change while it stays there."""

    def show_subject(self, subject: str) -> None:
        """Shows the subject of `commands.go(page, subject)`."""

    @staticmethod
    def count(session: Session) -> int:
        """The number beside the page's name in the sidebar. Called off the GUI thread, so it may block."""
        return 0

    def read(self, work: Callable[[], T], on_result: Callable[[T], object]) -> None:
        """Runs `work` in the background. Only the answer to the latest read arrives."""
        self.reads.replace(work, on_result, self.feedback.report)

    def write(
        self,
        request: Operation[ResultT],
        on_result: Callable[[ResultT], object] = lambda _: None,
        on_failure: OnFailure | None = None,
    ) -> None:
        self.writes.submit(lambda: self.session.run(request), on_result, on_failure or self.feedback.report)

    def mark_stale(self) -> None:
        # Restarting the timer would put the refresh off for as long as an import runs.
        if self.isVisible() and not self._refresh_soon.isActive():
            self._refresh_soon.start()

    def showEvent(self, event: QShowEvent) -> None:
        if self._poll.interval():
            self._poll.start()
        self._refresh_if_seen()

    def hideEvent(self, event: QHideEvent) -> None:
        self._poll.stop()
        self._refresh_soon.stop()

    def _refresh_if_seen(self) -> None:
        if self.reads.busy:
            self.mark_stale()
        elif self.isVisible() and self.session.snapshot.status:
            self.refresh()
