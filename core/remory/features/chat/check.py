"""Scores the chosen chat model, in the background, on each task in each language."""

import contextlib
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from remory.base.clock import to_datetime
from remory.base.locale import Language
from remory.errors import ModelError, RemoryError
from remory.features.chat.check_cases import Case, Mark, all_cases
from remory.features.chat.service import Chat
from remory.features.chat.writer import Writer
from remory.models.base import BadAnswer, ChatModel, CutOff
from remory.models.prompt import Question
from remory.operations.models import Activity, ChatTask, CheckPart, CheckResult
from remory.vault.vault import Vault
from remory.vault.workers import Worker

_MOST_MISSES = 1


class _NoAnswer(Exception):
    """The chat model failed, as against the reader, whose failure holds up the check."""


@dataclass
class Attempt:
    """The progress of one model's check."""

    model: ChatModel
    marks: dict[tuple[ChatTask, Language], list[Mark]] = field(default_factory=dict)
    seconds: float = 0

    def cases_left(self) -> Iterator[Case]:
        """Yields the examples that are still to be asked. The rest of a part that has failed are not."""
        done = {part: len(marks) for part, marks in self.marks.items()}
        for case in all_cases():
            part = case.task, case.language
            done[part] = done.get(part, 0) - 1
            if done[part] < 0 and _passes(self.marks.get(part, [])):
                yield case

    def ask(self, case: Case, writer: Writer) -> None:
        began = time.monotonic()
        try:
            mark = case.mark(writer)
        except BadAnswer as error:
            mark = "cut_off" if isinstance(error, CutOff) else "missed"
        self.seconds += time.monotonic() - began
        self.marks = self.marks | {(part := (case.task, case.language)): [*self.marks.get(part, []), mark]}

    def verdict(self, now: int) -> CheckResult:
        parts = [
            CheckPart(
                name=task,
                language=language,
                right=marks.count("right"),
                total=len(marks),
                passed=_passes(marks),
                cut_off=marks.count("cut_off"),
            )
            for (task, language), marks in self.marks.items()
        ]
        total = sum(part.total for part in parts)
        return CheckResult(
            passed=any(part.passed for part in parts),
            right=sum(part.right for part in parts),
            total=total,
            parts=parts,
            seconds_per_answer=round(self.seconds / total, 2),
            time=to_datetime(now),
        )


def _passes(marks: list[Mark]) -> bool:
    return "wrong" not in marks and len(marks) - marks.count("right") <= _MOST_MISSES


class ChatCheck(Worker):
    """Asks the chat model each example in turn, and stores its score.

    A model that cannot be reached gets no verdict: its check goes on where it was, once the model has rested.
    """

    name = "chat_check"

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault)
        self._chat = vault.service(Chat)
        self._lock = threading.Lock()
        self._attempt: Attempt | None = None

    def start(self) -> None:
        """Starts a check, even if the model has been checked before."""
        with self._lock:
            if (model := self._chat.model) and not (self._attempt and self._attempt.model is model):
                self._attempt = Attempt(model)
        self._chat.end_rest()
        self.vault.announce()

    @property
    def problem(self) -> RemoryError | None:
        """Why a check that is due cannot go on."""
        if self._current() and not self.vault.models.reader:
            return ModelError(
                "The check needs the reader, which verifies what a chat model writes.", "Run `remory models install`."
            )
        return self.error

    def activity(self) -> Activity | None:
        attempt = self._current()
        if attempt is None or self._chat.is_resting or self.is_stuck or not self.vault.models.reader:
            return None
        total = len(all_cases())
        return Activity(stage="Checking", done=total - len(list(attempt.cases_left())), total=total)

    def pending(self) -> int:
        return int(self.activity() is not None)

    def step(self) -> bool:
        self._chat.look_for_model()
        if (attempt := self._current()) is None or self._chat.is_resting or not self.vault.models.reader:
            return False
        if case := next(attempt.cases_left(), None):
            self._ask(attempt, case)
            self.vault.announce()
            return True
        self._chat.change_approval(attempt.model, check=attempt.verdict(self.vault.clock()))
        with self._lock:
            if self._attempt is attempt:
                self._attempt = None
        return True

    def _ask(self, attempt: Attempt, case: Case) -> None:
        def send(task: ChatTask, language: Language, question: Question) -> Any:
            try:
                return self._chat.ask_model(attempt.model, question, self.closing)
            except BadAnswer:
                raise
            except ModelError as error:  # Chat has noted it, and rests the model if it goes on
                raise _NoAnswer from error

        with contextlib.suppress(_NoAnswer):
            attempt.ask(case, Writer(self.vault, send))

    def _current(self) -> Attempt | None:
        with self._lock:
            model, approval = self._chat.chosen()
            if self._attempt and self._attempt.model is not model:
                self._attempt = None
            if model and not (self._attempt or approval.check or approval.insisted):
                self._attempt = Attempt(model)
            return self._attempt
