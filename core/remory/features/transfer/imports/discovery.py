"""What there is to import on this machine."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from remory.base.settings import Settings
from remory.features.capture.file_entries import printable
from remory.features.capture.live.sources import LAYOUTS
from remory.features.capture.settings import folder_of
from remory.features.notes.file_types import SOURCE_OF_NAME, agent_homes, instructions_source, is_excluded
from remory.operations.imports import Offer
from remory.store.projects import place_of

_RULES = (".claude/rules", ".cursor/rules")


def offers(settings: Settings, directory: Path | None) -> Iterator[Offer]:
    for source, layout in LAYOUTS.items():
        for subfolder in (folder_of(settings, source) / name for name in layout.subfolders):
            found = layout.find(subfolder, subfolder, [])
            if layout.is_flat:  # the folder holds much else
                yield from (offer for path in found for offer in _offer(f"{source} history", path, [path]))
            else:
                yield from _offer(f"{source} history", subfolder, found)
    for folder in sorted((folder_of(settings, "claude-code") / "projects").glob("*/memory")):
        files = (file for file in folder.rglob("*.md") if not is_excluded(settings, str(file)))
        yield from _offer("claude-code memory", folder, files)
    claude, codex, gemini = agent_homes()
    own = [claude / "CLAUDE.md", claude / "rules", codex / "AGENTS.md", codex / "AGENTS.override.md"]
    for path in (*own, gemini / "GEMINI.md", Path.home() / ".cursor/rules"):
        yield from _instructions("your instructions", path)
    for folder in () if directory and is_excluded(settings, str(directory)) else _project_folders(directory):
        for name in (*SOURCE_OF_NAME, ".claude/CLAUDE.md", *_RULES):
            yield from _instructions("this project's instructions", folder / name)


def _project_folders(directory: Path | None) -> list[Path]:
    """Returns the folders from the top of the checkout down to the working directory, where agents look."""
    if directory is None or (place := place_of(directory)) is None:
        return []
    folders = [directory, *directory.parents] if place.is_repository else [directory]
    top = next((number for number, folder in enumerate(folders) if (folder / ".git").exists()), 0)
    return folders[top::-1]


def _instructions(what: str, path: Path) -> Iterator[Offer]:
    with contextlib.suppress(OSError):
        yield from _offer(what, path, filter(instructions_source, path.rglob("*")) if path.is_dir() else [path])


def _offer(what: str, path: Path, files: Iterable[Path]) -> Iterator[Offer]:
    sizes = []
    for file in files:
        with contextlib.suppress(OSError):
            sizes.append(file.stat().st_size)
    if any(sizes):
        yield Offer(what=what, path=printable(path), files=len(sizes), bytes=sum(sizes))
