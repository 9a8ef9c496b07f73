"""The list of dreams, and beside it the diary of one, where its proposals are answered."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from remory.errors import NotFound, RemoryError
from remory.operations.dream import AnswerDream, Diary, DreamDiary, ListDreams, Night
from remory.operations.history import Undo
from remory_desktop.dreams.changes import Change, changes_of
from remory_desktop.dreams.diary_view import DiaryView
from remory_desktop.page import Page, PageContext
from remory_desktop.review import answering
from remory_desktop.widgets.empty_state import EmptyState
from remory_desktop.widgets.lazy_list import Item, LazyList
from remory_desktop.wording import brief_time

Verdict = Literal["approve", "reject"]

_SIDE_BY_SIDE_IN_CHARACTERS = 95


class Diaries(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._batch: str | None = None
        self._marked: str | None = None
        self._is_listed = False
        self.nights = LazyList(self.tr("Nights"), lines=1)
        self.nights.setMinimumWidth(self.fontMetrics().horizontalAdvance("x") * 20)
        self.view = DiaryView()
        self._panes = QSplitter(childrenCollapsible=False)
        self._panes.addWidget(self.nights)
        self._panes.addWidget(self.view)
        self._panes.setSizes([450, 1550])
        self.empty_state = EmptyState(
            "dreams",
            self.tr("No dreams yet"),
            self.tr(
                "At night Remory looks over your memories for repeats, changed facts and patterns. "
                "What it proposes waits here for your answer. To try it, choose Dream now."
            ),
        )
        self._stack = QStackedWidget()
        for part in (QWidget(), self._panes, self.empty_state):  # blank until the first answer
            self._stack.addWidget(part)
        self.column.addWidget(self._stack, 1)

        self.session.changed.connect(self.mark_stale)
        self.nights.failed.connect(self.feedback.report)
        self.nights.loaded.connect(self._mark_night)
        # The list moves its own mark as it loads, so look only once `_mark_night` has put that right.
        self.nights.chosen.connect(self._follow_choice, Qt.ConnectionType.QueuedConnection)
        self.view.answered.connect(self._answer)
        self.view.taken_back.connect(lambda batch: self._undo(batch, self.tr("Undone.")))
        self.view.memory_chosen.connect(self.commands.show_memory)
        self.view.question_chosen.connect(lambda id: self.commands.go("review", id))
        self.view.approve_all.clicked.connect(lambda: self._answer_all("approve"))
        self.view.reject_all.clicked.connect(lambda: self._answer_all("reject"))
        self.view.undo_night.clicked.connect(self._undo_night)

    def show_subject(self, subject: str) -> None:
        self._batch = subject
        self.refresh()

    def refresh(self) -> None:
        session, batch = self.session, self._batch

        def load() -> tuple[DreamDiary, list[list[Change]]] | None:
            try:
                diary = session.run(Diary(batch=batch))
            except NotFound:
                return None
            return diary, [changes_of(proposal) for proposal in diary.proposals]

        self.read(load, self._show)

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_narrow = self.width() < self.fontMetrics().horizontalAdvance("x") * _SIDE_BY_SIDE_IN_CHARACTERS
        self._panes.setOrientation(Qt.Orientation.Vertical if is_narrow else Qt.Orientation.Horizontal)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if self.nights.items and self._batch == self.nights.items[0].key:
            self._batch = None  # so that the next visit starts at whichever is then the latest

    def _show(self, found: tuple[DreamDiary, list[list[Change]]] | None) -> None:
        if not found and self._batch:
            self.feedback.confirm(self.tr("That diary is no longer kept."))
            self._batch = None
            self.refresh()
            return
        self._stack.setCurrentWidget(self._panes if found else self.empty_state)
        if not found:
            return
        self.view.show_diary(*found)
        # A dream that starts later must not take the place of the one that is being answered.
        self._batch = found[0].batch
        if found[0].state == "running":
            self.mark_stale()
        if self._is_listed:
            self.nights.refresh()
        else:
            self._is_listed = True
            self.nights.load(self._fetch)

    def _fetch(self, offset: int, limit: int) -> list[Item]:
        nights = self.session.run(ListDreams(offset=offset, limit=limit)).dreams
        return [Item(night.batch, brief_time(night.started), self._state_of(night)) for night in nights]

    def _state_of(self, night: Night) -> str:
        if night.undone:
            return self.tr("Undone")
        if night.open:
            return self.tr("{count} waiting").format(count=night.open)
        return {
            "running": self.tr("Dreaming…"),
            "interrupted": self.tr("Cut short"),
            "failed": self.tr("Failed"),
            "done": self.tr("Settled") if night.proposed else self.tr("Quiet"),
        }[night.state]

    def _mark_night(self) -> None:
        self._marked = self._batch
        if not (self._batch and self.nights.choose(self._batch)):
            self.nights.setCurrentIndex(QModelIndex())

    def _follow_choice(self) -> None:
        # Our own mark is announced late, by when another night may have been asked for.
        if (item := self.nights.current) and item.key != self._marked:
            self._marked = item.key
            self.show_subject(item.key)

    def _answer(self, id: str, option: str) -> None:
        session = self.session
        self._change(lambda: answering.answer(session, id, option).batch, answering.outcome(option))

    def _answer_all(self, verdict: Verdict) -> None:
        if diary := self.view.diary:
            session, request = self.session, AnswerDream(batch=diary.batch, option=verdict)
            message = self.tr("All approved.") if verdict == "approve" else self.tr("All rejected.")
            self._change(lambda: session.run(request).batch, message)

    def _undo_night(self) -> None:
        if diary := self.view.diary:
            self._undo(diary.batch, self.tr("The night is undone, with all that was approved of it."))

    def _undo(self, batch: str, message: str) -> None:
        session = self.session
        self._change(lambda: session.run(Undo(batch=batch)).batch, message)

    def _change(self, work: Callable[[], str], message: str) -> None:
        """Runs a change in the background. `work` returns its batch."""

        def confirm(batch: str) -> None:
            self.feedback.confirm(message, undo=lambda: self.write(Undo(batch=batch), lambda _: self.refresh()))
            self.refresh()

        def fail(error: RemoryError) -> None:
            self.feedback.report(error)
            self.refresh()

        if not self.writes.busy:
            self.writes.submit(work, confirm, fail)
