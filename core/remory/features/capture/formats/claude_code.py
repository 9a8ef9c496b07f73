"""Claude Code's transcripts. They are read in file order, because compaction breaks the chain of parents."""

import re
from collections.abc import Iterator

from remory.features.capture.formats.base import Reader, name_of, object_in, text_of
from remory.features.capture.formats.lines import Record
from remory.features.capture.ingest import Turn
from remory.text.tagged_spans import TaggedSpans

_NOT_DIALOGUE_FLAGS = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage", "isVisibleInTranscriptOnly")
_INJECTED = TaggedSpans(
    r"system-reminder|(?:local-)?command-[a-z-]{1,30}|bash-[a-z-]{1,30}|ide_[a-z_]{1,30}|task-notification"
    r"|user-prompt-submit-hook|session-start-hook"
)
_INTERRUPTED = re.compile(r"^\[Request interrupted by user[^\]\n]{0,80}\]", re.MULTILINE)


class ClaudeCodeReader(Reader):
    source = "claude-code"
    can_revise = False

    def read(self, record: Record) -> Iterator[Turn]:
        kind, message = record.get("type"), object_in(record, "message")
        content = message.get("content")
        if kind == "attachment":  # a prompt typed while the assistant was working, or something injected
            message = object_in(record, "attachment")
            if (message.get("type"), message.get("commandMode")) != ("queued_command", "prompt"):
                return
            kind, content = "user", message.get("prompt")
        if kind not in ("user", "assistant") or not (_is_dialogue(record) and _is_dialogue(message)):
            return
        self._note_session(record.get("sessionId"), record.get("cwd"))
        text = text_of(content, _without_injected if kind == "user" else str)
        if text and (id := name_of(record.get("uuid"))):
            yield self._turn(id, kind, text, record.get("timestamp"))


def _is_dialogue(part: Record) -> bool:
    is_human = object_in(part, "origin").get("kind", "human") == "human"
    return is_human and part.get("model") != "<synthetic>" and not any(map(part.get, _NOT_DIALOGUE_FLAGS))


def _without_injected(text: str) -> str:
    text = _INJECTED.remove(text)
    return _INTERRUPTED.sub("", text) if "[Request interrupted" in text else text
