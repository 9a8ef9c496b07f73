import asyncio
import json

import pytest
from mcp.shared.exceptions import MCPError

from remory.base.limits import MAX_REQUEST_BYTES
from remory.operations import OPERATIONS
from remory.operations.base import Access
from tests.support.mcp_client import connected

ACCEPT = {"Accept": "application/json, text/event-stream"}
every_way = pytest.mark.parametrize(("path", "mode"), [(p, m) for p in ("/mcp", "/sse") for m in ("auto", "legacy")])


def session(api, path, script, mode="auto", token=None):
    async def run():
        async with connected(api.url + path, token or api.token, mode) as client:
            return await script(client)

    return asyncio.run(run())


@every_way
def test_an_agent_remembers_and_recalls(api, path, mode):
    text = f"Đà Nẵng 中文 🎉 over {path[1:]}{mode}"

    async def script(client):
        assert "recall" in client.instructions
        assert len(client.instructions) < 2000
        written = await client.call_tool("remember", {"text": text, "kind": None})
        found = await client.call_tool("recall", {"query": f"{path[1:]}{mode}"})
        assert json.loads(found.content[0].text) == found.structured_content
        assert found.structured_content["results"][0]["text"] == text
        return written.structured_content["id"]

    id = session(api, path, script, mode, api.call("issue_token", name="claude")["token"])
    assert api.call("get", id=id)["origin"] == "agent:claude"


@every_way
def test_refusals_reach_the_model_and_the_connection_goes_on(api, path, mode):
    async def script(client):
        for tool, arguments, named in (
            ("remember", {"text": ""}, "empty"),
            ("remember", {"text": "x" * 2_000_000}, "1 MB"),
            ("get", {"id": "0000aaaa"}, "recall and list"),
            ("erase", {"id": "0000aaaa"}, "no tool erase"),
        ):
            result = await client.call_tool(tool, arguments)
            assert result.is_error
            assert named in result.content[0].text
        with pytest.raises(MCPError, match="16 MB"):
            await client.call_tool("remember", {"text": "x" * MAX_REQUEST_BYTES})
        return await client.call_tool("recall", {"query": "long " * 2_000_000})

    assert not session(api, path, script, mode).is_error


@pytest.mark.parametrize("end", ["mcp", "sse"])
def test_the_tool_sets(api, end):
    async def tools(client):
        return {tool.name: tool for tool in (await client.list_tools()).tools}

    default, everything = session(api, f"/{end}", tools), session(api, f"/all/{end}", tools)
    assert list(default) == [
        "remember",
        "recall",
        "context",
        "get",
        "update",
        "forget",
        "link",
        "graph",
        "review",
        "answer",
        "propose",
    ]
    assert everything.keys() == {name for name, each in OPERATIONS.items() if each.access is not Access.OWNER}
    for name, tool in everything.items():
        assert tool.input_schema["properties"].keys() == OPERATIONS[name].model_fields.keys() - {"keep_secrets", "peek"}
        assert bool(tool.annotations.read_only_hint) == (OPERATIONS[name].access is Access.READ)
        assert "$ref" not in json.dumps(tool.input_schema)


def test_the_tool_list_is_short(api):
    _, reply = api.request("POST", "/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}, ACCEPT)
    assert reply["result"]["tools"]
    assert len(json.dumps(reply)) < 9700


def test_a_limit_reaches_a_stream_that_is_already_open(api):
    async def script(client):
        api.call("limit_agent", name="early", read_only=True)
        return await client.call_tool("remember", {"text": "x"})

    refusal = session(api, "/sse", script, token=api.call("issue_token", name="early")["token"])
    assert "read-only" in refusal.content[0].text


def test_a_locked_vault_still_greets_an_agent_and_names_the_remedy(api):
    async def script(client):
        return await client.call_tool("remember", {"text": "x"})

    token = api.call("issue_token", name="waiting")["token"]
    api.call("lock")
    try:
        refusal = session(api, "/mcp", script, "legacy", token)
    finally:
        api.call("unlock")
    assert refusal.is_error
    assert "remory unlock" in refusal.content[0].text


def test_a_lone_surrogate_gets_a_reply_and_a_broken_request_stays_out_of_the_log(api):
    call = {"name": "remember", "arguments": {"text": "half \ud83c"}}
    _, reply = api.request("POST", "/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}, ACCEPT)
    assert api.call("get", id=reply["result"]["structuredContent"]["id"])["text"] == "half \ufffd"
    for broken in ({"id": 2, "method": "tools/call", "params": {"name": ["zanzibar"]}}, {"method": ["zanzibar"]}):
        assert "error" in api.request("POST", "/mcp", {"jsonrpc": "2.0", **broken}, ACCEPT)[1]
    assert "zanzibar" not in api.output.read_text()
