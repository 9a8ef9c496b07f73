"""The settings of live capture and the event log, and the checks of folders and transcripts against its exclusions."""

import contextlib
import functools
import os
from collections.abc import Callable
from pathlib import Path

from remory.base.settings import Setting, Settings
from remory.features.capture.ingest import place_of
from remory.features.capture.live.sources import LAYOUTS, full_path
from remory.operations.capture import Source
from remory.store.database import Connection, column

SOURCES: Setting[list[str]] = Setting(
    "capture.sources", [], f"The agents whose transcripts are captured, out of {', '.join(LAYOUTS)}"
)
PAUSED: Setting[bool] = Setting("capture.paused", False, "What is said while this is true is never captured")
EXCLUDE: Setting[list[str]] = Setting(
    "capture.exclude", [], "Folders and .gitignore patterns in which nothing is captured"
)
SINCE: Setting[dict[str, str]] = Setting("capture.since", {}, "By source, the time before which turns are left out")
FOLDERS: Setting[dict[str, str]] = Setting("capture.folders", {}, "By source, its data folder if not the usual one")
EVENT_DAYS = Setting("events.retention_days", 30, "How long tool events stay in the log; 0 keeps none", 0, 365)


def folder_of(settings: Settings, source: Source) -> Path:
    layout = LAYOUTS[source]
    if chosen := settings[FOLDERS].get(source):
        return full_path(chosen)
    return layout.moved_folder() or Path.home() / layout.usual_folder


def is_excluded(settings: Settings, path: str | None) -> bool:
    """Whether a working directory is excluded. Excluding a repository also excludes its worktrees."""
    if not (path and settings[EXCLUDE]):
        return False
    matches = _matcher(tuple(settings[EXCLUDE]))
    place = place_of(path)
    return any(map(matches, {path, os.path.realpath(path), str(place.root) if place else path}))


def note_excluded_visit(connection: Connection, conversation: str, folder: str) -> None:
    connection.execute("INSERT OR IGNORE INTO excluded_visit VALUES (?, ?)", (conversation, os.fsencode(folder)))


def has_been_in_excluded(connection: Connection, settings: Settings, conversation: str) -> bool:
    """Whether a conversation has worked in a folder that is still excluded. Its later turns may repeat what it saw."""
    sql = (
        "SELECT folder FROM excluded_visit WHERE conversation = ?1 "
        "UNION ALL SELECT folder FROM conversation_folder WHERE conversation = ?1"
    )
    folders = column(connection, sql, conversation)
    return any(is_excluded(settings, os.fsdecode(folder)) for folder in folders)


def is_transcript_excluded(settings: Settings, source: Source, path: Path) -> bool:
    """Whether a transcript's own path is excluded.

    Patterns see only what is below the client's own folders, or `projects` would match all of Claude Code's.
    """
    exclusions, folder = settings[EXCLUDE], folder_of(settings, source)
    if any(path.is_relative_to(each) for each in exclusions if Path(each).is_absolute()):
        return True
    below = path.relative_to(folder).parts[1:] if path.is_relative_to(folder) else path.parts[-2:]
    return bool(exclusions) and _matcher(tuple(exclusions))("/".join(below))


@functools.lru_cache(maxsize=1)
def _matcher(exclusions: tuple[str, ...]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    folders, patterns = [], []
    for exclusion in exclusions:
        with contextlib.suppress(ValueError):  # neither a path nor a pattern
            pattern = _slashed(exclusion)
            if Path(exclusion).is_absolute() or exclusion.startswith("~/"):
                # It is also taken literally: a folder's name may hold brackets.
                folder = full_path(exclusion)
                folders += [folder, Path(os.path.realpath(folder))]
                pattern = _slashed(str(folder))
            elif "/" in pattern.rstrip("/"):
                pattern = f"**/{pattern}"
            patterns.append(GitIgnoreSpec.from_lines([pattern]))

    def matches(path: str) -> bool:
        as_folder = f"{_slashed(path)}/"
        return any(map(Path(path).is_relative_to, folders)) or any(each.match_file(as_folder) for each in patterns)

    return matches


def _slashed(path: str) -> str:
    return os.path.normcase(path).replace(os.sep, "/")
