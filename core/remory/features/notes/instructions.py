"""The files that agents load by themselves: CLAUDE.md, AGENTS.md, GEMINI.md and Cursor's rules."""

import os
from pathlib import Path, PurePath

from remory.features.capture.live.sources import LAYOUTS

SOURCE_OF_NAME = {
    "CLAUDE.md": "instructions:claude",
    "CLAUDE.local.md": "instructions:claude",
    "AGENTS.md": "instructions:agents",
    "AGENTS.override.md": "instructions:agents",
    "GEMINI.md": "instructions:gemini",
    ".cursorrules": "instructions:cursor",
}
_SOURCE_OF_RULES = {".claude": "instructions:claude", ".cursor": "instructions:cursor"}
_AGENT_FOLDERS = (".claude", ".codex", ".gemini", ".cursor")


def instructions_source(path: PurePath) -> str | None:
    """Letter case counts: a note called claude.md or Agents.md is about them, not for them."""
    if source := SOURCE_OF_NAME.get(path.name):
        return source
    for folder, below in zip(path.parts, path.parts[1:-1], strict=False):
        if below == "rules" and folder in _SOURCE_OF_RULES and path.suffix in (".md", ".mdc"):
            return _SOURCE_OF_RULES[folder]
    return _SOURCE_OF_RULES[".cursor"] if path.suffix == ".mdc" else None


def agent_homes() -> list[Path]:
    """Where Claude Code, Codex and Gemini CLI keep the person's global instructions."""
    layouts = LAYOUTS["claude-code"], LAYOUTS["codex"], LAYOUTS["gemini"]
    return [layout.moved_folder() or Path.home() / layout.usual_folder for layout in layouts]


def governed_folder(path: Path) -> str | None:
    """The folder whose project the instructions are for. None for the person's global ones."""
    if any(path.is_relative_to(os.path.realpath(folder)) for folder in agent_homes()):
        return None
    return str(next((folder.parent for folder in path.parents if folder.name in _AGENT_FOLDERS), path.parent))
