"""Gemini CLI's chats: lines to replay, or in older versions one object that holds every message."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from remory.features.capture.formats import prompts
from remory.features.capture.formats.base import Draft, Reader, Said, Undone, answers_in, name_of, object_in, text_of
from remory.features.capture.formats.lines import Record, parse
from remory.features.capture.ingest import Turn
from remory.store.origins import ASSISTANT, NOTICE, TEMPLATE, USER

_SUMMARY_ACKNOWLEDGED = "Got it. Thanks for the additional context!"
_EMPTIED_SUMMARY = "<summary></summary>"
_LONGEST_SIDE_FILE = 1 << 20


class GeminiReader(Reader):
    source = "gemini"

    def __init__(self, state: dict[str, Any]) -> None:
        super().__init__(state)
        self._kept: dict[int, int] = {}
        """For each message, in order, the hash of its last text."""
        self._last_to_say: dict[int, int] = {}
        self._originals: dict[int, int] = {}
        """For each message that a compression wrote again under a new id, the one that it repeats."""
        self._is_compressing = False

    def prescan(self, record: Record) -> None:
        target = hash(name_of(record.get("$rewindTo")))
        if (target := self._originals.get(target, target)) in self._kept:
            while self._kept.popitem()[0] != target:
                pass
        if _replaces_all(record):
            self._kept.clear()
        for name, message, said in _messages(record):
            id, original = hash(name), self._last_to_say.get(hash(said))
            if self._is_compressing and said and id not in self._kept and original in self._kept:
                self._originals[id] = original
            elif id not in self._originals:
                goes_on = self._is_compressing and (not said or id in self._kept)
                self._is_compressing = goes_on or _is_summary(message)
                self._kept[id], self._last_to_say[hash(said)] = hash(said), id
        self._is_compressing &= not _ends_compression(record)

    def read(self, record: Record) -> Iterator[Turn | Draft | Undone]:
        if "sessionId" in record and "is_subagent" not in self.state:
            self._note_session(record["sessionId"], None)
            self.state["is_subagent"] = record.get("kind") == "subagent"
        if self.state.get("is_subagent"):
            return
        if "$rewindTo" in record or _replaces_all(record):
            self._require_prescan()
        for id, message, said in _messages(record):
            if _is_summary(message) or (said and self.state.get("is_compressing")):
                self._require_prescan()
                self.state["is_compressing"] = not said or hash(id) in self._originals
            last = self._kept.get(hash(id)) if self.is_prescanned else hash(said)
            if last in (None, hash(())):
                yield Undone(self.conversation, id)
            else:
                turns = self._turns(id, said, message.get("timestamp"))
                yield from turns if last == hash(said) else map(Draft, turns)


def _is_summary(message: Record) -> bool:
    return message.get("type") == "user" and "<state_snapshot>" in text_of(message.get("content"))


def _ends_compression(record: Record) -> bool:
    return "$patch" in record or record.get("type") == "info" or _listed(record) is not None


def _listed(record: Record) -> list[Record] | None:
    messages = (object_in(record, "$set") or record).get("messages")
    return [message for message in messages if isinstance(message, dict)] if isinstance(messages, list) else None


def _replaces_all(record: Record) -> bool:
    """Whether the record replaces every earlier message. Compression does not: what it summarises was not undone."""
    messages = _listed(record)
    return messages is not None and not any("<state_snapshot>" in text_of(each.get("content")) for each in messages[:3])


def _messages(record: Record) -> Iterator[tuple[str, Record, tuple[Said, ...]]]:
    """Yields each message's id, fields and parts. One that is not kept has no parts."""
    for message in _listed(record) or [record]:
        if id := name_of(message.get("id")):
            yield id, message, tuple(each for each in _said(message) if each.text)


def _said(message: Record) -> list[Said]:
    content = message.get("content")
    text = text_of(message.get("displayContent") or content)
    if message.get("type") == "gemini":
        return [] if text == _SUMMARY_ACKNOWLEDGED else [Said(ASSISTANT, text)]
    if message.get("type") != "user":
        return []
    text = prompts.without_gemini_context(text).removeprefix(_EMPTIED_SUMMARY)
    if not prompts.COMMAND.match(text):
        return [Said(NOTICE if prompts.is_notice(text) else USER, text or _answers(content))]
    expanded = prompts.without_gemini_context(text_of(content))
    typed = Said(USER, "" if prompts.is_bare_command(text) else text)
    return [typed] if expanded == text else [typed, Said(TEMPLATE, expanded)]


def _answers(content: object) -> str:
    parts = [part for part in content if isinstance(part, dict)] if isinstance(content, list) else []
    results = (object_in(part, "functionResponse") for part in parts)
    asked = (object_in(each, "response") for each in results if each.get("name") == "ask_user")
    return text_of([answers_in(each.get("output")) for each in asked])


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
