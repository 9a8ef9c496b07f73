"""Showing a change. Only Remory's own entries are compared, so no other line of the file, and no secret, is printed."""

import difflib
import re
from pathlib import Path
from typing import Any

from remory.features.connect.commands import REMORY_VARIABLES

_HIDDEN = "(hidden)"
_SECRET_MAPS = ("env", "headers", "http_headers")
_HARMLESS_HEADER = re.compile(r"Bearer \$\{[\w:]+\}")
_SECRET_NAME = re.compile(r"secret|password|passphrase|token$|key$", re.IGNORECASE)
# What the person may have added to one of Remory's command lines or addresses.
_ASSIGNED = re.compile(
    rf"""(?:^|(?<=[\s:"?&]))(?!(?:{"|".join(REMORY_VARIABLES)})=)(\w+)=(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])+""", re.ASCII
)


def without_secrets(value: Any, name: str = "") -> Any:
    if isinstance(value, list):
        return [without_secrets(member, name) for member in value]
    if isinstance(value, dict):
        return {
            key: _shown_value(key, member) if name in _SECRET_MAPS else without_secrets(member, key)
            for key, member in value.items()
        }
    if not isinstance(value, str):
        return value
    return _HIDDEN if _SECRET_NAME.search(name) else _ASSIGNED.sub(rf"\1={_HIDDEN}", value)


def _shown_value(name: str, value: object) -> object:
    if name in REMORY_VARIABLES or _HARMLESS_HEADER.fullmatch(str(value)):
        return value
    return f"Bearer {_HIDDEN}" if str(value).startswith("Bearer ") else _HIDDEN


def diff(path: Path, before: str, after: str) -> str:
    lines = difflib.unified_diff(before.splitlines(), after.splitlines(), str(path), str(path), lineterm="", n=1000)
    # Line numbers would be those of the excerpt, not of the file.
    return "\n".join(line for line in lines if not line.startswith("@@"))
