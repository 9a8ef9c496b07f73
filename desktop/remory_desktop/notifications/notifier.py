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
from remory_desktop.notifications import messages
from remory_desktop.notifications.backend import NotificationBackend
from remory_desktop.notifications.history import NotificationHistory
from remory_desktop.notifications.messages import GONE, OPEN
from remory_desktop.notifications.policy import NotificationPolicy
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
        self.history = NotificationHistory.read(self._file)
        self.backend = NotificationBackend(self)
        self.backend.acted.connect(self._act)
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
    def policy(self) -> NotificationPolicy | None:
        """The notification policy from the settings, or None unless the vault is open."""
        snapshot = self._session.snapshot
        return (
            NotificationPolicy.from_settings(snapshot.settings.values)
            if snapshot.status and snapshot.settings
            else None
        )

    @property
    def busy(self) -> bool:
        return self._soon.isActive() or any(tasks.busy for tasks in self.findChildren(Tasks))

    def snooze(self, until: datetime | None) -> None:
        self.history.snoozed_until = until
        self._save()
        self.reconsider()

    def await_dream(self, batch: str) -> None:
        """Announces the end of a dream that the person asked for, whatever the hour."""
        self._awaited_dream = batch
        self.reconsider()

    def report(self, error: RemoryError) -> None:
        self.backend.show(messages.failure(error))

    def close(self) -> None:
        self._session.changed.disconnect(self.reconsider)
        for timer in (self._soon, self._tick):
            timer.stop()
        self._looking.cancel()
        self.backend.close()
        if self._saving.busy:
            self.history.write(self._file)

    def reconsider(self) -> None:
        """Looks for something to announce. It asks the engine only if something that matters has changed."""
        snapshot, now = self._session.snapshot, self.clock()
        if not ((policy := self.policy) and (status := snapshot.status)):
            self._looking.cancel()
            self._seen = None
            self._withdraw(*self._showing, messages.SEVERAL, messages.DREAM, messages.RECEIPT, blank=True)
            return
        if self._shows_text and not policy.show_text:
            self._withdraw(*self._showing, blank=True)
        self._shows_text = policy.show_text
        # A snoozed question comes back with no word from the engine, hence the hour.
        times = (now.date(), now.hour, now.time() >= policy.morning_time, policy.may_interrupt(self.history, now))
        state = (policy, times, snapshot.revision, status.questions, bool(status.pending_jobs), self._awaited_dream)
        if state != self._seen:
            self._seen = state
            if not self._soon.isActive():
                self._soon.start()

    def _look(self) -> None:
        if not ((policy := self.policy) and (status := self._session.snapshot.status)):
            return
        if self._looking.busy or self._acting.busy or self.backend.busy:
            self._soon.start()
            return
        may_ask = bool(status.questions or self.history.reminders) and policy.may_ask(self.history, self.clock())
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
        if not (policy := self.policy):
            return
        for id, question in found.showing.items():
            if not question or question.status != "pending" or question.snoozed_until:
                self._withdraw(id, blank=question is None)
        if not found.total:
            self._withdraw(messages.SEVERAL)
        groups = policy.to_announce(found.listed, found.night, self.history, self.clock())
        if groups and _is_reviewing():
            self.history.mark([question.id for group in groups for question in group])
            self._save()
        else:
            for group in groups:
                self._announce(group, found.total, policy)
        if found.night:
            self._tell_of(found.night, policy)

    def _announce(self, group: list[Question], total: int, policy: NotificationPolicy) -> None:
        def record(shown: bool) -> None:
            if shown:
                self.history.mark([question.id for question in group])
                self.history.count_one(self.clock())
                if len(group) > 1:
                    self.history.backlog_until = max(question.created for question in group)
                self._save()

        if len(group) > 1:
            self.backend.show(messages.about_several(total), record)
        else:
            self._showing.add(group[0].id)
            self.backend.show(messages.about_question(group[0], show_text=policy.show_text), record)

    def _tell_of(self, night: Night, policy: NotificationPolicy) -> None:
        def record(shown: bool) -> None:
            if shown:
                self.history.mark([night.batch])
                if night.cause == "schedule":
                    self.history.morning = self.clock().date()
                self._save()

        now, told = self.clock(), self._night
        if night.batch == self._awaited_dream and night.state != "running":
            self._awaited_dream = ""
        elif not policy.is_time_to_tell(night, self.history, now):
            if told and told.batch == night.batch and told.open and not night.open:
                self._withdraw(messages.DREAM)
            return
        self._night = night
        self.backend.show(messages.about_dream(night), record)

    def _act(self, key: str, action: str) -> None:
        if action == GONE:
            self._showing.discard(key)
            return
        session, is_showing = self._session, key in self._showing
        self._withdraw(key)
        if key == messages.DREAM and action == OPEN and self._night:
            self._commands.go("dreams", self._night.batch)
        elif key == messages.FAILURE:
            self._commands.open.triggered.emit()
        elif key in (messages.SEVERAL, messages.DREAM):
            self._commands.go("review")
        elif key == messages.RECEIPT:
            if action == messages.UNDO and self._last_answer:
                (id, batch), self._last_answer = self._last_answer, None
                self._do(lambda: session.run(Undo(batch=batch)), lambda _: self._commands.go("review", id))
        elif action in (OPEN, "tell"):  # that answer takes words
            self._commands.go("review", key)
        elif is_showing and action == messages.LATER:
            self._do(lambda: session.run(Snooze(id=key, days=1)), lambda _: self._remind_of(key))
        elif is_showing:
            self._do(lambda: answering.answer(session, key, action), lambda done: self._acknowledge(key, done))

    def _do(self, work: Callable[[], Any], on_result: Callable[[Any], object]) -> None:
        self._acting.submit(work, on_result, self.report)

    def _remind_of(self, id: str) -> None:
        self._looking.cancel()  # it may have listed the question just before it was snoozed
        self._seen = None
        self.history.reminders.append(id)
        self._save()

    def _acknowledge(self, id: str, answered: Answered) -> None:
        self._last_answer = (id, answered.batch)
        self.backend.show(messages.receipt(answered.option))

    def _withdraw(self, *keys: str, blank: bool = False) -> None:
        for key in keys:
            self._showing.discard(key)
            self.backend.withdraw(key, blank=blank)

    def _save(self) -> None:
        history, file = self.history.model_copy(deep=True), self._file
        self._saving.replace(lambda: history.write(file), lambda _: None, self.report)


def _is_reviewing() -> bool:
    window = QApplication.activeWindow()
    return window is not None and any(page.isVisible() for page in window.findChildren(ReviewPage))
