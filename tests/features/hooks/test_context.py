import pytest

from remory.base.hook_events import EVENTS
from remory.store.records import MemoryRecord, new_id
from tests.features.hooks.clients import NAMES, Conversation, context_of, repository
from tests.support.engine import InProcess

STAGING = "The staging cluster kumquat is shut down every weekend"
ASKED = "is the staging cluster kumquat down?"


@pytest.mark.parametrize("client", EVENTS)
def test_the_start_gives_the_block_and_a_prompt_only_what_is_related_once(engine, talk, orchard, client):
    engine.remember("Answer in short sentences", kind="preference")
    engine.remember(STAGING)
    chat = talk(client)
    assert chat.start() == engine.agent(client, orchard).call("context")["text"]
    assert chat.prompt("Write a quicksort in Rust") == {}
    output = chat.prompt(ASKED)
    assert STAGING in context_of(output) and "short sentences" not in context_of(output)
    if client == "cursor":
        assert output.keys() == {"additional_context", "continue"}
    else:
        assert output["systemMessage"] == f"Remory recalled 1 memory: {STAGING}"
        assert output["hookSpecificOutput"]["hookEventName"] == NAMES[client][1]
    assert chat.prompt(ASKED) == chat.prompt("answer in short sentences") == {}
    assert STAGING in talk(client, "another").recalled(ASKED)


def test_what_was_given_survives_a_restart_and_a_resume_but_not_a_compaction(orchard):
    with InProcess() as engine:
        engine.remember(STAGING)
        assert Conversation(engine, orchard).recalled(ASKED)
    with InProcess() as engine:
        chat = Conversation(engine, orchard)
        assert chat.start("resume") and not chat.recalled(ASKED)
        assert chat.start("compact") and STAGING in chat.recalled(ASKED)


@pytest.mark.parametrize(
    ("client", "name"), [("codex", "PreCompact"), ("gemini", "PreCompress"), ("cursor", "preCompact")]
)
def test_with_only_an_event_before_compaction_the_next_prompt_brings_the_block(engine, talk, client, name):
    engine.remember("Answer in short sentences", kind="preference")
    engine.remember(STAGING)
    chat = talk(client)
    assert chat.start() and chat.recalled(ASKED)
    assert chat.send(name, trigger="manual") == {}
    again = chat.recalled(ASKED)
    assert "short sentences" in again and STAGING in again
    assert chat.prompt(ASKED) == {}


def test_geminis_announcement_before_every_turn_is_not_taken_for_a_compression_each_time(talk):
    chat = talk("gemini")
    chat.start()
    given = [chat.send("PreCompress", trigger="auto") or chat.recalled("go on") for _ in range(30)]
    assert sum(map(bool, given)) == 1


def test_the_conversations_own_turns_and_other_projects_take_no_place(engine, talk, tmp_path):
    chat = talk()
    chat.said(*[ASKED] * 8)
    talk(id="far", directory=repository(tmp_path / "quarry")).said(*[ASKED] * 8)
    assert chat.prompt(ASKED) == {}
    talk("codex", "earlier").said(STAGING)
    recalled = chat.recalled(ASKED)
    assert STAGING in recalled and ASKED not in recalled


def test_a_client_is_not_given_the_instruction_files_that_it_loads(engine, talk, orchard):
    with engine.engine._vault.change("import", "import") as batch:
        for number in range(8):
            memory = MemoryRecord(0, new_id(), "note", "global", "import", *[batch.now] * 3, f"{ASKED} Rule {number}")
            batch.insert(memory._replace(source="instructions:claude", importance=0.9 if number else 0.5))
    engine.remember(STAGING)
    assert "Rule" not in talk().start()
    for text in (talk().recalled(ASKED), engine.agent("claude-code", orchard).call("context", query=ASKED)["text"]):
        assert STAGING in text and "Rule" not in text
    assert "Rule 1" in talk("codex").start()
    assert any("Rule" in text for text in engine.agent("claude-code").texts(ASKED))


@pytest.mark.parametrize("words", ["many plain words ", "много простых слов ", "很多汉字🎉"])
def test_budgets_are_per_client_and_stay_under_the_clients_limits(engine, talk, words):
    for number in range(40):
        engine.remember(f"kumquat {number} {words * 20}. " * 3, importance=0.9)
    patch = {
        "codex.start_tokens": 2300,
        "codex.prompt_tokens": 2300,
        "claude-code.start_tokens": 600,
        "gemini.start_tokens": 0,
        "cursor.prompt_tokens": 0,
    }
    engine.call("change_settings", patch={f"hooks.{key}": value for key, value in patch.items()})
    chat = talk("codex")
    assert len(chat.start()) > 2 * len(talk().start()) > 1000
    chat.send("PreCompact")
    assert 0 < len(chat.recalled("kumquat").encode()) < 10_000
    assert talk("gemini").start() == talk("cursor").recalled(f"kumquat 7 {words}") == ""


def test_secrets_and_private_spans_stay_out_of_the_recall_log(engine, talk):
    secret = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    talk().prompt(f"push with {secret} <private>my salary {'x ' * 20_000} is zanzibar</private> please")
    assert "push with" in engine.call("recall_log")["reads"][0]["query"]
    stored = engine.everything_stored()
    assert not [text for text in (secret.lower(), "salary", "zanzibar") if text in stored]


def test_recalled_context_fed_back_ten_times_changes_nothing(engine, talk):
    engine.remember("We decided to shut the staging cluster kumquat down every weekend", kind="decision")
    before = engine.call("list", status="any")
    for number in range(10):
        chat = talk(id=str(number))
        block = chat.recalled(ASKED)
        assert "kumquat" in block
        assert talk(id=f"echo{number}").prompt(block) == {}
        chat.said(block, block)
        chat.use("Bash", {"command": "remory context"}, {"stdout": block, "exit_code": 1})
        chat.send("PostToolUseFailure", tool_name="mcp__remory__context", error=block)
        chat.end()
    engine.settle()
    assert engine.call("list", status="any") == before
    assert engine.call("tool_events")["events"] == []
    assert engine.call("recall_log")["reads"]
    assert engine.sql("SELECT count FROM use")[0][0] <= 2  # once a day, and the test may span midnight


def test_a_read_only_agent_gets_context_and_writes_nothing(engine, talk):
    engine.remember(STAGING)
    engine.call("limit_agent", name="claude-code", read_only=True)
    chat = talk()
    assert STAGING in chat.recalled(ASKED) and not chat.recalled(ASKED)
    chat.edit("a.py")
    chat.end()
    assert engine.call("tool_events")["events"] == []
    for table in ("episode", "hook_conversation", "project"):
        assert engine.sql(f"SELECT * FROM {table}") == []


def test_a_limited_agent_learns_and_changes_nothing_in_another_project(engine, talk):
    theirs = talk("codex")
    theirs.said(f"{STAGING}. We decided to keep it so.")
    theirs.end()
    engine.call("limit_agent", name="claude-code", scopes=["project:mine"])
    engine.settle()
    before = engine.call("list", status="any"), engine.sql("SELECT * FROM episode")
    chat = talk()
    assert "kumquat" not in chat.start() + chat.recalled(ASKED)
    chat.edit("a.py")
    chat.end()
    assert engine.call("tool_events")["events"] == []
    assert (engine.call("list", status="any"), engine.sql("SELECT * FROM episode")) == before


def test_erasing_a_memory_removes_the_note_that_it_was_given(engine, talk):
    id = engine.remember(STAGING)
    talk().prompt(ASKED)
    engine.call("tool_events")
    assert engine.sql("SELECT * FROM hook_given")
    engine.call("erase", id=id)
    assert not engine.sql("SELECT * FROM hook_given")


def test_cursor_running_claude_codes_hooks_is_answered_only_once(talk):
    assert talk().send("SessionStart", cursor_version="3") == {}


@pytest.mark.parametrize("client", ["claude-code", "codex"])
def test_own_turns_from_before_a_compaction_are_recalled(talk, client):
    chat = talk(client)
    chat.said(STAGING)
    assert chat.prompt(ASKED) == {}
    chat.start("compact") if client == "claude-code" else chat.send("PreCompact")
    chat.said("Hello again.", f"{STAGING} As I said lately.")
    recalled = chat.recalled(ASKED)
    assert STAGING in recalled and "lately" not in recalled


def test_a_file_that_the_clients_instructions_include_is_not_given(engine, talk, orchard):
    (orchard / "AGENTS.md").write_text(STAGING)
    engine.call("import", path=str(orchard / "AGENTS.md"))
    assert STAGING in talk().recalled(ASKED)
    (orchard / "CLAUDE.md").write_text("@AGENTS.md\n")
    assert talk(id="c2").prompt(ASKED) == {}
