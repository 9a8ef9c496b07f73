"""Choosing and checking a chat model, and how the engine treats one that fails."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from remory.errors import ModelError
from remory.features.chat import service
from remory.features.chat.check import verdict
from remory.features.chat.check_cases import CASES
from remory.models import network
from remory.models.base import BadAnswer, ModelUnavailable
from remory.models.listing import endpoint_info
from tests.support.chat import ScriptedChat
from tests.support.engine import InProcess
from tests.support.served import wait_for

SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
RIGHT = {case.question.fitted(len, 10_000): case.expected for case in CASES}


@pytest.fixture
def server():
    with ScriptedChat(lambda prompt: RIGHT.get(prompt, {"city": "Oslo"})) as running:
        yield running


def chosen(engine):
    return next((each for each in engine.call("models")["models"] if each["role"] == "chat" and each["chosen"]), None)


def notices(engine):
    return {notice["code"]: notice["message"] for notice in engine.call("status")["notices"]}


def ask(chat, **arguments):
    return chat.ask("city", {"text": "I live in Oslo."}, SCHEMA, **arguments)


def test_without_a_model_nothing_can_be_asked(engine, chat):
    assert (chat.available, chat.name, chosen(engine)) == (False, None, None)
    with pytest.raises(ModelUnavailable, match="No chat model"):
        ask(chat)
    assert "models install --chat" in engine.refusal("check_chat_model").hint
    assert "models install --chat" in engine.refusal("choose_chat_model", installed=True).hint


def test_a_model_named_in_plain_settings_is_checked_once_and_then_used(server):
    with InProcess(serving=True) as engine:
        server.released.clear()
        engine.call("change_settings", patch={"view_llm.base_url": server.url, "view_llm.model": "good"})
        assert engine.call("status")["pending_jobs"] and "chat_unchecked" in notices(engine)
        assert (chosen(engine)["in_use"], chosen(engine)["activity"]["stage"]) == (False, "Checking")
        server.released.set()
        engine.settle()
        assert chosen(engine)["in_use"] and chosen(engine)["check"]["right"] == len(CASES)
        assert engine.call("status")["chat_model"] == "good"
    with InProcess(serving=True) as engine:
        assert chosen(engine)["in_use"] and len(server.requests) == len(CASES)


def test_a_model_that_fails_is_used_only_while_the_owner_insists_on_that_model(engine, chat, server):
    server.answer = lambda prompt: {"city": "Oslo"}
    server.use(engine, insist=False)
    engine.settle()
    assert "0 of 32" in notices(engine)["chat_failed_check"] and not chat.available
    with pytest.raises(ModelUnavailable):
        ask(chat)
    engine.call("choose_chat_model", insist=True)
    assert ask(chat) == {"city": "Oslo"} and "chat_failed_check" not in notices(engine)

    batch = engine.call("change_settings", patch={"view_llm.model": "another"})["batch"]
    assert not chat.available
    engine.call("undo", batch=batch)
    assert chat.available
    engine.call("choose_chat_model", off=True)
    assert (chat.available, chosen(engine)) == (False, None)
    engine.call("choose_chat_model")
    assert (chat.available, chat.name) == (False, "scripted")


def test_neither_guessing_nor_one_language_nor_three_skills_pass():
    guess = {"lasting": True, "supported": True, "relation": "different", "value": None, "quote": None}
    assert verdict([case.accepts(case.expected) for case in CASES], 1, 0).passed
    assert verdict([number % 8 > 0 for number in range(len(CASES))], 1, 0).passed
    assert not verdict([case.accepts(guess) for case in CASES], 1, 0).passed
    assert not verdict(
        [case.language == "English" or (number % 4 > 0 and number > 7) for number, case in enumerate(CASES)], 1, 0
    ).passed
    assert not verdict([number > 2 for number in range(len(CASES))], 1, 0).passed


def test_a_quote_must_come_from_the_text():
    case = next(case for case in CASES if case.skill == "quoting")
    assert not case.accepts(case.expected | {"quote": f"Her home is {case.expected['value']}"})


def test_an_outage_gives_no_verdict_and_the_check_goes_on_where_it_was(engine, server):
    server.refuse = lambda request: len(server.requests) > 5 and (500, b"")
    server.use(engine, insist=False)
    engine.settle()
    assert "status 500" in chosen(engine)["problem"] and "check" not in chosen(engine)
    server.refuse, failed = lambda request: None, len(server.requests) - 5
    engine.call("check_chat_model")
    engine.settle()
    assert chosen(engine)["check"]["passed"] and len(server.requests) == len(CASES) + failed


def test_a_failing_model_rests_and_comes_back_but_bad_answers_do_not_count(engine, chat, server, monkeypatch):
    server.use(engine)
    server.answer = lambda prompt: "No."
    for _ in range(4):
        with pytest.raises(BadAnswer):
            ask(chat)
    assert chat.available

    server.refuse = lambda request: (503, b"")
    for _ in range(2):
        with pytest.raises(ModelUnavailable, match="status 503"):
            ask(chat)
    assert not chat.available and len(server.requests) == 5 and "chat_failing" in notices(engine)

    monkeypatch.setattr(service, "_REST_SECONDS", [0.01])
    chat.end_rest()
    with pytest.raises(ModelUnavailable):
        ask(chat)
    wait_for(lambda: chat.available, "the rest to end")
    server.refuse, server.answer = lambda request: None, lambda prompt: {"city": "Oslo"}
    assert ask(chat) == {"city": "Oslo"} and "chat_failing" not in notices(engine)


def test_a_question_ends_on_stop_on_time_out_and_on_locking(engine, chat, server):
    server.use(engine)
    server.released.clear()
    stop = threading.Event()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(ask, chat, stop=stop)
        server.asked.wait()
        waiting = pool.submit(ask, chat, stop=stop)
        stop.set()
        assert "cancelled" in str(running.exception()) and "cancelled" in str(waiting.exception())

        engine.call("change_settings", patch={"view_llm.timeout_ms": 1000})
        with pytest.raises(ModelError, match="no answer in 1 seconds"):
            ask(chat)
        assert chat.available

        engine.call("change_settings", patch={"view_llm.timeout_ms": None})
        server.asked.clear()
        running = pool.submit(ask, chat)
        server.asked.wait()
        engine.call("lock")
        assert isinstance(running.exception(), ModelUnavailable)


def test_a_key_is_never_shown_and_never_follows_to_another_address(engine, chat, server):
    shown = server.use(engine, api_key="sk-secret")
    server.use(engine)
    ask(chat)
    assert server.headers[0]["Authorization"] == "Bearer sk-secret" and "sk-secret" not in json.dumps(shown)
    with ScriptedChat(server.answer) as other:
        other.use(engine)
        ask(chat)
    assert other.headers[0]["Authorization"] is None


def test_a_mistaken_choice_changes_nothing(engine, chat, server, tmp_path):
    server.use(engine)
    (text := tmp_path / "notes.gguf").write_text("notes")
    for arguments, cause in [
        ({"file": str(text)}, "not a GGUF file"),
        ({"file": str(tmp_path / "absent.gguf")}, "No such file"),
        ({"file": "model.gguf"}, "not a full path"),
        ({"base_url": server.url.removeprefix("http://")}, "not a web address"),
        ({"base_url": server.url, "api_key": "密钥"}, "cannot carry"),
        ({"base_url": server.url, "file": str(text)}, "only one"),
        ({"model": "small"}, "need `base_url`"),
    ]:
        assert cause in engine.refusal("choose_chat_model", **arguments).message
    assert "not a web address" in engine.refusal("change_settings", patch={"view_llm.base_url": "nowhere"}).message
    assert ask(chat) == {"city": "Oslo"}


def test_the_owners_prompt_is_used_at_once_and_a_faulty_one_is_reported(engine, chat, server, home):
    server.use(engine)
    (listed,) = engine.call("prompts")["prompts"]
    file = home.folder / "prompts" / "city.md"
    assert (listed["override"], listed["placeholders"], listed["overridden"]) == (str(file), ["text"], False)
    file.parent.mkdir()
    file.write_text("Mine: $text")
    ask(chat)
    file.write_text("Mine")
    ask(chat)
    assert server.prompts[0] == "Mine: I live in Oslo." and server.prompts[1].startswith("Which city")
    assert "lacks $text" in notices(engine)["prompt"]


@pytest.mark.parametrize(
    ("url", "host"),
    [
        ("http://localhost:11434", None),
        ("http://[::1]:8080/v1", None),
        ("https://me:secret@chat.invalid/v1?key=secret", "chat.invalid"),
        ("http://localhost.invalid", "localhost.invalid"),
    ],
)
def test_an_endpoint_elsewhere_is_marked(url, host):
    described = endpoint_info("chat", url, "small")
    assert described.remote_host == host and "secret" not in described.model_dump_json()


def test_the_command_line_chooses_checks_and_marks(served, remory, server):
    shown = remory.text("models", "chat", "--base-url", server.url, "--model", "good", "--api-key", input="sk-1\r\n")
    assert "32/32" in shown and "good is good enough" in shown
    assert server.headers[0]["Authorization"] == "Bearer sk-1"

    server.answer = lambda prompt: "No."
    result = remory.run("models", "check")
    assert result.exit_code == 1 and "not good enough" in result.stdout and "--insist" in result.stderr
    assert "failed the check, 0/32" in remory.text("models", "list")
    assert "because you insist" in remory.text("models", "chat", "--insist")

    server.refuse = lambda request: (401, b"")
    assert "view_llm.api_key" in remory.error("models", "check")["hint"]


def test_status_and_the_list_mark_a_model_that_is_not_on_this_machine(remory, server, monkeypatch):
    remory.text("models", "chat", "--base-url", server.url, "--model", "far", "--insist")
    assert "not on this machine" not in remory.run("models", "list").output + remory.text("status")
    monkeypatch.setattr(network, "_is_loopback", lambda host: False)
    assert "memories are sent to 127.0.0.1, unencrypted" in remory.run("models", "list").stderr
    assert "far (not on this machine: 127.0.0.1)" in remory.text("status")
