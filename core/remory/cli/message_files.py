"""Reading conversation turns from JSON or JSON Lines, and packing them into requests that fit the limits."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from remory.base.clock import to_datetime
from remory.base.limits import MAX_REQUEST_BYTES
from remory.base.unicode import well_formed
from remory.errors import InvalidInput, RemoryError
from remory.features.capture.formats.base import chat_content, time_of
from remory.operations.memories import AddMessages, Message
from remory.phrase import Phrase

_MAX_MESSAGES = 1000
_ROOM_FOR_OTHER_ARGUMENTS = 1 << 16
_SHAPE = 'A message is {"id", "conversation", "role", "text"}, with "speaker" and "time" if known. Nothing was stored.'
_FORMATS = 'Give a JSON list of messages, {"messages": [...]}, or one message a line. Nothing was stored.'
_TWO_RECORDS = re.compile(r"\s*\{[^\n]*[^\[\s][ \t]*\n\s*\{")


@dataclass(frozen=True)
class MessageFile:
    messages: list[Message]
    arguments: dict[str, Any] = field(default_factory=dict)
    """`source` and `scope`, where the file is a whole request."""


def parse_messages(text: str) -> MessageFile:
    """Parses and checks all messages before any is sent, so that a broken file changes nothing."""
    if not text.strip():
        raise InvalidInput("The input is empty.", _FORMATS)
    text = text.replace("\r\n", "\n").replace("\r", "\n")  # JSON escapes those that are inside a string
    try:
        document = _loads(text, first_line=1)
    except InvalidInput:
        if not _TWO_RECORDS.match(text):
            raise
        # Only at \n: splitlines would also break at a U+2028 inside a message.
        lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
        records = [(f"Line {number}", _loads(line, first_line=number)) for number, line in lines]
        return MessageFile(_messages(records))
    if isinstance(document, list):
        return MessageFile(_listed(document))
    if not isinstance(document, dict) or not isinstance(document.get("messages", []), list):
        raise InvalidInput("The input holds no list of messages.", _FORMATS)
    if "messages" not in document:
        return MessageFile(_messages([("Line 1", document)]))
    messages = _listed(document.pop("messages"))
    # In any other kind of file, a key named `source` need not mean what it means here.
    return MessageFile(messages, document if document.keys() <= AddMessages.model_fields.keys() else {})


def in_batches(messages: list[Message]) -> Iterator[list[Message]]:
    batch: list[Message] = []
    size = _ROOM_FOR_OTHER_ARGUMENTS
    for message in messages:
        needed = len(message.model_dump_json().encode()) + len(",")
        if len(batch) == _MAX_MESSAGES or size + needed > MAX_REQUEST_BYTES:
            yield batch
            batch, size = [], _ROOM_FOR_OTHER_ARGUMENTS
        batch.append(message)
        size += needed
    yield batch


def _loads(text: str, *, first_line: int) -> object:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"Line {first_line + error.lineno - 1}, column {error.colno}"
        raise InvalidInput("{place}: this is not valid JSON ({msg}).", _FORMATS, place=place, msg=error.msg) from None
    except (ValueError, RecursionError):
        raise InvalidInput(
            "From line {first_line}: a number is too long, or nesting too deep.", _FORMATS, first_line=first_line
        ) from None


def _listed(items: list[object]) -> list[Message]:
    if not items:
        raise InvalidInput("The list of messages is empty.", _FORMATS)
    return _messages([(f"Message {index + 1} (index {index})", item) for index, item in enumerate(items)])


def _messages(placed: list[tuple[str, object]]) -> list[Message]:
    turns = [(place, item) for place, item in placed if isinstance(item, dict)]
    names = {name for _, turn in turns for name in turn}
    is_chat = len(turns) == len(placed) and "content" in names and names.isdisjoint({"text", "conversation"})
    return _from_chat(turns) if is_chat else [_message(item, place) for place, item in placed]


def _from_chat(turns: list[tuple[str, dict[str, Any]]]) -> list[Message]:
    """Converts a chat API's list of roles and contents. Its digest is its id, so a second run adds nothing."""
    said = [{"role": turn.get("role"), "content": chat_content(turn.get("content"))} for _, turn in turns]
    conversation = hashlib.sha256(json.dumps(said, sort_keys=True).encode()).hexdigest()[:16]
    messages = []
    for number, ((place, turn), words) in enumerate(zip(turns, said, strict=True), 1):
        if turn.keys().isdisjoint({"content", "tool_calls"}):
            raise InvalidInput("{place}: it has no `content`, as the others have.", "Nothing was stored.", place=place)
        if isinstance(text := words["content"], str) and not text.strip():
            continue  # it only called a tool
        stamp = turn.get("timestamp") or turn.get("time")
        time = stamp if (micros := time_of(stamp)) is None else to_datetime(micros)
        # "Assistant" would pass for a person, whose words are evidence.
        role = words["role"].lower() if isinstance(words["role"], str) else words["role"]
        fields = {"id": number, "conversation": conversation, "role": role, "text": text}
        messages.append(_message(fields | {"speaker": turn.get("name") or turn.get("speaker"), "time": time}, place))
    if not messages:
        raise InvalidInput("None of the messages has any text.", _FORMATS)
    return messages


def _message(item: object, place: str) -> Message:
    if not isinstance(item, dict):
        raise InvalidInput("{place}: it must be a JSON object.", _SHAPE, place=place)
    fields = {well_formed(name): _well_formed(name, value) for name, value in item.items()}
    try:
        return AddMessages.parse({"messages": [fields]}).messages[0]
    except RemoryError as error:
        problem = error.message.replace("messages[0].", "").replace("an argument", "a field of a message")
        hint = _SHAPE if isinstance(error, InvalidInput) else f"{error.hint} Nothing was stored."
        raise type(error)(Phrase("{place}: {problem}", place=place, problem=problem), hint) from None


def _well_formed(name: str, value: object) -> object:
    if name in ("id", "conversation") and type(value) is int:
        return str(value)
    return well_formed(value) if isinstance(value, str) else value
