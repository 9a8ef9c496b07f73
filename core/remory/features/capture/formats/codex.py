"""Codex's rollouts. Turns come from events: response items repeat them, mixed with instructions posing as prompts."""

import contextlib
import functools
import re
from array import array
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, TypeGuard

from remory.features.capture.formats import prompts
from remory.features.capture.formats.base import (
    Copy,
    Event,
    Placed,
    Reader,
    Rewind,
    Undone,
    answers_in,
    name_of,
    object_in,
    text_of,
    time_of,
)
from remory.features.capture.formats.lines import Lines, Record, Unreadable
from remory.features.capture.ingest import Turn
from remory.features.capture.tool_signals import fields_of
from remory.store.origins import ASSISTANT, NOTICE, TEMPLATE, USER
from remory.store.projects import remote_alias

_ROLES = {"user_message": "user", "UserMessage": "user", "agent_message": "assistant", "AgentMessage": "assistant"}
_IDE_REQUEST = re.compile(r"^## My request(?: for Codex)?:", re.MULTILINE)
_PLAN = ("PLEASE IMPLEMENT THIS PLAN:", "A previous agent produced the plan below")
_ANSWER = "answer"
"""In place of the role `user`, for words that a rollback does not count as a prompt."""
_TIMED_UUID = re.compile(r"([0-9a-f]{8})-([0-9a-f]{4})-7")
_COPYING, _SLOWEST_COPYING = 250_000, 60_000_000  # microseconds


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

    def read(self, record: Record) -> Iterator[Event]:
        kind, payload, event = record.get("type"), object_in(record, "payload"), _event(record)
        stated = record.get("ordinal")
        self.state["ordinal"] = stated if _is_ordinal(stated) else self.state.get("ordinal", -1) + 1
        if kind == "session_meta" and "is_subagent" not in self.state:  # a fork goes on to quote its parent's header
            self._note_session(payload.get("id"), payload.get("cwd"))
            origin = payload.get("source")
            self.state["is_subagent"] = isinstance(origin, dict) and bool({"subagent", "internal"} & origin.keys())
            self.state["remote"] = remote_alias(object_in(payload, "git").get("repository_url"))
            yield from self._history(payload, time_of(record.get("timestamp") or payload.get("timestamp")) or 0)
        elif kind == "turn_context":
            self._note_session(None, payload.get("cwd"))
        elif self.state.get("is_subagent"):
            return
        elif event.get("type") == "thread_name_updated":
            self.title = self._indexed_title() or text_of(event.get("thread_name"))
        elif event.get("type") == "task_started" and "parent" in self.state:
            self.state["turn_began"] = _time_in(event.get("turn_id"))
        elif kind == "response_item" and self._is_tool_use(payload, record.get("timestamp")):
            return
        elif _turns_undone(event):
            self._require_prescan()
        elif message := _message(record, event, self.state):
            id, role, text = message
            if hash(id) in self._undone:
                yield Undone(self.conversation, id)
            elif text:
                role = _origin(text, object_in(event, "item")) if role == USER else USER if role == _ANSWER else role
                turn = self._turn(id, role, text, record.get("timestamp"))
                self.title = self.title or self._indexed_title()
                yield self._as_copy(turn) or Placed(turn, self.state["ordinal"])

    def _is_tool_use(self, item: Record, stamp: object) -> bool:
        """Notes a command or a patch, or its output, and returns whether the item is one."""
        id, name = item.get("call_id"), item.get("name")
        if name in ("exec_command", "shell_command"):
            self._call_tool(id, "shell", dict(fields_of(item.get("arguments"))))
        elif name == "apply_patch":
            self._call_tool(id, "apply_patch", {"input": item.get("input")})
        elif name_of(id) in self._open_calls:
            self._end_tool(id, stamp, {"tool_response": text_of(item.get("output"))})
        else:
            return False
        return True

    def _indexed_title(self) -> str:
        """Newer versions keep the names in one file, beside the folder of rollouts."""
        with contextlib.suppress(OSError, Unreadable):
            if index := self.state.get("index"):
                return _titles_in(index, Path(index).stat().st_mtime_ns).get(self.conversation, "")
        return ""

    def _history(self, header: Record, time: int) -> Iterator[Rewind]:
        """Notes where the rollout's history is. A fork's base withdraws nothing, as its own thread is new."""
        base = object_in(header, "history_base").get("end_ordinal_exclusive")
        if _is_ordinal(base):
            self.state["ordinal"] = base
            yield Rewind(self.conversation, base, time)
        elif parent := name_of(header.get("forked_from_id")):
            self.state |= {"parent": parent, "forked": _time_in(self.conversation) or time, "written": time}

    def _as_copy(self, turn: Turn) -> Copy | None:
        """An older fork repeats its parent's turns, stamped anew. A turn's own id, if any, has its true time."""
        state = self.state
        if "parent" not in state:
            return None
        began, delay, copies = state.get("turn_began"), (turn.time or 0) - state["written"], state.get("copies", 0)
        if began < state["forked"] if began else state["written"] and delay < _COPYING:
            state["copies"] = copies + 1
            return Copy(turn._replace(time=began or _time_in(state["parent"]) or turn.time), state["parent"], copies)
        if not began and not copies and delay < _SLOWEST_COPYING:
            return Copy(turn, state["parent"], None)
        del state["parent"]
        return None


def index_beside(rollout: Path) -> str | None:
    """Returns the path of the file that names the conversations, if the rollout is in Codex's own folders."""
    folder = next((each for each in rollout.parents[:4] if each.name in ("sessions", "archived_sessions")), None)
    return str(folder.with_name("session_index.jsonl")) if folder and rollout.is_absolute() else None


@functools.lru_cache(maxsize=1)
def _titles_in(index: str, modified: int) -> dict[str, str]:
    with Path(index).open("rb") as stream:
        records = chain.from_iterable(Lines(stream).records(0, None, Counter()))
        return {str(each.get("id")): title for each in records if (title := text_of(each.get("thread_name")))}


def _is_ordinal(value: object) -> TypeGuard[int]:
    return type(value) is int and 0 <= value < 1 << 60


def _time_in(id: object) -> int | None:
    """Returns the time that a UUID of version 7 begins with."""
    found = _TIMED_UUID.match(str(id))
    return time_of(int(found[1] + found[2], 16)) if found else None


def _origin(prompt: str, item: Record) -> str:
    """Returns a prompt's role. The versions that give a `client_id` expand no custom prompts."""
    if prompts.is_notice(prompt):
        return NOTICE
    if prompt.startswith(_PLAN):
        return ASSISTANT
    is_template = prompts.is_built_in_template(prompt) or prompt.startswith("<skill>")
    return TEMPLATE if is_template or ("client_id" not in item and prompts.looks_like_template(prompt)) else USER


def _event(record: Record) -> Record:
    return object_in(record, "payload") if record.get("type") == "event_msg" else {}


def _turns_undone(event: Record) -> int:
    count = event.get("num_turns") if event.get("type") == "thread_rolled_back" else 0
    return max(count, 0) if isinstance(count, int) else 0


def _message(record: Record, event: Record, state: dict[str, Any]) -> tuple[str, str, str] | None:
    """Returns a message's id, role and text. A prompt that is only an image has no text, but a rollback counts it."""
    if record.get("type") == "response_item":
        return _answer(object_in(record, "payload"), state)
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


def _answer(item: Record, state: dict[str, Any]) -> tuple[str, str, str] | None:
    """Returns the person's answers to Codex's questions, which no event holds."""
    call = name_of(item.get("call_id"))
    if item.get("name") == "request_user_input":
        state["asked"] = call
    elif call and call == state.get("asked"):
        return call, _ANSWER, answers_in(item.get("output"))
    return None


def _next_id(state: dict[str, Any], time: int) -> str:
    """Makes an id from the time, as older events have none. Unlike a line number, it survives a broken line."""
    latest, count = state.get("clock", (0, 0))
    latest, count = state["clock"] = (time, 1) if time > latest else (latest, count + 1)
    return f"{latest}-{count}"
