"""Projects: one stored identity for every folder, clone and worktree of a piece of work."""

import configparser
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from remory.base.folders import is_general, is_personal
from remory.store.database import Connection, scalar
from remory.store.records import as_json

UNFILED = "project:unfiled"
"""Holds what an agent said of "this project" when nobody could tell which. No folder leads to it."""
ALIASES = "project_alias JOIN project ON project.n = project"

_REMOTE = re.compile(r"(?:[a-z+]+://(?:[^/]*@)?([^/:]+)(?::\d+)?/|(?:[^/@]+@)?([^/:\\]{2,}):(?!//))(.+)")
_READ_LIMIT = 1 << 20
_FOLDERS_KEPT = 32


@dataclass(frozen=True)
class Place:
    """What a working directory says about its project."""

    root: Path
    aliases: tuple[str, ...]
    is_repository: bool
    remote: str = ""
    """The alias of `origin`, which is among `aliases` too."""
    other_remotes: tuple[str, ...] = ()
    is_past: bool = False
    """A transcript tells of it, and the folder may be something else by now."""

    @property
    def own_aliases(self) -> tuple[str, ...]:
        """Without those of the folders above it."""
        return self.aliases if self.is_repository else self.aliases[:1]


class Alias(NamedTuple):
    """A stored remote, git folder or folder."""

    name: str
    scope: str
    remote: str | None
    """The folder's remote when it was last seen: empty if it had none, and None if that was not recorded."""

    @property
    def is_remote(self) -> bool:
        return self.name.startswith("remote:")

    @property
    def folder(self) -> Path:
        return Path(self.name.partition(":")[2])


def place_of(directory: Path) -> Place | None:
    """Returns what identifies a folder's project, or None for the home folder and those above it."""
    if not directory.is_absolute():
        return None
    directory, home, folders = _folders_up_from(os.path.realpath(directory), os.path.realpath(Path.home()))
    for folder in folders:
        if folder != directory and folder.parent == home and is_personal(folder):
            break  # also if all of Documents is kept in git
        if common := _common_git_folder(folder):
            remotes = dict(_remotes_in(_read(common / "config")))
            remote = remotes.pop("origin", "")
            aliases = (*([remote] if remote else []), _alias("git", common), _alias("path", folder))
            root = common.parent if common.name == ".git" else folder
            return Place(root, aliases, is_repository=True, remote=remote, other_remotes=tuple(remotes.values()))
    if not folders:
        return None
    return Place(directory, tuple(_alias("path", folder) for folder in folders), is_repository=False)


@lru_cache(_FOLDERS_KEPT)
def _folders_up_from(real_directory: str, real_home: str) -> tuple[Path, Path, tuple[Path, ...]]:
    """Returns both as paths, and the directory with those above it that do not hold the home folder."""
    directory, home = Path(real_directory), Path(real_home)
    return directory, home, tuple(each for each in (directory, *directory.parents) if not home.is_relative_to(each))


def _alias(kind: str, path: Path) -> str:
    return f"{kind}:{_printable(str(path))}"


def _printable(name: str) -> str:
    return re.sub(r"[\x00-\x1f]", "?", os.fsencode(name).decode(errors="backslashreplace"))


def _read(path: Path) -> str:
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            return file.read(_READ_LIMIT).decode("utf-8-sig", "replace").replace("\0", "").strip()
    except OSError:
        return ""


def branch_of(directory: Path) -> str | None:
    """Returns the branch that is checked out there, if any."""
    heads = (_read(_git_folder(folder) / "HEAD") for folder in (directory, *directory.parents))
    return next(filter(None, heads), "").partition("ref: refs/heads/")[2] or None


def _git_folder(folder: Path) -> Path:
    pointer = _read(folder / ".git")
    return folder / (pointer.removeprefix("gitdir:").strip() if pointer.startswith("gitdir:") else ".git")


def _common_git_folder(folder: Path) -> Path | None:
    """Returns the git folder that all worktrees share, without running git, which may be missing or unsafe."""
    git = _git_folder(folder)
    if not _read(git / "HEAD"):
        return None
    return Path(os.path.realpath(git / _read(git / "commondir")))


@lru_cache(_FOLDERS_KEPT)  # every call of an agent asks
def _remotes_in(git_config: str) -> dict[str, str]:
    """Returns the aliases of a repository's remotes, by their names."""
    config = configparser.ConfigParser(strict=False, interpolation=None, allow_no_value=True)
    try:
        config.read_string("\n".join(line.strip() for line in git_config.splitlines()))
    except configparser.Error:
        return {}
    return {
        section.removeprefix("remote ").strip('"'): alias
        for section in config.sections()
        if section.startswith("remote ") and (alias := remote_alias((config[section].get("url") or "").strip('"')))
    }


def remote_alias(url: object) -> str | None:
    """Returns `remote:host/owner/name`, which is the same over SSH and HTTPS and holds no password."""
    if not isinstance(url, str) or not (match := _REMOTE.fullmatch(url[:1000])):
        return None
    return f"remote:{match[1] or match[2]}/{match[3].strip('/').removesuffix('.git')}".lower()


def find_project(connection: Connection, place: Place) -> str | None:
    """Returns the project that knows this place. A folder whose remote has changed is no longer the one it knew."""
    sql = f"SELECT alias, scope, remote FROM {ALIASES} WHERE alias IN (SELECT value FROM json_each(?))"
    rows = {row[0]: Alias(*row) for row in connection.execute(sql, (as_json(place.aliases),)).fetchall()}
    folders = [rows[alias] for alias in place.aliases if alias in rows and alias != place.remote]
    if not place.is_repository:
        return next((known.scope for known in folders if _claims(connection, known, place)), None)
    # The folder comes before its remote, as the owner may have split two clones apart.
    found = [known for known in folders if known.remote == place.remote]
    found += [rows[place.remote]] if place.remote in rows else []
    found = found or [known for known in folders if _may_be_the_same(connection, known, place)]
    return found[0].scope if found else None


def _claims(connection: Connection, known: Alias, place: Place) -> bool:
    """Whether a known folder's project takes in a place, at or below it, that is no repository."""
    folder = known.folder
    if known.remote:  # it was a repository: one that is gone keeps its project, and a reused folder does not
        return not os.path.lexists(folder)
    if known.name == place.aliases[0]:
        return True
    inside = f"{known.name}{os.sep}"
    sql = f"SELECT 1 FROM {ALIASES} WHERE alias > ?1 AND alias < ?1 || char(1114111) AND scope != ?2"
    sql += " AND NOT instr(substr(alias, length(?1) + 1), ?3)"
    return not is_general(folder, holds_projects=bool(scalar(connection, sql, inside, known.scope, os.sep)))


def _may_be_the_same(connection: Connection, known: Alias, place: Place) -> bool:
    """Whether a repository has only gained its first remote, or renamed it, since it was last seen."""
    if known.remote is None:
        return not place.remote or not any(each.is_remote for each in aliases_of(connection, known.scope))
    return not known.remote or (not place.remote and known.remote in place.other_remotes)


def aliases_of(connection: Connection, scope: str) -> list[Alias]:
    sql = f"SELECT alias, scope, remote FROM {ALIASES} WHERE scope = ? ORDER BY alias"
    return [Alias(*row) for row in connection.execute(sql, (scope,)).fetchall()]


def register_project(connection: Connection, place: Place) -> str:
    """Finds or creates the project, and learns a repository's new aliases, so that it survives being moved."""
    scope = find_project(connection, place)
    if scope is not None and not place.is_repository:
        return scope
    if scope is None:
        scope = free_scope(connection, place)
        connection.execute("INSERT INTO project (scope) VALUES (?)", (scope,))
    # A folder with another remote than before leaves its old project.
    connection.executemany(
        "INSERT INTO project_alias (alias, project, remote) SELECT ?1, n, ?2 FROM project WHERE scope = ?3 "
        "ON CONFLICT DO UPDATE SET project = excluded.project, remote = ?2 WHERE ?4 AND remote IS NOT ?2",
        [(alias, place.remote, scope, not place.is_past) for alias in place.own_aliases],
    )
    return scope


def free_scope(connection: Connection, place: Place) -> str:
    """The scope that a new project here would get: its folder's name, numbered if that is taken."""
    name = _printable(place.root.name)[:100].strip() or "unnamed"
    scope, number = f"project:{name}", 1
    while scope == UNFILED or scalar(connection, "SELECT 1 FROM project WHERE scope = ?", scope):
        number += 1
        scope = f"project:{name}-{number}"
    return scope


def note_conversations(connection: Connection, conversations: Iterable[str], folder: str, remote: str | None) -> None:
    """Records where stored conversations took place, so that a split can tell which are a folder's."""
    connection.executemany(
        "INSERT OR IGNORE INTO conversation_folder SELECT ?1, ?2, ?3 "
        "WHERE EXISTS (SELECT 1 FROM memory WHERE conversation = ?1)",
        [(conversation, _printable(folder), remote) for conversation in conversations],
    )
