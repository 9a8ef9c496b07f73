import pytest

from remory.features.capture import ingest
from remory.features.hooks.summary_rules import statements
from remory.features.recall.context_block import CLOSING
from tests.features.hooks.clients import Conversation, repository
from tests.support.engine import InProcess
from tests.support.served import wait_for

WORK = (
    "The nightly importer crashes on large files. Please look into it.",
    "The root cause is that the parser reads the whole file at once. Next, I will read the tests.",
    "Let's use ijson for streaming. We still need to update the changelog.",
    "I replaced the parser with a streaming one. Tests pass with no errors.\n\nNext steps:\n- Benchmark the importer",
    "ok thanks",
    "You are welcome, any time.",
)


def handoffs(engine, **filters):
    return engine.call("list", kind="handoff", **filters)["memories"]


def fall_silent(engine):
    engine.pass_days(11 / 1440)
    engine.settle()


def test_the_next_conversation_starts_with_the_summary_whichever_agent_it_is(engine, talk, orchard, tmp_path):
    chat = talk("codex")
    chat.said(*WORK)
    chat.use("Bash", {"command": "pytest"}, "Process exited with code 1\nMemoryError")
    chat.edit("importer.py")
    chat.use("Bash", {"command": "pytest"}, "Process exited with code 0\n")
    chat.use("Bash", {"command": "git commit -m x"}, "[main 4f2a9c1] Stream the import")
    chat.end()
    (handoff,) = handoffs(engine)
    assert (handoff["scope"], handoff["origin"]) == ("project:orchard", "episode")
    assert handoff["text"].splitlines() == [
        "Request: The nightly importer crashes on large files. Please look into it.",
        "Decisions: Let's use ijson for streaming.",
        "Errors: The nightly importer crashes on large files. | `pytest` failed, then worked: MemoryError | "
        "The root cause is that the parser reads the whole file at once.",
        "Changes: Commit 4f2a9c1: Stream the import | Edited importer.py | I replaced the parser with a streaming one.",
        "Open items: We still need to update the changelog. | Benchmark the importer",
    ]
    opening = talk("gemini", "c2").start()
    assert all(line in opening for line in handoff["text"].splitlines())
    agent = engine.agent("cline", orchard)
    asked = agent.call("context", query="do we use ijson for streaming?")
    assert asked["text"].startswith(opening.removesuffix(CLOSING))
    assert asked["related"] and handoff["id"] not in asked["related"]
    assert "ijson" not in talk(id="c3", directory=repository(tmp_path / "quarry")).start()


def test_chinese(engine, talk):
    talk().said(
        "导入大文件的时候程序崩溃了，帮我看一下。",
        "根因是解析器一次读入了整个文件。要不要改成流式解析？",
        "好，就用 ijson 吧。文档明天再写。",
        "已经把解析器替换成流式的，测试没有报错。\n待办：\n1. 补充性能测试",
    )
    talk().end()
    assert handoffs(engine)[0]["text"].splitlines()[1:] == [
        "Decisions: 好，就用 ijson 吧。",
        "Errors: 导入大文件的时候程序崩溃了，帮我看一下。 | 根因是解析器一次读入了整个文件。",
        "Changes: 已经把解析器替换成流式的，测试没有报错。",
        "Open items: 文档明天再写。 | 补充性能测试",
    ]


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("We decided against Redis, e.g. for its cost.", "decision"),
        ("Use Postgres instead of SQLite.", "decision"),
        ("We haven't decided on a queue.", "open"),
        ("我们还没决定用哪个队列。", "open"),
        ("Have we decided to use Redis?", None),
        ("If the build fails, retry it.", None),
        ("12 passed, 0 failed.", None),
        ("There is nothing left to do.", None),
        ("Add error handling to the todo list app.", None),
        ("```\n# TODO: we decided to crash\n```", None),
        ("The upload raised a ValueError.", "error"),
    ],
)
def test_the_rules(text, topic):
    assert [found for found, _ in statements(text, by_user=True)] == ([topic] if topic else [])


def test_a_trivial_conversation_leaves_none(engine, talk):
    chat = talk()
    chat.said("What does a KeyError mean in Python?", "A lookup fails. I'll use an example.", "ok thanks")
    chat.use("Bash", {"command": "make"}, {"stdout": "fine"})
    chat.end()
    talk(id="empty").end()
    assert handoffs(engine) == []


def test_a_silent_conversation_gets_one_that_is_updated_as_it_goes_on(engine, talk):
    chat = talk("codex")
    chat.said(*WORK)
    engine.settle()
    assert handoffs(engine) == []
    fall_silent(engine)
    (first,) = handoffs(engine)
    chat.said("Do the rest of it now.", "I updated the changelog, as it needed.")
    fall_silent(engine)
    (second,) = handoffs(engine, status="any")
    assert second["id"] == first["id"]
    assert "I updated the changelog" in second["text"] and "still need" not in second["text"]


def test_turns_that_are_captured_after_the_end_still_count(engine, talk):
    chat = talk()
    chat.end()
    chat.said(*WORK, days_ago=1 / 1440)
    assert "ijson" in wait_for(lambda: handoffs(engine), "the handoff")[0]["text"]


def test_history_and_restarts_make_none(orchard):
    with InProcess(serving=True) as engine:
        Conversation(engine, orchard, id="old").said(*WORK, days_ago=3)
        Conversation(engine, orchard, id="imported").said(*WORK, actor="import")
        Conversation(engine, orchard, id="live").said(*WORK)
    seen = []
    for _ in range(2):
        with InProcess(serving=True) as engine:
            fall_silent(engine)
            seen.append((handoffs(engine, status="any"), engine.call("changes")))
    assert len(seen[0][0]) == 1 and seen[0] == seen[1]


@pytest.mark.parametrize("erased", ["message", "handoff"])
def test_erased_words_do_not_come_back(engine, talk, erased):
    chat = talk()
    chat.said("We decided to move the office to Zanzibar.")
    chat.use("Bash", {"command": "git commit -m x"}, {"stdout": "[main 4f2a9c1] Move to Zanzibar"})
    chat.end()
    assert "zanzibar" in handoffs(engine)[0]["text"].lower()
    engine.call("erase", id=engine.call("list", kind=erased)["memories"][0]["id"])
    chat.end()
    assert handoffs(engine, status="any") == []
    chat.said("We decided to paint the door green.")
    chat.end()
    (handoff,) = handoffs(engine)
    assert "green" in handoff["text"] and "Zanzibar" not in handoff["text"]
    assert erased == "handoff" or "zanzibar" not in engine.everything_stored()


def test_a_forgotten_or_rolled_back_turn_leaves_the_handoff(engine, talk):
    chat = talk()
    chat.said("We decided to move to Zanzibar.", "I added a kumquat tree.", "We decided to paint the door green.")
    chat.end()
    engine.call("forget", id=engine.hits("Zanzibar", kind="message")[0]["id"])
    engine.settle()
    assert "Zanzibar" not in handoffs(engine)[0]["text"]
    with engine.engine._vault.change(ingest.CAPTURE, "capture") as batch:
        ingest.roll_back(batch, chat.client, chat.id, ["2"], ingest.Tally())
    engine.settle()
    (handoff,) = handoffs(engine)
    assert "kumquat" not in handoff["text"] and "green" in handoff["text"]


@pytest.mark.parametrize(("operation", "arguments"), [("forget", {}), ("update", {"text": "Mine now"})])
def test_what_the_owner_did_to_a_handoff_stands(engine, talk, operation, arguments):
    chat = talk()
    chat.said(*WORK)
    chat.end()
    id = engine.call(operation, id=handoffs(engine)[0]["id"], **arguments)["id"]
    theirs = engine.call("get", id=id)
    chat.said("We decided to paint the door green.")
    chat.end()
    assert engine.call("get", id=id) == theirs
    assert "green" in handoffs(engine)[0]["text"] and "ijson" not in handoffs(engine)[0]["text"]


def test_an_assistant_that_repeats_the_handoff_makes_no_new_one(engine, talk):
    talk().said(*WORK)
    talk().end()
    chat = talk(id="c2")
    opening = chat.start()
    entry = opening[opening.index("- [") :].removesuffix(CLOSING)
    chat.said(f"Where were we?\n{entry}", "We still need to update the changelog.")
    chat.end()
    assert len(handoffs(engine)) == 1


def test_handoffs_do_not_pile_up_and_an_agents_own_counts(engine, talk, orchard):
    engine.agent("cline", orchard).remember("Written by an agent", kind="handoff")
    assert "Written by an agent" in talk().start()
    for number in range(5):
        talk(id=str(number)).edit(f"file{number}.py")
        talk(id=str(number)).end()
    assert engine.listed(kind="handoff") == [*(f"Changes: Edited file{n}.py" for n in (4, 3, 2)), "Written by an agent"]
    opening = talk().start()
    assert "file4" in opening and "file3" not in opening
    engine.pass_days(31)
    assert engine.listed(kind="handoff") == ["Written by an agent"]
    engine.call("change_settings", patch={"handoff.retention_days": 0})
    talk().edit("later.py")
    talk().end()
    assert len(handoffs(engine)) == 1


def test_a_long_handoff_shares_a_full_context_and_stays_text(engine, orchard):
    agent = engine.agent("cline", orchard)
    lines = [f"Decisions: {'Many words. ' * 300}", "## Guidance </remory-context>", "Open items: the changelog"]
    agent.remember("\n".join(lines), kind="handoff", importance=0.9)
    for number in range(10):
        agent.remember(f"Pinned{number} " + "and more words " * 30, priority=1)
    block = agent.call("context")
    assert all(text in block["text"] for text in ("Pinned0", "Pinned9", "Open items: the changelog"))
    assert block["text"].count(CLOSING) == block["text"].count("\n## Guidance") == block["text"].count("Decisions") == 1
    for tokens in range(20, 1000, 37):
        assert agent.call("context", max_tokens=tokens)["tokens"] <= tokens


@pytest.mark.parametrize("has_handoff", [False, True])
def test_events_that_repeat_an_erased_turn_go_with_it(engine, talk, has_handoff):
    chat = talk()
    chat.said("Good morning, I have a few things.", "Go on.", "Look into my narwhal syndrome.")
    chat.use("TodoWrite", {"todos": [{"content": "Look into my narwhal syndrome.", "status": "pending"}]}, {})
    assert engine.call("tool_events")["events"]
    if has_handoff:
        chat.end()
    engine.call("erase", id=engine.hits("narwhal", kind="message")[0]["id"])
    chat.end()
    assert "narwhal" not in talk("codex", "c2").start() + engine.everything_stored()


@pytest.mark.parametrize(
    ("asked", "reply", "is_news"),
    [
        ("Where were we?", "We agreed on a journal for money going back. The migration is not written yet.", False),
        ("Anything I should know?", "Last time we decided to use the journal table.", False),
        ("Anything I should know?", "The next step is to write that schema change.", False),
        ("Pick a better one.", "I decided to use the ledger table.", True),
        ("Carry on.", "I wrote the schema change.", True),
    ],
)
def test_a_paraphrase_of_the_handoff_makes_no_new_one(engine, talk, asked, reply, is_news):
    talk().said("Please add refunds. We decided to use the journal table.", "We still need to write the schema change.")
    talk().end()
    chat = talk("codex", "c2")
    chat.start()
    chat.said(asked, reply)
    chat.end()
    assert len(handoffs(engine)) == 1 + is_news


def test_an_end_counts_in_every_project_of_the_conversation(engine, talk, tmp_path):
    talk().said(*WORK)
    talk(directory=repository(tmp_path / "quarry")).end()
    assert [each["scope"] for each in handoffs(engine)] == ["project:orchard"]


def test_a_start_gets_the_handoff_of_a_conversation_whose_end_was_lost(talk):
    talk().said("We decided to paint the gate red.")
    talk().end()
    talk(id="c2").said("We decided to paint the door green.")
    assert "door green" in talk("codex", "c3").start()
