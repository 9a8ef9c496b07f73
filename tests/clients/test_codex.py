"""Codex's forks, skills, sub-agents, and prompts typed during a turn."""

import json
import subprocess

import pytest

from tests.clients.drivers import Codex, write
from tests.clients.model import text_of
from tests.support.served import wait_for


@pytest.fixture
def kind():
    return Codex


def test_fork(client, captured):
    terminal = client.open()
    client.say("Choose a queue", "Tell me which.")
    terminal.enter("/fork")
    terminal.expect("Where should the forked conversation run?")
    terminal.press("Enter")
    terminal.expect(client.ready)
    client.say("Try Redis here", "Redis it is.")
    client.quit()
    client.open("fork", "--last")
    assert "Choose a queue" in text_of(client.say("Try Kafka there", "Kafka it is."))
    client.quit()
    captured.expect(
        ["Choose a queue", "Try Redis here", "Try Kafka there"], ["Tell me which.", "Redis it is.", "Kafka it is."]
    )


def start_legacy_thread(client, prompt):
    """Runs one turn in the format of earlier versions, which only the app server still offers. Returns its id."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen(["codex", "app-server"], cwd=client.project, env=client.environment, **pipes) as server:
        messages = map(json.loads, server.stdout)

        def call(method, **params):
            print(json.dumps({"id": method, "method": method, "params": params}), file=server.stdin)
            answer = next(message for message in messages if message.get("id") == method)
            assert "result" in answer, answer
            return answer["result"]

        call("initialize", clientInfo={"name": "editor", "version": "1"}, capabilities={"experimentalApi": True})
        thread = call("thread/start", historyMode="legacy")["thread"]["id"]
        call("turn/start", threadId=thread, input=[{"type": "text", "text": prompt}])
        next(message for message in messages if message.get("method") == "turn/completed")
        server.communicate()
    return thread


def test_legacy_fork(client, model, captured):
    model.on("Choose a queue", "Tell me which.")
    thread = start_legacy_thread(client, "Choose a queue")
    model.on("Try Redis here", "Redis it is.")
    client.run("codex", "exec", "fork", thread, "Try Redis here")
    captured.expect(["Choose a queue", "Try Redis here"], ["Tell me which.", "Redis it is."])


def test_repeated_rewinds(client, captured):
    """Each starts a rollout. Two go back into the first rollout, and the last into a later one."""
    client.open()
    client.say("Choose a queue", "Tell me which.")
    client.say("Try Kafka", "Kafka it is.")
    client.say("With three brokers", "Three brokers.")
    client.rewind()
    client.rewind()
    client.say("Try Redis", "Redis it is.")
    client.say("With no replica", "No replica.")
    client.rewind()
    client.say("With one replica", "One replica.")
    client.quit()
    captured.expect(
        ["Choose a queue", "Try Redis", "With one replica"],
        ["Tell me which.", "Redis it is.", "One replica."],
        archived=[
            "Try Kafka",
            "With three brokers",
            "With no replica",
            "Kafka it is.",
            "Three brokers.",
            "No replica.",
        ],
    )


def test_templates(client, model, captured):
    """A skill, and the built-in commands that send a prompt of their own."""
    write(client.data / "skills/notes/SKILL.md", "---\nname: notes\ndescription: Writes notes\n---\nNOISE: be terse.")
    terminal = client.open()
    model.on("be terse", "Written.")
    terminal.enter("$notes for the March release")
    terminal.expect("Written.")
    model.on("AGENTS.md", "Initialised.")
    terminal.enter("/init")
    terminal.expect("Initialised.")
    model.on("rounding", "Reviewed.")
    terminal.enter("/review look at the rounding")
    terminal.expect("Reviewed.")
    client.say("That is all", "Goodbye.")
    client.quit()
    captured.expect(
        ["*for the March release", "*look at the rounding", "That is all"],
        ["Written.", "Initialised.", "Reviewed.", "Goodbye."],
    )


def test_queued_prompts(client, model, captured):
    """Enter steers the running turn, and Tab queues the next."""
    terminal = client.open()
    first = model.on("List the files", held=True, **client.shell_call("ls"))
    model.on("Skip the hidden ones", "Listed.")
    model.on("And count them", "Counted.")
    terminal.enter("List the files")
    wait_for(lambda: first.request, "the first request")
    terminal.enter("Skip the hidden ones")
    terminal.type("And count them")
    terminal.press("Tab")
    first.released.set()
    terminal.expect("Counted.")
    client.quit()
    captured.expect(["List the files", "Skip the hidden ones", "And count them"], ["Listed.", "Counted."])


def test_sub_agent(client, model, captured):
    task = {"message": "NOISE: survey the tests", "fork_context": True}
    model.on("Have the tests surveyed", namespace="multi_agent_v1", tool="spawn_agent", arguments=task)
    survey = model.on("survey the tests", "NOISE: there are nine")
    model.on("agent_id", "Delegated.")
    terminal = client.open()
    terminal.enter("Have the tests surveyed")
    terminal.expect("Delegated.")
    wait_for(lambda: survey.request, "the sub-agent's request")
    client.say("That is all", "Goodbye.")
    client.quit()
    captured.expect(["Have the tests surveyed", "That is all"], ["Delegated.", "Goodbye."])
    assert captured.queries() == ["Have the tests surveyed", "That is all"]
