"""MCP clients that send values as strings, and those that give their folder only as roots."""

import asyncio
import json
import queue
from pathlib import Path

import pytest
from mcp import types

from remory.agents.workspace import Workspace
from remory.base.roots import folder_at
from tests.support.mcp_client import connected


def call(api, tool, path="/mcp", **arguments):
    async def run():
        async with connected(api.url + path, api.token) as client:
            return await client.call_tool(tool, arguments)

    return asyncio.run(run())


def test_values_in_strings_are_read_and_an_empty_one_still_clears(api):
    given = {"tags": '["kiln", 7]', "importance": "0.8", "priority": 3.0, "dedup": "False", "cue": "when firing"}
    blanks = dict.fromkeys(("kind", "scope", "time", "replaces", "keywords", "confidence"), "")
    id = call(api, "remember", text='["5"]', **given, **blanks).structured_content["id"]
    stored = api.call("get", id=id)
    assert (stored["text"], stored["tags"], stored["importance"], stored["priority"]) == (
        '["5"]',
        ["kiln", "7"],
        0.8,
        3,
    )
    assert not call(api, "update", id=id, cue="", tags="", text="").is_error
    assert "cue" not in (stored := api.call("get", id=id)) and stored["tags"] == ["kiln", "7"]
    listed = call(api, "list", "/all/mcp", ids=json.dumps([id]), limit="5", topic="", since="last 24 hours")
    assert [memory["id"] for memory in listed.structured_content["memories"]] == [id]
    turn = json.dumps({"id": 1, "conversation": "loose", "role": "user", "text": "Hello", "time": ""})
    assert not call(api, "add_messages", "/all/mcp", messages=[turn]).is_error
    assert "`limit`" in call(api, "recall", query="kiln", limit="many").content[0].text


@pytest.mark.filterwarnings("ignore:.*roots.*")
@pytest.mark.parametrize(("path", "mode"), [("/mcp", "auto"), ("/mcp", "legacy"), ("/sse", "legacy")])
def test_the_project_follows_the_clients_roots(api, tmp_path, path, mode):
    names = [f"{name} {path[1:]} {mode}" for name in ("织机", "kiln")]
    is_open = []

    async def list_roots(context):
        return types.ListRootsResult(roots=[types.Root(uri=(tmp_path / is_open[-1]).as_uri())])

    async def run(token):
        scopes = []
        async with connected(api.url + path, token, mode, list_roots_callback=list_roots) as client:
            for name in names:
                is_open.append(name)
                if mode == "legacy":
                    await client.send_roots_list_changed()
                for text in ("It listens on port 7311", "It logs to a file"):
                    scopes.append((await client.call_tool("remember", {"text": text})).structured_content["scope"])
        return scopes

    scopes = asyncio.run(run(api.call("issue_token", name="rooted")["token"]))
    assert scopes == [f"project:{name}" for name in names for _ in range(2)]


def test_a_bridge_asks_for_roots_and_again_when_they_change(tmp_path):
    sent = queue.SimpleQueue()
    workspace = Workspace(tmp_path / "a/src", sent.put, is_given=False)
    workspace.hear({"method": "initialize", "params": {"capabilities": {"roots": {}}}})
    for notice, roots, expected in (("initialized", "ba", "a/src"), ("roots/list_changed", "bc", "b")):
        workspace.hear({"method": f"notifications/{notice}"})
        result = {"roots": [{"uri": (tmp_path / name).as_uri()} for name in roots]}
        workspace.hear({"id": sent.get_nowait()["id"], "result": result})
        assert workspace.folder() == tmp_path / expected


def test_a_variable_that_was_not_expanded_is_no_folder():
    assert [folder_at(each) for each in ("${workspaceFolder}", "", "https://example.org/a")] == [None] * 3
    assert folder_at("~/loom") == Path.home() / "loom"
