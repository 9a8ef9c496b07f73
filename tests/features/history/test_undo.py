import pytest

from remory.errors import Conflict, Forbidden
from remory.features.capture import ingest

WRITES = {
    "remember": lambda a, b: {"text": "new"},
    "remember duplicate": lambda a, b: {"text": "alpha", "tags": ["t"]},
    "remember path": lambda a, b: {"text": "new", "path": "p"},
    "remember replaces": lambda a, b: {"text": "new", "replaces": a},
    "add_messages": lambda a, b: {"messages": [{"id": "1", "conversation": "c", "role": "user", "text": "new"}]},
    "update": lambda a, b: {"id": a, "text": "new", "scope": "project:x"},
    "forget": lambda a, b: {"id": a},
    "merge": lambda a, b: {"ids": [a, b]},
    "link": lambda a, b: {"from_id": b, "to_id": a},
    "unlink": lambda a, b: {"from_id": a, "to_id": b},
    "change_settings": lambda a, b: {"patch": {"context.identity": "Ann"}},
    "issue_token": lambda a, b: {"name": "bot"},
}


def picture(engine):
    found = [hit["id"] for hit in engine.hits("alpha beta new")]
    others = [engine.call("stats")["links"], engine.call("settings"), engine.call("agents")]
    return engine.call("list"), sorted(found), others


@pytest.mark.parametrize("write", WRITES)
def test_every_write_can_be_undone_and_redone_exactly(engine, write):
    a, b = engine.remember("alpha", path="p"), engine.remember("beta")
    engine.call("link", from_id=a, to_id=b)
    before = picture(engine)
    batch = engine.call(write.split()[0], **WRITES[write](a, b))["batch"]
    after = picture(engine)
    assert after != before
    undoing = engine.call("undo", batch=batch[:8])["batch"]
    assert picture(engine) == before
    assert "already" in engine.refusal("undo", batch=batch).message
    engine.call("undo", batch=undoing)
    assert picture(engine) == after
    engine.call("undo", batch=batch)
    assert picture(engine) == before


def test_an_undo_stops_before_overwriting_a_later_edit(engine):
    added = engine.say("c", "one", "two")
    first = engine.call("list", order="oldest")["memories"][0]["id"]
    edit = engine.call("update", id=first, text="edited")
    refusal = engine.refusal("undo", batch=added["batch"])
    assert isinstance(refusal, Conflict)
    assert first in refusal.message
    assert engine.listed() == ["two", "edited"]
    engine.call("undo", batch=edit["batch"])
    engine.call("undo", batch=added["batch"])
    assert engine.listed() == []


def test_an_undo_does_not_take_a_path_from_its_new_holder(engine):
    forgetting = engine.call("forget", id=engine.remember("old", path="p"))
    engine.remember("new", path="p")
    assert isinstance(engine.refusal("undo", batch=forgetting["batch"]), Conflict)


def test_an_agent_sees_and_undoes_only_its_own_batches(engine):
    ann, bob = engine.agent("ann"), engine.agent("bob")
    batch = ann.call("remember", text="hers")["batch"]
    assert isinstance(bob.refusal("undo", batch=batch), Forbidden)
    assert bob.call("changes")["batches"] == []
    ann.call("undo", batch=batch)
    listed = [(each["operation"], each["actor"], each["undone"]) for each in engine.call("changes")["batches"]]
    assert listed == [("undo", "agent:ann", False), ("remember", "agent:ann", True)]


def test_a_bare_undo_takes_back_only_the_callers_own_changes_in_turn(engine):
    ann = engine.agent("ann")
    engine.remember("first")
    ann.call("remember", text="hers")
    second = engine.call("remember", text="second")["batch"]
    engine.remember("third")
    with engine.engine._vault.change(ingest.CAPTURE, ingest.CAPTURE) as batch:
        ingest.store(batch, "codex", "global", [ingest.Turn("c", "1", "user", "captured")], ingest.Tally())
    engine.call("undo")
    assert engine.call("undo")["undid"]["batch"] == second
    assert sorted(engine.listed()) == ["captured", "first", "hers"]
    ann.call("undo")
    assert ann.refusal("undo").message == "There is nothing to undo."
    assert sorted(engine.listed()) == ["captured", "first"]


def test_a_bare_undo_does_not_reach_past_an_import(engine, tmp_path):
    engine.remember("mine")
    (tmp_path / "a.md").write_text("imported")
    id = engine.call("import", path=str(tmp_path / "a.md"))["id"]
    assert f"imports undo {id}" in engine.refusal("undo").hint
    engine.call("undo_import", id=id)
    assert engine.call("undo")["undid"]["operation"] == "remember" and engine.listed() == []
