"""dialect_settings and change_dialect_settings."""

import re

from remory.base import settings as table
from remory.base.settings import Setting
from remory.masking import mask
from remory.operations.settings import (
    ChangeDialectSettings,
    DialectSettings,
    DialectSettingsChanged,
    GetDialectSettings,
)
from remory.store.journal import Batch
from remory.store.settings import store_setting, stored_settings
from remory.vault.call import Call, handles

_SHARE = re.compile(r"0(\.\d+)?|1(\.0+)?")


def _shares(values: dict[str, str]) -> str | None:
    return None if all(map(_SHARE.fullmatch, values.values())) else 'numbers from 0 to 1, as in {"codex": "0.6"}'


SCOPES: Setting[dict[str, str]] = Setting("dialects.scopes", {}, "Where each caller's `vecrecall` tools write, by name")
IDENTITIES: Setting[dict[str, str]] = Setting(
    "dialects.identities", {}, "In place of `context.identity` in an agent's `vecrecall` tools, by name"
)
MIN_SCORES: Setting[dict[str, str]] = Setting(
    "dialects.min_scores",
    {},
    "In place of `recall.display.min_display_score` in an agent's `vecrecall` tools, by name",
    problem=_shares,
)


def _name(call: Call) -> str:
    return call.caller.agent or call.caller.actor


@handles(GetDialectSettings)
def dialect_settings(call: Call, request: GetDialectSettings) -> DialectSettings:
    settings, name = call.vault.settings, _name(call)
    return DialectSettings(
        agent=call.caller.agent,
        scopes=list(call.caller.scopes),
        scope=settings[SCOPES].get(name),
        identity=settings[IDENTITIES].get(name, settings[table.CONTEXT_IDENTITY]),
        min_score=float(settings[MIN_SCORES].get(name, settings[table.MIN_DISPLAY_SCORE])),
    )


@handles(ChangeDialectSettings)
def change_dialect_settings(call: Call, request: ChangeDialectSettings) -> DialectSettingsChanged:
    identity, name = request.identity and mask(request.identity), _name(call)
    with call.change() as batch:
        if request.scope:
            _set_entry(batch, SCOPES, name, call.named_scope(batch.connection, request.scope))
        if identity is not None:
            if call.caller.is_owner:
                store_setting(batch, table.CONTEXT_IDENTITY.key, identity)
            else:
                _set_entry(batch, IDENTITIES, name, identity)
        if request.min_score is not None:
            if call.caller.is_owner:
                store_setting(batch, table.MIN_DISPLAY_SCORE.key, request.min_score)
            else:
                _set_entry(batch, MIN_SCORES, name, f"{abs(request.min_score):f}")
    return DialectSettingsChanged(batch=batch.id, **dict(dialect_settings(call, GetDialectSettings())))


def _set_entry(batch: Batch, setting: Setting[dict[str, str]], name: str, value: str) -> None:
    entries = stored_settings(batch.connection)[setting] | {name: value}
    store_setting(batch, setting.key, {each: text for each, text in entries.items() if text})
