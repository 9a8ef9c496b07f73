"""Projects: one stored identity for every folder, clone and worktree of a piece of work."""

import configparser
import os
import re
from dataclasses import dataclass
from pathlib import Path

from remory.store.database import Connection, scalar

_REMOTE = re.compile(r"(?:[a-z+]+://(?:[^/]*@)?([^/:]+)(?::\d+)?/|(?:[^/@]+@)?([^/:\\]{2,}):(?!//))(.+)")
_READ_LIMIT = 1 << 20


@dataclass(frozen=True)
class Place:
    """What a working directory says about its project."""

    root: Path
    aliases: tuple[str, ...]
    is_repository: bool


def place_of(directory: Path) -> Place | None:
    """Returns what identifies a folder's project, or None for the home folder and those above it."""
    if not directory.is_absolute():
        return None
    directory, home = Path(os.path.realpath(directory)), Path(os.path.realpath(Path.home()))
    folders = [folder for folder in (directory, *directory.parents) if not home.is_relative_to(folder)]
    for folder in folders:
        if common := _common_git_folder(folder):
            remote = _remote_of(common)
            aliases = (*([remote] if remote else []), _alias("git", common), _alias("path", folder))
            return Place(common.parent if common.name == ".git" else folder, aliases, is_repository=True)
    if not folders:
        return None
    return Place(directory, tuple(_alias("path", folder) for folder in folders), is_repository=False)


def _alias(kind: str, path: Path) -> str:
    return f"{kind}:{_printable(str(path))}"


def _printable(name: str) -> str:
    return re.sub(r"[\x00-\x1f]", "?", os.fsencode(name).decode(errors="backslashreplace"))


def _read(path: Path) -> str:
    try:
        if not path.is_file():
            return ""
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(_READ_LIMIT).replace("\0", "").strip()
    except OSError:
        return ""


def _common_git_folder(folder: Path) -> Path | None:
    """Returns the git folder that all worktrees share, without running git, which may be missing or unsafe."""
    git = folder / ".git"
    if (pointer := _read(git)).startswith("gitdir:"):
        git = folder / pointer.removeprefix("gitdir:").strip()
    if not _read(git / "HEAD"):
        return None
    return Path(os.path.realpath(git / _read(git / "commondir")))


def _remote_of(common: Path) -> str | None:
    config = configparser.ConfigParser(strict=False, interpolation=None, allow_no_value=True)
    try:
        config.read_string("\n".join(line.strip() for line in _read(common / "config").splitlines()))
    except configparser.Error:
        return None
    return remote_alias((config.get('remote "origin"', "url", fallback="") or "").strip('"'))


def remote_alias(url: object) -> str | None:
    """Returns `remote:host/owner/name`, which is the same over SSH and HTTPS and holds no password."""
    if not isinstance(url, str) or not (match := _REMOTE.fullmatch(url[:1000])):
        return None
    return f"remote:{match[1] or match[2]}/{match[3].strip('/').removesuffix('.git')}".lower()


def find_project(connection: Connection, place: Place) -> str | None:
    for alias in place.aliases:
        sql = "SELECT scope FROM project_alias JOIN project ON project.n = project WHERE alias = ?"
        if scope := scalar(connection, sql, alias):
            return str(scope)
    return None


def register_project(connection: Connection, place: Place) -> str:
    """Find or create the project, and learn a repository's new aliases, so that it survives being moved."""
    scope = find_project(connection, place)
    if scope is not None and not place.is_repository:
        return scope
    if scope is None:
        scope = free_scope(connection, place)
        connection.execute("INSERT INTO project (scope) VALUES (?)", (scope,))
    connection.executemany(
        "INSERT OR IGNORE INTO project_alias SELECT ?, n FROM project WHERE scope = ?",
        [(alias, scope) for alias in (place.aliases if place.is_repository else place.aliases[:1])],
    )
    return scope


def free_scope(connection: Connection, place: Place) -> str:
    """The scope that a new project here would get: its folder's name, numbered if that is taken."""
    name = _printable(place.root.name)[:100].strip() or "unnamed"
    scope, number = f"project:{name}", 1
    while scalar(connection, "SELECT 1 FROM project WHERE scope = ?", scope):
        number += 1
        scope = f"project:{name}-{number}"
    return scope
