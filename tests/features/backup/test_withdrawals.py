"""A restore gives back nothing that the owner has erased, made private or revoked."""

import re

import pytest

from remory.vault.access import token_digest
from tests.features.backup.support import codes
from tests.support.engine import InProcess

HERON = "The heron nests in May"


def agents(engine):
    return {each.pop("name"): each for each in engine.call("agents")["agents"]}


@pytest.mark.parametrize("state", ["open", "locked", "without its key file"])
def test_erasures_hold(engine, home, file, state):
    engine.remember(HERON)
    parts = [engine.remember(text) for text in ("The quokka is fed at noon", "The bell rings at one")]
    engine.call("merge", ids=parts, text="The quokka is fed before the bell")
    engine.say("walk", "We saw a numbat")
    engine.call("write_diary", text="A wombat came", agent="helper")
    reference = engine.call("offload", text="a bilby's log")["id"]
    engine.call("backup", path=str(file))
    for id in (parts[0], engine.hits("numbat")[0]["id"]):
        engine.call("erase", id=id)
    engine.call("erase_diary", agent="helper")
    engine.call("erase_references", id=reference)
    left = sorted(engine.listed())
    if state != "open":
        engine.call("lock")
    if state == "without its key file":
        home.key_file.unlink()
    for _ in range(2):
        result = engine.call("restore", path=str(file))
        assert (result["stay_erased"], "not_compared" in codes(result)) == (5, False)
        assert not re.search("quokka|numbat|wombat|bilby", engine.everything_stored())
        engine.say("walk", "We saw a numbat")
        assert sorted(engine.listed()) == left
    assert engine.call("verify")["problems"] == []


def test_they_hold_through_an_older_backup_and_against_a_replaced_vault(engine, file):
    engine.call("backup", path=str(file))
    erased, private = engine.remember("quokka"), engine.remember("The door opens to a knock")
    engine.call("write_diary", text="A wombat came", agent="helper")
    replaced = engine.call("restore", path=str(file))["kept"]
    engine.call("restore", path=replaced)
    engine.call("erase", id=erased)
    engine.call("erase_diary", agent="helper")
    engine.call("update", id=private, scope="private")
    for path in (str(file), replaced):
        engine.call("restore", path=path)
    assert not re.search("quokka|wombat", engine.everything_stored())
    assert (engine.agent().listed(), engine.call("get", id=private)["scope"]) == ([], "private")
    assert engine.call("verify")["problems"] == []


def test_a_reference_that_only_expired_is_not_erased_and_one_of_format_1_is(engine, file):
    engine.call("offload", text="lapses by itself")
    reference = engine.call("offload", text="a bilby's log", expires="2999-01-01")["id"]
    engine.call("backup", path=str(file))
    engine.pass_days(8)
    engine.call("offload", text="destroys what has expired")
    engine.call("erase_references", id=reference)
    engine.sql("DELETE FROM erased_memory")
    assert engine.call("restore", path=str(file))["stay_erased"] == 1
    assert "bilby" not in engine.everything_stored()


def test_what_was_made_private_stays_so(engine, file):
    ids = [engine.remember("The door opens to a knock", path="boot/user"), engine.remember(HERON)]
    engine.call("backup", path=str(file))
    engine.call("update", id=ids[0], scope="private")
    assert engine.call("restore", path=str(file))["stay_private"] == 1
    assert engine.agent().listed() == [HERON]
    assert engine.call("verify")["problems"] == []


@pytest.mark.parametrize("edited_before", [False, True])
def test_words_that_were_made_private_stay_out(engine, file, edited_before):
    id = engine.remember("Ann is away in May. She is at the quokka clinic.", title="Quokka clinic")
    if edited_before:
        engine.call("update", id=id, importance=0.9)
    engine.call("backup", path=str(file))
    text = "Ann is away in June. <private>She is at the quokka clinic.</private>"
    engine.call("update", id=id, text=text, title="Ann")
    for _ in range(2):
        assert engine.call("restore", path=str(file))["stay_private"] == 1
        assert "quokka" not in engine.everything_stored().lower()
        assert engine.listed() == ["Ann is away in May. [masked:private]"]
    assert engine.call("verify")["problems"] == []


def test_agents_get_no_token_or_right_back(engine, file):
    old = {name: engine.call("issue_token", name=name)["token"] for name in ("revoked", "reissued", "limited", "same")}
    engine.call("limit_agent", name="moved", scopes=["project:a"])
    undone = engine.call("issue_token", name="undone")
    engine.call("backup", path=str(file))
    engine.call("undo", batch=undone["batch"])
    engine.call("revoke_agent", name="revoked")
    new = engine.call("issue_token", name="reissued")["token"]
    engine.call("limit_agent", name="limited", read_only=True, scopes=["global"])
    engine.call("limit_agent", name="moved", scopes=["project:b"])
    engine.call("limit_agent", name="newcomer", read_only=True)
    before = agents(engine)
    for _ in range(2):
        named = engine.call("restore", path=str(file))["agents_stay_limited"]
        assert named == ["limited", "moved", "newcomer", "reissued", "revoked", "undone"]
        assert before.items() <= agents(engine).items()
        assert engine.engine._vault.token_digests == set(map(token_digest, (new, old["limited"], old["same"])))
    assert engine.call("verify")["problems"] == []


def test_a_vault_that_cannot_be_read_is_named_and_its_ended_tokens_stay_ended(home, file):
    with InProcess() as engine:
        for name in ("revoked", "same"):
            engine.call("issue_token", name=name)
        engine.call("backup", path=str(file))
        engine.call("revoke_agent", name="revoked")
    home.vault.unlink()
    with InProcess() as engine:
        assert "cannot be read" in engine.call("restore", path=str(file))["notices"][0]["message"]
        assert [each["has_token"] for each in agents(engine).values()] == [False, True]
