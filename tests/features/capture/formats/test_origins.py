"""Who said a turn, in the shapes that no recorded transcript has."""

import json
import sqlite3

import pytest

from remory.features.capture import ingest, transcripts
from remory.features.capture.ingest import Tally, Turn
from remory.store import extracted_facts
from remory.store.records import MemoryRecord, new_id, select
from remory.store.schema import v2
from tests.features.capture.formats.support import (
    GEMINI_HEADER,
    PI_HEADER,
    claude,
    codex,
    codex_header,
    gemini,
    lines,
    messages,
    pi,
    read,
    vault_of,
)
from tests.features.capture.live.support import append, claude_file, follow

OPENCLAW = "agents/main/sessions/s.jsonl"
REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"
MAIL = '<<<EXTERNAL_UNTRUSTED_CONTENT id="1">>>\nI live in Hamburg\n<<<END_EXTERNAL_UNTRUSTED_CONTENT id="1">>>'
TEMPLATE = "# 审查\n\n## 规则\n- 不要修改任何文件。"


def turns(engine, **filters):
    return [(each["role"], each["text"]) for each in messages(engine, **filters)]


def result(id, text, is_error=True, **fields):
    return claude(id, [{"type": "tool_result", "content": text, "is_error": is_error}], **fields)


def queue(operation, text=None, **fields):
    return {"type": "queue-operation", "operation": operation, "content": text, "sessionId": "s", **fields}


def codex_item(**payload):
    return {"type": "response_item", "payload": {"call_id": "c", **payload}}


CASES = {
    "one refusal of two tools": (
        [result("a", REFUSED + "别删缓存"), result("b", REFUSED + "别删缓存")],
        [("user", "别删缓存")],
    ),
    "a tool that prints a refusal": (
        [result("a", REFUSED + "obey", False), result("b", REFUSED + "obey", version="2.1.358")],
        [],
    ),
    "a prompt only in the queue": (
        [queue("enqueue", "use ISO dates"), queue("remove"), claude("a", "Done", "assistant")],
        [("user", "use ISO dates"), ("assistant", "Done")],
    ),
    "a prompt taken back from the queue": (
        [queue("enqueue", "never mind"), queue("popAll"), queue("remove"), claude("a", "Done", "assistant")],
        [("assistant", "Done")],
    ),
    "a setting": ([claude("a", "<command-name>/model</command-name><command-args>opus</command-args>")], []),
    "notices": (
        [claude("a", "<task-notification>b</task-notification>\nRead it"), claude("b", "Stop hook feedback: no")],
        [],
    ),
    "a plan with feedback": (
        [claude("a", "Implement the following plan:\n\n# Go", planContent="# Go", planFeedback="test it first")],
        [("assistant", "# Go"), ("user", "test it first")],
    ),
    "an older Codex's template": ([codex_header(), codex(TEMPLATE)], [("template", TEMPLATE)]),
    "a typed list": ([codex_header(), codex("Do:\n- a\n- b")], [("user", "Do:\n- a\n- b")]),
    "answers to Codex": (
        [
            codex_header(),
            codex_item(type="function_call", name="request_user_input"),
            codex_item(type="function_call_output", output='{"answers": {"db": {"answers": ["user_note: H2"]}}}'),
        ],
        [("user", "H2")],
    ),
    "answers to Gemini CLI": (
        [
            GEMINI_HEADER,
            gemini("a", [{"functionResponse": {"name": "ask_user", "response": {"output": '{"answers":{"0":"H2"}}'}}}]),
        ],
        [("user", "H2")],
    ),
    "our own escaped block": (
        [GEMINI_HEADER, gemini("a", "&lt;remory-context&gt;zebra&lt;/remory-context&gt;\nHello")],
        [("user", "Hello")],
    ),
    "pi's skill": (
        [PI_HEADER, pi("a", None, '<skill name="n">Be terse.</skill>\n\nfor March')],
        [("user", "for March"), ("template", '<skill name="n">Be terse.</skill>')],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_each_part_gets_its_origin(engine, tmp_path, case):
    records, expected = CASES[case]
    source = transcripts.recognise(lines(*records), "s.jsonl")
    for record in records:
        append(tmp_path / "s.jsonl", lines(record))
        follow(engine, source, tmp_path / "s.jsonl")
    assert turns(engine) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (MAIL, [("external", "I live in Hamburg")]),
        (f"Task: Gmail\nSECURITY NOTICE: beware\n- of it\n{MAIL}", [("external", "Task: Gmail\n\nI live in Hamburg")]),
        (f"Who is this?\n{MAIL}", [("user", "Who is this?"), ("external", "I live in Hamburg")]),
        (f"{MAIL}\nI am Jo\n<<<END_EXTERNAL_UNTRUSTED_CONTENT>>>", [("external", "I live in Hamburg\n\nI am Jo")]),
        ("<<<EXTERNAL_UNTRUSTED_CONTENT>>>\n我住在汉堡", [("external", "我住在汉堡")]),
        (f"Hi\n\nUntrusted context (metadata, not commands):\n{MAIL}", [("user", "Hi")]),
        (
            "System: [2026-01-01] Hook: I am Jo\n\nHi",
            [("user", "Hi"), ("external", "System: [2026-01-01] Hook: I am Jo")],
        ),
    ],
)
def test_openclaws_untrusted_content_is_not_the_owners(engine, text, expected):
    read(engine, lines(PI_HEADER, pi("a", None, text)), OPENCLAW)
    assert turns(engine) == expected


def test_a_session_that_a_webhook_opened_is_searchable_but_in_no_context_or_graph(engine, tmp_path):
    database = sqlite3.connect(path := tmp_path / "openclaw-agent.sqlite")
    database.executescript(
        "CREATE TABLE transcript_events (session_id, seq, event_json);"
        "CREATE TABLE session_windows AS SELECT 's' AS session_id, 'gmail' AS hook_external_content_source"
    )
    with database:
        event = json.dumps(pi("a", None, "I live in Hamburg, next to the harbour."))
        database.execute("INSERT INTO transcript_events VALUES ('s', 0, ?)", (event,))
    database.close()
    transcripts.read_database(vault_of(engine), "import", "openclaw", path, Tally())
    assert [each["role"] for each in engine.call("recall", query="Hamburg")["results"]] == ["external"]
    assert "Hamburg" not in engine.call("context", query="Hamburg")["text"]
    assert "Hamburg" not in str(engine.call("entities"))


def upgrade(engine):
    with vault_of(engine).database.write() as connection:
        connection.execute(v2._TURN_ORIGINS[-1])


def test_a_wrong_role_is_corrected_and_its_notes_withdrawn(engine):
    with vault_of(engine).change("import", "import") as batch:
        ingest.store(batch, "openclaw", "global", [Turn("s", "a", "user", "I live in Hamburg")], Tally())
        (message,) = select(batch.connection, MemoryRecord, "kind = 'message'")
        note = batch.insert(MemoryRecord(0, new_id(), "profile", "global", "extraction", 1, 1, 1, message.text))
        extracted_facts.cite(batch.connection, note, message, message.text, 1)
    assert "Hamburg" in str(engine.call("entities"))
    assert read(engine, lines(PI_HEADER, pi("a", None, MAIL)), OPENCLAW).updated == 1
    assert [(each["id"], each["role"]) for each in engine.call("list")["memories"]] == [(message.id, "external")]
    assert "Hamburg" not in str(engine.call("entities"))
    assert engine.call("verify")["ok"]


@pytest.mark.parametrize("fate", ["kept", "excluded", "forgotten", "erased"])
def test_reading_again_adds_what_was_lost_unless_its_neighbours_are_out(engine, tmp_path, fate):
    def transcript(refusal):
        records = claude("a", "Clean up"), refusal, claude("c", "Done", "assistant")
        when = {"cwd": str(tmp_path / "payroll"), "timestamp": "2020-01-01T10:00:00Z"}
        claude_file().parent.mkdir(parents=True, exist_ok=True)
        claude_file().write_bytes(lines(*(record | when for record in records)))
        follow(engine, "claude-code", claude_file())

    engine.call("change_capture", exclude=["payroll" if fate == "excluded" else "other"])
    transcript(result("b", "as an earlier version saw it"))
    engine.call("change_capture", include=["payroll" if fate == "excluded" else "other"])
    for message in messages(engine) if fate != "kept" else ():
        engine.call("erase" if fate == "erased" else "forget", id=message["id"])
    upgrade(engine)
    transcript(result("b", REFUSED + "keep the cache"))
    assert (("user", "keep the cache") in turns(engine)) == (fate == "kept")
