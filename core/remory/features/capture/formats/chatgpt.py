"""A conversation of ChatGPT's export: a tree of messages, of which one branch was last on screen."""

import re
from collections.abc import Iterator

from remory.features.capture.formats.base import name_of, object_in, text_of, time_of
from remory.features.capture.formats.lines import Record
from remory.features.capture.ingest import Turn

SOURCE = "chatgpt"
MESSAGES = "mapping"

_MARKER = re.compile("\ue200([^\ue200\ue201]{0,5000})\ue201|[\ue203\ue204\ue206]|【\\d+(?::\\d+)?†[^【】]{0,200}】")
_ENTITY = re.compile('entity\ue202\\[\\s*"[^"]*"\\s*,\\s*"([^"]*)"')


def conversation_id(conversation: Record) -> str | None:
    id = conversation.get("conversation_id") or conversation.get("id") or time_of(conversation.get("create_time"))
    return name_of(id)


def message_ids(conversation: Record) -> list[str]:
    """Returns the ids of the messages in every branch."""
    return [id for key in object_in(conversation, MESSAGES) if (id := name_of(key))]


def turns(conversation: Record, name: str) -> Iterator[Turn]:
    nodes = {key: node for key, node in object_in(conversation, MESSAGES).items() if isinstance(node, dict)}
    time = time_of(conversation.get("create_time"))
    for key in _branch(nodes, conversation.get("current_node")):
        message = object_in(nodes[key], "message")
        role, content = object_in(message, "author").get("role"), object_in(message, "content")
        time = time_of(message.get("create_time")) or time
        if (
            role in ("user", "assistant")
            and message.get("recipient") in ("all", None)
            and content.get("content_type") in ("text", "multimodal_text")
            and not object_in(message, "metadata").get("is_visually_hidden_from_conversation")
            and (text := _text(content.get("parts")))
            and (id := name_of(key))
        ):
            yield Turn(name, id, role, text, time)


def _branch(nodes: dict[str, Record], last: object) -> list[str]:
    """Returns the keys from the root to `last`, or to the newest node if `last` is unknown."""
    if not (isinstance(last, str) and last in nodes):
        times = {key: time_of(object_in(node, "message").get("create_time")) or 0 for key, node in nodes.items()}
        last = max(reversed(times), key=times.__getitem__, default=None)
    branch: dict[str, None] = {}
    while isinstance(last, str) and last in nodes and last not in branch:
        branch[last] = None
        last = nodes[last].get("parent")
    return list(reversed(branch))


def _text(parts: object) -> str:
    said = [
        part.get("text") if isinstance(part, dict) else part
        for part in (parts if isinstance(parts, list) else [parts])
        if not isinstance(part, dict) or part.get("content_type") == "audio_transcription"
    ]
    return text_of(said, lambda text: text if text.isascii() else _MARKER.sub(_shown_for, text))


def _shown_for(marker: re.Match[str]) -> str:
    """Returns what replaces a marker: the name of a person or place, and nothing for a citation."""
    entity = _ENTITY.match(marker[1] or "")
    return entity[1] if entity else ""
