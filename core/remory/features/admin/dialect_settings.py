"""dialect_settings and change_dialect_settings."""

from remory.base.settings import Setting
from remory.features.admin.settings import IDENTITIES, MIN_SCORES, SCOPES
from remory.features.recall.settings import CONTEXT_IDENTITY, MIN_DISPLAY_SCORE
from remory.masking import mask
from remory.operations.settings import (
    ChangeDialectSettings,
    DialectSettings,
    DialectSettingsChanged,
    GetDialectSettings,
)
from remory.store.journal import Batch
from remory.store.settings import store_setting, stored_settings
from remory.vault.call import Call
from remory.vault.feature import handles


def _name(call: Call) -> str:
    return call.caller.agent or call.caller.actor


@handles(GetDialectSettings)
def dialect_settings(call: Call, request: GetDialectSettings) -> DialectSettings:
    settings, name = call.vault.settings, _name(call)
    return DialectSettings(
        agent=call.caller.agent,
        scopes=list(call.caller.scopes),
        scope=settings[SCOPES].get(name),
        identity=settings[IDENTITIES].get(name, settings[CONTEXT_IDENTITY]),
        min_score=float(settings[MIN_SCORES].get(name, settings[MIN_DISPLAY_SCORE])),
    )


@handles(ChangeDialectSettings)
def change_dialect_settings(call: Call, request: ChangeDialectSettings) -> DialectSettingsChanged:
    identity, name = request.identity and mask(request.identity), _name(call)
    with call.change() as batch:
        if request.scope:
            _set_entry(batch, SCOPES, name, call.named_scope(batch.connection, request.scope))
        if identity is not None:
            if call.caller.is_owner:
                store_setting(batch, CONTEXT_IDENTITY.key, identity)
            else:
                _set_entry(batch, IDENTITIES, name, identity)
        if request.min_score is not None:
            if call.caller.is_owner:
                store_setting(batch, MIN_DISPLAY_SCORE.key, request.min_score)
            else:
                _set_entry(batch, MIN_SCORES, name, f"{abs(request.min_score):f}")
    return DialectSettingsChanged(batch=batch.id, **dict(dialect_settings(call, GetDialectSettings())))


def _set_entry(batch: Batch, setting: Setting[dict[str, str]], name: str, value: str) -> None:
    entries = stored_settings(batch.connection)[setting] | {name: value}
    store_setting(batch, setting.key, {each: text for each, text in entries.items() if text})
