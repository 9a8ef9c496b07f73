"""The bridge as the official MCP client and an agent see it."""

import asyncio
import json
import os
import subprocess

import mcp
import pytest

from remory.operations import TOOL_SETS
from tests.agents.pipes import Bridge, tool_call
from tests.support.served import REMORY

TEXT = "Đà Nẵng 中文 🎉"


@pytest.mark.parametrize(
    ("mode", "probe_seconds", "tools", "version"),
    [
        pytest.param("auto", 240, "default", "2026-07-28", id="modern"),
        pytest.param("auto", 0.01, "default", "2025-11-25", id="probe-given-up"),
        pytest.param("legacy", 240, "all", "2025-11-25", id="handshake"),
    ],
)
def test_the_official_client_remembers_and_recalls_with_nothing_running(
    mode, probe_seconds, tools, version, tmp_path, monkeypatch
):
    # The client falls back to the handshake after 10 seconds, which a busy machine may need to start the engine.
    monkeypatch.setattr("mcp.client.session.DISCOVER_TIMEOUT_SECONDS", probe_seconds)

    async def converse(errors):
        server = mcp.StdioServerParameters(
            command=REMORY[0], args=[*REMORY[1:], "mcp", "--tools", tools], env=dict(os.environ)
        )
        async with mcp.Client(mcp.stdio_client(server, errlog=errors), mode=mode) as client:
            assert client.protocol_version == version and "recall" in client.instructions
            assert {tool.name for tool in (await client.list_tools()).tools} == set(TOOL_SETS[tools])
            assert not (await client.call_tool("remember", {"text": TEXT})).is_error
            assert (await client.call_tool("remember", {"text": ""})).is_error
            return await client.call_tool("recall", {"query": "da nang"})

    with (tmp_path / "errors").open("w") as errors:
        recalled = asyncio.run(converse(errors))
    assert json.loads(recalled.content[0].text)["results"][0]["text"] == TEXT
    assert (tmp_path / "errors").read_text() == ""


def test_it_acts_as_an_agent_in_the_project_of_its_directory(served, tmp_path):
    project = tmp_path / "商店"
    subprocess.run(["git", "init", "--quiet", project], check=True)
    with Bridge("--tools", "all", cwd=project) as bridge:
        memory = served.call("get", id=bridge.call("remember", text="Orders are in cents")["id"])
        assert (memory["scope"], memory["origin"]) == ("project:商店", "agent:default")

        refused = bridge.ask(tool_call(2, "erase", id=memory["id"]))
        assert "error" in refused or refused["result"]["isError"]
        assert served.call("get", id=memory["id"])["status"] == "active"


def test_limits_a_lock_and_a_revocation_reach_an_open_bridge(served):
    served.call("remember", text="The shop sells tea", scope="project:shop")
    served.call("remember", text="My doctor forbids tea", scope="global")
    with Bridge("--agent", "cursor") as bridge:
        assert len(bridge.call("recall", query="tea")["results"]) == 2

        served.call("limit_agent", name="cursor", read_only=True, scopes=["project:shop"])
        assert [hit["text"] for hit in bridge.call("recall", query="tea")["results"]] == ["The shop sells tea"]
        refused = bridge.ask(tool_call(2, "remember", text="More", scope="project:shop"))
        assert "error" in refused or refused["result"]["isError"]
        assert served.call("status")["memories"] == 2

        served.call("lock")
        locked = bridge.ask(tool_call(3, "recall", query="tea"))["result"]
        assert locked["isError"] and "remory unlock" in locked["content"][0]["text"]

        served.call("unlock", secret=os.environ["REMORY_PASSPHRASE"])
        served.call("revoke_agent", name="cursor")
        revoked = bridge.ask(tool_call("four", "recall", query="tea"))
        assert revoked["id"] == "four" and "revoked" in json.dumps(revoked) and "sells" not in json.dumps(revoked)
