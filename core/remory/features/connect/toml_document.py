"""Editing TOML in place.

A whole table is added and removed as lines of text, since tomlkit counts the comments that follow a table as part of
it, and would delete them. Whichever way an edit is made, it stands only if the standard parser reads the intended data.
"""

import contextlib
import copy
import itertools
import re
import tomllib
from collections.abc import Callable, Iterator
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from remory.errors import InvalidInput
from remory.features.connect.document import UNCHANGED_HINT, Document, Keys, dotted, nested

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_TABLE_DEPTH = 2  # [section.name]; what lies deeper is written inline


class TomlDocument(Document):
    def set(self, keys: Keys, value: Any) -> None:
        is_new_table = self.get(keys) is None and isinstance(value, dict) and len(keys) == _TABLE_DEPTH

        def assign(root: Any, written: Any) -> None:
            for key in keys[:-1]:
                root = root.setdefault(key, {})
            root[keys[-1]] = written

        wanted = copy.deepcopy(self.data)
        assign(wanted, value)
        as_text = self._with_table(keys, value) if is_new_table else None
        self._apply_edit(wanted, keys, as_text, lambda root: assign(root, _inline(value)))

    def remove(self, keys: Keys) -> None:
        def delete(root: Any) -> None:
            for key in keys[:-1]:
                root = root[key]
            del root[keys[-1]]

        wanted = copy.deepcopy(self.data)
        delete(wanted)
        self._apply_edit(wanted, keys, self._without_table(keys), delete)

    def render(self, data: dict[str, Any]) -> str:
        return "\n".join(
            _table((section, name), fields) for section, tables in data.items() for name, fields in tables.items()
        )

    def _read(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text)
        except (ValueError, RecursionError) as error:
            raise InvalidInput(
                "{path} is not valid TOML: {error}.", UNCHANGED_HINT, path=self.path, error=error
            ) from None

    def _apply_edit(self, wanted: dict[str, Any], keys: Keys, as_text: str | None, edit: Callable[[Any], None]) -> None:
        for text in itertools.chain([] if as_text is None else [as_text], self._edited(keys, edit)):
            if _reads_as(text, wanted, keys[0]):
                self.text = text
                self.data = self._read()
                return
        raise InvalidInput(
            "{path} writes {keys} in a form that Remory cannot edit safely.",
            "Nothing was changed. Give each server a [table] of its own, then try again.",
            path=self.path,
            keys=dotted(keys[:_TABLE_DEPTH]),
        )

    def _edited(self, keys: Keys, edit: Callable[[Any], None]) -> Iterator[str]:
        """Yields tomlkit's edits: first of the text up to the table's end, then of the whole text."""
        lines = _LINE.findall(self.text)
        for end in (max(_lines_of(keys[:_TABLE_DEPTH], lines), default=len(lines)) + 1, len(lines)):
            with contextlib.suppress(TOMLKitError, ValueError, KeyError):
                root = tomlkit.parse("".join(lines[:end]))
                edit(root)
                yield root.as_string() + "".join(lines[end:])

    def _with_table(self, keys: Keys, fields: dict[str, Any]) -> str:
        table = _table(keys, fields).replace("\n", self.newline)
        if not self.text or self.text.endswith("\n"):
            return self.text + (self.newline if self.text else "") + table
        return self.text + self.newline * 2 + table.removesuffix(self.newline)

    def _without_table(self, keys: Keys) -> str:
        lines = _LINE.findall(self.text)
        cut = _lines_of(keys, lines)
        text = "".join(line for number, line in enumerate(lines) if number not in cut)
        return text if self.text.endswith("\n") else text.removesuffix(self.newline)


def _lines_of(keys: Keys, lines: list[str]) -> set[int]:
    """Returns the line numbers of a table and its sub-tables, with one blank before but not the comments after."""
    names = r"\s*\.\s*".join(rf"""["']?{re.escape(str(key))}["']?""" for key in keys)
    header = re.compile(rf"\s*\[\s*{names}\s*[.\]]")
    found: set[int] = set()
    start = None
    for number, line in enumerate(lines):
        if header.match(line):
            start = number - 1 if number and lines[number - 1].isspace() else number
        elif line.lstrip().startswith("["):
            start = None
        if start is not None and line.strip() and not line.lstrip().startswith("#"):
            found.update(range(start, number + 1))
    return found


def _reads_as(text: str, wanted: dict[str, Any], section: str | int) -> bool:
    """Whether the text parses to `wanted`. An empty section may be absent, and values compare as text, for nan."""
    try:
        return _comparable({section: {}} | tomllib.loads(text)) == _comparable({section: {}} | wanted)
    except ValueError:
        return False


def _comparable(value: Any) -> object:
    if isinstance(value, dict):
        return {key: _comparable(member) for key, member in value.items()}
    return [*map(_comparable, value)] if isinstance(value, list) else repr(value)


def _table(keys: Keys, fields: dict[str, Any]) -> str:
    return tomlkit.dumps(nested(keys, {name: _inline(value) for name, value in fields.items()}))


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(member) for key, member in value.items()})
    return table
