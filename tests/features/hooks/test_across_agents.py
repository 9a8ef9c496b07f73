import json
from datetime import UTC, datetime

from remory.features.hooks import worker
from tests.features.hooks.clients import Conversation, context_of
from tests.support.served import wait_for

SAID = "We decided to shut the staging cluster down every weekend to save money."


def line(kind, **payload):
    return json.dumps({"timestamp": datetime.now(UTC).isoformat(), "type": kind, "payload": payload}) + "\n"


def test_what_was_said_to_codex_reaches_claude_code(with_models, served, orchard, tmp_path):
    rollout = tmp_path / "codex/sessions/2026/11/03/rollout-1.jsonl"
    rollout.parent.mkdir(parents=True)
    rollout.write_text(line("session_meta", id="in-codex", cwd=str(orchard), source="cli"))
    served.call("change_settings", patch={"recall.safety.timeout_ms": 30_000})
    served.call("change_capture", on=["codex"], folder=str(tmp_path / "codex"))
    with rollout.open("a") as file:
        file.write(line("event_msg", type="user_message", message=SAID))
        file.write(line("event_msg", type="agent_message", message="Understood."))
    wait_for(lambda: served.call("list", kind="message")["total"] == 2, "the turns to be captured")
    served.settle()

    asked = "Why is the staging cluster unreachable on Saturday?"
    claude, codex = Conversation(None, orchard, "claude-code", "new"), Conversation(None, orchard, "codex", "in-codex")
    assert claude.prompt("Write a quicksort in Rust") == codex.prompt(asked) == {}
    output = claude.prompt(asked)
    assert SAID in context_of(output) and SAID in output["systemMessage"]

    codex.end()
    wait_for(lambda: served.call("list", kind="handoff")["total"], "the handoff")
    assert f"Decisions: {SAID}" in Conversation(None, orchard, "claude-code", "next").start()


def test_an_end_has_the_last_turns_read_first(engine, talk, orchard, tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "_LAST_TURNS_SECONDS", 60)
    rollout = tmp_path / "codex/sessions/rollout-in-codex.jsonl"
    rollout.parent.mkdir(parents=True)
    engine.call("change_capture", on=["codex"], folder=str(tmp_path / "codex"))
    engine.settle()
    header = line("session_meta", id="in-codex", cwd=str(orchard), source="cli")
    rollout.write_text(header + line("event_msg", type="user_message", message=SAID))
    talk("codex", "in-codex").end()
    assert SAID in engine.listed(kind="handoff")[0]
