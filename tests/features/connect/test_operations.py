from pathlib import Path


def test_a_preview_changes_nothing_and_a_connection_over_http_hides_its_token(served):
    settings = Path.home() / ".lmstudio/mcp.json"
    assert served.call("connect", client="LM Studio", http=True, preview=True)["changed"]
    assert not settings.exists() and served.call("agents")["agents"] == []

    made = served.call("connect", client="lm-studio", http=True, read_only=True)
    assert served.url in settings.read_text() and "Bearer remory_" in settings.read_text()
    assert "Bearer (hidden)" in made["files"][0]["diff"] and served.call("agents")["agents"][0]["read_only"]
    assert not served.call("connect", client="lm-studio")["changed"]
    (listed,) = [client for client in served.call("clients")["clients"] if client["connected"]]
    assert (listed["transport"], listed["problems"]) == ("http", [])
    assert served.call("disconnect", client="lm-studio")["changed"] and not settings.exists()


def test_a_malformed_file_is_left_alone_and_no_agent_is_made(engine):
    (settings := Path.home() / ".claude.json").write_text("{ not json")
    assert str(settings) in engine.refusal("connect", client="claude-code").message
    assert "did you mean cursor" in engine.refusal("connect", client="cursr").message
    assert settings.read_text() == "{ not json" and engine.call("agents")["agents"] == []


def test_changes_are_listed_by_actor(engine):
    for caller, text in ((engine.agent("codex"), "one"), (engine.agent("codex2"), "two"), (engine, "three")):
        caller.remember(text)
    for actor, texts in {"agent:codex": ["one"], "agent:": ["two", "one"], "owner": ["three"]}.items():
        assert [batch["text"] for batch in engine.call("changes", actor=actor)["batches"]] == texts
    assert engine.agent("codex").call("changes", actor="owner")["batches"] == []
