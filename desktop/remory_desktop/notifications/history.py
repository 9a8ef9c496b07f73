"""What has been announced, kept across restarts. It holds ids and times, and no text."""

import contextlib
from datetime import date, datetime
from pathlib import Path

from pydantic import AwareDatetime, BaseModel, ValidationError

from remory.base.home import write_private
from remory.errors import StorageError
from remory.operations.review import Question

_MOST_IDS = 2000


class NotificationHistory(BaseModel):
    announced: list[str] = []
    """Questions and dreams."""
    reminders: list[str] = []
    """Questions to announce again when they come back."""
    backlog_until: AwareDatetime | None = None
    """Questions raised by then were announced together, even those that were too far down the list to be read."""
    day: date | None = None
    sent_that_day: int = 0
    morning: date | None = None
    """When the last morning note was sent."""
    snoozed_until: AwareDatetime | None = None

    @classmethod
    def read(cls, path: Path) -> "NotificationHistory":
        try:
            return cls.model_validate_json(path.read_bytes())
        except (OSError, ValidationError):  # at worst, something is announced twice
            return cls()

    def write(self, path: Path) -> None:
        with contextlib.suppress(StorageError):  # it still holds until the app ends
            write_private(path, self.model_dump_json().encode())

    def is_fresh(self, question: Question) -> bool:
        is_backlog = self.backlog_until is not None and question.created <= self.backlog_until
        return question.id in self.reminders or not (is_backlog or question.id in self.announced)

    def mark(self, ids: list[str]) -> None:
        self.announced = list(dict.fromkeys([*self.announced, *ids]))[-_MOST_IDS:]
        self.reminders = [id for id in self.reminders if id not in ids][-_MOST_IDS:]

    def sent_today(self, now: datetime) -> int:
        return self.sent_that_day if self.day == now.date() else 0

    def count_one(self, now: datetime) -> None:
        self.day, self.sent_that_day = now.date(), self.sent_today(now) + 1
