"""What holds for Claude Code, Codex, Gemini CLI and OpenCode alike."""

import os
import random
import threading

import pytest

from remory.base.home import Home
from remory.features.connect.clients import find_client
from remory.features.connect.first_hook import marker_of
from remory.server.tool_sets import INSTRUCTIONS
from tests.clients.drivers import CLIENTS
from tests.clients.model import text_of

pytestmark = pytest.mark.parametrize("kind", CLIENTS, ids=lambda kind: kind.program)

TOOLS = ("answer", "context", "forget", "get", "graph", "link", "recall", "remember", "review", "update")
PINNED = "Invoices are numbered by the Osprey scheme"
RELATED = "Staging deploys need the Heron VPN"
PROMPT = "Tell me how to deploy to staging"


@pytest.fixture
def memories(captured):
    captured.api.call("remember", text=PINNED, scope="global", priority=0)
    captured.api.call("remember", text=RELATED, scope="global")
    captured.api.settle()


def assert_given_memory(request):
    text = text_of(request)
    assert (text.count(PINNED), text.count(RELATED)) == (1, 1), "the opening context, and the prompt's"


def test_interactive(memories, client, captured):
    client.open()
    assert_given_memory(client.say(PROMPT, "Use the tunnel."))
    client.say("yes", "Once.")
    client.say("yes", "Twice.")
    client.quit()
    captured.expect([PROMPT, "yes", "yes"], ["Use the tunnel.", "Once.", "Twice."])
    assert captured.queries()[0] == PROMPT


def test_one_shot(memories, client, captured):
    request = client.ask(PROMPT, "Use the tunnel.")
    captured.expect([PROMPT], ["Use the tunnel."])
    assert_given_memory(request)
    assert INSTRUCTIONS.splitlines()[0] in text_of(request), "the MCP server's instructions"
    assert [query.strip('"') for query in captured.queries()] == [PROMPT]  # OpenCode quotes it


def test_remory_tools(client, model, captured):
    terminal = client.open()
    names = {client.remory_call(name)["tool"] for name in TOOLS}
    prompts, answers = [], []
    for attempt in range(10):  # a client takes prompts before its MCP servers have started
        prompts.append(f"Check {attempt}")
        answers.append(f"Checked {attempt}.")
        offered = text_of(client.say(prompts[-1], answers[-1]))
        if names <= set(offered.splitlines()):
            break
    else:
        pytest.fail("Remory's tools were never offered")
    model.on("Note the port", **client.remory_call("remember", text="The shop listens on port 8412"))
    model.on("", "Noted.")
    terminal.enter("Note the port")
    terminal.expect("Noted.")
    client.quit()
    captured.expect([*prompts, "Note the port"], [*answers, "Noted."])
    stored = [each for each in captured.api.call("list")["memories"] if each["origin"] == f"agent:{client.name}"]
    assert [(each["text"], each["scope"]) for each in stored] == [("The shop listens on port 8412", "project:shop")]


def test_reading_without_asking(client, model, captured):
    """With no terminal, a client refuses a tool that it would have asked about."""
    captured.api.call("remember", text=RELATED, scope="global")
    (client.project / "load.sh").write_text("echo loaded")
    first = model.on("Look it up", held=True, **client.shell_call("sh load.sh"))
    threading.Timer(20, first.released.set).start()  # Codex does not wait for its MCP servers to start
    model.on("", **client.remory_call("recall", query="Heron VPN"))
    answer = model.on("", "Found.")
    client.run(client.program, *client.one_shot, "Look it up")
    assert RELATED in text_of(answer.request)
    assert [read["query"] for read in captured.api.call("recall_log")["reads"] if read["operation"] == "recall"] == [
        "Heron VPN"
    ]


def test_doctor(client, captured):
    def state():
        (found,) = (each for each in captured.api.call("clients")["clients"] if each["client"] == client.name)
        return found.get("awaits_first_hook", False), [problem["message"] for problem in found["problems"]]

    assert not state()[1]
    marker = marker_of(find_client(client.name), Home.from_environment())
    marker.touch()  # as connecting leaves it, though trusting the hooks may have run one
    connected = marker.stat().st_mtime
    assert state() == (True, [])
    client.ask(PROMPT, "Use the tunnel.")
    assert state() == (False, [])
    marker.touch()  # as if no hook had run
    os.utime(marker, (connected, connected))
    assert state()[1] == ["It has been used since it was connected, but has run none of Remory's hooks."]


def test_failing_tool(client, model, captured):
    # Codex gives its hooks no exit status, so the output has to tell.
    traceback = "Traceback (most recent call last):\nValueError: bad row 7"
    (client.project / "load.sh").write_text(f"echo '{traceback}' >&2; exit 3")
    model.on("Load the rows", **client.shell_call("sh load.sh"))
    model.on("bad row 7", "That failed.")
    client.open().enter("Load the rows")
    client.terminal.expect("That failed.")
    client.quit()
    captured.expect(["Load the rows"], ["That failed."])
    failures = text_of(captured.api.call("tool_events", kind="failure"))
    assert "sh load.sh" in failures and "ValueError: bad row 7" in failures, failures


def test_resume(memories, client, captured):
    client.open()
    client.say("Start on the importer", "Started.")
    client.quit()
    client.open(*client.resume)
    request = client.say("Carry on with it", "Carried on.")
    client.quit()
    assert "Start on the importer" in text_of(request)
    captured.expect(["Start on the importer", "Carry on with it"], ["Started.", "Carried on."])
    assert len(captured.api.call("list_conversations")["conversations"]) == 1
    assert text_of(request).count(PINNED) == 1, "the opening context, whether kept or given again"


def test_compaction(memories, client, captured):
    prompts = [f"Describe part {number} of the importer" for number in range(4)]
    # Gemini CLI compresses only a long conversation, and stops a model that repeats itself.
    answers = [f"{random.Random(number).randbytes(1000).hex(' ')}\nEnd of part {number}." for number in range(4)]
    terminal = client.open()
    for prompt, answer in zip(prompts, answers, strict=True):
        client.say(prompt, answer)
    terminal.enter(client.compact_command)
    terminal.expect(client.compacted)
    request = client.say("Now tidy up", "Tidied.")
    client.quit()
    assert "The scripted summary" in text_of(request)
    captured.expect([*prompts, "Now tidy up"], [*answers, "Tidied."])
    assert PINNED in text_of(request)


def test_rewind(client, captured):
    client.open()
    client.say("Choose a queue", "Tell me which.")
    client.say("We decided to use Kafka", "Kafka it is.")
    client.rewind()
    request = client.say("We decided to use Redis", "Redis it is.")
    client.quit()
    captured.expect(
        ["Choose a queue", "We decided to use Redis"],
        ["Tell me which.", "Redis it is."],
        archived=["We decided to use Kafka", "Kafka it is."],
    )
    assert "Kafka" not in text_of(request)
    assert "Kafka" not in text_of(captured.api.call("list"))


def test_pasted_text(client, model, captured):
    pasted = "\n".join(f"Line {number} of the log: the worker restarted." for number in range(40))
    model.on("Line 39", "It restarts.")
    terminal = client.open()
    terminal.type("Explain this: ")
    terminal.paste(pasted)
    terminal.enter(" and be brief")
    terminal.expect("It restarts.")
    client.quit()
    captured.expect([f"Explain this:*{pasted}*and be brief"], ["It restarts."])
