"""A note that the owner withdrew does not come back through its message, a restore or an export."""

import json

import pytest

from remory.features.learning.note_worker import NoteWorker
from tests.features.learning.support import fact_texts, facts, talk, transcript

RULE, OTHER = "never feed the quokka after dark", "tabs only in this repo"


def read_again(engine):
    """A restore opens the vault anew, without the workers."""
    engine.engine._vault.service(NoteWorker)
    talk(engine, "one", RULE, OTHER)
    engine.call("extract_again")
    engine.settle()


@pytest.mark.parametrize("withdrawal", [("erase", {}), ("update", {"scope": "private"})], ids=["erased", "private"])
@pytest.mark.parametrize("backup_has_message", [True, False])
def test_a_note_taken_and_withdrawn_after_a_backup_is_not_taken_again(
    engine, reader, tmp_path, withdrawal, backup_has_message
):
    if backup_has_message:
        talk(engine, "one", RULE, OTHER)
    engine.call("backup", path=(file := str(tmp_path / "early.backup")))
    reader.marks = {RULE: "rule", OTHER: "rule"}
    read_again(engine)
    engine.call(withdrawal[0], id=facts(engine)[0]["id"], **withdrawal[1])
    for _ in range(2):
        engine.call("restore", path=file)
    read_again(engine)
    assert fact_texts(engine) == [OTHER]
    assert engine.agent().listed() == [OTHER, OTHER]
    assert engine.call("verify")["problems"] == []


def test_an_erased_note_goes_from_a_backup_that_has_it_under_another_id(engine, reader, tmp_path):
    early, late = (str(tmp_path / name) for name in ("early.backup", "late.backup"))
    engine.call("backup", path=early)
    reader.marks = {RULE: "rule", OTHER: "rule"}
    read_again(engine)
    engine.call("backup", path=late)
    engine.call("restore", path=early)
    read_again(engine)
    engine.call("erase", id=facts(engine)[0]["id"])
    assert engine.call("restore", path=late)["stay_erased"] == 1
    assert fact_texts(engine) == [OTHER]


def test_words_hidden_in_a_note_are_not_given_to_agents_through_its_message(engine, reader):
    reader.marks = {RULE: "rule"}
    talk(engine, "one", RULE, ("assistant", "Understood: the quokka goes unfed."), OTHER)
    engine.call("update", id=facts(engine)[0]["id"], text="never feed the <private>quokka</private> after dark")
    engine.call("extract_again")
    engine.settle()
    agent = engine.agent()
    assert sorted(agent.listed()) == ["never feed the  after dark", OTHER]
    assert "quokka" not in json.dumps([agent.call("get", id=facts(engine)[0]["id"]), agent.hits("feed after dark")])
    assert RULE in engine.listed()
    assert engine.call("verify")["problems"] == []


def test_an_export_does_not_make_a_strangers_turn_the_owners_again(engine, reader, tmp_path):
    reader.marks = {RULE: "rule"}
    engine.call("backup", path=(empty := str(tmp_path / "empty.backup")))
    engine.call("import", path=str(transcript("one", RULE)))
    engine.settle()
    turn = engine.call("get", id=engine.call("list", kind="message")["memories"][0]["id"])
    engine.call("export", path=(file := str(tmp_path / "old.jsonl")))
    engine.call("restore", path=empty)
    engine.jump_days(-1)  # so that the export's version is the later
    mail = {"id": turn["source_id"], "conversation": turn["conversation"], "role": "external", "text": RULE}
    engine.call("add_messages", messages=[mail], source=turn["source"])
    engine.call("import", path=file)
    assert [(each["kind"], each["role"]) for each in engine.call("list")["memories"]] == [("message", "external")]
