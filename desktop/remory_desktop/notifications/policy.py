"""When Remory may interrupt, and with what. Every `now` is in local time."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Any

from remory.operations.dream import Night
from remory.operations.review import Question
from remory_desktop.notifications.history import NotificationHistory

_MOST_SINGLY = 3
_EVENING = time(20)
_NEWS_FOR = timedelta(days=2)


@dataclass(frozen=True)
class NotificationPolicy:
    enabled: bool
    show_text: bool
    daily_limit: int
    quiet_hours: tuple[time, ...]
    morning_note: bool
    morning_time: time
    dreams_act_unasked: bool

    @classmethod
    def from_settings(cls, values: Mapping[str, Any]) -> "NotificationPolicy":
        return cls(
            enabled=values["notifications.enabled"],
            show_text=values["notifications.show_text"],
            daily_limit=values["notifications.daily_limit"],
            quiet_hours=tuple(_time(end) for end in values["notifications.quiet_hours"].split("-") if end),
            morning_note=values["notifications.morning_note"],
            morning_time=_time(values["notifications.morning_time"]),
            dreams_act_unasked=values["dream.auto_approve_changes"],
        )

    def may_interrupt(self, history: NotificationHistory, now: datetime) -> bool:
        is_snoozed = history.snoozed_until is not None and now < history.snoozed_until
        return self.enabled and not is_snoozed and not self._is_quiet(now.time())

    def may_ask(self, history: NotificationHistory, now: datetime) -> bool:
        return self.may_interrupt(history, now) and history.sent_today(now) < self.daily_limit

    def to_announce(
        self, questions: list[Question], night: Night | None, history: NotificationHistory, now: datetime
    ) -> list[list[Question]]:
        """Returns the questions to announce now, in one list for each notification. `night` is the latest dream."""

        def is_left_to_its_dream(question: Question) -> bool:
            was_there_before = night and question.dream == night.batch and question.created < night.started
            return bool(question.dream) and not was_there_before and question.id not in history.reminders

        if not self.may_ask(history, now):
            return []
        fresh = [each for each in questions if history.is_fresh(each) and not is_left_to_its_dream(each)]
        sent = history.sent_today(now)
        # Agents are misled until a conflict is settled, so half of the day's limit is kept for those.
        if 2 * sent >= self.daily_limit:
            fresh = [each for each in fresh if each.kind == "conflict"]
        if len(fresh) > min(_MOST_SINGLY, self.daily_limit - sent):
            return [fresh]
        return [[each] for each in fresh]

    def is_news(self, night: Night, now: datetime) -> bool:
        """Whether the dream found something that the owner has yet to deal with."""
        if night.state != "done" or night.undone or not night.finished or now - night.finished > _NEWS_FOR:
            return False
        return night.proposed > 0 and (night.open > 0 or self.dreams_act_unasked)

    def is_time_to_tell(self, night: Night, history: NotificationHistory, now: datetime) -> bool:
        if not (self.morning_note and self.may_interrupt(history, now) and self.is_news(night, now)):
            return False
        if night.batch in history.announced or not night.finished:
            return False
        if night.cause == "request":
            return True
        ended = night.finished.astimezone(now.tzinfo)
        day = ended.date() + timedelta(days=ended.time() >= max(_EVENING, self.morning_time))
        return now.date() >= day and now.time() >= self.morning_time and history.morning != now.date()

    def next_morning(self, now: datetime) -> datetime:
        today = datetime.combine(now.date(), self.morning_time, now.tzinfo)
        return today if today > now else today + timedelta(days=1)

    def _is_quiet(self, now: time) -> bool:
        if not self.quiet_hours:
            return False
        start, end = self.quiet_hours
        return start <= now < end if start < end else not end <= now < start


def _time(text: str) -> time:
    hour, minute = text.split(":")
    return time(int(hour), int(minute))
