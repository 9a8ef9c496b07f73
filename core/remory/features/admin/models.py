"""The models: choosing, installing and checking them."""

import contextlib
from pathlib import Path
from typing import Any

from remory.base.settings import Settings
from remory.base.unicode import well_formed
from remory.errors import InvalidInput, RemoryError
from remory.features.admin.configuration import change_settings
from remory.features.admin.model_installs import Installs
from remory.features.chat import Chat
from remory.features.chat import settings as table
from remory.features.chat.check import ChatCheck
from remory.features.chat.choice import valid_chat_model
from remory.features.chat.prompt_files import all_prompts
from remory.models.catalogue import DEFAULTS, Role
from remory.models.listing import at_an_endpoint, in_a_file, on_the_shelf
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
    "chat": (table.URL, table.MODEL, table.FILE),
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
            chat.change_standing(model, insisted=request.insist)  # first, or its check would begin meanwhile
    batch = change_settings(call, ChangeSettings(patch=patch)).batch
    chat.end_rest()
    vault.service(ChatCheck).vault_changed()
    return ChatChosen(batch=batch, models=_models(vault))


@handles(CheckChatModel)
def check_chat_model(call: Call, request: CheckChatModel) -> ModelList:
    chat = call.vault.service(Chat)
    chat.look_for_model()
    if chat.model is None:
        raise chat.trouble or _no_chat_model()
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
    patch: dict[str, Any] = {table.ENABLED.key: False if request.off else None}
    if request.file or request.base_url or request.installed:
        patch |= {table.FILE.key: request.file, table.URL.key: request.base_url}
        patch |= {table.MODEL.key: request.model, table.PROVIDER.key: request.provider}
        if request.api_key or request.base_url != settings[table.URL]:  # one host's key never goes to another
            patch[table.KEY.key] = request.api_key
    return patch


def _models(vault: Vault) -> list[ModelInfo]:
    # Each is read before what it leads to, so that work that ends meanwhile is never missed.
    installs = {job.role: (job.activity, job.problem) for job in vault.service(Installs).unfinished()}
    vault.look_for_models()
    models = []
    for role in DEFAULTS:
        shelved, named = on_the_shelf(role, vault.home.models), _named(role, vault.settings)
        if named or shelved.installed:
            _describe_use(vault, named or shelved)
        if role in installs:
            shelved.activity = installs[role][0]
            _describe_problem(shelved, installs[role][1])
        models += [named, shelved] if named else [shelved]
    return models


def _named(role: Role, settings: Settings) -> ModelInfo | None:
    url, name, file = (settings[each] for each in _NAMED_BY[role]) if role in _NAMED_BY else ("", "", "")
    if url:
        return at_an_endpoint(role, url, name)
    return in_a_file(role, Path(file)) if file else None


def _describe_use(vault: Vault, model: ModelInfo) -> None:
    model.chosen = model.role != "chat" or vault.settings[table.ENABLED]
    if model.role == "embedder":
        model.in_use = vault.embedding.can_run
        _describe_problem(model, vault.embedding.trouble)
    elif model.role == "reader":
        model.in_use = vault.embedding.reader is not None
        _describe_problem(model, vault.embedding.reader_trouble)
    elif model.role == "reranker":
        model.in_use = vault.embedding.reranker is not None
    elif model.chosen:
        chat = vault.service(Chat)
        chat.look_for_model()
        # Listing starts no check in an engine that lives for one command.
        check = next((each for each in vault.services if isinstance(each, ChatCheck)), None)
        model.activity = check.activity() if check else None
        model.in_use, model.check, model.insisted = chat.available, chat.standing.check, chat.standing.insisted
        _describe_problem(model, chat.trouble or (check.trouble if check else None))


def _describe_problem(model: ModelInfo, problem: RemoryError | None) -> None:
    if problem:
        model.problem, model.hint = well_formed(problem.message), well_formed(problem.hint)
