"""Choosing and checking a chat model, and how the engine treats one that fails."""

import json
import re
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import product

import pytest

from remory.errors import ModelError
from remory.features.chat import service
from remory.features.chat.answering import answer_from
from remory.features.chat.check_cases import all_cases
from remory.features.chat.conclusions import answer_to
from remory.features.chat.describing import topic_of
from remory.features.chat.writer import Writer
from remory.language.grounding import Cited
from remory.models import network
from remory.models.base import BadAnswer, ModelUnavailable
from remory.models.listing import endpoint_info
from remory.models.local import LocalReader
from remory.operations.models import CHAT_TASKS
from remory.store.records import MemoryRecord, select
from tests.support.chat import ScriptedChat, by_task
from tests.support.engine import InProcess
from tests.support.served import wait_for

CASES = all_cases()
pytestmark = pytest.mark.usefixtures("reader")


def right_answer(prompt):
    """The listed answer, if the prompt is one of the check's."""
    fitting = [case for case in CASES if all(text in prompt for text in case.given)]
    return max(fitting, key=lambda case: len("".join(case.given))).answer if fitting else {"topic": "home"}


@pytest.fixture
def server():
    with ScriptedChat(right_answer) as running:
        yield running


def passed(engine):
    return {(part["name"], part["language"]) for part in chosen(engine)["check"]["parts"] if part["passed"]}


def chosen(engine):
    return next((each for each in engine.call("models")["models"] if each["role"] == "chat" and each["chosen"]), None)


def notices(engine):
    return {notice["code"]: notice["message"] for notice in engine.call("status")["notices"]}


def ask(chat, **arguments):
    return topic_of(chat.writer(**arguments), "I live in Oslo.")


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
        assert chosen(engine)["in_use"] and len(passed(engine)) == 2 * len(CHAT_TASKS)
        assert engine.call("status")["chat_model"] == "good"
    with InProcess(serving=True) as engine:
        assert chosen(engine)["in_use"] and len(server.requests) == len(CASES)


def test_a_model_that_fails_is_used_only_while_the_owner_insists_on_that_model(engine, chat, server):
    server.answer = lambda prompt: {"topic": "home"}
    server.use(engine, insist=False)
    engine.settle()
    assert "passed no task" in notices(engine)["chat_failed_check"] and not chat.available
    with pytest.raises(ModelUnavailable):
        ask(chat)
    engine.call("choose_chat_model", insist=True)
    assert ask(chat) == "home" and "chat_failed_check" not in notices(engine)

    batch = engine.call("change_settings", patch={"view_llm.model": "another"})["batch"]
    assert not chat.available
    engine.call("undo", batch=batch)
    assert chat.available
    engine.call("choose_chat_model", off=True)
    assert (chat.available, chosen(engine)) == (False, None)
    engine.call("choose_chat_model")
    assert (chat.available, chat.name) == (False, "scripted")


def test_a_model_is_used_for_each_task_and_language_that_it_passes(engine, chat, server):
    def answer(prompt):
        right = right_answer(prompt)
        if "4471" in prompt:  # one wrong text that gets past the one check fails the task
            return {"notes": [1], "text": "The code of the garage is 4471."}
        return right if prompt.isascii() or "topic" in right else "不知道"

    server.answer = answer
    server.use(engine, insist=False)
    engine.settle()
    assert passed(engine) == {(task, "en") for task in CHAT_TASKS if task != "answer"} | {("topic", "zh")}
    assert chat.can("rewrite") and chat.can("topic", "我住在成都") and not chat.can("rewrite", "我住在成都")
    engine.remember("我住在成都，养了一只猫")
    asked = len(server.prompts)
    engine.settle()
    with pytest.raises(ModelUnavailable, match="not passed the check for this task"):
        answer_to(chat.writer(), "Where?", [Cited("I live in Oslo.")])
    assert all("topic" in str(request["response_format"]) for request in server.requests[asked:])


def test_a_model_that_only_ever_declines_passes_nothing(engine):
    with by_task() as server:
        server.use(engine, insist=False)
        engine.settle()
    assert not passed(engine) and len(server.requests) < len(CASES) / 2


def test_the_right_answers_pass_with_the_real_reader(engine, models, monkeypatch):
    vault = engine.engine._vault
    with closing(LocalReader(next((models / "reader").glob("*.gguf")))) as real:
        monkeypatch.setattr(vault.models, "reader", real)
        marks = [(case, case.mark(Writer(vault, lambda *_, case=case: case.answer))) for case in CASES]
    assert [case.answer for case, mark in marks if mark != "right"] == []
    assert Counter((case.task, case.language) for case in CASES) == dict.fromkeys(product(CHAT_TASKS, ("en", "zh")), 6)


def test_the_check_waits_for_the_reader(engine, server, monkeypatch):
    monkeypatch.setattr("remory.vault.models.open_reader", lambda models: None)
    monkeypatch.setattr(engine.engine._vault.models, "reader", None)
    server.use(engine, insist=False)
    engine.settle()
    assert "needs the reader" in chosen(engine)["problem"] and not server.requests


def test_an_answer_cites_its_memories_and_no_private_one_is_sent(engine):
    engine.remember("The gate opens with the blue key.")
    engine.remember("The gate's code is 7731.", scope="private")
    vault = engine.engine._vault
    with vault.database.read() as connection:
        memories = select(connection, MemoryRecord, "TRUE ORDER BY n DESC")
    with by_task(answer={"notes": [1, 9], "text": "It opens with the blue key."}) as server:
        server.use(engine)
        assert answer_from(vault, "How do I get in?", memories) == ("It opens with the blue key.", memories[1:])
        server.answers["answer"] = {"notes": [1], "text": "The gate opens with key 12."}
        assert answer_from(vault, "How do I get in?", memories) is None
    assert "7731" not in str(server.requests)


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
    server.refuse, server.answer = lambda request: None, lambda prompt: {"topic": "home"}
    assert ask(chat) == "home" and "chat_failing" not in notices(engine)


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
    assert ask(chat) == "home"


def test_the_owners_prompt_is_used_at_once_and_a_faulty_one_is_reported(engine, chat, server, home):
    server.use(engine)
    (listed,) = (each for each in engine.call("prompts")["prompts"] if each["name"] == "topic")
    file = home.folder / "prompts" / "topic.md"
    assert (listed["override"], listed["placeholders"], listed["overridden"]) == (str(file), ["memory"], False)
    file.parent.mkdir()
    file.write_text("Mine: $memory")
    ask(chat)
    file.write_text("Mine")
    ask(chat)
    assert server.prompts[0] == "Mine: I live in Oslo." and server.prompts[1].startswith("Note: ")
    assert "lacks $memory" in notices(engine)["prompt"]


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


def test_the_command_line_chooses_checks_and_marks(with_models, served, remory, server):
    server.answer = lambda prompt: answer if "topic" in (answer := right_answer(prompt)) else "No."
    shown = remory.text("models", "chat", "--base-url", server.url, "--model", "good", "--api-key", input="sk-1\r\n")
    assert "passed 6/6" in shown and "good is used for topic in English; topic in Chinese" in shown
    assert server.headers[0]["Authorization"] == "Bearer sk-1"

    server.answer = lambda prompt: "No."
    result = remory.run("models", "check")
    assert result.exit_code == 1 and "passed no task" in result.stdout and "--insist" in result.stderr
    assert re.search("(?s)failed the check.*never been run with Qwen", remory.run("models", "list").output)
    server.refuse = lambda request: (200, b'{"choices": [{"finish_reason": "length"}]}')
    result = remory.run("models", "check")
    assert "cut off 0/2" in result.stdout and "answers were cut off" in result.stderr
    assert "because you insist" in remory.text("models", "chat", "--insist")

    server.refuse = lambda request: (401, b"")
    assert "view_llm.api_key" in remory.error("models", "check")["hint"]


def test_status_and_the_list_mark_a_model_that_is_not_on_this_machine(remory, server, monkeypatch):
    remory.text("models", "chat", "--base-url", server.url, "--model", "far", "--insist")
    assert "not on this machine" not in remory.run("models", "list").output + remory.text("status")
    monkeypatch.setattr(network, "_is_loopback", lambda host: False)
    assert "memories are sent to 127.0.0.1, unencrypted" in remory.run("models", "list").stderr
    assert "far (not on this machine: 127.0.0.1)" in remory.text("status")
