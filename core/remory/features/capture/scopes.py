"""The scope of a turn, from the working directory that its transcript names."""

import dataclasses
from pathlib import Path

from remory.store import projects
from remory.store.database import Connection

_GLOBAL = "global"


def place_of(folder: str | None) -> projects.Place | None:
    """OpenClaw's workspace is a repository, but it is where the assistant lives, not a project."""
    if folder is None or ".openclaw" in Path(folder).parts:
        return None
    try:
        return projects.place_of(Path(folder))
    except (OSError, ValueError):
        return None


def scope_of(connection: Connection, folder: str | None, remote: str | None = None) -> str:
    """A folder that is gone still belongs to the project that knew it, a folder above it, or its remote."""
    if (place := place_of(folder)) is None:
        return _GLOBAL
    if remote and not place.is_repository:
        place = dataclasses.replace(place, aliases=(remote, place.aliases[0]), is_repository=True)
    return projects.register_project(connection, place)
