"""The handlers that read and change settings: the vault's, and each caller's for the VecRecall dialect."""

import contextlib
import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from remory.base.settings import Setting, Settings
from remory.errors import InvalidInput, ModelError
from remory.features.admin.lore_settings import advice_for_lore_key
from remory.features.admin.settings import IDENTITIES, MIN_SCORES, SCOPES
from remory.features.chat import settings as chat
from remory.features.chat.choice import valid_chat_model
from remory.features.recall.settings import CONTEXT_IDENTITY, MIN_DISPLAY_SCORE
from remory.features.review import approvals
from remory.features.review.changes import Configure
from remory.masking import screened
from remory.operations.settings import (
    ChangeDialectSettings,
    ChangeSettings,
    DialectSettings,
    DialectSettingsChanged,
    GetDialectSettings,
    GetSettings,
    SettingInfo,
    SettingsChanged,
    SettingValues,
)
from remory.phrase import Phrase
from remory.store.settings import store_entry, store_setting
from remory.vault.call import GLOBAL, Call
from remory.vault.feature import handles
from remory.vault.models import embedder_for
from remory.vault.settings import EMBEDDING_FILE, EMBEDDING_URL
from remory.vault.vault import Vault


@handles(GetSettings)
def get_settings(call: Call, request: GetSettings) -> SettingValues:
    return SettingValues(**_values(call.vault))


@handles(ChangeSettings)
def change_settings(call: Call, request: ChangeSettings) -> SettingsChanged:
    for key, value in request.patch.items():
        setting = _find(call.vault.features.settings, key)
        if value is not None:
            setting.check(value)
    if any(key.startswith("embedding.") and value for key, value in request.patch.items()):
        _try_embedder(call.vault.home.models, call.vault.settings.patched(request.patch))
    if any(request.patch.get(each.key) for each in (chat.FILE, chat.URL, chat.KEY, chat.API_VERSION)):
        valid_chat_model(call.vault.home.models, call.vault.settings.patched(request.patch))
    with call.change() as batch:
        for key, value in request.patch.items():
            store_setting(batch, key, value)
    return SettingsChanged(batch=batch.id, **_values(call.vault))


@handles(GetDialectSettings)
def dialect_settings(call: Call, request: GetDialectSettings) -> DialectSettings:
    settings, name = call.vault.settings, _caller_name(call)
    return DialectSettings(
        agent=call.caller.agent,
        scopes=list(call.caller.scopes),
        scope=settings[SCOPES].get(name),
        identity=settings[IDENTITIES].get(name, settings[CONTEXT_IDENTITY] if call.caller.may_see(GLOBAL) else ""),
        min_score=float(settings[MIN_SCORES].get(name, settings[MIN_DISPLAY_SCORE])),
    )


@handles(ChangeDialectSettings)
def change_dialect_settings(call: Call, request: ChangeDialectSettings) -> DialectSettingsChanged:
    identity, name = request.identity and screened(request.identity), _caller_name(call)
    if identity is not None and _displaces_owners_identity(call, identity):
        approvals.ask(call, [], [Configure(IDENTITIES.key, name, identity)])
    with call.change() as batch:
        if request.scope:
            store_entry(batch, SCOPES.key, name, call.named_scope(batch.connection, request.scope))
        if identity is not None:
            if call.caller.is_owner:
                store_setting(batch, CONTEXT_IDENTITY.key, identity)
            else:
                store_entry(batch, IDENTITIES.key, name, identity)
        if request.min_score is not None:
            if call.caller.is_owner:
                store_setting(batch, MIN_DISPLAY_SCORE.key, request.min_score)
            else:
                store_entry(batch, MIN_SCORES.key, name, f"{abs(request.min_score):f}")
    return DialectSettingsChanged(batch=batch.id, **dict(dialect_settings(call, GetDialectSettings())))


def _values(vault: Vault) -> dict[str, Any]:
    settings, declared = vault.settings, vault.features.settings
    return {
        "values": {key: settings[setting] for key, setting in declared.items() if not setting.secret},
        "secret_configured": {key: bool(settings[setting]) for key, setting in declared.items() if setting.secret},
        "settings": [SettingInfo.model_validate(setting, from_attributes=True) for setting in declared.values()],
    }


def _try_embedder(models: Path, settings: Settings) -> None:
    """Raises unless the named embedder works. Changing embedder costs every stored vector, so a typo must not."""
    if not (settings[EMBEDDING_FILE] or settings[EMBEDDING_URL]):
        return
    try:
        if embedder := embedder_for(models, settings):
            with contextlib.closing(embedder):
                embedder.embed_query("Remory")
    except ModelError as error:
        raise InvalidInput("{cause} No setting was changed.", error.hint, cause=error.message) from error


def _find(declared: Mapping[str, Setting[Any]], key: str) -> Setting[Any]:
    if key not in declared:
        close = difflib.get_close_matches(key[:100], declared, n=1)
        hint = f"Did you mean `{close[0]}`?" if close else "`remory settings list` shows them all."
        raise InvalidInput(Phrase("There is no setting `{key}`.", key=key[:100]), advice_for_lore_key(key) or hint)
    return declared[key]


def _displaces_owners_identity(call: Call, identity: str) -> bool:
    """Whether an agent would be given this text in place of the identity that the owner wrote."""
    settings = call.vault.settings
    owners = settings[CONTEXT_IDENTITY]
    is_new = identity not in ("", owners, settings[IDENTITIES].get(_caller_name(call)))
    return not call.caller.is_owner and bool(owners) and is_new


def _caller_name(call: Call) -> str:
    return call.caller.agent or call.caller.actor
