"""The requests and replies of the chat APIs: OpenAI's Chat Completions and Responses, and Anthropic's Messages."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from remory.models.base import CutOff

Body = dict[str, Any]


@dataclass(frozen=True)
class Exchange:
    """One request, before it is put in a provider's form."""

    system: str
    turns: list[str]
    schema: Body
    max_tokens: int

    @property
    def messages(self) -> list[Body]:
        return [{"role": ("user", "assistant")[place % 2], "content": turn} for place, turn in enumerate(self.turns)]


@dataclass(frozen=True)
class Fallback:
    """A change to the request, applied when a server's refusal mentions one of `words`."""

    words: tuple[str, ...]
    apply: Callable[[Body], object]


@dataclass(frozen=True)
class ChatProtocol:
    """How to ask one provider's API, and to read its reply."""

    route: str
    headers: Callable[[str, str], dict[str, str]]
    """From the key and the API version."""
    request: Callable[[Exchange], Body]
    read: Callable[[Body], str]
    no_thinking: Body
    """What asks a model not to think first. Some refuse it, and some ignore it."""
    fallbacks: tuple[Fallback, ...]


def _bearer(key: str, version: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}" if key else "", "api-version": version}


def _completion_request(exchange: Exchange) -> Body:
    return {
        "messages": [{"role": "system", "content": exchange.system}, *exchange.messages],
        "max_tokens": exchange.max_tokens,
        "response_format": {"type": "json_schema", "json_schema": {"name": "answer", "schema": exchange.schema}},
    }


def _read_completion(reply: Body) -> str:
    choice = reply["choices"][0]
    if choice.get("finish_reason") == "length":
        raise CutOff
    message = choice["message"]
    # LM Studio applies the schema to a model's thoughts, so the answer comes as those.
    content = message.get("content") or message.get("reasoning_content") or message.get("reasoning") or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def _response_request(exchange: Exchange) -> Body:
    return {
        "instructions": exchange.system,
        "input": exchange.messages,
        "max_output_tokens": exchange.max_tokens,
        "text": {"format": {"type": "json_schema", "name": "answer", "schema": exchange.schema, "strict": False}},
        "store": False,  # or the provider keeps the conversation
    }


def _read_response(reply: Body) -> str:
    if reply.get("status") == "incomplete":
        raise CutOff
    parts = [part for item in reply["output"] if item["type"] == "message" for part in item["content"]]
    return "".join(part["text"] for part in parts if part["type"] == "output_text")


def _message_request(exchange: Exchange) -> Body:
    return {
        "system": exchange.system,
        "messages": exchange.messages,
        "max_tokens": exchange.max_tokens,
        "tools": [{"name": "answer", "description": "Give the answer.", "input_schema": exchange.schema}],
        "tool_choice": {"type": "tool", "name": "answer"},
    }


def _read_message(reply: Body) -> str:
    if reply.get("stop_reason") == "max_tokens":
        raise CutOff
    calls = [json.dumps(block["input"]) for block in reply["content"] if block["type"] == "tool_use"]
    return calls[0] if calls else "".join(block["text"] for block in reply["content"] if block["type"] == "text")


_FORMAT_WORDS = ("format", "schema", "grammar")
_NO_TEMPERATURE = Fallback(("temperature",), lambda body: body.pop("temperature"))


PROTOCOLS = {
    "openai_compatible": ChatProtocol(
        "/chat/completions",
        _bearer,
        _completion_request,
        _read_completion,
        {"reasoning_effort": "none"},
        (
            _NO_TEMPERATURE,
            Fallback(
                ("max_completion_tokens",), lambda body: body.update(max_completion_tokens=body.pop("max_tokens"))
            ),
            Fallback(_FORMAT_WORDS, lambda body: body.update(response_format={"type": "json_object"})),
            Fallback(_FORMAT_WORDS, lambda body: body.pop("response_format")),
        ),
    ),
    "openai_responses": ChatProtocol(
        "/responses",
        _bearer,
        _response_request,
        _read_response,
        {"reasoning": {"effort": "none"}},
        (_NO_TEMPERATURE, Fallback(_FORMAT_WORDS, lambda body: body.pop("text"))),
    ),
    "anthropic": ChatProtocol(
        "/messages",
        lambda key, version: {"x-api-key": key, "anthropic-version": version or "2023-06-01"},
        _message_request,
        _read_message,
        {"thinking": {"type": "disabled"}},
        (_NO_TEMPERATURE, Fallback(("tool_choice",), lambda body: body.pop("tool_choice"))),
    ),
}
