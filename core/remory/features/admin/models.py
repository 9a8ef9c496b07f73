"""The handlers that list, choose, install and check models, and list prompts."""

import contextlib
from pathlib import Path
from typing import Any

from remory.base.settings import Settings
from remory.base.unicode import well_formed
from remory.errors import InvalidInput, RemoryError
from remory.features.admin.configuration import change_settings
from remory.features.admin.installs import Installs
from remory.features.chat import Chat
from remory.features.chat import settings as chat_settings
from remory.features.chat.check import ChatCheck
from remory.features.chat.choice import valid_chat_model
from remory.features.chat.prompt_files import all_prompts
from remory.models.catalogue import DEFAULTS, Role
from remory.models.listing import endpoint_info, file_info, installed_or_default_info
from remory.operations.models import (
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
from remory.vault.call import Call
from remory.vault.feature import handles
from remory.vault.settings import EMBEDDING_FILE, EMBEDDING_MODEL, EMBEDDING_URL
from remory.vault.vault import Vault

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
    """Returns the changes of settings that the request amounts to."""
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
    vault.refresh_models()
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
        _describe_problem(model, chat.error or (check.problem if check else None))


def _describe_problem(model: ModelInfo, problem: RemoryError | None) -> None:
    if problem:
        model.problem, model.hint = well_formed(problem.message), well_formed(problem.hint)
