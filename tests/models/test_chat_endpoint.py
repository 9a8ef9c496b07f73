"""The three protocols, and what a request may and may not reach."""

import contextlib
import json
import socket

import pytest

from remory.errors import ModelError
from remory.models.base import BadAnswer, CutOff, ModelUnavailable
from remory.models.chat_endpoint import EndpointChat
from remory.models.prompt import Question
from tests.support.chat import ScriptedChat

SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}


@pytest.fixture
def server():
    with ScriptedChat(lambda prompt: {"city": "杭州"}) as running:
        yield running


def endpoint(url, provider="openai_compatible"):
    return EndpointChat(url, "small", provider=provider, api_key="sk-key", api_version="", context_tokens=4096)


def ask(model, text="a secret", schema=SCHEMA, check_in=lambda: None):
    return json.loads(model.answer(Question("Where? $text", {"text": text}, schema, 99), check_in))


@pytest.mark.parametrize(
    ("provider", "header", "schema_in", "expected"),
    [
        ("openai_compatible", ("Authorization", "Bearer sk-key"), "response_format", {"max_tokens": 99}),
        ("openai_responses", ("Authorization", "Bearer sk-key"), "text", {"max_output_tokens": 99, "store": False}),
        ("anthropic", ("x-api-key", "sk-key"), "tools", {"max_tokens": 99}),
    ],
)
def test_each_protocol_carries_key_model_schema_and_limit(server, provider, header, schema_in, expected):
    assert ask(endpoint(server.url, provider)) == {"city": "杭州"}
    (request,), (headers,) = server.requests, server.headers
    assert server.prompts == ["Where? a secret"] and headers[header[0]] == header[1]
    assert request.items() >= (expected | {"model": "small"}).items()
    assert json.dumps(SCHEMA) in json.dumps(request[schema_in])
    assert (headers["anthropic-version"] is not None) == (provider == "anthropic")


@pytest.mark.parametrize(
    ("provider", "switch", "cut"),
    [
        ("openai_compatible", {"reasoning_effort": "none"}, {"choices": [{"finish_reason": "length"}]}),
        ("openai_responses", {"reasoning": {"effort": "none"}}, {"status": "incomplete"}),
        ("anthropic", {"thinking": {"type": "disabled"}}, {"stop_reason": "max_tokens"}),
    ],
)
@pytest.mark.parametrize(("manner", "requests"), [("obeys", 2), ("ignores", 3), ("refuses", 4)])
def test_a_thinking_model_is_told_not_to_or_given_room(server, provider, switch, cut, manner, requests):
    def think(request):
        is_told = request.items() >= switch.items()
        if is_told and manner == "refuses":
            return 400, b"Unsupported value for this model."
        has_room = request.get("max_tokens", request.get("max_output_tokens")) > 2000
        return None if has_room or (is_told and manner == "obeys") else (200, json.dumps(cut).encode())

    server.refuse, model = think, endpoint(server.url, provider)
    assert ask(model) == ask(model) == {"city": "杭州"}
    assert len(server.requests) == requests


def test_an_answer_that_comes_as_thoughts_is_read(server):
    message = {"content": "", "reasoning_content": '{"city": "Oslo"}'}
    server.refuse = lambda request: (200, json.dumps({"choices": [{"message": message}]}).encode())
    assert ask(endpoint(server.url)) == {"city": "Oslo"}


def test_a_list_is_asked_for_inside_an_object(server):
    server.answer = lambda prompt: {"answer": ["杭州"]}
    assert ask(endpoint(server.url, "anthropic"), schema={"type": "array"}) == ["杭州"]
    assert server.requests[0]["tools"][0]["input_schema"]["type"] == "object"


def test_what_a_server_refuses_is_left_out_from_then_on(server):
    def refuse(request):
        complaints = {"max_tokens": b"use max_completion_tokens", "temperature": b"temperature is fixed"}
        if request["response_format"]["type"] == "json_schema":
            return 400, b"This response_format type is unavailable"
        return next(((400, complaint) for key, complaint in complaints.items() if key in request), None)

    server.refuse, model = refuse, endpoint(server.url)
    assert ask(model) == ask(model) == {"city": "杭州"}
    assert len(server.requests) == 5 and server.requests[-1]["max_completion_tokens"] == 99


def test_material_is_cut_further_for_a_server_with_less_room(server):
    server.refuse = lambda request: len(server.prompts[-1]) > 1500 and (400, b"exceeds the context size")
    assert ask(endpoint(server.url), "记" * 6000) == {"city": "杭州"}
    assert 3500 < len(server.prompts[0]) < 4096 and 500 < len(server.prompts[-1]) <= 1500


@pytest.mark.parametrize(
    ("reply", "family", "words"),
    [
        ((401, b"a secret"), ModelUnavailable, "view_llm.api_key"),
        ((429, b"a secret"), ModelUnavailable, "busy"),
        ((500, b"a secret"), ModelError, "status 500"),
        ((400, b"a secret temperature format"), ModelError, "status 400"),
        ((200, b"<html>a secret"), ModelUnavailable, "did not answer as a chat model"),
        ((200, b'{"choices": [{"finish_reason": "length"}]}'), CutOff, "cut off"),
        ((200, b" " * (5 << 20)), BadAnswer, "far too long"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_names_its_cause_and_neither_text_nor_password(server, reply, family, words):
    server.refuse = lambda request: reply
    with pytest.raises(ModelError, match=words) as raised:
        ask(endpoint(server.url.replace("//", "//me:secret@")))
    assert type(raised.value) is family and "secret" not in str(raised.value)


def test_a_redirect_is_not_followed(server):
    with ScriptedChat(lambda prompt: {"city": "elsewhere"}) as elsewhere:
        server.refuse = lambda request: (307, b"", {"Location": f"{elsewhere.url}/v1/chat/completions"})
        with pytest.raises(ModelUnavailable, match="follows no redirect"):
            ask(endpoint(server.url))
    assert not elsewhere.requests


@pytest.mark.parametrize("remote_host", [None, "in-the-next-room"])
def test_plain_http_never_goes_through_a_proxy(server, monkeypatch, remote_host):
    with ScriptedChat(lambda prompt: {"city": "proxy"}) as proxy:
        for name in ("http_proxy", "all_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        model = endpoint(server.url)
        model.remote_host = remote_host
        assert ask(model) == {"city": "杭州"}
    assert not proxy.requests


def test_cancelling_drops_the_connection():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        accepted = []

        def check_in():
            if accepted:
                raise ModelError("Enough.")
            with contextlib.suppress(BlockingIOError):
                accepted.append(listener.accept()[0])

        with pytest.raises(ModelError, match="Enough"):
            ask(endpoint(f"http://127.0.0.1:{listener.getsockname()[1]}"), check_in=check_in)
    with accepted[0] as connection:
        connection.settimeout(30)
        while connection.recv(1 << 16):  # times out if the other end is still open
            pass
