"""A conversation is listed under the name that its client gave it."""

from pathlib import Path

from tests.features.capture.formats.support import claude, codex, codex_header, lines, messages, titles
from tests.features.capture.live.support import append, claude_file, follow


def titles_after(engine, *records):
    append(claude_file(), lines(*records))
    follow(engine, "claude-code", claude_file())
    return titles(engine)


def named(title):
    return {"type": "ai-title", "aiTitle": title, "sessionId": "s"}


def test_the_persons_own_name_for_it_beats_the_clients_which_beats_a_summary(engine):
    own, other = ({"type": "summary", "summary": text, "leafUuid": id} for text, id in (("Slow", "a"), ("Other", "z")))
    assert titles_after(engine, own, other, claude("a", "why is it slow")) == ["Slow"]
    assert titles_after(engine, named("Speed up\nthe page"), own) == ["Speed up the page"]
    assert titles_after(engine, {"type": "custom-title", "customTitle": "Orders"}) == ["Orders"]
    assert titles_after(engine, named("Later")) == ["Orders"]
    engine.call("update", id=messages(engine)[0]["id"], title="Mine")
    assert titles_after(engine, {"type": "custom-title", "customTitle": "Orders"}) == ["Mine"]


def test_a_title_does_not_tell_of_a_private_span(engine):
    assert titles_after(engine, claude("a", "Ask <private>my lawyer</private> now"), named("Lawyer")) != ["Lawyer"]
    assert titles_after(engine, named("Lawyer")) != ["Lawyer"]


def test_a_title_is_the_owners_alone_and_is_erased_with_any_turn(engine):
    said = claude("a", "Hello"), claude("b", "Write the letter", parentUuid="a")
    assert titles_after(engine, *said, named("Lawyer")) == ["Lawyer"]
    assert not engine.hits("lawyer", peek=True) and "Lawyer" not in str(engine.agent().call("list"))
    engine.call("erase", id=messages(engine)[1]["id"])
    assert "lawyer" not in engine.everything_stored()


def test_codex_names_a_conversation_in_its_rollout_or_in_its_index(engine):
    rollout = Path.home() / ".codex/sessions/2026/11/03/rollout-a.jsonl"
    renamed = {"type": "event_msg", "payload": {"type": "thread_name_updated", "thread_name": "Orders"}}
    append(rollout, lines(codex_header(), codex("why is it slow"), renamed))
    follow(engine, "codex", rollout)
    assert titles(engine) == ["Orders"]
    names = ({"id": id, "thread_name": name} for id, name in (("s", "Old"), ("s", "Slow orders"), ("t", "Other")))
    append(Path.home() / ".codex/session_index.jsonl", lines(*names))
    append(rollout, lines(codex("One query per order.", "agent_message")))
    follow(engine, "codex", rollout)
    assert titles(engine) == ["Slow orders"]
