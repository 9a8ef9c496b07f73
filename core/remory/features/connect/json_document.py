"""Editing JSON, JSON with comments and JSON5 in place."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from remory.errors import InvalidInput
from remory.features.connect.document import UNCHANGED_HINT, Document, Keys, Origins, dotted, nested, origin_key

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

_BLANKS = " \t\r\n"
_INDENT = re.compile(r"[ \t]*")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_COMMENT_OR_COMMA = re.compile(r"//[^\r\n]*|/\*.*?\*/|,", re.DOTALL)
_ROOT = "root"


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


class _JsonScanner:
    """Reads JSON with comments, and JSON5, together with where each value stands in the text.

    Claude Code's file grows to megabytes, and the libraries that keep comments take seconds for each. Here the standard
    decoder reads whatever is plain JSON, and only the rest is scanned in Python.

    Its methods raise json.JSONDecodeError.
    """

    def __init__(self, text: str, *, json5: bool) -> None:
        self.text = text
        self._json5 = json5

    def root(self) -> Container | None:
        """Returns the outermost object, or None if there is nothing but space and comments."""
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


class JsonDocument(Document):
    def __init__(self, path: Path, text: str, origins: Origins, *, json5: bool = False) -> None:
        self._json5 = json5
        super().__init__(path, text, origins)

    def set(self, keys: Keys, value: Any) -> None:
        self.get(keys)
        container = self._root or self._add_root()
        for depth in range(1, len(keys) + 1):
            item = self._item(container, keys[:depth])
            if item is None or item.value is None or depth == len(keys):
                break
            container = self._scanner.container(item.value_start)
        self.origins.update({origin_key(keys[:end]): None for end in range(depth, len(keys))})
        value = nested(keys[depth:], value)
        if item:
            self._splice((item.value_start, item.end, self._written(value, item.start)))
        elif container.items:
            self._append(container, keys[depth - 1], value)
        else:
            self._fill(container, keys[:depth], value)

    def remove(self, keys: Keys) -> None:
        """Removes an item, and any container that this empties if an edit had made it."""
        parent = keys[:-1]
        container = self._container(parent)
        if (item := self._item(container, keys)) is None:
            return
        if len(container.items) == 1 and parent and self.was_added(parent) and self._is_bare(container):
            del self.origins[origin_key(parent)]
            self.remove(parent)
            return
        cuts = [(self._start_of_cut(container, item), item.end, "")]
        comma = container.items[-2].comma if item.comma is None and len(container.items) > 1 else item.comma
        self._splice(*cuts, *([] if comma is None else [(comma, comma + 1, "")]))
        if len(container.items) == 1:
            self._restore_empty(parent)

    def render(self, data: dict[str, Any]) -> str:
        return json.dumps(data, indent=2, ensure_ascii=False) + "\n"

    def _read(self) -> dict[str, Any]:
        self._scanner = _JsonScanner(self.text, json5=self._json5)
        try:
            self._root = self._scanner.root()
        except json.JSONDecodeError as error:
            reason = error.msg.removesuffix(" at").removesuffix(" starting")
            raise self._malformed(f"{reason} (at line {error.lineno}, column {error.colno})") from None
        except RecursionError:
            raise self._malformed("It is nested too deeply") from None
        except ValueError:
            raise self._malformed("It has a number with too many digits") from None
        return {str(item.key): item.value for item in self._root.items} if self._root else {}

    def _malformed(self, reason: str) -> InvalidInput:
        return InvalidInput(
            "{path} is not valid {value}: {reason}.",
            UNCHANGED_HINT,
            path=self.path,
            value="JSON5" if self._json5 else "JSON",
            reason=reason,
        )

    def _container(self, keys: Keys) -> Container:
        container = self._root or self._add_root()
        for depth in range(1, len(keys) + 1):
            item = self._item(container, keys[:depth])
            assert item, "only what `get` has found is removed"
            container = self._scanner.container(item.value_start)
        return container

    def _item(self, container: Container, keys: Keys) -> Item | None:
        found = [item for item in container.items if item.key == keys[-1]]
        if len(found) > 1:
            lines = " and ".join(str(self.text.count("\n", 0, item.start) + 1) for item in found[:2])
            raise InvalidInput(
                "{path} has {keys} twice, at lines {lines}.",
                UNCHANGED_HINT,
                path=self.path,
                keys=dotted(keys),
                lines=lines,
            )
        return found[0] if found else None

    def _add_root(self) -> Container:
        added = ("" if self.text.endswith("\n") or not self.text else self.newline) + "{}" + self.newline
        self.origins[_ROOT] = added
        self._splice((len(self.text), len(self.text), added))
        return self._container(())

    def _append(self, container: Container, key: str | int, value: Any) -> None:
        last = container.items[-1]
        trailing = "" if last.comma is None else ","
        if self._starts_line(last.start):
            place = self._before_space(container.closing)  # after any comment, which stays with what it describes
            lead = self.newline + self._indent_at(last.start)
        else:
            place, lead = last.end if last.comma is None else last.comma + 1, " "
        added = lead + _label(key) + self._written(value, last.start) + trailing
        if place == last.end and not trailing:
            self._splice((place, place, f",{added}"))
        else:
            self._splice((place, place, added), (last.end, last.end, "" if trailing else ","))

    def _fill(self, container: Container, keys: Keys, value: Any) -> None:
        place = self._before_space(container.closing)
        space = self.text[place : container.closing]
        outer = self._indent_at(container.opening)
        added = self.newline + outer + self._unit + _label(keys[-1]) + self._indented(value, outer + self._unit)
        self.origins.setdefault(origin_key(keys[:-1]), space)
        self._splice((place, container.closing, added + (space if "\n" in space else self.newline + outer)))

    def _restore_empty(self, keys: Keys) -> None:
        container = self._container(keys)
        place = self._before_space(container.closing)
        space = self.origins.pop(origin_key(keys), None)
        is_plain = place == container.opening + 1
        if is_plain or (space is not None and not _ends_in_comment(self.text[container.opening : place])):
            self._splice((place, container.closing, space or ""))
        if not keys and (added := self.origins.pop(_ROOT, None)):
            self.text = self.text.removesuffix(added)
            self.data = self._read()

    def _is_bare(self, container: Container) -> bool:
        """Whether it has no comment beside its one item."""
        (item,) = container.items
        around = self.text[container.opening + 1 : item.start] + self.text[item.end : container.closing]
        return not around.strip(f"{_BLANKS},")

    def _start_of_cut(self, container: Container, item: Item) -> int:
        """Returns where removing an item starts: with the space before it, unless its line would join a comment."""
        index = container.items.index(item)
        gap = self.text[container.items[index - 1].end if index else container.opening : item.start]
        rest = _matched(_REST_OF_LINE, self.text, item.end).strip(" \t,")
        joins_comment = rest and self._starts_line(item.start) and (_ends_in_comment(gap) or rest.startswith("/"))
        return item.start if joins_comment else self._before_space(item.start)

    def _written(self, value: Any, neighbour: int) -> str:
        if self._starts_line(neighbour):
            return self._indented(value, self._indent_at(neighbour))
        return json.dumps(value, ensure_ascii=False)

    def _indented(self, value: Any, indent: str) -> str:
        return json.dumps(value, indent=self._unit, ensure_ascii=False).replace("\n", self.newline + indent)

    @property
    def _unit(self) -> str:
        first = self._root.items[0].start if self._root and self._root.items else None
        return (first is not None and self._starts_line(first) and self._indent_at(first)) or "  "

    def _starts_line(self, position: int) -> bool:
        return "\n" in self.text[self._before_space(position) : position]

    def _indent_at(self, position: int) -> str:
        return _matched(_INDENT, self.text, self.text.rfind("\n", 0, position) + 1)

    def _before_space(self, position: int) -> int:
        while position and self.text[position - 1] in _BLANKS:
            position -= 1
        return position

    def _splice(self, *edits: tuple[int, int, str]) -> None:
        for start, end, replacement in sorted(edits, reverse=True):
            self.text = self.text[:start] + replacement + self.text[end:]
        self.data = self._read()


def _ends_in_comment(gap: str) -> bool:
    """Whether the gap ends in a `//` comment."""
    pieces = _COMMENT_OR_COMMA.findall(gap)
    return bool(pieces) and pieces[-1].startswith("//")


def _label(key: str | int) -> str:
    return f"{json.dumps(key, ensure_ascii=False)}: " if isinstance(key, str) else ""


def _matched(pattern: re.Pattern[str], text: str, position: int) -> str:
    match = pattern.match(text, position)
    return match[0] if match else ""
