"""Checks the chat model's state and, if it is a file, that it runs. An endpoint is not called."""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path

from remory.base.home import Home
from remory.base.settings import Settings
from remory.cli.doctor.findings import Finding, failed, ok, warning
from remory.errors import ModelError
from remory.features.chat.choice import Approval, open_chat_model
from remory.features.chat.prompt_files import all_prompts
from remory.features.chat.service import unapproved_notice
from remory.features.chat.settings import FILE, URL
from remory.models.listing import endpoint_info, file_info
from remory.models.local import try_chat_model
from remory.operations.models import ModelInfo
from remory.store.database import Connection

_CHECK = "chat model"
_ANSWER_SECONDS = 120


def stored_choice(home: Home, connection: Connection, settings: Settings) -> list[ModelInfo]:
    """Returns the chosen chat model as an engine would list it."""
    try:
        model = open_chat_model(home.models, settings)
    except ModelError as error:
        broken = file_info("chat", Path(settings[FILE]))
        return [broken.model_copy(update={"problem": error.message, "hint": error.hint})]
    if model is None:
        return []
    with contextlib.closing(model):
        approval = Approval.load(connection, model.fingerprint)
    url = settings[URL]
    described = endpoint_info("chat", url, model.name) if url else file_info("chat", Path(model.location))
    return [described.model_copy(update={"check": approval.check, "insisted": approval.insisted})]


def check_chat(home: Home, chosen: list[ModelInfo] | None) -> Iterator[Finding]:
    if chosen is None:
        yield warning(_CHECK, "Not checked, since the vault is not open.", "Run `remory unlock`, then repeat this.")
    elif chosen:
        yield _finding(chosen[0])
    else:
        yield ok(_CHECK, "None is chosen, and none is needed. `remory models list` shows the offer.")
    for prompt in all_prompts(home.folder):
        if prompt.problem:
            yield warning(_CHECK, prompt.problem, f"Compare it with {prompt.built_in}.")


def _finding(model: ModelInfo) -> Finding:
    if model.problem:
        return failed(_CHECK, model.problem, model.hint or "See `remory models list`.")
    if model.path:
        _run_once(Path(model.path))
    approval = Approval(model.check, model.insisted)
    if not approval.is_approved:
        notice = unapproved_notice(model.name, approval)
        return warning(_CHECK, notice.message, notice.hint)
    why = "is used because you insisted"
    if model.check and not model.insisted:
        why = f"passed the check for {model.check.passed_tasks()}"
    if model.remote_host:
        return ok(_CHECK, f"{model.name} {why}. It is not on this machine: memories are sent to {model.remote_host}.")
    return ok(_CHECK, f"{model.name} {why}, and {'answers' if model.path else 'is served on this machine'}.")


def _run_once(file: Path) -> None:
    deadline = time.monotonic() + _ANSWER_SECONDS

    def check_in() -> None:
        if time.monotonic() > deadline:
            message = f"{file.stem} gave no answer in {_ANSWER_SECONDS} seconds."
            raise ModelError(message, "Check the machine's load and free memory.")

    try_chat_model(file, check_in)
