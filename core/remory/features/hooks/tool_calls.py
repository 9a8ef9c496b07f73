"""A tool call as constraints see it, and as the event log keeps it."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from remory.features.capture.cleaning import cleaned
from remory.features.capture.tool_signals import (
    EDITORS,
    PATCHED_FILE,
    RUNS_REMORY,
    SHELLS,
    Signal,
    command_in,
    fields_of,
    text_in,
)
from remory.features.hooks import shell
from remory.text.words import one_line

_READ_CHARACTERS = 50_000
_LOGGED_CHARACTERS = 1000
_MOST_FILES = 100
# Other agents can read the log, so a request that carries a diary entry stays out of it.
_WRITES_DIARY = re.compile(r"write[_-]diary|diary[_ ]write")


class ToolCall(NamedTuple):
    tool: str
    command: str = ""
    files: tuple[str, ...] = ()
    """From the project's root if inside it, and otherwise absolute."""

    @property
    def edits(self) -> bool:
        return self.tool.lower() in (*EDITORS, "apply_patch")


class WorkingDirectory(NamedTuple):
    """Where a tool runs, and the root of its repository."""

    directory: Path = Path()
    root: Path = Path()

    @classmethod
    def of(cls, directory: Path | None) -> "WorkingDirectory":
        if directory is None:
            return cls()
        folders = (directory, *directory.parents)
        return cls(directory, next((each for each in folders if os.path.lexists(each / ".git")), directory))

    def name_of(self, file: str) -> str:
        """Returns the file's path from the root if it is inside, and otherwise its full path."""
        written = f"{Path.home()}{file[1:]}" if file.startswith(("~/", "~\\")) else file
        path = Path(os.path.normpath(self.directory / written))
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()


def parse_tool_call(event: Mapping[str, Any], where: WorkingDirectory) -> ToolCall | None:
    """Returns the tool call in a hook event, if any. No client promises a shape, so a field may hold anything."""
    tool, given = text_in(event, "tool_name")[:200], fields_of(event.get("tool_input"))
    if not tool:
        return None
    if tool.lower() in SHELLS:
        return ToolCall(tool, shell.on_one_line(command_in(given)[:_READ_CHARACTERS]))
    if tool.lower() == "apply_patch":
        files = [match[1].strip() for match in PATCHED_FILE.finditer(text_in(given, "command", "input", "patch"))]
    else:
        files = [text_in(given, "file_path", "notebook_path", "absolute_path", "path")]
    named = [file for file in files if 0 < len(file) <= 4096 and "\0" not in file]
    return ToolCall(tool, files=tuple(map(where.name_of, named[:_MOST_FILES])))


def as_signals(call: ToolCall, where: WorkingDirectory, is_excluded: Callable[[Path], bool]) -> list[Signal]:
    """Returns the log entries for a call: none for Remory's own tools, diary entries or excluded files."""
    if "remory" in call.tool.lower() or RUNS_REMORY.search(call.command) or _WRITES_DIARY.search(call.command):
        return []
    files = [file for file in call.files if not is_excluded(where.root / file)]
    subjects = files if call.files else [call.command or call.tool]
    return [Signal("call", _loggable(subject), _loggable(call.tool)) for subject in subjects]


def logged_call(signal: Signal) -> ToolCall:
    """Rebuilds a tool call from any logged event that names a file or a command."""
    if signal.kind == "edit":
        return ToolCall("Edit", files=(signal.subject,))
    if signal.kind == "commit":
        return ToolCall("Bash", "git commit")
    tool = (signal.detail or "") if signal.kind == "call" else "Bash"
    if tool.lower() in SHELLS:
        return ToolCall(tool, signal.subject)
    return ToolCall(tool, files=() if signal.subject == tool else (signal.subject,))


def _loggable(text: str) -> str:
    return one_line(cleaned(text.encode(errors="replace").decode(), _LOGGED_CHARACTERS), _LOGGED_CHARACTERS)
