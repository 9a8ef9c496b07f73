"""Reading JSON with comments, and JSON5, together with where each value stands in the text.

Claude Code's file grows to megabytes, and the libraries that keep comments take seconds for each. Here the standard
decoder reads whatever is plain JSON, and only the rest is scanned in Python.
"""

import json
import re
from dataclasses import dataclass
from typing import Any

_SPACE = re.compile(r"(?:[ \t\r\n]+|//[^\r\n]*|/\*.*?\*/)*+", re.DOTALL)
_JSON5_SPACE = re.compile(r"(?:[\s\ufeff]+|//[^\r\n]*|/\*.*?\*/)*+", re.DOTALL)
_JSON5_STRING = re.compile(r"""(["'])((?:(?!\1)[^\\\r\n]|\\\r\n|\\.)*+)\1""", re.DOTALL)
_JSON5_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(\r\n|.))", re.DOTALL)
_JSON5_NUMBER = re.compile(
    r"[+-]?(?:(0[xX][0-9a-fA-F]+)|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?|Infinity|NaN)"
)
_JSON5_NAME = re.compile(r"(?![0-9])[\w$]+")
_ESCAPED = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v", "0": "\0", "\n": "", "\r": "", "\r\n": ""}
_CLOSERS = {"{": "}", "[": "]"}
_DECODER = json.JSONDecoder()


@dataclass(frozen=True)
class Item:
    """A member of an object or an element of an array."""

    key: str | int
    value: Any
    start: int
    value_start: int
    end: int
    comma: int | None


@dataclass(frozen=True)
class Container:
    opening: int
    items: list[Item]
    closing: int


class JsonText:
    """Its methods raise json.JSONDecodeError."""

    def __init__(self, text: str, *, json5: bool) -> None:
        self.text = text
        self._json5 = json5

    def root(self) -> Container | None:
        """None where there is nothing but space and comments."""
        if (start := self._after_space(0)) == len(self.text):
            return None
        if self.text[start] != "{":
            raise self._error("Expecting an object, which starts with {", start)
        root = self.container(start)
        if (end := self._after_space(root.closing + 1)) < len(self.text):
            raise self._error("Expecting nothing after the last }", end)
        return root

    def container(self, opening: int) -> Container:
        closer = _CLOSERS[self.text[opening]]
        items: list[Item] = []
        position = self._after_space(opening + 1)
        while not self.text.startswith(closer, position):
            if position == len(self.text):
                raise self._error(f"The text ends before its closing {closer}", position)
            if items and items[-1].comma is None:
                raise self._error(f"Expecting a comma or {closer}", position)
            key, value_start = self._key(position) if closer == "}" else (len(items), position)
            value, end = self._value(value_start)
            following = self._after_space(end)
            comma = following if self.text.startswith(",", following) else None
            items.append(Item(key, value, position, value_start, end, comma))
            position = following if comma is None else self._after_space(comma + 1)
        return Container(opening, items, position)

    def _key(self, start: int) -> tuple[str, int]:
        if self._json5 and (name := _JSON5_NAME.match(self.text, start)):
            key, end = name[0], name.end()
        elif self.text[start] in ("\"'" if self._json5 else '"'):
            key, end = self._value(start)
        else:
            raise self._error("Expecting a name in double quotes", start)
        if not self.text.startswith(":", colon := self._after_space(end)):
            raise self._error("Expecting a colon", colon)
        return key, self._after_space(colon + 1)

    def _value(self, start: int) -> tuple[Any, int]:
        if self._json5 and (number := _JSON5_NUMBER.match(self.text, start)):
            return int(number[0], 16) if number[1] else _number(number[0]), number.end()
        try:
            return _DECODER.raw_decode(self.text, start)
        except json.JSONDecodeError:
            if self.text.startswith(("{", "["), start):
                inner = self.container(start)
                members = {item.key: item.value for item in inner.items}
                return members if self.text[start] == "{" else list(members.values()), inner.closing + 1
            if self._json5 and (string := _JSON5_STRING.match(self.text, start)):
                return _JSON5_ESCAPE.sub(_unescaped, string[2]), string.end()
            raise

    def _after_space(self, position: int) -> int:
        space = (_JSON5_SPACE if self._json5 else _SPACE).match(self.text, position)
        return space.end() if space else position

    def _error(self, message: str, position: int) -> json.JSONDecodeError:
        return json.JSONDecodeError(message, self.text, position)


def _number(text: str) -> int | float:
    return int(text) if text.lstrip("+-").isdecimal() else float(text)


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2]
    return chr(int(code, 16)) if code else _ESCAPED.get(escape[3], escape[3])
