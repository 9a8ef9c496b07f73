import json
import random

import pytest

from remory.base.hook_events import STEPS
from remory.features.capture import event_log

COMMITTED = "[main (root-commit) 4f2a9c1] Add the importer\n 1 file changed"
COMMIT = ("commit", "Add the importer", "4f2a9c1")
TRACE = "Traceback (most recent call last):\n  File 'a.py'\nKeyError: 'pear'\n"
FAILURE = ("failure", "pytest", "KeyError: 'pear'")
PATCH = "*** Begin Patch\n*** Update File: src/a.py\n@@\n+git commit\n*** Add File: b.py\n*** End Patch"


def logged(engine):
    events = reversed(engine.call("tool_events")["events"])
    return [(event["kind"], event["subject"], event.get("detail")) for event in events]


USES = [
    ("claude-code", "Bash", {"command": "git add . && git commit -m x"}, {"stdout": COMMITTED}, [COMMIT]),
    ("claude-code", "Bash", {"command": "git commit -qm 'Add it'"}, {"stdout": ""}, [("commit", "Add it", None)]),
    ("claude-code", "Bash", {"command": "git commit -m x || true"}, {"stdout": "nothing to commit"}, []),
    ("claude-code", "Bash", {"command": "./show-log"}, {"stdout": f"{TRACE}Exit code 1\n{COMMITTED}"}, []),
    ("claude-code", "Read", {"file_path": "a.py"}, {}, []),
    ("codex", "Bash", {"command": "git -C app commit -m x"}, COMMITTED, [COMMIT]),
    ("codex", "Bash", {"command": "pytest"}, f"Process exited with code 1\nOutput:\n{TRACE}", [FAILURE]),
    ("codex", "Bash", {"command": ["bash", "-lc", "pytest"]}, TRACE, [FAILURE]),
    ("codex", "Bash", {"command": "cat error.log"}, TRACE, []),
    ("codex", "Bash", {"command": "rg pear"}, "Process exited with code 1\n", []),
    ("codex", "apply_patch", {"command": PATCH}, "Success", [("edit", "src/a.py", None), ("edit", "b.py", None)]),
    ("codex", "update_plan", {"plan": [{"step": "Test", "status": "completed"}]}, "", [("task", "Test", None)]),
    ("gemini", "run_shell_command", {"command": "git commit -m x"}, {"llmContent": f"Output: {COMMITTED}"}, [COMMIT]),
    ("gemini", "run_shell_command", {"command": "pytest"}, {"llmContent": f"Output: {TRACE}Exit Code: 1"}, [FAILURE]),
    ("gemini", "write_file", {"file_path": "果园.py"}, {}, [("edit", "果园.py", None)]),
    ("gemini", "replace", {"file_path": "a"}, {"error": {"message": "No match"}}, [("failure", "replace", "No match")]),
    ("cursor", "Shell", {"command": "pytest"}, json.dumps({"exitCode": 1, "output": TRACE}), [FAILURE]),
    ("cursor", "Shell", {"command": "git commit -m x"}, json.dumps({"exitCode": 0, "stdout": COMMITTED}), [COMMIT]),
]


def test_each_clients_tool_use_gives_its_signals(engine, talk):
    for number, (client, tool, given, response, expected) in enumerate(USES):
        engine.sql("DELETE FROM tool_event")
        talk(client, str(number)).use(tool, given, response)
        events = logged(engine)
        if client == "cursor":  # with no event before a tool, its call is logged afterwards
            assert events.pop(0)[::2] == ("call", tool)
        assert events == expected, (client, given)


def test_repeats_fold_and_failures_and_tasks_are_followed_to_their_end(engine, talk, orchard):
    chat = talk()
    for _ in range(3):
        chat.edit("src/a.py")
        chat.send(
            "PostToolUseFailure", tool_name="Bash", tool_input={"command": "pytest"}, error=f"Exit code 1\n{TRACE}"
        )
    chat.send("PostToolUseFailure", tool_name="Bash", tool_input={"command": "make"}, error="x", is_interrupt=True)
    for command in ("pytest", "pytest", "make"):
        chat.use("Bash", {"command": command}, {"stdout": "fine"})
    chat.use("TodoWrite", {"todos": [{"content": "Dropped", "status": "pending"}]})
    chat.use("TodoWrite", {"todos": [{"content": "Ship", "status": "in_progress"}]})
    chat.use("TaskCreate", {"subject": "Write docs"}, {"task": {"id": "7"}})
    chat.use("TaskUpdate", {"taskId": "7", "status": "completed"})
    talk("cursor", "c2").send("afterFileEdit", file_path=str(orchard / "b.py"), edits=[])
    assert logged(engine) == [
        ("edit", "src/a.py", None),
        FAILURE,
        ("recovery", "pytest", None),
        ("todo", "Ship", None),
        ("task", "Write docs", "7"),
        ("edit", "b.py", None),
    ]
    assert len(engine.call("tool_events", kind="edit", conversation="c2", scope="project:orchard")["events"]) == 1


def test_events_are_masked_short_apart_from_memories_and_short_lived(engine, talk, monkeypatch):
    secret = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    command = f"deploy kumquat {'x' * 170} {secret} <private>zanzibar</private>"
    talk().use("Bash", {"command": command}, {"stdout": "y\n" * 500_000 + f"error: bad {secret}", "exit_code": 1})
    ((_, subject, detail),) = logged(engine)
    assert len(subject) <= 200 and detail.startswith("error: bad [")
    assert not [text for text in ("ghp_a1", "zanzibar") if text in engine.everything_stored()]
    assert engine.hits("deploy kumquat") == engine.listed() == []
    assert engine.agent().call("tool_events") == engine.call("tool_events")
    engine.pass_days(31)
    assert logged(engine) == []
    monkeypatch.setattr(event_log, "_MOST_EVENTS", 3)
    for number in range(5):
        talk().edit(str(number))
    assert [subject for _, subject, _ in logged(engine)] == ["2", "3", "4"]
    engine.call("change_settings", patch={"events.retention_days": 0})
    talk().edit("later")
    assert logged(engine) == []


def test_any_field_may_hold_anything(engine, orchard):
    chance = random.Random(4)
    names = ["command", "file_path", "todos", "plan", "status", "stdout", "exit_code", "error", "task", "content"]

    def anything(depth=0):
        plain = [None, True, 7, 1.5, "", "a\0b", "{", '{"stdout": "\\ud83d", "exitCode": 1}', "completed", "git commit"]
        if depth > 2 or chance.random() < 0.3:
            return chance.choice(plain)
        if chance.random() < 0.3:
            return [anything(depth + 1) for _ in range(3)]
        return {name: anything(depth + 1) for name in chance.sample(names, 6)}

    tools = ["Bash", "Edit", "apply_patch", "TodoWrite", "TaskCreate", "TaskUpdate", None, 3]
    for _ in range(400):
        client = chance.choice(list(STEPS))
        event = {name: anything() for name in ("tool_input", "tool_response", "prompt", "source", "trigger")}
        event |= {"hook_event_name": chance.choice([*STEPS[client], [], "Other"]), "tool_name": chance.choice(tools)}
        event["session_id"] = chance.choice(["a", "a", "b" * 1000, None])
        engine.agent(client, chance.choice([orchard, None])).call("hook", client=client, event=event)
    assert logged(engine)


@pytest.mark.parametrize("patch", [{"capture.paused": True}, {"capture.exclude": ["orch*"]}])
def test_captures_pause_and_exclusions_hold_for_hooks(engine, talk, orchard, patch):
    engine.remember("The staging cluster kumquat is shut down every weekend")
    engine.call("change_settings", patch=patch)
    chat = talk()
    assert chat.recalled("is the staging cluster kumquat down, zanzibar?")
    chat.edit("a.py")
    chat.end()
    assert logged(engine) == engine.listed(kind="handoff") == []
    assert engine.call("recall_log")["reads"] and "zanzibar" not in engine.everything_stored()


def test_an_excluded_file_is_not_named(engine, talk):
    engine.call("change_settings", patch={"capture.exclude": ["clients/", "*.pem"]})
    for name in ("clients/acme.md", "key.pem", "a.py"):
        talk().edit(name)
    assert logged(engine) == [("edit", "a.py", None)]


def test_a_conversation_that_leaves_an_excluded_folder_still_leaves_no_events(engine, talk, tmp_path):
    (payroll := tmp_path / "payroll").mkdir()
    engine.call("change_capture", exclude=[str(payroll)])
    talk(directory=payroll).start()
    talk().edit("salaries.py")
    assert engine.call("tool_events")["events"] == []


def test_what_the_tools_of_a_private_conversation_did_reaches_no_agent(engine, talk):
    engine.say("c1", "Draft the letter")
    (turn,) = engine.call("list")["memories"]
    talk("claude-code", "c1").use("Bash", {"command": "git commit -qm 'Write to the lawyer'"}, {"stdout": ""})
    (event,) = engine.call("tool_events")["events"]
    with engine.engine._vault.database.read() as connection:
        assert event_log.events_since(connection, "c1", event["scope"], 0)
    engine.call("change_whole", id=turn["id"], action="move", scope="private")
    with engine.engine._vault.database.read() as connection:
        assert not event_log.events_since(connection, "c1", event["scope"], 0)
