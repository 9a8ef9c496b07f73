"""A settings file being edited, whatever its syntax."""

import json
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from remory.errors import InvalidInput

Keys = tuple[str | int, ...]
Origins = dict[str, str | None]
"""For each container that an edit filled: None if the edit made it, or else the space between its brackets."""

UNCHANGED_HINT = "Nothing was changed. Mend the file, then try again."


class Document(ABC):
    """A settings file whose edits change only the text that they name.

    With the `origins` of earlier edits, removing what was added gives the first text again.
    """

    def __init__(self, path: Path, text: str, origins: Origins) -> None:
        self.path = path
        self.text = text
        self.origins = origins
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self.data = self._read()

    def get(self, keys: Keys, expected: type = object) -> Any:
        """Returns the value at `keys`, or None.

        Raises InvalidInput if it, or a container on the way, has another type.
        """
        value: Any = self.data
        for depth, key in enumerate(keys):
            self._require(value, keys[:depth], dict if isinstance(key, str) else list)
            if value is None:
                return None
            value = value.get(key) if isinstance(key, str) else value[key] if key < len(value) else None
        self._require(value, keys, expected)
        return value

    def merge(self, keys: Keys, wanted: dict[str, Any]) -> None:
        """Make an object equal to `wanted`, touching only the members that differ."""
        if not isinstance(present := self.get(keys), dict):
            self.set(keys, wanted)
            return
        for key, value in wanted.items():
            if key not in present or present[key] != value:
                (self.merge if isinstance(value, dict) else self.set)((*keys, key), value)
        for key in present.keys() - wanted.keys():
            self.remove((*keys, key))

    @abstractmethod
    def set(self, keys: Keys, value: Any) -> None:
        """Sets a value, making the containers on the way. An index just past an array's end appends."""

    @abstractmethod
    def remove(self, keys: Keys) -> None: ...

    @abstractmethod
    def render(self, data: dict[str, Any]) -> str:
        """Returns any data as text in this document's syntax."""

    @abstractmethod
    def _read(self) -> dict[str, Any]: ...

    def was_added(self, keys: Keys) -> bool:
        return self.origins.get(origin_key(keys), "") is None

    def _require(self, value: object, keys: Keys, expected: type) -> None:
        if value is not None and not isinstance(value, expected):
            form = "a list" if expected is list else "an object"
            raise InvalidInput(
                "In {path}, {keys} should be {form}, and is not.",
                UNCHANGED_HINT,
                path=self.path,
                keys=dotted(keys),
                form=form,
            )


def origin_key(keys: Keys) -> str:
    return json.dumps(keys)


def dotted(keys: Keys) -> str:
    return ".".join(map(str, keys))


def nested(keys: Keys, value: Any) -> Any:
    for key in reversed(keys):
        value = {key: value} if isinstance(key, str) else [value]
    return value
