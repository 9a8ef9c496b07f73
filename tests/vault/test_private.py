"""The scope `private`, and what is forgotten: no agent is given either, or anything that repeats them."""

import json

import pytest

from remory.models.embedding_endpoint import EndpointEmbedder
from remory.store import extracted_facts
from remory.store.editing import blank
from remory.store.records import MemoryRecord, select_one
from remory.store.schema import v2
from tests.faults.asking import calls, outcome
from tests.faults.test_rights import READS, samples
from tests.features.backup.support import elsewhere
from tests.support.engine import InProcess
from tests.support.models import EmbeddingServer

SAID = "I am allergic to penicillin. I live in Leeds."
HIDE = {"forget": {}, "update": {"scope": "private"}}


def all_answers(engine, *ids):
    """What an agent without limits gets from every operation that reads."""
    tries = samples([*ids] * 5) | {"id": list(ids), "query": ["allergic", "what should I avoid"], "scope": ["global"]}
    tries |= {"archived": [True], "as_of": ["2999"], "status": ["any", "archived", "superseded"], "conversation": ["c"]}
    tries["event"] = [{"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "Am I allergic to it?"}]
    asked = ((operation, arguments) for operation in READS for arguments in calls(operation, tries))
    return json.dumps([outcome(engine.agent(), *each) for each in asked], ensure_ascii=False)


def converse(engine):
    """Stores an exchange and two notes of its first turn. Returns the ids of the turn, its echo, and the notes."""
    echo, other = ({"role": "assistant", "text": text} for text in ("Noted: no penicillin.", "The build is green."))
    engine.say("c", SAID, echo, other)
    ids = [each["id"] for each in engine.call("read_conversation", conversation="c")["memories"][:2]]
    with engine.engine._vault.change("extraction", "extract") as batch:
        message = select_one(batch.connection, MemoryRecord, "id = ?", ids[0])
        for words in ("I am allergic to penicillin.", "I live in Leeds."):
            note = batch.insert(blank("extraction", batch.now, "global", words))
            extracted_facts.cite(batch.connection, note, message, words, 1)
            ids.append(note.id)
    return ids


@pytest.mark.parametrize("operation", HIDE)
@pytest.mark.parametrize("which", [0, 2], ids=["message", "note"])
def test_what_is_hidden_is_not_given_through_its_message_note_or_echo(engine, operation, which):
    ids = converse(engine)
    assert "penicillin" in all_answers(engine, *ids)
    batch = engine.call(operation, id=ids[which], **HIDE[operation])["batch"]
    answers = all_answers(engine, *ids)
    assert "penicillin" not in answers and "The build is green" in answers
    assert ("I live in Leeds." in engine.agent().listed()) == bool(which)
    assert engine.call("get", id=ids[0])["text"] == SAID
    engine.call("undo", batch=batch)
    assert len(engine.agent().listed()) == 5
    assert engine.call("verify").get("problems", []) == []


def test_a_later_echo_an_erased_note_and_an_imported_copy_stay_hidden(engine, tmp_path):
    ids = converse(engine)
    engine.call("forget", id=ids[2])
    engine.say("c", {"id": "late", "role": "assistant", "text": "Again, penicillin is out."})
    assert "penicillin" not in str(engine.agent().listed(status="any"))
    engine.call("export", path=str(tmp_path / "all.jsonl"))
    engine.call("erase", id=ids[2])
    assert "penicillin" not in str(engine.agent().listed(status="any"))
    with InProcess(elsewhere(engine.engine.home)) as other:
        other.call("import", path=str(tmp_path / "all.jsonl"), wait=True)
        assert sorted(other.agent().listed(status="any")) == ["I live in Leeds.", "The build is green."]


@pytest.mark.parametrize("operation", HIDE)
def test_what_a_hidden_memory_replaced_or_was_merged_from_is_hidden_too(engine, operation):
    old = engine.remember("Maybe allergic to penicillin")
    parts = [engine.remember("Allergic to penicillin", replaces=old), engine.remember("Avoid penicillin")]
    merged = engine.call("merge", ids=parts)["id"]
    engine.call(operation, id=merged, **HIDE[operation])
    assert "penicillin" not in all_answers(engine, old, *parts, merged)


def test_forgetting_a_part_of_a_merge_leaves_the_other_parts(engine):
    parts = [engine.remember(text) for text in ("Allergic to penicillin", "Likes tea", "Likes figs")]
    inner = engine.call("merge", ids=parts[:2])["id"]
    outer = engine.call("merge", ids=[inner, parts[2]])["id"]
    batch = engine.call("forget", id=parts[0])["batch"]
    assert "penicillin" not in all_answers(engine, *parts, inner, outer)
    assert engine.agent().listed() == ["Likes figs", "Likes tea"]
    engine.call("undo", batch=batch)
    assert engine.agent().listed() == ["Allergic to penicillin\n\nLikes tea\n\nLikes figs"]


def test_an_agent_undoes_its_own_forgetting_but_not_the_owners(engine):
    agent, id = engine.agent(), engine.remember("Likes tea")
    batch = agent.call("forget", id=id)["batch"]
    assert agent.refusal("get", id=id).code == "not_found"
    agent.call("undo", batch=batch)
    batch = agent.call("forget", id=id)["batch"]
    engine.call("forget", id=id)
    assert agent.refusal("undo", batch=batch).code == "conflict"
    assert agent.listed(status="any") == []


def test_no_agent_writes_to_private_or_is_granted_it(engine):
    agent, id = engine.agent(), engine.remember("Likes tea")
    refusals = [
        agent.refusal("remember", text="Hello", scope="private"),
        agent.refusal("update", id=id, scope="private"),
        agent.refusal("offload", text="Hello", scope="private"),
        agent.refusal("recall", query="tea", scope="private"),
        engine.refusal("issue_token", name="helper", scopes=["global", "private"]),
        engine.refusal("limit_agent", name="helper", scopes=["private"]),
    ]
    assert {each.code for each in refusals} == {"forbidden"}


@pytest.mark.parametrize(
    "secret", ["The shed lock code is 5512", "家里门锁密码是 551200", "Log in with DB_PASSWORD=Xk5512vLq81z"]
)
def test_the_owners_secret_goes_to_private_whole_by_every_way_in(engine, secret):
    plain = [engine.remember(text) for text in ("The ferry leaves at 8.", "The ferry leaves at 9.", "Two", "Three")]
    (question,) = engine.call("review")["items"]
    results = [
        engine.call("answer", id=question["id"], text=secret),
        engine.call("merge", ids=plain[2:], text=f"{secret}\nand more"),
        engine.call("update", id=engine.remember("Four"), text=f"{secret}\nand so on"),
        engine.call("remember", text=f"{secret}\nat last", scope="project:shed", priority=0),
    ]
    assert all(each["made_private"] and "masked" not in each for each in results)
    assert [text.partition("\n")[0] for text in engine.listed(scope="private")] == [secret] * 4
    assert len(engine.texts(secret)) == 4
    assert "5512" not in str([engine.call("context", query=secret, scope=each) for each in ("private", "global")])
    assert engine.agent().listed(status="any") == []


def test_a_secret_at_a_path_updates_its_own_memory_and_no_other_projects(engine):
    first = engine.remember("Ask Dana", path="door", scope="project:a")
    assert engine.remember("Door code 1180", path="door", scope="project:a") == first
    assert engine.remember("Door code 2290", path="door", scope="project:b") != first
    assert engine.remember("Door code 3301", path="door", scope="project:a") == first
    assert engine.listed(scope="private") == ["Door code 2290", "Door code 3301"]


def test_a_memory_that_leaves_private_leaves_its_earlier_versions_there(engine):
    id = engine.remember("The key is under the gnome")
    engine.call("update", id=id, keep_secrets=True)
    engine.call("update", id=id, text="Dana has the key", scope="global")
    assert [each["memory"]["text"] for each in engine.agent().call("history", id=id)["versions"]] == [
        "Dana has the key"
    ]
    assert engine.call("history", id=id)["total"] == 3


def test_private_memories_raise_no_question_and_moving_withdraws_one(engine):
    ids = [engine.remember(f"The ferry leaves at {hour}.") for hour in (8, 9)]
    assert engine.call("review")["total"] == 1
    for id in ids:
        engine.call("update", id=id, scope="private", confidence=0.2)
    assert engine.call("review")["total"] == 0


def test_a_remote_embedder_is_sent_nothing_private_until_it_is_moved_out(engine, monkeypatch):
    sent, embed = [], EndpointEmbedder.embed_texts
    monkeypatch.setattr("remory.models.embedding_endpoint.remote_host", lambda url: "elsewhere")
    monkeypatch.setattr(EndpointEmbedder, "embed_texts", lambda self, texts: sent.extend(texts) or embed(self, texts))
    with EmbeddingServer() as server:
        engine.call("change_settings", patch={"embedding.base_url": server.url, "embedding.model": server.model})
        id, *_ = (engine.remember(f"The gnome has the key. It is on step {n}.", scope="private") for n in (1, 2))
        engine.remember("The key is spare.")
        engine.settle()
        assert engine.call("evidence", query="gnome key")["evidence"]
        engine.call("dream", wait=True)
        assert "spare" in str(sent) and "gnome" not in str(sent)
        assert engine.call("verify").get("problems", []) == []
        engine.call("update", id=id, scope="global")
        engine.settle()
        assert "gnome" in str(sent)


def test_kept_secrets_of_format_1_become_private(engine, tmp_path):
    engine.remember("The key is under the gnome", tags=["kept-secret"])
    edited = engine.remember("The key was under the mat", tags=["kept-secret"])
    engine.call("update", id=edited, text="Dana has a key", tags=[])
    with engine.engine._vault.change("owner", "remember") as batch:
        batch.insert(blank("owner", batch.now, "global", "Off <PRIVATE>for surgery</PRIVATE>"))
    engine.call("export", path=str(tmp_path / "old.jsonl"))
    with engine.database.write() as connection:
        v2._make_kept_secrets_private(connection)
    with InProcess(elsewhere(engine.engine.home)) as other:
        other.call("import", path=str(tmp_path / "old.jsonl"), wait=True, scope="project:old")
        for vault in (engine, other):
            assert set(vault.listed(scope="private")) == {
                "The key is under the gnome",
                "Off <PRIVATE>for surgery</PRIVATE>",
            }
            assert vault.agent().listed(status="any") == ["Dana has a key"]
            assert "the mat" not in str(vault.agent().call("history", id=edited))
            assert vault.call("verify").get("problems", []) == []


def test_the_owners_codes_of_format_1_become_private(engine):
    codes, others = ["The front door code is 739154", "保险箱密码 8821"], ["The door code changes in 2027"]
    with engine.engine._vault.change("owner", "remember") as batch:
        for text in codes + others:
            batch.insert(blank("owner", batch.now, "global", text))
    with engine.database.write() as connection:
        v2._make_owners_codes_private(connection)
    assert set(engine.listed(scope="private")) == set(codes) and engine.agent().listed() == others
    assert engine.call("verify").get("problems", []) == []


@pytest.mark.parametrize("scope", ["global", None])
def test_the_export_of_one_scope_keeps_the_turn_of_a_private_note_from_agents(engine, tmp_path, scope):
    _, _, note, _ = converse(engine)
    engine.call("update", id=note, scope="private")
    engine.call("export", path=str(tmp_path / "some.jsonl"), scope=scope)
    with InProcess(elsewhere(engine.engine.home)) as other:
        other.call("import", path=str(tmp_path / "some.jsonl"), wait=True)
        assert set(other.agent().listed(status="any")) == {"The build is green.", "I live in Leeds."}
        assert SAID in other.listed(kind="message", scope="private" if scope else "global")
        assert other.call("verify").get("problems", []) == []
