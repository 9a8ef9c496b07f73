"""A connected client may use Remory's reading tools, and hooks that do not run are noticed."""

import json
import os
from datetime import UTC, datetime, timedelta

import pytest

from remory.agents.hook import _Hook
from remory.features.connect.allowed_tools import READING_TOOLS
from remory.server.tool_sets import INSTRUCTIONS, tool_definitions
from tests.features.connect.disk import put, read, snapshot, trust_codex_hooks


def connection(engine, name):
    return next(each for each in engine.call("clients")["clients"] if each["client"] == name)


def problems(engine, name):
    return [each["message"] for each in connection(engine, name)["problems"] if each["is_fault"]]


def test_the_reading_tools_are_those_that_only_read():
    reading = {tool["name"] for tool in tool_definitions("default") if tool["annotations"].get("readOnlyHint")}
    assert set(READING_TOOLS) == reading >= {"recall", "context"}


def test_the_first_line_of_the_instructions_stands_alone():
    first = INSTRUCTIONS.splitlines()[0]
    assert len(first) <= 250, "all that Codex shows while the tools are deferred"
    assert all(word in first for word in ("context", "recall", "remember", "never"))


@pytest.mark.parametrize(
    ("client", "file", "keys", "rule"),
    [
        ("claude-code", ".claude/settings.json", ("permissions", "allow"), "mcp__remory__{}"),
        ("gemini", ".gemini/settings.json", ("tools", "allowed"), "mcp_remory_{}"),
    ],
)
@pytest.mark.parametrize("own", [None, [], ["Bash(ls)", "get"]])
def test_allowing_is_asked_for_kept_and_taken_out(engine, user, client, file, keys, rule, own):
    def allowed():
        return read(user / file).get(keys[0], {}).get(keys[1], [])

    own = own and [own[0], rule.format(own[1])]
    if own is not None:
        put(user / file, json.dumps({keys[0]: {keys[1]: own}}, indent=2))
    before = snapshot(user)
    engine.call("connect", client=client)
    assert (allowed(), connection(engine, client)["allows_reading"]) == (own or [], False)
    for _ in range(2):
        engine.call("connect", client=client, allow_reading=True)
    assert not engine.call("connect", client=client)["changed"]
    assert sorted(allowed()) == sorted({*(own or []), *map(rule.format, READING_TOOLS)})
    assert connection(engine, client)["allows_reading"]
    engine.call("connect", client=client, allow_reading=False)
    assert allowed() == (own or [])
    engine.call("connect", client=client, allow_reading=True)
    engine.call("disconnect", client=client)
    assert snapshot(user) == before


@pytest.mark.parametrize("answer", [True, False])
def test_a_terminal_is_asked_whether_to_allow(remory, user, monkeypatch, answer):
    monkeypatch.setattr("remory.cli.prompts.can_confirm", lambda: True)
    monkeypatch.setattr("remory.cli.prompts.confirm", lambda question, **_: answer or "without asking" not in question)
    remory.text("connect", "claude-code")
    assert ("permissions" in read(user / ".claude/settings.json")) is answer


def test_untrusted_hooks_are_a_fault(engine, user):
    engine.call("connect", client="codex")
    assert "SessionStart, SubagentStart" in problems(engine, "codex")[0]
    trust_codex_hooks(user / ".codex")
    assert problems(engine, "codex") == []
    config = user / ".codex/config.toml"
    put(config, config.read_text().replace('pre_compact:0:0"]', 'pre_compact:0:0"]\nenabled = false'))
    assert problems(engine, "codex") == ["Its hooks for PreCompact are not trusted, so it skips them."]


def test_a_client_that_runs_no_hook_is_told_from_one_not_started(engine, user, monkeypatch):
    def converse(name, minutes):
        stamp = (datetime.now(UTC) + timedelta(minutes=minutes)).isoformat()
        put(user / f".claude/projects/shop/{name}.jsonl", json.dumps({"timestamp": stamp}))
        os.utime(user / f".claude/projects/shop/{name}.jsonl", (2**32, 2**32))

    def run_hook(**fields):
        monkeypatch.setattr("remory.agents.hook._read_event", lambda: {"hook_event_name": "Stop", **fields})
        _Hook(["claude-code"]).run()

    engine.call("connect", client="claude-code")
    converse("open-already", -1)
    assert connection(engine, "claude-code").get("awaits_first_hook") and problems(engine, "claude-code") == []
    converse("new", 1)
    run_hook(cursor_version="3")
    assert "has run none" in problems(engine, "claude-code")[0]
    run_hook()
    engine.call("connect", client="claude-code", allow_reading=True)
    assert not connection(engine, "claude-code").get("awaits_first_hook") and problems(engine, "claude-code") == []


def test_a_connection_without_the_sub_agents_hook_is_reported(engine, user):
    engine.call("connect", client="claude-code")
    settings = read(user / ".claude/settings.json")
    del settings["hooks"]["SubagentStart"]
    put(user / ".claude/settings.json", json.dumps(settings))
    assert problems(engine, "claude-code") == ["Its hooks for SubagentStart are missing."]
