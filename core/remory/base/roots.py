"""MCP roots: the folders that a client says it has open."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

LIST_ROOTS = "roots/list"
ROOTS_CHANGED = "notifications/roots/list_changed"
WAIT_SECONDS = 3
"""For a client's answer. A call then goes on with the folder that it had."""

_FILE_URI = re.compile(r"file://(?:localhost)?(?=/|[a-z](?::|%3a))", re.IGNORECASE)


def offers_roots(message: object) -> bool:
    """Whether this is an `initialize` request from a client that can be asked for its roots."""
    match message:
        case {"method": "initialize", "params": {"capabilities": {"roots": dict()}}}:
            return True
    return False


def folder_among(result: object, started_in: Path | None = None) -> Path | None:
    """Returns the folder to work in, given the result of `roots/list`: `started_in`, unless it is outside them all."""
    roots = result.get("roots") if isinstance(result, dict) else None
    uris = [root.get("uri") for root in roots if isinstance(root, dict)] if isinstance(roots, list) else []
    folders = [folder for uri in uris if isinstance(uri, str) and (folder := folder_at(uri))]
    if started_in and any(started_in.is_relative_to(os.path.realpath(folder)) for folder in folders):
        return started_in
    return folders[0] if folders else started_in


def folder_at(given: str) -> Path | None:
    """Returns the full path in a file URI or a path, or None, as for a variable that the client left unexpanded."""
    if scheme := _FILE_URI.match(given):
        given = re.sub(r"^/(?=[A-Za-z]:)", "", unquote(given[scheme.end() :], errors="surrogateescape"))
    if "\0" in given or len(given) > 4096:
        return None
    folder = Path(os.path.expanduser(given))  # noqa: PTH111, as Path raises for an unknown user
    return folder if folder.is_absolute() else None
