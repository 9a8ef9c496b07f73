"""A conversation of Claude.ai's export: a list of messages, which newer exports link into a tree."""

import re
from collections.abc import Iterator

from remory.features.capture.formats.base import name_of, text_of, time_of
from remory.features.capture.formats.lines import Record
from remory.features.capture.ingest import Turn

SOURCE = "claude-ai"
MESSAGES = "chat_messages"

_ROLES = {"human": "user", "assistant": "assistant"}
_PLACEHOLDER = re.compile(
    r"```\n(?:This block is not supported on your current device yet|Viewing artifacts created [^\n]{0,200})\.\n```"
)


def conversation_id(conversation: Record) -> str | None:
    return name_of(conversation.get("uuid") or conversation.get("created_at"))


def message_ids(conversation: Record) -> list[str]:
    """Returns the ids of the messages in every branch."""
    return list(_messages(conversation))


def turns(conversation: Record, name: str) -> Iterator[Turn]:
    messages = _messages(conversation)
    time = time_of(conversation.get("created_at"))
    for id in _branch(messages):
        message = messages[id]
        time = time_of(message.get("created_at")) or time
        # The flat text also holds reasoning, so it serves only where there are no blocks.
        text = text_of(message.get("content") or message.get("text"), lambda text: _PLACEHOLDER.sub("", text))
        if text and (role := _ROLES.get(str(message.get("sender")))):
            yield Turn(name, id, role, text, time)


def _messages(conversation: Record) -> dict[str, Record]:
    listed = conversation.get(MESSAGES)
    return {
        name_of(message.get("uuid")) or str(number): message
        for number, message in enumerate(listed if isinstance(listed, list) else [])
        if isinstance(message, dict)
    }


def _branch(messages: dict[str, Record]) -> list[str]:
    """Returns the ids of the branch with the newest message, since the export does not say which was on screen."""
    ids = list(messages)
    if not any(name_of(message.get("parent_message_uuid")) in messages for message in messages.values()):
        return ids
    before = dict(zip(ids[1:], ids, strict=False))
    branch: dict[str, None] = {}
    id: str | None = max(reversed(ids), key=lambda id: time_of(messages[id].get("created_at")) or 0)
    while id is not None and id in messages and id not in branch:
        branch[id] = None
        id = name_of(messages[id].get("parent_message_uuid")) or before.get(id)
    return list(reversed(branch))
