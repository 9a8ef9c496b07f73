"""Codex's rollouts. Only events are read: response items repeat them, mixed with instructions that pose as prompts."""

import re
from array import array
from collections.abc import Iterator
from typing import Any

from remory.features.capture.formats.base import Reader, Undone, object_in, text_of, time_of
from remory.features.capture.formats.lines import Record
from remory.features.capture.ingest import Turn
from remory.store.projects import remote_alias

_ROLES = {"user_message": "user", "UserMessage": "user", "agent_message": "assistant", "AgentMessage": "assistant"}
_IDE_REQUEST = re.compile(r"^## My request(?: for Codex)?:", re.MULTILINE)


class CodexReader(Reader):
    source = "codex"

    def __init__(self, state: dict[str, Any]) -> None:
        super().__init__(state)
        self._prescan_state: dict[str, Any] = {}
        self._kept = array("q")
        self._prompt_places = array("q")
        self._undone: set[int] = set()

    def prescan(self, record: Record) -> None:
        event = _event(record)
        if count := _turns_undone(event):
            for _ in range(min(count, len(self._prompt_places))):
                place = self._prompt_places.pop()
                self._undone.update(self._kept[place:])
                del self._kept[place:]
        elif message := _message(record, event, self._prescan_state):
            id, role, _ = message
            if role == "user":
                self._prompt_places.append(len(self._kept))
            self._kept.append(hash(id))

    def read(self, record: Record) -> Iterator[Turn | Undone]:
        kind, payload, event = record.get("type"), object_in(record, "payload"), _event(record)
        if kind == "session_meta" and "is_subagent" not in self.state:  # a fork goes on to quote its parent's header
            self._note_session(payload.get("id"), payload.get("cwd"))
            origin = payload.get("source")
            self.state["is_subagent"] = isinstance(origin, dict) and bool({"subagent", "internal"} & origin.keys())
            self.state["remote"] = remote_alias(object_in(payload, "git").get("repository_url"))
        elif kind == "turn_context":
            self._note_session(None, payload.get("cwd"))
        elif self.state.get("is_subagent"):
            return
        elif _turns_undone(event):
            self._require_prescan()
        elif message := _message(record, event, self.state):
            id, role, text = message
            if hash(id) in self._undone:
                yield Undone(self.conversation, id)
            elif text:
                yield self._turn(id, role, text, record.get("timestamp"))


def _event(record: Record) -> Record:
    return object_in(record, "payload") if record.get("type") == "event_msg" else {}


def _turns_undone(event: Record) -> int:
    count = event.get("num_turns") if event.get("type") == "thread_rolled_back" else 0
    return max(count, 0) if isinstance(count, int) else 0


def _message(record: Record, event: Record, state: dict[str, Any]) -> tuple[str, str, str] | None:
    """Returns a message's id, role and text. A prompt that is only an image has no text, but a rollback counts it."""
    is_item = event.get("type") == "item_completed"
    message = object_in(event, "item") if is_item else event
    if not isinstance(kind := message.get("type"), str) or not (role := _ROLES.get(kind)):
        return None
    text = text_of(message.get("content" if is_item else "message"))
    if role == "user" and text.startswith("#") and (request := _IDE_REQUEST.search(text)):
        text = text[request.end() :].strip()
    # A rollout that has both kinds of event gives each message twice in a row.
    if state.pop("last", None) == [not is_item, role, len(text)]:
        return None
    state["last"] = [is_item, role, len(text)]
    return _next_id(state, time_of(record.get("timestamp")) or 0), role, text


def _next_id(state: dict[str, Any], time: int) -> str:
    """Makes an id from the time, as older events have none. Unlike a line number, it survives a broken line."""
    latest, count = state.get("clock", (0, 0))
    latest, count = state["clock"] = (time, 1) if time > latest else (latest, count + 1)
    return f"{latest}-{count}"
