"""Agents' diaries, and archived sessions."""

import hashlib
import itertools
import secrets
from collections.abc import Iterator
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, Field, StringConstraints

from remory.client.methods import MessageFields
from remory.errors import Forbidden, InvalidInput
from remory.features.capture.formats.base import chat_content
from remory.operations.base import Arguments
from remory.operations.fields import Label, Query, Text, Word, check_agent_name
from remory.operations.working import DiaryEntry
from remory.server.dialects.dialect import GENERAL, Caller, Json, RowCount, tool, topic_to_store
from remory.server.dialects.vecrecall.shapes import Wing, scope_to_write

_Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=64, pattern=r"^[^\]]+$")]
_Topic = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=120)]
_PAGE, _MOST_HITS = 1000, 100
_RELEVANT = 0.5


class _Found(NamedTuple):
    order: float
    content: str
    topic: str


def _diary(caller: Caller, name: str) -> tuple[str, str]:
    """Whose diary, and the mark that starts the topics of this name's entries. One client plays several parts, such
    as reviewer and architect; it keeps them all in its own diary, and so never reaches another agent's."""
    try:
        keeper = caller.own.agent or check_agent_name(name)
    except ValueError:
        keeper = "vecrecall"
    return keeper, "" if keeper == name else f"[{name}] "


@tool("adds")
def mp_diary_write(caller: Caller, agent_name: _Name, content: Text, topic: _Topic = "diary") -> Json:
    """Write in a private diary, which no search or context holds."""
    keeper, mark = _diary(caller, agent_name)
    return {"id": caller.write_diary(content, agent=keeper, topic=mark + topic).id, "agent": agent_name}


@tool("reads")
def mp_diary_read(caller: Caller, agent_name: _Name, query: Query | None = None, n: RowCount = 10) -> Json:
    """Read a private diary, newest first, or search it."""
    keeper, mark = _diary(caller, agent_name)

    def is_under_the_name(entry: DiaryEntry) -> bool:
        topic = entry.topic or ""
        return topic.startswith(mark) if mark else not (topic.startswith("[") and "] " in topic)

    private = itertools.islice(filter(is_under_the_name, _entries(caller, keeper, query or None)), n)
    found = [
        _Found(place if query else -entry.time.timestamp(), entry.text, (entry.topic or "diary").removeprefix(mark))
        for place, entry in enumerate(private)
    ]
    found = sorted([*found, *_in_wing(caller, agent_name, query, n)], key=lambda each: each.order)[:n]
    entries = [
        {"content": each.content, "topic": each.topic, "score": round(1 / rank, 4)}
        for rank, each in enumerate(found, 1)
    ]
    return {"agent": agent_name, "entries": entries}


def _in_wing(caller: Caller, name: str, query: str | None, n: int) -> list[_Found]:
    """To VecRecall a diary is the wing agent:NAME, so that is where an imported one is."""
    scope = f"agent:{name}"
    try:
        newest = caller.list(scope=scope, order="newest", limit=n).memories
    except (Forbidden, InvalidInput):  # out of the caller's reach, or no name for a scope
        return []
    if not (query and newest):
        return [_Found(-each.time.timestamp(), each.text, each.topic or GENERAL) for each in newest]
    hits = caller.with_memories(caller.recall(query, scope=scope, limit=min(n, _MOST_HITS)).results)
    return [
        _Found(place if hit.score >= _RELEVANT else n + place, memory.text, memory.topic or GENERAL)
        for place, (hit, memory) in enumerate(hits)
    ]


def _entries(caller: Caller, keeper: str, query: str | None) -> Iterator[DiaryEntry]:
    for offset in itertools.count(0, _PAGE):
        page = caller.read_diary(agent=keeper, query=query, limit=_PAGE, offset=offset)
        yield from page.entries
        if offset + _PAGE >= page.total:
            return


class Turn(Arguments, extra="ignore"):
    role: Word
    content: Annotated[str, BeforeValidator(chat_content)]


@tool("adds")
def mp_archive_session(
    caller: Caller,
    messages: Annotated[list[Turn], Field(max_length=100_000)],
    session_id: Label | None = None,
    wing: Wing | None = None,
    topic: Label = "session",
) -> Json:
    """Store a conversation word for word, a memory for each turn. Sent again, only its new turns are added."""
    conversation = session_id or secrets.token_hex(8)
    turns: list[MessageFields] = [
        {"id": _turn_id(place, turn), "conversation": conversation, "role": turn.role.lower(), "text": turn.content}
        for place, turn in enumerate(messages)
        if turn.content.strip()
    ]
    if not turns:
        raise InvalidInput("There is nothing to archive.", "Give `messages` that have a role and some content.")
    scope = scope_to_write(caller, wing)
    for start in range(0, len(turns), _PAGE):
        caller.add_messages(turns[start : start + _PAGE], scope=scope)
    first = next(iter(caller.list(conversation=conversation, order="oldest", limit=1, max_characters=1).memories), None)
    if first and topic_to_store(topic) not in (None, first.topic):
        caller.update(first.id, topic=topic)
    return {"archived_id": first and first.id, "chars": sum(len(turn["text"]) for turn in turns)}


def _turn_id(place: int, turn: Turn) -> str:
    """With the place alone, a later part of a session would overwrite the earlier one."""
    return f"{place}-{hashlib.sha256(f'{turn.role} {turn.content}'.encode()).hexdigest()[:8]}"
