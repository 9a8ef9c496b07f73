"""What only OpenCode does."""

import json

import pytest

from tests.clients.drivers import OpenCode, write
from tests.clients.model import text_of


@pytest.fixture
def kind():
    return OpenCode


def test_command_question_and_fork(client, model, captured):
    write(client.settings / "command/audit.md", "NOISE: always audit every line of $ARGUMENTS")
    settings = json.loads((client.settings / "opencode.json").read_text())
    write(client.settings / "opencode.json", settings | {"permission": {}})
    model.on("audit every line", "Audited.")
    terminal = client.open()
    client.say("Hello", "Hi.")  # until it has loaded its commands, it takes one for a prompt
    terminal.enter("/audit the importer")
    terminal.expect("Audited.")
    options = [{"label": name, "description": "NOISE"} for name in ("Redis", "Kafka")]
    question = {"question": "NOISE: which queue?", "header": "Queue", "options": options}
    model.on("Choose a queue", tool="question", arguments={"questions": [question]})
    model.on("Redis", "Redis it is.")
    terminal.enter("Choose a queue")
    terminal.expect("which queue?")
    terminal.press("Enter")
    terminal.expect("Redis it is.")
    client.quit()
    client.ask("Try Kafka there", "Kafka it is.", "--continue", "--fork")
    captured.expect(
        ["Hello", "/audit the importer", "Choose a queue", "Redis", "*Try Kafka there*"],
        ["Hi.", "Audited.", "Redis it is.", "Kafka it is."],
    )
    assert captured.turns("template") == ["NOISE: always audit every line of the importer"]
    assert "NOISE" not in text_of(captured.queries())


def test_warning(client, model, captured):
    captured.api.call("constrain", text="Never load rows by hand", command="sh load.sh", scope="global")
    (client.project / "load.sh").write_text("echo loaded")
    model.on("Go on", **client.shell_call("sh load.sh"))
    answer = model.on("loaded", "Done.")
    client.run(client.program, "run", "Go on")
    assert "Constraints that this tool call goes against" in text_of(answer.request)
