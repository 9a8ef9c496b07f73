"""The one table of settings. It feeds validation, the front ends and the docs; values live in the vault."""

import difflib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar, cast

from remory.errors import InvalidInput
from remory.features.admin.lore_settings import instead_of

ValueT = TypeVar("ValueT")
SettingType = Literal["boolean", "integer", "number", "text", "list", "texts"]

SETTINGS: dict[str, "Setting[Any]"] = {}

_TYPES: dict[type, SettingType] = {
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "text",
    list: "list",
    dict: "texts",
}
_LONGEST_TEXT = 10_000
_EXPECTED = {
    "boolean": "true or false",
    "integer": "a whole number",
    "number": "a number",
    "text": f"text of up to {_LONGEST_TEXT:,} characters",
    "list": f"a list of texts of up to {_LONGEST_TEXT:,} characters",
    "texts": f"an object that maps names to texts of up to {_LONGEST_TEXT:,} characters",
}


@dataclass(frozen=True, eq=False)
class Setting(Generic[ValueT]):
    key: str
    default: ValueT
    help: str
    minimum: float | None = None
    maximum: float | None = None
    secret: bool = False
    choices: tuple[str, ...] = ()
    problem: Callable[[Any], str | None] | None = None
    """Says what a value must be, if this one is not that."""

    def __post_init__(self) -> None:
        SETTINGS[self.key] = self

    @property
    def type(self) -> SettingType:
        return _TYPES[type(self.default)]

    def check(self, value: Any) -> None:
        if not self.is_usable(value) or any(len(text) > _LONGEST_TEXT for text in _texts_in(value)):
            bounds = f" from {self.minimum:,} to {self.maximum:,}" if self.minimum is not None else ""
            raise InvalidInput(f"`{self.key}` must be {_EXPECTED[self.type]}{bounds}.", "No setting was changed.")
        wanted = f"one of {', '.join(self.choices)}" if self.choices and value not in self.choices else None
        if wanted := wanted or (self.problem and self.problem(value)):
            raise InvalidInput(f"`{self.key}` must be {wanted}.", "No setting was changed.")

    def is_usable(self, value: Any) -> bool:
        if self.type in ("integer", "number"):
            return type(value) in (int, type(self.default)) and bool(self.minimum <= value <= self.maximum)
        return isinstance(value, type(self.default)) and all(isinstance(text, str) for text in _texts_in(value))


def _texts_in(value: object) -> list[Any]:
    if isinstance(value, dict):
        return [*value, *value.values()]
    return value if isinstance(value, list) else [value] if isinstance(value, str) else []


def find_setting(key: str) -> Setting[Any]:
    if key not in SETTINGS:
        close = difflib.get_close_matches(key[:100], SETTINGS, n=1)
        hint = f"Did you mean `{close[0]}`?" if close else "`remory settings list` shows them all."
        raise InvalidInput(f"There is no setting `{key[:100]}`.", instead_of(key) or hint)
    return SETTINGS[key]


class Settings:
    """The values in force: `settings[CONTEXT_TOKENS]`."""

    def __init__(self, stored: Mapping[str, str]) -> None:
        self._values = {key: json.loads(value) for key, value in stored.items()}

    def __getitem__(self, setting: Setting[ValueT]) -> ValueT:
        """A value of the wrong type or range, which only an edit behind Remory's back stores, counts as unset."""
        value = self._values.get(setting.key)
        return cast(ValueT, value) if setting.is_usable(value) else setting.default

    def patched(self, patch: Mapping[str, object]) -> "Settings":
        merged = {**self._values, **patch}
        return Settings({key: json.dumps(value) for key, value in merged.items() if value is not None})


LANGUAGE = Setting(
    "language", "auto", "The language of the windows, questions and diaries", choices=("auto", "en", "zh")
)

EMBEDDING_FILE = Setting(
    "embedding.file", "", "The full path of a GGUF file to embed with, instead of the installed one"
)
EMBEDDING_URL = Setting(
    "embedding.base_url", "", "An OpenAI-compatible endpoint to embed with. Memories and queries are sent to it"
)
EMBEDDING_MODEL = Setting("embedding.model", "", "The model's name at that endpoint")
EMBEDDING_KEY = Setting("embedding.api_key", "", "That endpoint's API key", secret=True)

PASSAGE_TOKENS = Setting("recall.passage_tokens", 200, "A longer result is cut to the matching passage", 20, 100_000)
MIN_DISPLAY_SCORE = Setting(
    "recall.display.min_display_score", 0.5, "The score that a memory needs to join a context as related", 0, 1
)
MAX_DISPLAY_ITEMS = Setting("recall.display.max_display_items", 3, "The most related memories in a context", 0, 50)
LOG_DAYS = Setting("recall.log.retention_days", 30, "How long recalls stay in the log; 0 keeps none", 0, 3650)
LOG_ENTRIES = Setting("recall.log.max_entries", 20_000, "The most recalls that the log holds", 0, 1_000_000)

HALF_LIFE_DAYS = Setting("recall.recency.half_life_days", 180, "The age at which recency counts half", 1, 36_500)

# Where Lore has a setting of the same meaning, its key is used.
_WEIGHT_KEYS = {
    "keyword": "recall.weights.w_lexical",
    "vector": "recall.weights.w_dense",
    "priority": "recall.bonus.priority_base",
    "recency": "recall.recency.max_bonus",
}
WEIGHTS = {
    signal: Setting(_WEIGHT_KEYS.get(signal, f"recall.weights.w_{signal}"), default, help, 0, 20)
    for signal, default, help in (
        ("keyword", 3.0, "The query's words, by BM25"),
        ("vector", 5.5, "Likeness of meaning"),
        ("all_words", 8.0, "Shared among the memories that hold every word of the query"),
        ("exact", 4.0, "The query is, or holds, its path or one of its keywords"),
        ("speaker", 3.0, "The query names its speaker"),
        ("date", 3.0, "It is from, or refers to, a time that the query names"),
        ("when", 1.5, "It mentions a time, and the query asks for one"),
        ("role", 4.0, "Taken from an assistant's turn, unless the query asks what the assistant said"),
        ("neighbours", 2.0, "The query's words in the turns around it"),
        ("answer", 0.5, "The share of a matching question's lead that the turn after it makes up"),
        ("bridge", 3.5, "It shares rare words with a top hit, and has the query's words that this hit lacks"),
        ("likeness", 0.6, "The share of a top hit's lead that a memory with the same rare words makes up"),
        ("reranker", 0.3, "The reranker's logit, with `deep`"),
        ("importance", 0.3, "Settles near-ties"),
        ("confidence", 0.15, "Settles near-ties"),
        ("priority", 0.15, "Settles near-ties, for pinned memories"),
        ("recency", 0.15, "Settles near-ties, for recent memories"),
        ("strength", 0.1, "Settles near-ties, for memories in use"),
    )
}

CONTEXT_TOKENS = Setting("context.max_tokens", 900, "The size of a context when the caller names none", 50, 100_000)
CONTEXT_IDENTITY = Setting("context.identity", "", "Who you are, as every agent should know it")
CONTEXT_GUIDANCE = Setting(
    "context.guidance",
    "Use recall to search further, get to read a memory whole, and remember to keep what will matter later.",
    "How every agent should use its memory",
)
CONTEXT_CLIENTS: Setting[dict[str, str]] = Setting("context.clients", {}, "Further guidance for single agents, by name")
CONTEXT_KEY_IMPORTANCE = Setting(
    "context.key_importance", 0.7, "The importance from which a memory is in every context that has room", 0, 1
)
