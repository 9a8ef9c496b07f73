"""The models: choosing, installing and checking them."""

import contextlib
import logging
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from remory.base.settings import Settings
from remory.base.unicode import well_formed
from remory.errors import Conflict, InvalidInput, RemoryError
from remory.features.admin.configuration import change_settings
from remory.features.chat import Chat
from remory.features.chat import settings as chat_settings
from remory.features.chat.check import ChatCheck
from remory.features.chat.choice import valid_chat_model
from remory.features.chat.prompt_files import all_prompts
from remory.models.catalogue import DEFAULTS, Role, title
from remory.models.install import install_with_reader
from remory.models.listing import endpoint_info, file_info, installed_or_default_info
from remory.operations.models import (
    Activity,
    CancelInstall,
    ChatChosen,
    CheckChatModel,
    ChooseChatModel,
    InstallModel,
    ListModels,
    ListPrompts,
    ModelInfo,
    ModelList,
    PromptInfo,
    PromptList,
)
from remory.operations.settings import ChangeSettings
from remory.operations.vault import Notice
from remory.vault.call import Call
from remory.vault.feature import handles
from remory.vault.settings import EMBEDDING_FILE, EMBEDDING_MODEL, EMBEDDING_URL
from remory.vault.vault import Vault
from remory.vault.workers import Service

_ANNOUNCE_SECONDS = 0.5
_STOP_SECONDS = 2

log = logging.getLogger(__name__)


class _Cancelled(Exception):
    pass


@dataclass
class Install:
    role: Role
    source: Path | None
    activity: Activity | None = field(default_factory=lambda: Activity(stage="Waiting", done=0, total=1))
    problem: RemoryError | None = None
    announced: float = 0


class Installs(Service):
    def __init__(self, vault: Vault) -> None:
        super().__init__(vault)
        # Held while the vault is used. An install that is no longer listed is cancelled, and leaves the vault alone.
        self._lock = threading.RLock()
        self._installs: dict[Role, Install] = {}
        self._threads: list[threading.Thread] = []

    def unfinished(self) -> list[Install]:
        """Those that run, and those that failed."""
        return list(self._installs.values())

    def start(self, role: Role, source: Path | None) -> None:
        with self._lock:
            if (running := self._installs.get(role)) and running.activity:
                if running.source != source:
                    raise Conflict("Another {role} is being installed.", "Wait for it, or cancel it.", role=title(role))
                return
            job = self._installs[role] = Install(role, source)
            thread = threading.Thread(target=self._run, args=(job,), name="install", daemon=True)
            self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
            thread.start()

    def cancel(self, role: Role) -> None:
        with self._lock:
            self._installs.pop(role, None)
        self.vault.announce()

    def pending(self) -> int:
        return sum(job.activity is not None for job in self.unfinished())

    def notices(self) -> Iterator[Notice]:
        for job in self.unfinished():
            if job.problem:
                yield Notice(code="install_failed", message=job.problem.message, hint=job.problem.hint)

    def close(self) -> None:
        with self._lock:
            self._installs.clear()
        for thread in self._threads:
            thread.join(_STOP_SECONDS)  # one that waits for a silent server ends by itself later

    def _run(self, job: Install) -> None:
        problem = None
        try:
            report = partial(self._report, job)
            install_with_reader(job.role, self.vault.home.models, source=job.source, progress=report)
        except _Cancelled:
            return
        except RemoryError as error:
            problem = error
        except Exception:
            log.exception("Installing the %s failed", title(job.role))
            problem = RemoryError("Installing the {role} failed.", "See the log.", role=title(job.role))
        with self._lock:
            if self._installs.get(job.role) is not job:
                return
            if problem:
                job.problem, job.activity = problem, None
            else:
                try:
                    self.vault.look_for_models()
                finally:
                    del self._installs[job.role]
            self.vault.announce()

    def _report(self, job: Install, stage: str, done: int, total: int) -> None:
        with self._lock:
            if self._installs.get(job.role) is not job:
                raise _Cancelled
            job.activity = Activity.model_validate({"stage": stage.split()[0], "done": done, "total": total})
            if time.monotonic() >= job.announced + _ANNOUNCE_SECONDS:
                job.announced = time.monotonic()
                self.vault.announce()


_NAMED_BY = {
    "embedder": (EMBEDDING_URL, EMBEDDING_MODEL, EMBEDDING_FILE),
    "chat": (chat_settings.URL, chat_settings.MODEL, chat_settings.FILE),
}


@handles(ListModels)
def list_models(call: Call, request: ListModels) -> ModelList:
    return ModelList(models=_models(call.vault))


@handles(InstallModel)
def install_model(call: Call, request: InstallModel) -> ModelList:
    source = Path(request.source) if request.source else None
    if source and ("\0" in str(source) or not source.is_absolute()):
        raise InvalidInput("`source` is not a full path.", "Give the whole path of a GGUF file or a model's folder.")
    if request.role == "chat":
        call.vault.service(ChatCheck)
    call.vault.service(Installs).start(request.role, source)
    return ModelList(models=_models(call.vault))


@handles(CancelInstall)
def cancel_install(call: Call, request: CancelInstall) -> ModelList:
    call.vault.service(Installs).cancel(request.role)
    return ModelList(models=_models(call.vault))


@handles(ChooseChatModel)
def choose_chat_model(call: Call, request: ChooseChatModel) -> ChatChosen:
    vault, chat = call.vault, call.vault.service(Chat)
    patch = _patch(request, vault.settings)
    if not request.off:
        if (model := valid_chat_model(vault.home.models, vault.settings.patched(patch))) is None:
            raise _no_chat_model()
        with contextlib.closing(model):
            chat.change_approval(model, insisted=request.insist)  # first, or its check would begin meanwhile
    batch = change_settings(call, ChangeSettings(patch=patch)).batch
    chat.end_rest()
    vault.service(ChatCheck).vault_changed()
    return ChatChosen(batch=batch, models=_models(vault))


@handles(CheckChatModel)
def check_chat_model(call: Call, request: CheckChatModel) -> ModelList:
    chat = call.vault.service(Chat)
    chat.look_for_model()
    if chat.model is None:
        raise chat.error or _no_chat_model()
    call.vault.service(ChatCheck).start()
    return ModelList(models=_models(call.vault))


@handles(ListPrompts)
def list_prompts(call: Call, request: ListPrompts) -> PromptList:
    return PromptList(
        prompts=[
            PromptInfo(
                name=prompt.name,
                placeholders=prompt.placeholders,
                built_in=well_formed(str(prompt.built_in)),
                override=well_formed(str(prompt.override)),
                overridden=prompt.is_overridden,
                problem=prompt.problem and well_formed(prompt.problem),
            )
            for prompt in all_prompts(call.vault.home.folder)
        ]
    )


def _no_chat_model() -> InvalidInput:
    return InvalidInput(
        "No chat model is chosen or installed.",
        "Run `remory models install --chat`, or `remory models chat` with --file or --base-url.",
    )


def _patch(request: ChooseChatModel, settings: Settings) -> dict[str, Any]:
    patch: dict[str, Any] = {chat_settings.ENABLED.key: False if request.off else None}
    if request.file or request.base_url or request.installed:
        patch |= {chat_settings.FILE.key: request.file, chat_settings.URL.key: request.base_url}
        patch |= {chat_settings.MODEL.key: request.model, chat_settings.PROVIDER.key: request.provider}
        if request.api_key or request.base_url != settings[chat_settings.URL]:  # one host's key never goes to another
            patch[chat_settings.KEY.key] = request.api_key
    return patch


def _models(vault: Vault) -> list[ModelInfo]:
    # Each is read before what it leads to, so that work that ends meanwhile is never missed.
    installs = {job.role: (job.activity, job.problem) for job in vault.service(Installs).unfinished()}
    vault.look_for_models()
    models = []
    for role in DEFAULTS:
        catalogued, named = installed_or_default_info(role, vault.home.models), _named(role, vault.settings)
        if named or catalogued.installed:
            _describe_use(vault, named or catalogued)
        if role in installs:
            catalogued.activity = installs[role][0]
            _describe_problem(catalogued, installs[role][1])
        models += [named, catalogued] if named else [catalogued]
    return models


def _named(role: Role, settings: Settings) -> ModelInfo | None:
    url, name, file = (settings[each] for each in _NAMED_BY[role]) if role in _NAMED_BY else ("", "", "")
    if url:
        return endpoint_info(role, url, name)
    return file_info(role, Path(file)) if file else None


def _describe_use(vault: Vault, model: ModelInfo) -> None:
    model.chosen = model.role != "chat" or vault.settings[chat_settings.ENABLED]
    if model.role == "embedder":
        model.in_use = vault.embedding.can_run
        _describe_problem(model, vault.embedding.embedder_error)
    elif model.role == "reader":
        model.in_use = vault.models.reader is not None
        _describe_problem(model, vault.models.reader_error)
    elif model.role == "reranker":
        model.in_use = vault.models.reranker is not None
    elif model.chosen:
        chat = vault.service(Chat)
        chat.look_for_model()
        # Listing starts no check in an engine that lives for one command.
        check = next((each for each in vault.services if isinstance(each, ChatCheck)), None)
        model.activity = check.activity() if check else None
        model.in_use, model.check, model.insisted = chat.available, chat.approval.check, chat.approval.insisted
        _describe_problem(model, chat.error or (check.error if check else None))


def _describe_problem(model: ModelInfo, problem: RemoryError | None) -> None:
    if problem:
        model.problem, model.hint = well_formed(problem.message), well_formed(problem.hint)
