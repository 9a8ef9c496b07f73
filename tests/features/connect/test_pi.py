"""The extension for pi, run by Node under a stand-in for pi that sends the events which pi documents."""

import json
import subprocess

from tests.features.connect.disk import put, snapshot

STAGING = "The staging cluster kumquat is shut down every weekend"
RULE = "Released migrations are never edited"
PI = """
const handlers = {}, tools = {}, notes = [];
const { default: load } = await import(process.argv[1]);
load({ on: (name, handler) => (handlers[name] = handler), registerTool: (tool) => (tools[tool.name] = tool) });
const ctx = { cwd: process.cwd(), sessionManager: { getSessionId: () => "s" }, ui: { notify: (t) => notes.push(t) } };
const call = { toolName: "write", toolCallId: "1", input: { path: "migrations/1.sql" }, content: [] };
await handlers.session_start({ reason: "startup" }, ctx);
const given = await handlers.before_agent_start({ prompt: "is the staging cluster kumquat down?" }, ctx);
await tools.remory_remember.execute("2", { text: "周五封版" });
const refusal = await tools.remory_get.execute("3", { id: "ffffffff" }).catch((error) => error.message);
const decision = (await handlers.tool_call(call, ctx)) ?? null;
const result = await handlers.tool_result(call, ctx);
await handlers.session_shutdown({ reason: "reload" }, ctx);
console.log(JSON.stringify({ given, refusal, decision, result, notes }));
"""


def test_the_extension_gives_context_tools_and_warnings(remory, user, served):
    served.call("change_settings", patch={"recall.safety.timeout_ms": 30_000})
    served.call("remember", text=STAGING)
    served.call("constrain", text=RULE, files="migrations/**")
    remory.json("connect", "pi")
    extension = user / ".pi/agent/extensions/remory/index.js"
    put(user / "package.json", '{"type": "module"}')  # pi takes any extension for one
    output = subprocess.check_output(["node", "--input-type=module", "-e", PI, extension.as_uri()], timeout=200)
    seen = json.loads(output)
    assert STAGING in seen["given"]["message"]["content"] and "## Guidance" in seen["given"]["message"]["content"]
    assert "no memory with the id" in seen["refusal"]
    assert seen["decision"] is None and RULE in seen["result"]["content"][0]["text"] and RULE in seen["notes"][-1]
    assert served.call("list", limit=1)["memories"][0]["text"] == "周五封版"
    (edit,) = served.call("tool_events", kind="edit")["events"]
    assert (edit["client"], edit["subject"]) == ("pi", "migrations/1.sql")


def test_an_outdated_extension_is_noticed_and_replaced(engine, user):
    def problems():
        return [each for client in engine.call("clients")["clients"] for each in client["problems"]]

    engine.call("connect", client="pi")
    connected = snapshot(user)
    put(user / ".pi/agent/extensions/remory/index.js", "// an earlier version")
    assert "out of date" in problems()[0]["message"]
    engine.call("connect", client="pi")
    assert (snapshot(user), problems()) == (connected, [])
    engine.call("disconnect", client="pi")
    assert snapshot(user) == {}
