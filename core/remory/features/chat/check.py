"""Scores the chosen chat model, in the background, on the skills that extraction and Dream rely on."""

import math
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from remory.base.clock import to_datetime
from remory.errors import ModelError
from remory.features.chat.check_cases import CASES
from remory.features.chat.service import Chat
from remory.models.base import BadAnswer, ChatModel
from remory.operations.models import Activity, CheckPart, CheckResult
from remory.vault.vault import Vault
from remory.vault.workers import Worker

_SHARE_OF_ALL = 0.8
_SHARE_OF_A_PART = 0.75


@dataclass
class _Attempt:
    """The progress of one model's check."""

    model: ChatModel
    marks: list[bool] = field(default_factory=list)
    seconds: float = 0


class ChatCheck(Worker):
    """Asks the chat model each example in turn, and stores its score.

    A model that cannot be reached gets no verdict: its check goes on where it was, once the model has rested.
    """

    name = "chat_check"

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault)
        self._chat = vault.service(Chat)
        self._lock = threading.Lock()
        self._attempt: _Attempt | None = None

    def start(self) -> None:
        """Starts a check, even if the model has been checked before."""
        with self._lock:
            if (model := self._chat.model) and not (self._attempt and self._attempt.model is model):
                self._attempt = _Attempt(model)
        self._chat.end_rest()
        self.vault.announce()

    def activity(self) -> Activity | None:
        attempt = self._current()
        if attempt is None or self._chat.is_resting or self.is_stuck:
            return None
        return Activity(stage="Checking", done=len(attempt.marks), total=len(CASES))

    def pending(self) -> int:
        return int(self.activity() is not None)

    def step(self) -> bool:
        self._chat.look_for_model()
        if (attempt := self._current()) is None or self._chat.is_resting:
            return False
        if len(attempt.marks) < len(CASES):
            self._ask_next(attempt)
            self.vault.announce()
            return True
        result = verdict(attempt.marks, attempt.seconds, self.vault.clock())
        self._chat.change_approval(attempt.model, check=result)
        with self._lock:
            if self._attempt is attempt:
                self._attempt = None
        return True

    def _current(self) -> _Attempt | None:
        with self._lock:
            model, approval = self._chat.chosen()
            if self._attempt and self._attempt.model is not model:
                self._attempt = None
            if model and not (self._attempt or approval.check or approval.insisted):
                self._attempt = _Attempt(model)
            return self._attempt

    def _ask_next(self, attempt: _Attempt) -> None:
        case, began = CASES[len(attempt.marks)], time.monotonic()
        try:
            is_right = case.accepts(self._chat.ask_model(attempt.model, case.question, self.closing))
        except BadAnswer:
            is_right = False
        except ModelError:  # Chat has noted it, and rests the model if it goes on
            return
        attempt.seconds += time.monotonic() - began
        attempt.marks.append(is_right)


def verdict(marks: Sequence[bool], seconds: float, now: int) -> CheckResult:
    """Scores the marks. A model must pass overall, in each skill and in each language."""
    marked = list(zip(CASES, marks, strict=True))
    parts = []
    for name in dict.fromkeys([case.skill for case in CASES] + [case.language for case in CASES]):
        own = [mark for case, mark in marked if name in (case.skill, case.language)]
        parts.append(
            CheckPart(name=name, right=sum(own), total=len(own), passed=sum(own) >= _SHARE_OF_A_PART * len(own))
        )
    needed = math.ceil(_SHARE_OF_ALL * len(marks))
    return CheckResult(
        passed=sum(marks) >= needed and all(part.passed for part in parts),
        right=sum(marks),
        total=len(marks),
        needed=needed,
        parts=parts,
        seconds_per_answer=round(seconds / len(marks), 2),
        time=to_datetime(now),
    )
