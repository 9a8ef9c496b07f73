"""`Setting` declares and checks one setting, and `Settings` holds the values that a vault has stored."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar, cast

from remory.errors import InvalidInput

ValueT = TypeVar("ValueT")
SettingType = Literal["boolean", "integer", "number", "text", "list", "texts"]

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

    @property
    def type(self) -> SettingType:
        return _TYPES[type(self.default)]

    def check(self, value: Any) -> None:
        """Raises InvalidInput unless the value may be stored."""
        if not self.is_usable(value) or any(len(text) > _LONGEST_TEXT for text in _texts_in(value)):
            bounds = f" from {self.minimum:,} to {self.maximum:,}" if self.minimum is not None else ""
            raise InvalidInput(
                "`{key}` must be {expected}{bounds}.",
                "No setting was changed.",
                key=self.key,
                expected=_EXPECTED[self.type],
                bounds=bounds,
            )
        wanted = f"one of {', '.join(self.choices)}" if self.choices and value not in self.choices else None
        if wanted := wanted or (self.problem and self.problem(value)):
            raise InvalidInput("`{key}` must be {wanted}.", "No setting was changed.", key=self.key, wanted=wanted)

    def is_usable(self, value: Any) -> bool:
        """Whether the value has the right type and, for a number, lies in range."""
        if self.type in ("integer", "number"):
            return type(value) in (int, type(self.default)) and bool(self.minimum <= value <= self.maximum)
        return isinstance(value, type(self.default)) and all(isinstance(text, str) for text in _texts_in(value))


def _texts_in(value: object) -> list[Any]:
    if isinstance(value, dict):
        return [*value, *value.values()]
    return value if isinstance(value, list) else [value] if isinstance(value, str) else []


class Settings:
    """The values in force: `settings[CONTEXT_TOKENS]`."""

    def __init__(self, stored: Mapping[str, str]) -> None:
        self._values = {key: json.loads(value) for key, value in stored.items()}

    def __getitem__(self, setting: Setting[ValueT]) -> ValueT:
        """Returns the stored value, or the default.

        A value of the wrong type or range, which only an edit behind Remory's back stores, counts as unset.
        """
        value = self._values.get(setting.key)
        return cast(ValueT, value) if setting.is_usable(value) else setting.default

    def patched(self, patch: Mapping[str, object]) -> "Settings":
        """Returns a copy with these values, where None unsets one."""
        merged = {**self._values, **patch}
        return Settings({key: json.dumps(value) for key, value in merged.items() if value is not None})


LANGUAGE = Setting(
    "language", "auto", "The language of the windows, questions and diaries", choices=("auto", "en", "zh")
)
