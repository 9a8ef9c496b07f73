"""A sub-agent gets the opening, and its parent's conversation is none the wiser."""

import pytest

from remory.features.hooks.worker import EpisodeWorker
from tests.features.capture.formats.support import vault_of
from tests.features.hooks.clients import context_of

PINNED = "Invoices are numbered by the Osprey scheme"


@pytest.mark.parametrize(
    ("client", "event"), [("claude-code", "SubagentStart"), ("codex", "SubagentStart"), ("opencode", "subagent.start")]
)
def test_a_sub_agent_gets_the_opening(engine, talk, client, event):
    parent = talk(client)
    parent.start()
    engine.call("remember", text=PINNED, scope="global", priority=0)
    for agent in ("a1", "a2"):
        output = parent.send(event, agent_id=agent)
        assert PINNED in context_of(output) and output["hookSpecificOutput"]["hookEventName"] == event
        assert "systemMessage" not in output
    vault = vault_of(engine)
    vault.service(EpisodeWorker).flush()
    with vault.database.read() as connection:
        assert connection.execute("SELECT count(*) FROM episode").fetchone() == (0,)
    assert PINNED in parent.recalled("How are invoices numbered by the Osprey scheme?")


def test_a_sub_agents_prompt_leaves_the_opening_to_its_compacted_parent(engine, talk):
    engine.call("remember", text=PINNED, scope="global", priority=0)
    parent = talk("codex")
    parent.send("PreCompact")
    assert parent.send("UserPromptSubmit", prompt="Survey the tests", agent_id="a1") == {}
    assert PINNED in parent.recalled("Carry on")
