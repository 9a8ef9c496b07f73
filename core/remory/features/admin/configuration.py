"""settings and change_settings."""

import contextlib
from pathlib import Path
from typing import Any

from remory.base import settings as table
from remory.base.settings import SETTINGS, Settings, find_setting
from remory.errors import InvalidInput, ModelError
from remory.features.admin import dialect_settings  # noqa: F401 (importing registers its handlers)
from remory.features.admin import settings as notification_settings  # noqa: F401 (importing declares them, and no other part of the engine does)
from remory.features.chat import settings as chat
from remory.features.chat.choice import valid_chat_model
from remory.operations.settings import ChangeSettings, GetSettings, SettingInfo, SettingsChanged, SettingValues
from remory.store.settings import store_setting
from remory.vault.call import Call, handles
from remory.vault.embedding import embedder_for


def _values(settings: Settings) -> dict[str, Any]:
    return {
        "values": {key: settings[setting] for key, setting in SETTINGS.items() if not setting.secret},
        "secret_configured": {key: bool(settings[setting]) for key, setting in SETTINGS.items() if setting.secret},
        "settings": [SettingInfo.model_validate(setting, from_attributes=True) for setting in SETTINGS.values()],
    }


@handles(GetSettings)
def get_settings(call: Call, request: GetSettings) -> SettingValues:
    return SettingValues(**_values(call.vault.settings))


@handles(ChangeSettings)
def change_settings(call: Call, request: ChangeSettings) -> SettingsChanged:
    for key, value in request.patch.items():
        setting = find_setting(key)
        if value is not None:
            setting.check(value)
    if any(key.startswith("embedding.") and value for key, value in request.patch.items()):
        _try_embedder(call.vault.home.models, call.vault.settings.patched(request.patch))
    if any(request.patch.get(each.key) for each in (chat.FILE, chat.URL, chat.KEY, chat.API_VERSION)):
        valid_chat_model(call.vault.home.models, call.vault.settings.patched(request.patch))
    with call.change() as batch:
        for key, value in request.patch.items():
            store_setting(batch, key, value)
    return SettingsChanged(batch=batch.id, **_values(call.vault.settings))


def _try_embedder(models: Path, settings: Settings) -> None:
    """Another embedder costs every stored vector, so a slip of the pen must not count as one."""
    if not (settings[table.EMBEDDING_FILE] or settings[table.EMBEDDING_URL]):
        return
    try:
        if embedder := embedder_for(models, settings):
            with contextlib.closing(embedder):
                embedder.embed_query("Remory")
    except ModelError as error:
        raise InvalidInput(f"{error.message} No setting was changed.", error.hint) from error
