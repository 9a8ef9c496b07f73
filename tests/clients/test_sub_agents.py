"""A sub-agent starts with the opening context, in the clients that tell of one's start."""

import pytest

from tests.clients.drivers import ClaudeCode, Codex, OpenCode
from tests.clients.model import text_of
from tests.support.served import wait_for

PINNED = "Invoices are numbered by the Osprey scheme"
_TASK = {"description": "Survey", "prompt": "NOISE: survey the tests"}
CALLS = {
    ClaudeCode: {"tool": "Agent", "arguments": _TASK | {"subagent_type": "general-purpose"}},
    Codex: {"namespace": "multi_agent_v1", "tool": "spawn_agent", "arguments": {"message": _TASK["prompt"]}},
    OpenCode: {"tool": "task", "arguments": _TASK | {"subagent_type": "general"}},
}


@pytest.mark.parametrize("kind", CALLS, ids=lambda kind: kind.program)
def test_sub_agents_opening(kind, client, model, captured):
    captured.api.call("remember", text=PINNED, scope="global", priority=0)
    model.on("Have the tests surveyed", **CALLS[kind])
    survey = model.on("survey the tests", "NOISE: there are nine")
    client.open().enter("Have the tests surveyed")
    wait_for(lambda: survey.request, "the sub-agent's request", 60)
    assert text_of(survey.request).count(PINNED) == 1
    client.terminal.wait_until_still()
    assert captured.turns("user") == captured.queries() == ["Have the tests surveyed"]
    assert len(captured.api.call("list_conversations")["conversations"]) == 1
