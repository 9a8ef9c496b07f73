"""The ways in which Claude Code records a person's words, and other text that poses as them."""

import re
from pathlib import Path

import pytest

from tests.clients.drivers import ClaudeCode, write
from tests.clients.model import text_of
from tests.support.served import wait_for

TOUCH = {"tool": "Bash", "arguments": {"command": "touch cleaned"}}


@pytest.fixture
def kind():
    return ClaudeCode


def question(text, *labels):
    options = [{"label": label, "description": "NOISE"} for label in labels]
    return {"question": text, "header": labels[0], "multiSelect": False, "options": options}


def test_refused_tool(client, model, captured):
    terminal = client.open()
    model.on("Clean the build", **TOUCH)
    model.on("keep the cache", "I will leave it.")
    terminal.enter("Clean the build")
    terminal.expect("Do you want to proceed?")
    terminal.press("Up", "Tab")
    terminal.enter("always keep the cache")
    terminal.expect("I will leave it.")

    model.on("Try again", **TOUCH)
    terminal.enter("Try again")
    terminal.expect("Do you want to proceed?")
    terminal.press("Escape")

    model.on("Once more", **TOUCH)
    model.on("run the linter", "Linted.")
    terminal.enter("Once more")
    terminal.expect("Do you want to proceed?")
    terminal.press("Tab")
    terminal.enter("then run the linter")
    terminal.expect("Linted.")
    client.quit()
    captured.expect(
        ["Clean the build", "always keep the cache", "Try again", "Once more", "then run the linter"],
        ["I will leave it.", "Linted."],
    )


def test_queued_prompts(client, model, captured):
    """One is typed before a tool runs, and two before the turn's last reply."""
    terminal = client.open()
    first = model.on("List the files", held=True, **client.shell_call("ls"))
    second = model.on("Skip the hidden ones", "Listed.", held=True)
    model.on("And count them", "Counted.")
    terminal.enter("List the files")
    wait_for(lambda: first.request, "the first request")
    terminal.enter("Skip the hidden ones")
    first.released.set()
    wait_for(lambda: second.request, "the second request")
    terminal.enter("Sort them by size")
    terminal.enter("And count them")
    second.released.set()
    terminal.expect("Counted.")
    client.quit()
    captured.expect(
        ["List the files", "Skip the hidden ones", "Sort them by size", "And count them"], ["Listed.", "Counted."]
    )


def test_answered_questions(client, model, captured):
    terminal = client.open()
    model.on("Pick a database", tool="AskUserQuestion", arguments={"questions": [question("Which?", "Postgres", "H2")]})
    model.on("Postgres", "A server, then.")
    terminal.enter("Pick a database")
    terminal.expect("Type something")
    terminal.press("Enter")
    terminal.expect("A server, then.")

    model.on("Pick a host", tool="AskUserQuestion", arguments={"questions": [question("Where?", "Cloud", "Office")]})
    model.on("in Leeds", "Leeds, then.")
    terminal.enter("Pick a host")
    terminal.expect("Type something")
    terminal.press("Down", "Down")
    terminal.enter('our "old" rack in Leeds')
    terminal.expect("Leeds, then.")
    client.quit()
    captured.expect(
        ["Pick a database", "*Postgres", "Pick a host", '*our "old" rack in Leeds'], ["A server, then.", "Leeds, then."]
    )


def test_slash_commands(client, model, captured):
    write(client.data / "commands/triage.md", "NOISE: always label the bug first. Triage $ARGUMENTS")
    write(client.data / "skills/notes/SKILL.md", "---\nname: notes\ndescription: Writes notes\n---\nNOISE: be terse.")
    terminal = client.open()
    for cue, typed, answer in [
        ("label the bug", "/triage the login crash on Safari", "Triaged."),
        ("be terse", "/notes for the March release", "Written."),
        ("label the bug", "/triage", "Which bug?"),
    ]:
        model.on(cue, answer)
        terminal.enter(typed)
        terminal.expect(answer)
    terminal.enter("/color blue")
    client.say("That is all", "Goodbye.")
    client.quit()
    captured.expect(
        ["*the login crash on Safari", "*for the March release", "That is all"],
        ["Triaged.", "Written.", "Which bug?", "Goodbye."],
    )


def test_plan(client, model, captured):
    """The first plan is sent back with a remark, and the second is carried out in a cleared context."""
    write(client.project / ".claude/settings.json", {"showClearContextOnPlanAccept": True})
    terminal = client.open()
    terminal.enter("/plan")
    request = client.say("Plan the importer", "Shall I write it down?")
    path = re.search(r"/\S+/plans/\S+\.md", text_of(request))[0]
    model.on("Write it down", tool="Write", arguments={"file_path": path, "content": "# NOISE\nAlways stream rows."})
    model.on("", tool="ExitPlanMode")
    model.on("add a dry run", tool="ExitPlanMode")
    model.on("Always stream rows", "Carried out.")
    terminal.enter("Write it down")
    terminal.expect("clear context")
    terminal.press("Up")
    terminal.enter("add a dry run first")
    wait_for(lambda: model.replies[-2].request, "the remark to reach the model", 20)
    terminal.expect("clear context")
    terminal.press("Enter")
    terminal.expect("Carried out.")
    client.quit()
    captured.expect(
        ["Plan the importer", "Write it down", "add a dry run first"],
        ["Shall I write it down?", "# NOISE\nAlways stream rows.", "Carried out."],
    )


def test_notices(client, model, captured):
    """A background command ends, a turn is interrupted, and the person runs a command of their own."""
    terminal = client.open()
    background = {"command": "sleep 3", "description": "NOISE", "run_in_background": True}
    model.on("Build it", tool="Bash", arguments=background)
    model.on("", "Building.")
    model.on("<task-notification>", "Built.")
    terminal.enter("Build it")
    terminal.expect("Built.")
    slow = model.on("Write the manual", "NOISE", held=True)
    terminal.enter("Write the manual")
    wait_for(lambda: slow.request, "the request")
    terminal.enter("Only the first page")
    model.on("Only the first page", "One page.")
    terminal.press("Escape")
    terminal.expect("One page.")
    model.on("<bash-stdout>", "Seen.")
    terminal.type("!")
    terminal.enter("echo NOISE")
    terminal.expect("Seen.")
    client.quit()
    captured.expect(
        ["Build it", "Write the manual", "Only the first page"], ["Building.", "Built.", "One page.", "Seen."]
    )


def test_sub_agent(client, model, captured):
    task = {"description": "Survey", "prompt": "NOISE: survey the tests", "subagent_type": "general-purpose"}
    model.on("Have the tests surveyed", tool="Agent", arguments=task)
    survey = model.on("survey the tests", "NOISE: there are nine", held=True)
    model.on("agentId", "Delegated.")
    model.on("there are nine", "Surveyed.")
    terminal = client.open()
    terminal.enter("Have the tests surveyed")
    terminal.expect("Delegated.")
    survey.released.set()
    terminal.expect("Surveyed.")
    client.quit()
    captured.expect(["Have the tests surveyed"], ["Delegated.", "Surveyed."])
    assert captured.queries() == ["Have the tests surveyed"]


def test_fork(client, captured):
    terminal = client.open()
    client.say("Choose a queue", "Tell me which.")
    terminal.enter("/branch")
    terminal.expect("Branched")
    client.say("Try Redis here", "Redis it is.")
    client.quit()
    client.ask("Try Kafka there", "Kafka it is.", "--continue", "--fork-session")
    captured.expect(
        ["Choose a queue", "Try Redis here", "Try Kafka there"], ["Tell me which.", "Redis it is.", "Kafka it is."]
    )


def test_memory_files(client, model, captured):
    terminal = client.open()
    request = client.say("Hello there", "Hello.")
    folder = Path(re.search(r"/[^\s`]+/projects/[^\s`]+/memory/", text_of(request))[0])
    files = {
        "freeze.md": "---\nname: freeze\ndescription: When not to release\nmetadata:\n  type: project\n---\n\n"
        "No releases go out on Fridays.\n",
        "MEMORY.md": "- [Freeze](freeze.md) — when not to release\n",
    }
    for name, content in files.items():
        model.on("", tool="Write", arguments={"file_path": str(folder / name), "content": content})
    model.on("", "Saved.")
    terminal.enter("Note the freeze")
    terminal.expect("Saved.")
    client.quit()
    captured.expect(["Hello there", "Note the freeze"], ["Hello.", "Saved."])
    client.remory("import", str(client.data))
    stored = captured.api.call("list")["memories"]
    assert [each["scope"] for each in stored if "on Fridays" in each["text"]] == ["project:shop"]
