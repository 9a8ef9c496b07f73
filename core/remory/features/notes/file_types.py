"""Whether a file is a note, a document or an agent's instructions, by its name and its first bytes."""

import json
import os
import re
from pathlib import Path, PurePath

from remory.base.settings import Settings
from remory.features.capture import settings as capture_settings
from remory.features.capture.file_entries import AGENT_FOLDERS, ARCHIVE_MARK, Entry
from remory.features.capture.formats.lines import Unreadable
from remory.features.capture.live.sources import LAYOUTS
from remory.features.capture.transcripts import HEAD_BYTES
from remory.features.notes.claude_memory import claude_project, working_folder
from remory.features.notes.documents import formats
from remory.text.decoding import NotText, decode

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
_OTHER_JSON = "JSON that is neither a transcript nor an export of conversations or memories"
_PLAIN_CHAT = "a chat as roles and contents (`remory add-messages` stores it)"
_CREDENTIALS = "may hold credentials"
_MARKDOWN_SUFFIXES = frozenset({".md", ".markdown", ".mdown", ".mkd", ".mdx", ".mdc"})
NOTE_SUFFIXES = _MARKDOWN_SUFFIXES | {".txt", ".text"}
_BUILD_FILE = re.compile(r"(?:requirements|constraints)[\w.-]*\.txt|CMakeLists\.txt|robots\.txt")
_CREDENTIAL_NAME = re.compile(
    r"\.env(?:\..*)?|\.(?:netrc|npmrc|pypirc|pgpass)|id_(?:rsa|ecdsa|ed25519)|.*\.(?:pem|key|env)"
    r"|(?:.*[._ -])?(?:credentials?|secrets?|tokens?|passwords?|api[_-]?keys?|auth|recovery[_ -]codes)(?:\.txt)?",
    re.IGNORECASE,
)
_SETTINGS_SUFFIXES = frozenset({".json", ".jsonc", ".json5", ".jsonl", ".toml", ".yaml", ".yml", ".ini"})
_JSON_START = re.compile(r'\s*(?://.*\s*)*+(?:\[\s*)?\{\s*(?:"[^"\n]*"\s*:|\}\s*+[,\]]?\s*+$)|\s*\[\s*\]\s*$')
_TURN_FIELDS = (re.compile(r'"role"\s*:\s*"(?:system|developer|user|assistant)"'), re.compile(r'"content"\s*:'))
NOTES = "notes"
LOOSE_SOURCES = frozenset({NOTES, *formats.FORMATS})
"""Those whose files belong to no project."""


class NotImportable(Unreadable):
    """The file is sound, but not of a kind that Remory reads."""


def note_source(entry: Entry, head: bytes) -> str:
    """Returns the `source` to store a note under, or raises `NotImportable`."""
    if form := document_source(entry, head):
        return form
    if (text := preview(head)) is None:
        raise NotImportable("binary file")
    suffix = entry.path.suffix.lower()
    if (is_json(entry, text) and suffix not in _MARKDOWN_SUFFIXES) or suffix.startswith(".json"):
        raise NotImportable(_PLAIN_CHAT if all(field.search(text) for field in _TURN_FIELDS) else _OTHER_JSON)
    if reason := _why_no_note(entry):
        raise NotImportable(reason)
    return instructions_source(entry.path) or NOTES


def document_source(entry: Entry, head: bytes) -> str | None:
    """Returns a document's format, or None for another kind of file. Raises `Unreadable` if it is not to be read."""
    form = formats.document_format(entry.path, head, is_named_as_note=entry.path.suffix.lower() in NOTE_SUFFIXES)
    if reason := _why_no_note(entry) if form else formats.why_no_document(entry.path, head):
        raise (NotImportable if form else Unreadable)(reason)
    return form


def is_json(entry: Entry, start: str) -> bool:
    """Whether a file is JSON or JSON Lines. One that is named like a note is not if other words follow."""
    if not _JSON_START.match(start):
        return False
    if entry.path.suffix.lower() not in NOTE_SUFFIXES:
        return True
    position, start = 0, start.strip()
    while position < len(start):
        try:
            position = json.JSONDecoder().raw_decode(start, position)[1]
        except (ValueError, RecursionError):
            is_cut_off = entry.size > HEAD_BYTES and start.startswith(("{", "["), position)
            has_damaged_lines = start.count('\n{"') >= max(2, start.count("\n") / 2)
            return is_cut_off or has_damaged_lines
        while start[position : position + 1].isspace():
            position += 1
    return True


def project_folder(source: str, location: str) -> str | None:
    """Returns the folder whose project a file belongs in, or None if it belongs in none."""
    if project := claude_project(PurePath(location)):
        return working_folder(project)
    return None if source in LOOSE_SOURCES or ARCHIVE_MARK in location else _governed_folder(Path(location))


def is_excluded(settings: Settings, location: str) -> bool:
    """Whether capture's exclusions cover a file, or the project that Claude Code wrote it about."""
    if not settings[capture_settings.EXCLUDE]:
        return False
    if project := claude_project(PurePath(location)):
        is_covered = capture_settings.is_transcript_excluded(settings, "claude-code", Path(location))
        return is_covered or capture_settings.is_excluded(settings, working_folder(project))
    return any(capture_settings.is_excluded(settings, each) for each in (location, str(PurePath(location).parent)))


def may_be_note(entry: Entry) -> bool:
    """Whether a file can be a note, by its path alone."""
    return _why_no_note(entry) is None


def instructions_source(path: PurePath) -> str | None:
    """Returns the `source` of an agent's instructions file, or None. Case counts: claude.md is an ordinary note."""
    if source := SOURCE_OF_NAME.get(path.name):
        return source
    for folder, below in zip(path.parts, path.parts[1:-1], strict=False):
        if below == "rules" and folder in _SOURCE_OF_RULES and path.suffix in (".md", ".mdc"):
            return _SOURCE_OF_RULES[folder]
    return _SOURCE_OF_RULES[".cursor"] if path.suffix == ".mdc" else None


def agent_homes() -> list[Path]:
    """Returns the folders where Claude Code, Codex and Gemini CLI keep the person's global instructions."""
    layouts = LAYOUTS["claude-code"], LAYOUTS["codex"], LAYOUTS["gemini"]
    return [layout.moved_folder() or Path.home() / layout.usual_folder for layout in layouts]


def _governed_folder(path: Path) -> str | None:
    """Returns the folder whose project the instructions are for, or None for the person's global ones."""
    if any(path.is_relative_to(os.path.realpath(folder)) for folder in agent_homes()):
        return None
    return str(next((folder.parent for folder in path.parents if folder.name in _AGENT_FOLDERS), path.parent))


def preview(head: bytes) -> str | None:
    """Returns the start of a file as text, good enough to tell its format by, or None if it is binary."""
    try:
        return decode(head, "replace")[0]
    except NotText:
        return None


def _why_no_note(entry: Entry) -> str | None:
    path = entry.path
    if _CREDENTIAL_NAME.fullmatch(path.name):
        return _CREDENTIALS
    if path.suffix.lower() in _SETTINGS_SUFFIXES:
        return "file of settings"
    if entry.was_named:
        return None
    is_text = path.suffix.lower() in NOTE_SUFFIXES or path.name == ".cursorrules"
    if not (is_text or path.suffix.lower() in formats.FORMAT_OF_SUFFIX) or _BUILD_FILE.fullmatch(path.name):
        return "not a note or a document"
    if ".htm" in path.suffix and any(part.endswith("_files") for part in entry.below.parts[1:-1]):
        return "part of a saved web page"
    return "an agent's own file" if _is_agents_own(entry) else None


def _is_agents_own(entry: Entry) -> bool:
    """Whether a file is one of an agent's plug-ins, plans or tool outputs, in a folder that the owner did not name."""
    parts = entry.path.parts
    start = max((number for number, part in enumerate(parts) if part in AGENT_FOLDERS), default=None)
    if start is None or claude_project(entry.path) or parts[start + 1].startswith(("workspace", "worktrees")):
        return False
    if len(parts) == start + 2 or parts[start + 1] == "rules":
        return instructions_source(entry.path) is None
    return len(entry.below.parts) > 2
