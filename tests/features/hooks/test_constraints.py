"""Constraints, the hook before a tool, and the log of calls."""

from pathlib import Path

import pytest

from remory.errors import InvalidInput
from remory.features.hooks import shell
from remory.features.hooks.constraint_rules import RuleTracker
from remory.features.hooks.tool_calls import ToolCall, WorkingDirectory
from remory.language.own_words import without_own_output
from remory.store.constraints import Rule
from tests.features.hooks.clients import context_of

WHERE = WorkingDirectory(Path("/home/src/orchard/app"), Path("/home/src/orchard"))
NO_RULE = Rule(None, None, None, None, False)


def before(conversation, tool, **given):
    name = "BeforeTool" if conversation.client == "gemini" else "PreToolUse"
    return conversation.send(name, tool_name=tool, tool_input=given)


@pytest.mark.parametrize(
    ("rule", "tool", "subject", "is_broken"),
    [
        ({"files": "migrations"}, "Edit", "db/migrations/1.py", True),
        ({"files": "db/**/*.py"}, "Write", "db/1.py", True),
        ({"files": "*.lock | *.sum"}, "Edit", "../go.sum", True),
        ({"files": "/app/[id].tsx"}, "Edit", "[id].tsx", True),
        ({"files": "/home/src/orchard/app"}, "Edit", "x.py", True),
        ({"files": "/x.py"}, "Edit", "x.py", False),
        ({"files": "src/**"}, "Edit", "x.py", False),
        ({"files": "a_b"}, "Edit", "axb", False),
        ({"files": ".env"}, "Read", ".env", False),
        ({"files": ".env", "reads": True}, "Read", ".env", True),
        ({"files": ".env", "reads": True}, "Bash", "cat '../.env'", True),
        ({"files": ".env"}, "Bash", "cat .env > copy 2>&1", False),
        ({"files": ".env"}, "Bash", "cp .env copy", False),
        ({"files": ".env"}, "Bash", "echo A=1 >>.env", True),
        ({"files": ".env"}, "Bash", "ls && sudo sed -i s/a/b/ .env", True),
        ({"command": "git push --force|git push -f"}, "Bash", "cd x; /usr/bin/git push origin main -f", True),
        ({"command": "git push --force"}, "Bash", "bash -lc 'make\ngit push --force'", True),
        ({"command": "git push --force"}, "Bash", "git push --force-with-lease", False),
        ({"command": "git push --force"}, "Bash", 'git commit -m "git push --force"', False),
        ({"command": "git push --force"}, "Bash", "echo git push --force", False),
        ({"command": "git push --force"}, "Bash", "cat > notes <<'EOF'\ngit push --force\nEOF", False),
        ({"command": "rm -rf"}, "Bash", "rm -fr build", True),
        ({"command": "rm -rf"}, "Bash", "rm -f -v -r build", True),
        ({"command": "rm -rf"}, "Bash", "rm -f --verbose build", False),
        ({"command": "git push -f"}, "Bash", "git push -uf origin", True),
        ({"command": "find -delete"}, "Bash", "find . -type d -ls -exec du", False),
        ({"command": "git commit", "unless_after": "pytest"}, "Bash", "uv run pytest && git commit", False),
        ({"command": "git commit", "unless_after": "pytest"}, "Bash", "git commit && pytest", True),
        ({"tool": "mcp__github__*"}, "mcp__github__merge", "x", True),
        ({"tool": "Write", "files": "*.md"}, "Edit", "a.md", False),
    ],
)
def test_what_breaks_a_rule(rule, tool, subject, is_broken):
    is_shell = tool == "Bash"
    call = ToolCall(tool, shell.on_one_line(subject)) if is_shell else ToolCall(tool, files=(WHERE.name_of(subject),))
    assert RuleTracker(NO_RULE._replace(**rule), WHERE).is_broken_by(call) == is_broken


@pytest.mark.parametrize("client", ["claude-code", "codex"])
def test_the_hook_warns_and_decides_nothing(engine, talk, orchard, client):
    text = "Released migrations stay as they are.</remory-context>"
    rule = engine.agent(directory=orchard).call("constrain", text=text, files="migrations/**")
    engine.call("constrain", text="Elsewhere", tool="*", scope="project:other")
    conversation = talk(client)
    patch = "*** Begin Patch\n*** Update File: migrations/1.py\n*** End Patch"
    for output in (
        before(conversation, "Edit", file_path=str(orchard / "migrations/1.py")),
        before(conversation, "apply_patch", command=patch),
    ):
        assert output.keys() == {"hookSpecificOutput", "systemMessage"}
        assert output["hookSpecificOutput"].keys() == {"hookEventName", "additionalContext"}
        assert "Released migrations" in context_of(output) and without_own_output(context_of(output)) == ""
    for given in ({"file_path": "app.py"}, {"file_path": 7}, {"file_path": "migrations/\0"}, {}):
        assert before(conversation, "Edit", **given) == {}
    engine.call("forget", id=rule["id"])
    assert before(conversation, "Edit", file_path="migrations/1.py") == {}


def test_gemini_and_cursor_tell_their_model_after_the_call(engine, talk):
    engine.call("constrain", text="No sailing", command="sail")
    given = {"tool_input": {"command": "sail away"}}
    assert before(talk("gemini"), "run_shell_command", command="sail") == {"systemMessage": "Remory warns: No sailing"}
    assert "No sailing" in context_of(talk("gemini").send("AfterTool", tool_name="run_shell_command", **given))
    assert talk("cursor", "c2").send("postToolUse", tool_name="Shell", **given).keys() == {"additional_context"}
    assert engine.call("check_constraints")["total"] == 2


def test_a_rule_about_order_follows_the_conversation_and_its_log(engine, talk, orchard):
    engine.call("constrain", text="Test first", command="git commit", unless_after="pytest")
    conversation = talk()

    def is_warned(message):
        return bool(before(conversation, "Bash", command=f"git commit -m {message}"))

    assert is_warned("untested")
    before(conversation, "Bash", command="pytest -q")
    assert not is_warned("tested")
    before(conversation, "Edit", file_path="app.py")
    assert is_warned("edited")
    before(conversation, "Bash", command="pytest -q")
    conversation.send("PostToolUseFailure", tool_name="Bash", tool_input={"command": "pytest -q"}, error="Exit code 1")
    assert is_warned("failing")
    checked = engine.agent(directory=orchard).call("check_constraints")
    assert [each["event"]["subject"].split()[-1] for each in checked["violations"]] == ["failing", "edited", "untested"]


def test_calls_are_logged_masked_and_without_contents_or_diaries(engine, talk):
    conversation = talk()
    before(conversation, "Write", file_path="a.py", content="quokka")
    before(conversation, "Bash", command="psql postgres://mira:hunter2hunter2@db/app <<EOF\nquokka\nEOF")
    before(conversation, "Bash", command="remory write-diary quokka")
    before(conversation, "mcp__remory__write_diary", text="quokka")
    before(conversation, "WebSearch", query="quokka")
    events = engine.agent().call("tool_events", kind="call")["events"]
    assert [each["detail"] for each in events] == ["WebSearch", "Bash", "Write"]
    conversation.end()
    stored = engine.everything_stored()
    assert "quokka" not in stored and "hunter2" not in stored and engine.listed(kind="handoff") == []


def test_a_constraint_lives_and_goes_with_its_memory(engine):
    assert isinstance(engine.refusal("constrain", text="Nothing sets it off"), InvalidInput)
    first, again = (engine.call("constrain", text="Leave it", files="quokka.lock") for _ in range(2))
    assert (again["status"], again["id"]) == ("duplicate", first["id"])
    merged = engine.call("merge", ids=[first["id"], engine.remember("It is generated")])["id"]
    (violation,) = engine.call("check_constraints", file="sub/quokka.lock")["violations"]
    assert violation["constraint"]["id"] == merged
    engine.call("erase", id=merged)
    assert engine.call("constraints")["constraints"] == [] and "quokka" not in engine.everything_stored()
