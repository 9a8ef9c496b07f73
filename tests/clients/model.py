"""A scripted model on loopback that speaks Anthropic's, OpenAI's and Google's streaming APIs."""

import json
import threading
import uuid
from dataclasses import dataclass, field
from itertools import takewhile

from tests.support.models import LoopbackServer, QuietHandler

SUMMARY = "<state_snapshot>The scripted summary.</state_snapshot>"
"""The reply to a request with no cue, as for a title or a compaction. Gemini CLI asks for these tags."""


@dataclass
class Reply:
    cue: str
    text: str = ""
    tool: str = ""
    arguments: dict = field(default_factory=dict)
    namespace: str = ""
    released: threading.Event = field(default_factory=threading.Event)
    request: dict | None = None
    """The request that it answered."""


class ScriptedModel(LoopbackServer):
    def __init__(self):
        super().__init__(_Handler)
        self.replies = []
        self.requests = []
        self._lock = threading.Lock()

    def on(self, cue, text="", *, held=False, **call):
        """Scripts one reply, to the next request that offers tools and has `cue` after the model's last turn.

        A reply that is `held` waits for `released.set()`, which leaves time to type meanwhile.
        """
        reply = Reply(cue, text, **call)
        if not held:
            reply.released.set()
        self.replies.append(reply)
        return reply

    def answer(self, request):
        turns = request.get("messages") or request.get("input") or request.get("contents") or []
        news = text_of(list(takewhile(lambda turn: not _is_models(turn), reversed(turns))))
        with self._lock:
            self.requests.append(request)
            waiting = (reply for reply in self.replies if reply.request is None and reply.cue in news)
            if not tools_of(request) or not (reply := next(waiting, None)):
                return Reply("", SUMMARY)
            reply.request = request
        reply.released.wait(120)
        return reply


def text_of(value):
    """Every string in a JSON value, one to a line."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return "\n".join(text_of(each) for each in value)
    return value if isinstance(value, str) else ""


def tools_of(request):
    """The names of the tools that a request offers, each after its namespace if it has one."""

    def names(tools, prefix=""):
        for tool in tools:
            if inner := tool.get("functionDeclarations") or tool.get("tools"):
                yield from names(inner, tool.get("name", ""))
            else:
                yield prefix + tool.get("name", "")

    return list(names(request.get("tools") or []))


def _is_models(turn):
    return turn.get("role") in ("assistant", "model") or turn.get("type") == "function_call"


def _new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:24]}"


def _anthropic(reply, request):
    usage = {"input_tokens": 100, "output_tokens": 10}
    message = {"id": _new_id("msg"), "type": "message", "role": "assistant", "model": request["model"], "content": []}
    yield {"type": "message_start", "message": message | {"usage": usage}}
    blocks = []
    if reply.text:
        blocks.append(({"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text}))
    if reply.tool:
        call = {"type": "tool_use", "id": _new_id("toolu"), "name": reply.tool, "input": {}}
        blocks.append((call, {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}))
    for index, (block, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if reply.tool else "end_turn"}, "usage": usage}
    yield {"type": "message_stop"}


def _openai(reply, request):
    response = {"id": _new_id("resp")}
    yield {"type": "response.created", "response": response}
    if reply.text:
        content = [{"type": "output_text", "text": reply.text}]
        item = {"type": "message", "id": _new_id("msg"), "role": "assistant", "content": content}
        yield {"type": "response.output_item.done", "item": item}
    if reply.tool:
        item = {"type": "function_call", "call_id": _new_id("call"), "name": reply.tool}
        item |= {"arguments": json.dumps(reply.arguments), "namespace": reply.namespace or None}
        yield {"type": "response.output_item.done", "item": item}
    usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
    yield {"type": "response.completed", "response": response | {"usage": usage}}


def _google(reply, request):
    parts = [{"text": reply.text}] if reply.text else []
    if reply.tool:
        parts.append({"functionCall": {"name": reply.tool, "args": reply.arguments}})
    tokens = len(text_of(request)) // 4  # Gemini CLI undoes a compression that does not lower this
    yield {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": tokens, "candidatesTokenCount": 10, "totalTokenCount": tokens + 10},
    }


class _Handler(QuietHandler):
    server: ScriptedModel

    def do_GET(self):
        self.reply(404)

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        match self.path.partition("?")[0].replace(":", "/").rpartition("/")[2]:
            case "messages":
                self._stream(_anthropic, request)
            case "responses":
                self._stream(_openai, request)
            case "streamGenerateContent":
                self._stream(_google, request)
            case "generateContent":
                self._send(*_google(self.server.answer(request), request))
            case "count_tokens" | "countTokens":
                self._send({"input_tokens": 100, "totalTokens": 100})
            case _:
                self.reply(404)

    def _send(self, body):
        self.reply(200, json.dumps(body).encode(), {"Content-Type": "application/json"})

    def _stream(self, events, request):
        body = "".join(
            (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"
            for event in events(self.server.answer(request), request)
        )
        self.reply(200, body.encode(), {"Content-Type": "text/event-stream"})
