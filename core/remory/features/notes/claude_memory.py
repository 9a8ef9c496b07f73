"""Claude Code's own memory files, in `projects/NAME/memory/`, and the project that each belongs to."""

import contextlib
import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePath

_NAME_OF_A_PATH = re.compile(r"-|[A-Za-z]--")
_WORKING_DIRECTORY = re.compile(rb'"cwd"\s*:\s*("(?:[^"\\]|\\.)*+")')
_LONGEST_NAME = 200  # Claude Code cuts a longer one, and adds a hash
_TRANSCRIPTS_READ, _BYTES_READ = 5, 1 << 18


def claude_project(path: PurePath) -> Path | None:
    """Returns the folder `projects/NAME` of a memory file, or None for any other file."""
    for folder in path.parents if "memory" in path.parts else ():
        project = folder.parent
        if (folder.name, project.parent.name) == ("memory", "projects") and _NAME_OF_A_PATH.match(project.name):
            return Path(project)
    return None


def working_folder(project: Path) -> str:
    """Returns the folder that `projects/NAME` stands for. NAME is its path with every mark turned into a hyphen.

    Its transcripts say which, or else the disk. If neither does, the name itself serves as a project of its own.
    """
    name = _as_name(project.name)
    for folder in _working_directories(project):
        for each in (folder, *folder.parents):  # a repository's subfolders share its memory
            if _as_name(str(each))[:_LONGEST_NAME] == name[:_LONGEST_NAME]:
                return str(each)
    root = Path(f"{name[0]}:/" if name[0] != "-" else "/")
    return str(next(_folders_named(root, name), root / name.strip("-")))


def _as_name(path: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", path)


def _working_directories(project: Path) -> Iterator[Path]:
    for transcript in islice(project.glob("*.jsonl"), _TRANSCRIPTS_READ):
        with contextlib.suppress(OSError, ValueError), transcript.open("rb") as stream:
            if found := _WORKING_DIRECTORY.search(stream.read(_BYTES_READ)):
                yield Path(json.loads(found[1]))


def _folders_named(folder: Path, name: str) -> Iterator[Path]:
    with contextlib.suppress(OSError):
        for child in sorted(folder.iterdir()):
            if (own := _as_name(str(child))) == name and child.is_dir():
                yield child
            elif name.startswith(f"{own}-"):
                yield from _folders_named(child, name)
