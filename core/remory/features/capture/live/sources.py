"""Where each agent keeps its transcripts."""

import contextlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from remory.operations.capture import Source


def full_path(given: str | Path) -> Path:
    """Returns the absolute path without following links: the transcripts name the folder as the person did."""
    path = Path(given)
    with contextlib.suppress(RuntimeError):  # ~ and the name of no user
        path = path.expanduser()
    return Path(os.path.normpath(path.absolute()))


def is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:
        return False


@dataclass(frozen=True)
class Layout:
    """Where one agent keeps its transcripts."""

    usual_folder: str
    variables: dict[str, str]
    """Those that move the folder, each with the path from its value to the folder."""
    subfolders: tuple[str, ...]
    transcripts: str
    """Matches the path of a transcript below one of the subfolders."""
    is_flat: bool = False
    """No transcript lies deeper. What does, such as OpenCode's checkouts, is neither searched nor watched."""

    def moved_folder(self) -> Path | None:
        """Returns the data folder that an environment variable names, if one does."""
        for variable, below in self.variables.items():
            if value := os.environ.get(variable):
                return full_path(value) / below
        return None

    def is_transcript(self, subfolder: Path, path: Path) -> bool:
        return path.is_relative_to(subfolder) and bool(
            re.fullmatch(self.transcripts, path.relative_to(subfolder).as_posix())
        )

    def find(self, subfolder: Path, below: Path, errors: list[OSError]) -> Iterator[Path]:
        for parent, folders, names in os.walk(below, onerror=errors.append):
            if self.is_flat:
                folders.clear()
            yield from (path for name in names if self.is_transcript(subfolder, path := Path(parent, name)))


LAYOUTS: dict[Source, Layout] = {
    "claude-code": Layout(".claude", {"CLAUDE_CONFIG_DIR": ""}, ("projects",), r"[^/]+/[^/]+\.jsonl"),
    "codex": Layout(".codex", {"CODEX_HOME": ""}, ("sessions", "archived_sessions"), r".+\.jsonl(\.zst)?"),
    "gemini": Layout(".gemini", {"GEMINI_CLI_HOME": ".gemini"}, ("tmp",), r"[^/]+/chats/session-[^/]+\.jsonl?"),
    "openclaw": Layout(
        ".openclaw",
        {"OPENCLAW_STATE_DIR": "", "OPENCLAW_HOME": ".openclaw"},
        ("agents",),
        r"[^/]+/(agent/openclaw-agent\.sqlite"
        r"|sessions/(?![^/]*\.(trajectory|checkpoint)\.)[^/]+\.jsonl(\.reset\.[^/]+|\.zst)?)",
    ),
    "opencode": Layout(
        ".local/share/opencode", {"XDG_DATA_HOME": "opencode"}, ("",), r"opencode(-[^/]+)?\.db", is_flat=True
    ),
    "pi": Layout(".pi/agent", {"PI_CODING_AGENT_DIR": ""}, ("sessions",), r"([^/]+/)?[^/]+\.jsonl"),
}
