"""The chat model that the settings name, and what the vault knows about it."""

import dataclasses
from pathlib import Path

from remory.base.locale import Language
from remory.base.settings import Settings
from remory.errors import InvalidInput, ModelError
from remory.features.chat.settings import (
    API_VERSION,
    CONTEXT_TOKENS,
    ENABLED,
    FILE,
    GPU_LAYERS,
    IDLE_SECONDS,
    KEY,
    MODEL,
    PROVIDER,
    URL,
)
from remory.models.base import ChatModel
from remory.models.files import find_installed
from remory.operations.models import ChatTask, CheckResult
from remory.store.database import Connection, get_meta, set_meta


@dataclasses.dataclass(frozen=True)
class Approval:
    """What a chat model may be used for: the tasks that it passed, or all if the owner insisted.

    Stored for each model, so that going back to one needs no second check.
    """

    check: CheckResult | None = None
    insisted: bool = False

    @property
    def is_approved(self) -> bool:
        return self.insisted or bool(self.check and self.check.passed)

    def allows(self, task: ChatTask, language: Language) -> bool:
        parts = self.check.parts if self.check else ()
        return self.insisted or any(part.passed and (part.name, part.language) == (task, language) for part in parts)

    @classmethod
    def load(cls, connection: Connection, fingerprint: str) -> "Approval":
        check = get_meta(connection, f"chat_tasks:{fingerprint}")
        insisted = bool(get_meta(connection, f"chat_insisted:{fingerprint}"))
        return cls(CheckResult.model_validate_json(check) if check else None, insisted)

    def save(self, connection: Connection, fingerprint: str) -> None:
        set_meta(connection, f"chat_tasks:{fingerprint}", self.check.model_dump_json() if self.check else "")
        set_meta(connection, f"chat_insisted:{fingerprint}", int(self.insisted))


def chosen_file(models: Path, settings: Settings) -> Path | None:
    """Returns the GGUF file to chat with. None if chat is off, uses an endpoint, or has no model installed."""
    if not settings[ENABLED] or settings[URL]:
        return None
    if name := settings[FILE]:
        return Path(name)
    installed = find_installed("chat", models)
    return installed.path if installed else None


def open_chat_model(models: Path, settings: Settings) -> ChatModel | None:
    """Returns the endpoint, else the GGUF file, else the installed model. Opening one starts nothing."""
    if file := chosen_file(models, settings):
        from remory.models.local import LocalChat

        if not file.is_absolute() or "\0" in str(file):
            raise ModelError(
                "{file} is not a full path.", "Give the whole path in the setting view_llm.file.", file=file
            )
        return LocalChat(
            file,
            context_tokens=settings[CONTEXT_TOKENS],
            gpu_layers=settings[GPU_LAYERS],
            idle_seconds=settings[IDLE_SECONDS],
        )
    if settings[ENABLED] and settings[URL]:
        from remory.models.chat_endpoint import EndpointChat  # its HTTP library is slow to import

        return EndpointChat(
            settings[URL],
            settings[MODEL],
            provider=settings[PROVIDER],
            api_key=settings[KEY],
            api_version=settings[API_VERSION],
            context_tokens=settings[CONTEXT_TOKENS],
        )
    return None


def valid_chat_model(models: Path, settings: Settings) -> ChatModel | None:
    """Opens the model of settings that are about to be stored, raising InvalidInput if they are wrong."""
    try:
        return open_chat_model(models, settings)
    except ModelError as error:
        raise InvalidInput("{cause} No setting was changed.", error.hint, cause=error.message) from error
