"""Gemini CLI's custom commands, included files, failures and sub-agents."""

import pytest

from tests.clients.drivers import Gemini, write
from tests.clients.model import text_of


@pytest.fixture
def kind():
    return Gemini


def test_templates(client, model, captured):
    write(client.data / "commands/triage.toml", 'prompt = "NOISE: always label the bug first. Triage {{args}}"')
    write(client.project / "rows.txt", "NOISE: nine rows")
    terminal = client.open()
    model.on("label the bug", "Triaged.")
    terminal.enter("/triage the login crash on Safari")
    terminal.expect("Triaged.")
    model.on("nine rows", "Read.")
    terminal.enter("Read @rows.txt for me")
    terminal.expect("Read.")
    client.quit()
    captured.expect(["*the login crash on Safari", "Read @rows.txt for me"], ["Triaged.", "Read."])


def test_plain_failures(client, model, captured):
    """No line of the command's output looks like an error, and the client wraps that output in tags."""
    write(client.project / "load.sh", "echo 'row 7 has no price'; exit 3")
    model.on("Load the rows", **client.shell_call("sh load.sh"))
    model.on("has no price", tool="read_file", arguments={"file_path": "prices.csv"})
    model.on("prices.csv", "That failed.")
    client.open().enter("Load the rows")
    client.terminal.expect("That failed.")
    client.quit()
    captured.expect(["Load the rows"], ["That failed."])
    failures = text_of(captured.api.call("tool_events", kind="failure"))
    assert "row 7 has no price" in failures and "untrusted_context" not in failures, failures


def test_sub_agent(client, model, captured):
    task = {"agent_name": "generalist", "prompt": "NOISE: survey the tests"}
    model.on("Have the tests surveyed", tool="invoke_agent", arguments=task)
    model.on("survey the tests", "NOISE", tool="complete_task", arguments={"result": {"response": "There are nine"}})
    model.on("There are nine", "Surveyed.")
    client.open().enter("Have the tests surveyed")
    client.terminal.expect("Surveyed.")
    client.quit()
    captured.expect(["Have the tests surveyed"], ["Surveyed."])
    assert captured.queries() == ["Have the tests surveyed"]
