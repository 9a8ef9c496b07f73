"""The prompt `dream`, with the official client and the real reader."""

import asyncio
import os
import re

import mcp
import pytest
from mcp import types
from mcp.shared.exceptions import MCPError

from tests.support.mcp_client import connected
from tests.support.served import REMORY

SAID, RULE = "no, we install with pnpm here, never npm", "Install with pnpm, never npm."


def test_an_agent_dreams_on_its_project_by_every_transport(with_models, served, tmp_path):
    (folder := tmp_path / "orchard").joinpath(".git").mkdir(parents=True)
    for scope, text in (("project:orchard", SAID), ("project:mill", "the mill is red")):
        turn = {"id": "1", "conversation": scope, "role": "user", "text": text}
        served.call("add_messages", messages=[turn], scope=scope)
    token = served.call("issue_token", name="cursor")["token"]

    async def roots(context):
        return types.ListRootsResult(roots=[types.Root(uri=folder.as_uri())])

    async def dream(client, **arguments):
        assert [prompt.name for prompt in (await client.list_prompts()).prompts] == ["dream"]
        (message,) = (await client.get_prompt("dream", arguments)).messages
        return message.content.text

    async def converse(errors):
        for path, mode in (("/mcp", "auto"), ("/mcp", "legacy"), ("/sse", "legacy")):
            async with connected(served.url + path, token, mode, list_roots_callback=roots) as client:
                assert SAID in (text := await dream(client)) and "mill" not in text
                assert "the mill is red" in await dream(client, project="mill")
                with pytest.raises(MCPError, match="no prompt nap"):
                    await client.get_prompt("nap")
        arguments = [*REMORY[1:], "mcp", "--agent", "codex"]
        bridge = mcp.StdioServerParameters(command=REMORY[0], args=arguments, env=dict(os.environ), cwd=folder)
        async with mcp.Client(mcp.stdio_client(bridge, errlog=errors)) as client:
            text = await dream(client)
            assert (await client.call_tool("propose", {})).structured_content["text"] == text
            sources = re.findall(rf"\[(\w+) user\] {SAID}", text)
            texts = RULE, "Install with npm, never pnpm."
            proposals = [{"kind": "rule", "text": each, "sources": sources} for each in texts[::-1]]
            return (await client.call_tool("propose", {"proposals": proposals})).structured_content

    with (tmp_path / "errors").open("w") as errors:
        answer = asyncio.run(converse(errors))
    assert "say otherwise" in answer["refused"][0]["reason"]
    served.call("answer", id=answer["filed"][0]["question"], option="approve")
    assert RULE in served.call("context", scope="project:orchard")["text"]
