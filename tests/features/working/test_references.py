"""Offloaded texts and diaries."""

import re

from remory.errors import Forbidden, InvalidInput, NotFound, RemoryError
from remory.features.working.references import ReferenceExpiry
from remory.operations import OPERATIONS, TOOL_SETS
from tests.support.served import wait_for

LOG = "".join(f"第{number}行 of the quokka log\r\n" for number in range(1, 1001))
PASSWORD = "postgres://mira:hunter2hunter2@db.example/app"


def test_a_text_comes_back_whole_or_by_range_and_no_search_finds_it(engine):
    agent = engine.agent()
    stored = agent.call("offload", text=LOG)
    assert (stored["ref"], stored["lines"]) == (f"[REF:{stored['id']}]", 1000)
    assert stored["title"] == "第1行 of the quokka log"
    text, offset = "", 0
    while offset is not None:
        part = agent.call("fetch", id=stored["ref"], offset=offset)
        text, offset = text + part["text"], part.get("next_offset")
    assert text == LOG
    part = agent.call("fetch", id=stored["id"][:6], first_line=999, last_line=5000)
    assert (part["text"], part["first_line"], part["last_line"]) == (LOG[LOG.index("第999") :], 999, 1000)
    assert agent.call("fetch", id=stored["id"], first_line=2, last_line=2)["text"] == "第2行 of the quokka log\r\n"
    for wrong in ({"first_line": 1001}, {"first_line": 3, "last_line": 2}, {"offset": len(LOG)}):
        assert isinstance(agent.refusal("fetch", id=stored["id"], **wrong), InvalidInput)
    assert engine.hits("quokka") == []


def test_references_are_masked_expire_and_can_be_erased(engine):
    kept = engine.call("offload", text=f"quokka {PASSWORD}", task="t")
    undone = engine.call("offload", text="wombat")
    engine.call("undo", batch=undone["batch"])
    lasting = engine.call("offload", text="numbat", task="long", expires="2999-01-01")
    assert kept["masked"] and "hunter2" not in engine.everything_stored()
    assert isinstance(engine.refusal("offload", text="x", expires="2001-01-01"), InvalidInput)
    engine.pass_days(8)
    assert isinstance(engine.refusal("fetch", id=kept["id"]), NotFound)
    assert [each["id"] for each in engine.call("references")["references"]] == [lasting["id"]]
    engine.engine._vault.service(ReferenceExpiry)
    wait_for(lambda: not re.search("quokka|wombat", engine.everything_stored()), "the expiry")
    assert engine.call("erase_references", task="long")["erased"] == 1
    assert "numbat" not in engine.everything_stored()
    assert engine.call("verify")["problems"] == []


def test_a_diagram_follows_the_task_and_keeps_titles_as_text(engine):
    title = '"] --> x["<img src=a> %%{init}%% `$$ #35; fa:fa-x direction LR\n部署'
    first, second = (engine.call("offload", text="x", title=each, task="t")["id"] for each in (title, "second"))
    third = engine.call("offload", text="x", task="t", follows=[f"[REF:{first}]"])["id"]
    engine.call("offload", text="x", task="other")
    header, *nodes, one, two = engine.call("task_diagram", task="t")["mermaid"].splitlines()
    assert (header, one.strip(), two.strip()) == ("flowchart TD", f"r{first} --> r{second}", f"r{first} --> r{third}")
    label = re.fullmatch(rf'\s+r{first}\["((?:[\w ,./-]|#\d+;)+)<br>[\w#;]+"\]', nodes[0])[1]
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) == title.replace("\n", " ")
    assert len(nodes) == 3 and "direction LR" not in label


def test_a_diary_is_searched_by_its_agent_and_read_by_the_owner(engine):
    codex = engine.agent("codex")
    for text in ("The flaky test is a race", "缓存的问题还没解决", f"Tests pass with {PASSWORD}"):
        codex.call("write_diary", text=text, topic="Tests" if text.isascii() else None)
    engine.agent("gemini").call("write_diary", text="Another flaky test")

    def starts(caller, **arguments):
        return [each["text"][:5] for each in caller.call("read_diary", **arguments)["entries"]]

    assert starts(codex) == ["Tests", "缓存的问题", "The f"]
    assert starts(codex, query="flaky tests") == ["The f", "Tests"]
    assert starts(codex, query="缓存") == ["缓存的问题"]
    assert starts(codex, topic="tests", offset=1) == ["The f"]
    assert starts(engine, query="flaky") == ["Anoth", "The f"]
    assert starts(engine, agent="gemini") == ["Anoth"]
    assert isinstance(engine.refusal("write_diary", text="Whose?"), InvalidInput)
    assert "hunter2" not in engine.everything_stored()


def test_no_operation_gives_a_diary_to_another_agent_even_without_limits(engine):
    written = engine.agent("codex").call("write_diary", text="The quokka doubts the plan", topic="doubts")
    engine.call("dream", wait=True)
    engine.settle()
    other = engine.agent("gemini")
    guesses = {"id": written["id"], "batch": written["batch"], "query": "doubts plan", "name": "plan"}
    for name in TOOL_SETS["all"]:
        fields = OPERATIONS[name].model_fields
        for more in ({}, {"scope": "agent:codex"}, {"agent": "codex"}, {"actor": "agent:codex"}):
            try:
                answer = other.call(name, **{key: value for key, value in (guesses | more).items() if key in fields})
            except RemoryError as refusal:
                answer = refusal
            assert "quokka" not in str(answer).lower(), name
    assert isinstance(other.refusal("write_diary", text="Forged", agent="codex"), Forbidden)
    assert engine.call("read_diary")["total"] == 1


def test_a_diary_entry_is_undone_and_erased(engine):
    codex = engine.agent("codex")
    undone, kept = (codex.call("write_diary", text=text) for text in ("quokka", "wombat"))
    codex.call("undo", batch=undone["batch"])
    assert codex.call("read_diary")["total"] == 1
    assert isinstance(engine.refusal("erase_diary"), InvalidInput)
    engine.call("erase_diary", id=kept["id"])
    assert "wombat" not in engine.everything_stored()
    engine.call("erase_diary", agent="codex")
    assert "quokka" not in engine.everything_stored()
    assert engine.call("verify")["problems"] == []
