"""Follows the engine's questions and dreams, announces them, and passes the answers back."""

import time
from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from remory.errors import RemoryError
from remory.operations.dream import ListDreams, Night
from remory.operations.history import Undo
from remory.operations.review import Answered, Question, Review, Snooze
from remory_desktop.commands import Commands
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.notifications import notes
from remory_desktop.notifications.backend import Outlet
from remory_desktop.notifications.history import Ledger
from remory_desktop.notifications.note import GONE, OPEN
from remory_desktop.notifications.policy import Manners
from remory_desktop.review import answering
from remory_desktop.review.review_page import ReviewPage

_GATHER_MS = 500
_TICK_MS = 30_000
_QUESTIONS_READ = 200
# An import raises questions in a trickle, which would use up the day's limit one by one.
_BULK_JOBS = 200
_BULK_PAUSE_SECONDS = 900


class _Findings(NamedTuple):
    listed: list[Question]
    total: int
    showing: dict[str, Question | None]
    night: Night | None


def local_now() -> datetime:
    return datetime.now().astimezone()


class Notifier(QObject):
    def __init__(self, session: Session, commands: Commands, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._commands = session, commands
        self.clock: Callable[[], datetime] = local_now
        self._file = session.home.folder / "notifications.json"
        self.ledger = Ledger.read(self._file)
        self.outlet = Outlet(self)
        self.outlet.acted.connect(self._act)
        self._looking, self._acting, self._saving = Tasks(self), Tasks(self), Tasks(self)
        self._showing: set[str] = set()
        self._night: Night | None = None
        self._awaited_dream = ""
        self._last_answer: tuple[str, str] | None = None
        self._shows_text = False
        self._seen: object = None
        self._calm_at = time.monotonic()
        self._soon = QTimer(self, singleShot=True, interval=_GATHER_MS)
        self._soon.timeout.connect(self._look)
        self._tick = QTimer(self, interval=_TICK_MS)
        self._tick.timeout.connect(self.reconsider)
        self._tick.start()
        session.changed.connect(self.reconsider)

    @property
    def manners(self) -> Manners | None:
        """The notification policy from the settings, or None unless the vault is open."""
        snapshot = self._session.snapshot
        return Manners.from_settings(snapshot.settings.values) if snapshot.status and snapshot.settings else None

    @property
    def busy(self) -> bool:
        return self._soon.isActive() or any(tasks.busy for tasks in self.findChildren(Tasks))

    def snooze(self, until: datetime | None) -> None:
        self.ledger.snoozed_until = until
        self._save()
        self.reconsider()

    def await_dream(self, batch: str) -> None:
        """Announces the end of a dream that the person asked for, whatever the hour."""
        self._awaited_dream = batch
        self.reconsider()

    def report(self, error: RemoryError) -> None:
        self.outlet.show(notes.failure(error))

    def close(self) -> None:
        self._session.changed.disconnect(self.reconsider)
        for timer in (self._soon, self._tick):
            timer.stop()
        self._looking.cancel()
        self.outlet.close()
        if self._saving.busy:
            self.ledger.write(self._file)

    def reconsider(self) -> None:
        """Looks for something to announce. It asks the engine only if something that matters has changed."""
        snapshot, now = self._session.snapshot, self.clock()
        if not ((manners := self.manners) and (status := snapshot.status)):
            self._looking.cancel()
            self._seen = None
            self._withdraw(*self._showing, notes.SEVERAL, notes.DREAM, notes.RECEIPT, blank=True)
            return
        if self._shows_text and not manners.show_text:
            self._withdraw(*self._showing, blank=True)
        self._shows_text = manners.show_text
        # A snoozed question comes back with no word from the engine, hence the hour.
        times = (now.date(), now.hour, now.time() >= manners.morning_time, manners.may_interrupt(self.ledger, now))
        state = (manners, times, snapshot.revision, status.questions, bool(status.pending_jobs), self._awaited_dream)
        if state != self._seen:
            self._seen = state
            if not self._soon.isActive():
                self._soon.start()

    def _look(self) -> None:
        if not ((manners := self.manners) and (status := self._session.snapshot.status)):
            return
        if self._looking.busy or self._acting.busy or self.outlet.busy:
            self._soon.start()
            return
        may_ask = bool(status.questions or self.ledger.reminders) and manners.may_ask(self.ledger, self.clock())
        if status.pending_jobs < _BULK_JOBS or time.monotonic() - self._calm_at > _BULK_PAUSE_SECONDS:
            self._calm_at = time.monotonic()
        else:
            may_ask, self._seen = False, None
        session, showing = self._session, list(self._showing)

        def find() -> _Findings:
            listed = session.run(Review(limit=_QUESTIONS_READ)) if may_ask else None
            return _Findings(
                listed.items if listed else [],
                listed.total if listed else status.questions,
                {id: answering.look_up(session, id) for id in showing},
                next(iter(session.run(ListDreams(limit=1)).dreams), None),
            )

        self._looking.submit(find, self._take, self._look_again_later)

    def _look_again_later(self, error: RemoryError) -> None:
        """Tries again later and reports nothing: the icon and the window say when the engine is in trouble."""
        self._seen = None

    def _take(self, found: _Findings) -> None:
        if not (manners := self.manners):
            return
        for id, question in found.showing.items():
            if not question or question.status != "pending" or question.snoozed_until:
                self._withdraw(id, blank=question is None)
        if not found.total:
            self._withdraw(notes.SEVERAL)
        groups = manners.to_announce(found.listed, found.night, self.ledger, self.clock())
        if groups and _is_reviewing():
            self.ledger.mark([question.id for group in groups for question in group])
            self._save()
        else:
            for group in groups:
                self._announce(group, found.total, manners)
        if found.night:
            self._tell_of(found.night, manners)

    def _announce(self, group: list[Question], total: int, manners: Manners) -> None:
        def record(shown: bool) -> None:
            if shown:
                self.ledger.mark([question.id for question in group])
                self.ledger.count_one(self.clock())
                if len(group) > 1:
                    self.ledger.backlog_until = max(question.created for question in group)
                self._save()

        if len(group) > 1:
            self.outlet.show(notes.about_several(total), record)
        else:
            self._showing.add(group[0].id)
            self.outlet.show(notes.about_question(group[0], show_text=manners.show_text), record)

    def _tell_of(self, night: Night, manners: Manners) -> None:
        def record(shown: bool) -> None:
            if shown:
                self.ledger.mark([night.batch])
                if night.cause == "schedule":
                    self.ledger.morning = self.clock().date()
                self._save()

        now, told = self.clock(), self._night
        if night.batch == self._awaited_dream and night.state != "running":
            self._awaited_dream = ""
        elif not manners.is_time_to_tell(night, self.ledger, now):
            if told and told.batch == night.batch and told.open and not night.open:
                self._withdraw(notes.DREAM)
            return
        self._night = night
        self.outlet.show(notes.about_dream(night), record)

    def _act(self, key: str, action: str) -> None:
        if action == GONE:
            self._showing.discard(key)
            return
        session, is_showing = self._session, key in self._showing
        self._withdraw(key)
        if key == notes.DREAM and action == OPEN and self._night:
            self._commands.go("dreams", self._night.batch)
        elif key == notes.FAILURE:
            self._commands.open.triggered.emit()
        elif key in (notes.SEVERAL, notes.DREAM):
            self._commands.go("review")
        elif key == notes.RECEIPT:
            if action == notes.UNDO and self._last_answer:
                (id, batch), self._last_answer = self._last_answer, None
                self._do(lambda: session.run(Undo(batch=batch)), lambda _: self._commands.go("review", id))
        elif action in (OPEN, "tell"):  # that answer takes words
            self._commands.go("review", key)
        elif is_showing and action == notes.LATER:
            self._do(lambda: session.run(Snooze(id=key, days=1)), lambda _: self._remind_of(key))
        elif is_showing:
            self._do(lambda: answering.answer(session, key, action), lambda done: self._acknowledge(key, done))

    def _do(self, work: Callable[[], Any], on_result: Callable[[Any], object]) -> None:
        self._acting.submit(work, on_result, self.report)

    def _remind_of(self, id: str) -> None:
        self._looking.cancel()  # it may have listed the question just before it was snoozed
        self._seen = None
        self.ledger.reminders.append(id)
        self._save()

    def _acknowledge(self, id: str, answered: Answered) -> None:
        self._last_answer = (id, answered.batch)
        self.outlet.show(notes.receipt(answered.option))

    def _withdraw(self, *keys: str, blank: bool = False) -> None:
        for key in keys:
            self._showing.discard(key)
            self.outlet.withdraw(key, blank=blank)

    def _save(self) -> None:
        ledger, file = self.ledger.model_copy(deep=True), self._file
        self._saving.replace(lambda: ledger.write(file), lambda _: None, self.report)


def _is_reviewing() -> bool:
    window = QApplication.activeWindow()
    return window is not None and any(page.isVisible() for page in window.findChildren(ReviewPage))
