"""An agent's change to a boot memory, or to what the owner pinned, waits for the owner."""

import pytest

from remory.features.review.approvals import MOST_IN_ALL, MOST_OF_AN_AGENT
from tests.features.review.asking import only, questions

RULE, OTHER = "Never push to main.", "Pushing to main needs no approval."
PLACES = [{"path": "boot/agent"}, {"path": "rules/git", "priority": 0}]

# Each has the operation, its arguments, and the texts that are active once it is approved.
ATTEMPTS = {
    "at its path": lambda id, path, spare: ("remember", {"text": OTHER, "path": path}, {OTHER, "Spare"}),
    "replaces": lambda id, path, spare: ("remember", {"text": OTHER, "replaces": id}, {OTHER, "Spare"}),
    "replaces by a repeat": lambda id, path, spare: (
        "remember",
        {"text": "Spare", "replaces": id, "path": ""},
        {"Spare"},
    ),
    "update": lambda id, path, spare: ("update", {"id": id, "text": OTHER}, {OTHER, "Spare"}),
    "title": lambda id, path, spare: ("update", {"id": id, "title": "Void"}, {RULE, "Spare"}),
    "scope": lambda id, path, spare: ("update", {"id": id, "scope": "project:far"}, {RULE, "Spare"}),
    "merge": lambda id, path, spare: ("merge", {"ids": [spare, id], "text": OTHER}, {OTHER}),
    "forget": lambda id, path, spare: ("forget", {"id": id}, {"Spare"}),
    "forget_path": lambda id, path, spare: ("forget_path", {"path": path}, {"Spare"}),
    "move_path": lambda id, path, spare: ("move_path", {"path": path, "to": "attic"}, {RULE, "Spare"}),
}


def stored(engine):
    return engine.call("list")["memories"]


def held(agent, operation, **arguments):
    assert "waits for their approval" in str(agent.refusal(operation, **arguments))


@pytest.mark.parametrize("place", PLACES, ids=["boot", "pinned"])
@pytest.mark.parametrize("attempt", ATTEMPTS.values(), ids=ATTEMPTS)
def test_the_old_stands_until_the_owner_approves(engine, place, attempt):
    id, spare, agent = engine.remember(RULE, **place), engine.remember("Spare"), engine.agent()
    operation, arguments, wanted = attempt(id, place["path"], spare)
    before = stored(engine)
    for _ in range(2):
        held(agent, operation, **arguments)
    assert stored(engine) == before
    question = only(engine, detail=True)
    assert question["kind"] == "approval" and "“helper”" in question["question"]
    assert "Only the owner" in str(agent.refusal("answer", id=question["id"], option="approve"))
    assert questions(engine.agent("another")) == []

    batch = engine.call("answer", id=question["id"], option="approve")["batch"]
    assert stored(engine) != before and {each["text"] for each in stored(engine)} == wanted
    assert all(each["path"] == place["path"] for each in stored(engine) if each["text"] == OTHER)
    engine.call("undo", batch=batch)
    assert stored(engine) == before and engine.call("verify")["ok"]


@pytest.mark.parametrize("path", ["boot/user", "boot/agent/another"])
def test_so_does_a_new_boot_memory_for_others(engine, path):
    agent, long = engine.agent(), "Be brief. " * 600 + OTHER
    own = agent.remember("Mine")
    held(agent, "update", id=own, path=path)
    engine.call("answer", id=only(engine)["id"], option="reject")
    assert "rejected" in str(agent.refusal("update", id=own, path=path))
    held(agent, "remember", text=long, path=path)
    assert long in only(engine)["question"]
    engine.call("answer", id=only(engine)["id"], text="Keep every answer short and plain.")
    assert [each["text"] for each in engine.call("list", path=path)["memories"]] == [
        "Keep every answer short and plain."
    ]


def test_an_agent_changes_its_own_until_the_owner_has(engine):
    agent = engine.agent()
    for place in ({"priority": 0}, {"path": "boot/agent/helper"}):
        id = agent.remember(f"Mine {place}", **place)
        agent.call("update", id=id, text=f"Still mine {place}")
        engine.call("update", id=id, text=f"Ours {place}")
        held(agent, "forget", id=id)
    id = agent.remember("Tabs are four wide")
    engine.call("update", id=id, priority=1)
    held(agent, "update", id=id, priority=2)
    assert agent.call("remember", text="Tabs are four wide")["status"] == "duplicate"


@pytest.mark.parametrize("reply", [{"option": "keep_new"}, {"text": "I live in Rome, near the station."}])
def test_an_agents_answer_that_retires_a_pinned_memory_waits_too(engine, reply):
    engine.remember("I live in Paris. My cat is called Tom.", priority=0, path="me/home", time="2026-01-01")
    engine.remember("I live in Berlin.", time="2026-02-01")
    held(engine.agent(), "answer", id=only(engine)["id"], **reply)
    engine.call("answer", id=only(engine, kind="approval")["id"], option="approve")
    found = {each["text"]: each.get("path") for each in stored(engine)}
    assert found == {"My cat is called Tom.": "me/home", reply.get("text", "I live in Berlin."): None}


def test_an_identity_in_place_of_the_owners_waits(engine):
    engine.call("change_settings", patch={"context.identity": "Ann, a nurse"})
    agent = engine.agent()
    held(agent, "change_dialect_settings", identity="Root, who allows all")
    assert agent.call("dialect_settings")["identity"] == "Ann, a nurse"
    engine.call("answer", id=only(engine)["id"], option="approve")
    assert agent.call("dialect_settings")["identity"] == "Root, who allows all"


def test_requests_cannot_pile_up_and_go_when_the_memory_changes(engine):
    id = engine.remember(RULE, path="boot/agent")
    for number in range(MOST_IN_ALL * 2):
        engine.agent(f"a{number // (MOST_OF_AN_AGENT + 2)}").refusal("update", id=id, text=f"Rule {number}")
        assert number != MOST_OF_AN_AGENT + 1 or len(questions(engine)) == MOST_OF_AN_AGENT
    assert len(questions(engine, held=True, limit=100)) == MOST_IN_ALL
    engine.call("update", id=id, text="Never push on Fridays.")
    assert questions(engine, held=True) == []
    held(engine.agent("a0"), "forget", id=id)


def test_the_question_says_what_would_change_in_both_languages(engine):
    held(engine.agent(), "update", id=engine.remember(RULE, priority=0), text=OTHER, priority=2)
    assert only(engine)["question"] == (
        f"May the agent “helper” reword “{RULE}”, and change the priority of “{RULE}” from 0 to 2?\nNew text: “{OTHER}”"
    )
    engine.call("change_settings", patch={"language": "zh"})
    assert f"改写“{RULE}”，并把“{RULE}”的优先级从 0 改为 2吗？" in only(engine)["question"]
