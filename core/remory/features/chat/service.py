"""The one way to the chat model: who may be asked, one question at a time, and a rest after failures."""

import contextlib
import dataclasses
import threading
import time
from collections.abc import Iterator
from typing import Any, get_args

from remory.base.locale import Language
from remory.errors import ModelError
from remory.features.chat.choice import Approval, chosen_file, open_chat_model
from remory.features.chat.prompt_files import all_prompts
from remory.features.chat.settings import MODEL_SETTINGS, TEMPERATURE, TIMEOUT
from remory.features.chat.writer import Writer
from remory.models.base import BadAnswer, ChatModel, CutOff, ModelUnavailable
from remory.models.json_answers import conforming_answer
from remory.models.prompt import Question
from remory.operations.models import ChatTask
from remory.operations.vault import Notice
from remory.phrase import Phrase
from remory.text.words import language_of
from remory.vault.vault import Vault
from remory.vault.workers import Service

_REST_SECONDS = (5, 30, 120, 600)
_FAILURES_IN_A_ROW = 3  # a crash or a time-out may be one text's fault; this many are the model's
_TURN_POLL_SECONDS = 0.05


class Cancelled(ModelError):
    def __init__(self) -> None:
        super().__init__("The question to the chat model was cancelled.", "Try again.")


class Chat(Service):
    """Holds the chosen chat model, and asks it one question at a time. A failing model rests for longer each time."""

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault)
        self.model: ChatModel | None = None
        self.approval = Approval()
        self.error: ModelError | None = None
        self._lock = threading.RLock()
        self._turn = threading.Lock()
        self._opened_as: object = None
        self._is_closed = False
        self._failures = self._rests = 0
        self._rest: threading.Timer | None = None
        self.look_for_model()

    @property
    def name(self) -> str | None:
        model = self.model
        return model.name if model else None

    @property
    def available(self) -> bool:
        with self._lock:
            return self.model is not None and self.approval.is_approved and not self.is_resting

    @property
    def is_resting(self) -> bool:
        return self._rest is not None

    def chosen(self) -> tuple[ChatModel | None, Approval]:
        with self._lock:
            return self.model, self.approval

    def can(self, task: ChatTask, text: str | None = None) -> bool:
        """Whether the model is used for the task now: in the text's language or, without a text, in any."""
        languages = get_args(Language) if text is None else [language_of(text)]
        with self._lock:
            return self.available and any(self.approval.allows(task, language) for language in languages)

    def writer(self, stop: threading.Event | None = None) -> Writer:
        """Returns what the tasks in `rewriting`, `describing` and `conclusions` work with.

        They raise ModelUnavailable unless the model `can` do them; that it is back is announced. Any other ModelError
        may be the fault of the material.
        """

        def send(task: ChatTask, language: Language, question: Question) -> Any:
            with self._lock:
                if (model := self.model) is None or not self.available:
                    reason = self.error or ModelError("No chat model is in use.", "See `remory models list`.")
                    raise ModelUnavailable(reason.message, reason.hint)
                if not self.approval.allows(task, language):
                    raise ModelUnavailable(
                        "The chat model has not passed the check for this task.", "See `remory models list`."
                    )
            return self.ask_model(model, question, stop)

        return Writer(self.vault, send)

    def ask_model(self, model: ChatModel, question: Question, stop: threading.Event | None) -> Any:
        """Asks a model a question, whether or not it is approved."""
        seconds = self.vault.settings[TIMEOUT] / 1000
        question = dataclasses.replace(question, temperature=self.vault.settings[TEMPERATURE])

        def check_in() -> None:
            if stop and stop.is_set():
                raise Cancelled
            if time.monotonic() > deadline:
                raise ModelError(
                    "The chat model gave no answer in {seconds:g} seconds.",
                    "Raise the setting view_llm.timeout_ms, or choose a smaller model.",
                    seconds=seconds,
                )

        with self._taking_turn(stop), self._tracking_health(model):
            deadline = time.monotonic() + seconds
            return conforming_answer(model.answer(question, check_in), question.schema)

    def look_for_model(self) -> None:
        """Opens the model anew if its settings or its file have changed."""
        settings, models = self.vault.settings, self.vault.home.models
        wanted: list[object] = [settings[each] for each in MODEL_SETTINGS]
        with contextlib.suppress(OSError, ValueError):
            if file := chosen_file(models, settings):
                wanted += [file, (status := file.stat()).st_size, status.st_mtime_ns]
        with self._lock:
            if wanted == self._opened_as or self._is_closed or settings is not self.vault.settings:
                return
            self._drop_model()
            try:
                if model := open_chat_model(models, settings):
                    with self.vault.database.read() as connection:
                        self.model, self.approval = model, Approval.load(connection, model.fingerprint)
            except ModelError as error:
                self.error = error
            self._opened_as = wanted

    def change_approval(self, model: ChatModel, **changes: Any) -> None:
        with self.vault.database.write() as connection:
            approval = dataclasses.replace(Approval.load(connection, model.fingerprint), **changes)
            approval.save(connection, model.fingerprint)
        with self._lock:
            if self.model and self.model.fingerprint == model.fingerprint:
                self.approval = approval
        self.vault.announce()

    def end_rest(self) -> None:
        with self._lock:
            if self._rest:
                self._rest.cancel()
            self._rest = None

    def settings_changed(self) -> None:
        self.look_for_model()

    def notices(self) -> Iterator[Notice]:
        with self._lock:
            name, approval, error = self.name, self.approval, self.error
        if error:
            yield Notice(code="chat_failing", message=error.message, hint=error.hint)
        elif name and not approval.is_approved:
            yield unapproved_notice(name, approval)
        for prompt in all_prompts(self.vault.home.folder) if name else ():
            if prompt.problem:
                yield Notice(
                    code="prompt",
                    message=prompt.problem,
                    hint=Phrase("Compare it with {built_in}.", built_in=prompt.built_in),
                )

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._drop_model()

    def _drop_model(self) -> None:
        if self.model:
            self.model.close()
        self.model, self.approval, self.error = None, Approval(), None
        self._failures = self._rests = 0
        self.end_rest()

    @contextlib.contextmanager
    def _taking_turn(self, stop: threading.Event | None) -> Iterator[None]:
        while not (stop and stop.is_set()):
            if self._turn.acquire(timeout=_TURN_POLL_SECONDS):
                try:
                    yield
                finally:
                    self._turn.release()
                return
        raise Cancelled

    @contextlib.contextmanager
    def _tracking_health(self, model: ChatModel) -> Iterator[None]:
        try:
            yield
        except Cancelled:
            raise
        except ModelError as error:
            self._record_outcome(model, None if isinstance(error, BadAnswer) else error)
            raise
        self._record_outcome(model, None)

    def _record_outcome(self, model: ChatModel, failure: ModelError | None) -> None:
        with self._lock:
            if model is not self.model:
                return
            before = self.error
            self._failures = self._failures + 1 if failure else 0
            if failure is None:
                self.error, self._rests = None, 0
            elif isinstance(failure, ModelUnavailable) or self._failures >= _FAILURES_IN_A_ROW:
                self.end_rest()
                self.error = ModelError(failure.message, failure.hint)  # without the frames that hold material
                self._rest = threading.Timer(_REST_SECONDS[min(self._rests, len(_REST_SECONDS) - 1)], self._wake_up)
                self._rest.daemon = True
                self._rest.start()
                self._rests += 1
        if self.error is not before:
            self.vault.announce()

    def _wake_up(self) -> None:
        self.end_rest()
        if not self._is_closed:
            self.vault.announce()


def unapproved_notice(name: str, approval: Approval) -> Notice:
    """Says why a chat model is not used: it failed the check, or has not had it."""
    if check := approval.check:
        return Notice(
            code="chat_failed_check",
            message=Phrase("The chat model {name} is not used: it passed no task of the check.", name=name),
            hint=CutOff().message
            if 2 * sum(part.cut_off for part in check.parts) > check.total
            else "Choose a stronger one, or run `remory models chat --insist`.",
        )
    return Notice(
        code="chat_unchecked",
        message=Phrase("The chat model {name} is not used until it has passed the check.", name=name),
        hint="Remory checks it while running; `remory models check` shows the result.",
    )
