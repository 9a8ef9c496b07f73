"""Gemini CLI's chats: lines to replay, or in older versions one object that holds every message."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from remory.features.capture.formats.base import Draft, Reader, Undone, name_of, object_in, text_of
from remory.features.capture.formats.lines import Record, parse
from remory.features.capture.ingest import Turn
from remory.text.tagged_spans import TaggedSpans

_INJECTED = TaggedSpans("session_context|hook_context|state_snapshot")
_EXPANDED_FILES = "--- Content from referenced files ---"
_SLASH_COMMAND = re.compile(r"/[A-Za-z?][\w:-]*(?:\s|\Z)")
_SUMMARY_ACKNOWLEDGED = "Got it. Thanks for the additional context!"
_LONGEST_SIDE_FILE = 1 << 20


class GeminiReader(Reader):
    source = "gemini"

    def __init__(self, state: dict[str, Any]) -> None:
        super().__init__(state)
        self._kept: dict[int, int] = {}
        """For each message, in order, the hash of its last text."""

    def prescan(self, record: Record) -> None:
        if (target := hash(name_of(record.get("$rewindTo")))) in self._kept:
            while self._kept.popitem()[0] != target:
                pass
        if _replaces_all(record):
            self._kept.clear()
        for id, _, text in _messages(record):
            self._kept[hash(id)] = hash(text)

    def read(self, record: Record) -> Iterator[Turn | Draft | Undone]:
        if "sessionId" in record and "is_subagent" not in self.state:
            self._note_session(record["sessionId"], None)
            self.state["is_subagent"] = record.get("kind") == "subagent"
        if self.state.get("is_subagent"):
            return
        if "$rewindTo" in record or _replaces_all(record):
            self._require_prescan()
        for id, message, text in _messages(record):
            last_text = self._kept.get(hash(id)) if self.is_prescanned else hash(text)
            if last_text in (None, hash("")):
                yield Undone(self.conversation, id)
            elif text:
                role = "user" if message["type"] == "user" else "assistant"
                turn = self._turn(id, role, text, message.get("timestamp"))
                yield turn if last_text == hash(text) else Draft(turn)


def _listed(record: Record) -> list[Record] | None:
    messages = (object_in(record, "$set") or record).get("messages")
    return [message for message in messages if isinstance(message, dict)] if isinstance(messages, list) else None


def _replaces_all(record: Record) -> bool:
    """Whether the record replaces every earlier message. Compression does not: what it summarises was not undone."""
    messages = _listed(record)
    return messages is not None and not any("<state_snapshot>" in text_of(each.get("content")) for each in messages[:3])


def _messages(record: Record) -> Iterator[tuple[str, Record, str]]:
    """Yields each message's id, fields and text. The text is empty for one that is not kept."""
    for message in _listed(record) or [record]:
        if id := name_of(message.get("id")):
            yield id, message, _parse_message(message)


def _parse_message(message: Record) -> str:
    content = message.get("displayContent") or message.get("content")
    if message.get("type") == "gemini":
        text = text_of(content)
        return "" if text == _SUMMARY_ACKNOWLEDGED else text
    if message.get("type") != "user":
        return ""
    text = _INJECTED.remove(text_of(content)).partition(_EXPANDED_FILES)[0].strip()
    return "" if _SLASH_COMMAND.match(text) else text


def project_folder(transcript: Path) -> str | None:
    """Returns a chat's working directory, which Gemini CLI notes beside the chats and in its list of projects."""
    project = transcript.parent.parent
    if folder := _side_file(project / ".project_root").decode(errors="replace").strip():
        return folder
    for record in parse(_side_file(project.parent.parent / "projects.json"))[0]:
        for folder, name in object_in(record, "projects").items():
            if project.name in (name, hashlib.sha256(folder.encode()).hexdigest()):
                return folder
    return None


def _side_file(path: Path) -> bytes:
    try:
        return path.read_bytes() if path.is_file() and path.stat().st_size < _LONGEST_SIDE_FILE else b""
    except OSError:
        return b""
