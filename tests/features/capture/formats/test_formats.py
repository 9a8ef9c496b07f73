import pytest

from remory.features.recall.context_block import CLOSING, OPENING
from tests.features.capture.formats.support import (
    GEMINI_HEADER,
    PI_HEADER,
    claude,
    codex,
    codex_header,
    codex_rollback,
    gemini,
    lines,
    messages,
    pi,
    read,
    said,
)

OPENCLAW = "agents/main/sessions/s.jsonl"
EVERY_FORMAT = {
    "claude-code": lambda text: (lines(claude("a", text)),),
    "codex": lambda text: (lines(codex_header(), codex(text)),),
    "gemini": lambda text: (lines(GEMINI_HEADER, gemini("a", text)),),
    "openclaw": lambda text: (lines(PI_HEADER, pi("a", None, text)), OPENCLAW),
    "pi": lambda text: (lines(PI_HEADER, pi("a", None, text)),),
}


@pytest.mark.parametrize(
    "text",
    [
        "User: I moved to Leeds",
        "[urgent] /etc/hosts needs <b>one</b> more line",
        "/etc/hosts is wrong",
        "Strip `<remory-context>` up to `</remory-context>`, and a lone <system-reminder> too",
    ],
)
def test_what_the_person_typed_is_kept(engine, text):
    for transcript in EVERY_FORMAT.values():
        read(engine, *transcript(text))
    assert {memory["source"]: memory["text"] for memory in messages(engine)} == dict.fromkeys(EVERY_FORMAT, text)


def test_recalled_private_and_secret_text_stays_out(engine):
    text = f"{OPENING}- zebra\n{CLOSING}\nUse postgres://ann:hunter2zebra@db/x<private>zebra</private>"
    for transcript in EVERY_FORMAT.values():
        read(engine, *transcript(text))
    engine.say("c", text)
    assert len(messages(engine)) == 6
    assert "zebra" not in engine.everything_stored()


def test_recalled_context_that_comes_back_ten_times_changes_nothing(engine):
    id = engine.remember("I prefer tabs", kind="preference")
    before = engine.call("get", id=id)
    for number in range(10):
        block = engine.call("context", query="tabs")["text"]
        hook = {"type": "hook_additional_context", "content": [block]}
        echoes = lines(
            claude(f"a{number}", None, type="attachment", attachment=hook),
            claude(f"b{number}", [{"type": "tool_result", "content": "I prefer tabs"}]),
            claude(f"c{number}", block),
            claude(f"d{number}", block, "assistant"),
        )
        assert read(engine, echoes).added == 0
    assert engine.call("list")["memories"] == [before]


def test_equal_missing_and_slightly_earlier_times_keep_the_order(engine):
    stamps = ["2026-01-01T10:00:00Z", "2026-01-01T10:00:00Z", None, "2026-01-01T09:59:58Z", "soon"]
    read(engine, lines(codex_header(), *(codex(str(n), timestamp=stamp) for n, stamp in enumerate(stamps))))
    assert said(engine) == list("01234")


def test_codex_counts_a_prompt_without_text_in_a_rollback(engine):
    turns = codex("kept"), codex(""), codex("about the image", "agent_message"), codex("more")
    read(engine, lines(codex_header(), *turns, codex_rollback(2)))
    assert said(engine) == ["kept"]


def test_gemini_keeps_a_replaced_message_in_its_place(engine):
    first = lines(
        GEMINI_HEADER,
        gemini("a", "draft", "gemini", timestamp="2026-01-01T10:00:00Z"),
        gemini("b", "next", timestamp="2026-01-01T10:01:00Z"),
    )
    read(engine, first)
    whole = first + lines(gemini("a", "final", "gemini", timestamp="2026-01-01T10:02:00Z"))
    assert [read(engine, whole).updated for _ in range(2)] == [1, 0]
    assert said(engine) == ["final", "next"]


def test_gemini_compression_takes_nothing_back_but_setting_the_messages_does(engine):
    summary = {"$set": {"messages": [gemini("z", "<state_snapshot>summary</state_snapshot>")]}}
    content = lines(GEMINI_HEADER, gemini("a", "one"), summary)
    read(engine, content)
    assert said(engine) == ["one"]
    read(engine, content + lines({"$set": {"messages": [gemini("b", "two")]}}))
    assert said(engine) == ["two"]


def test_in_a_group_chat_the_writer_is_a_participant(engine):
    text = (
        'Conversation info (untrusted metadata):\n```json\n{"is_group_chat": true}\n```\n\n'
        'Sender (untrusted metadata):\n```json\n{"name": "Tomas"}\n```\n\nI am allergic to nuts'
    )
    read(engine, lines(PI_HEADER, pi("a", None, text)), OPENCLAW)
    (memory,) = messages(engine)
    assert (memory["role"], memory["speaker"], memory["text"]) == ("participant", "Tomas", "I am allergic to nuts")


def test_a_mirror_is_kept_when_it_is_the_only_reply(engine):
    turns = pi("a", None, "Hi"), pi("b", "a", "Hello", "assistant", model="delivery-mirror")
    read(engine, lines(PI_HEADER, *turns, pi("c", "b", "NO_REPLY", "assistant")), OPENCLAW)
    assert said(engine) == ["Hi", "Hello"]


def test_a_deleted_openclaw_session_is_not_read(engine):
    assert read(engine, lines(PI_HEADER, pi("a", None, "Hi")), f"{OPENCLAW}.deleted.2026-01-01").skipped
    assert said(engine) == []
