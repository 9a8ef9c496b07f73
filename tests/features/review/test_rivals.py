import random

import pytest

from remory.features.review import rivals as module
from remory.features.review.rivals import rivals
from remory.store.records import MemoryRecord, select_one
from remory.vault.settings import EMBEDDING_MODEL, EMBEDDING_URL
from tests.support.models import EmbeddingServer
from tests.support.statements import invented_memories


def record(engine, memory_id):
    with engine.database.read() as connection:
        return select_one(connection, MemoryRecord, "id = ?", memory_id)


def found(engine, memory_id, **changes):
    memory = record(engine, memory_id)._replace(**changes)
    return [(other.text, verdict.relation) for other, verdict in rivals(engine.engine._vault, memory)]


def test_rivals_are_found_in_a_crowd_without_reading_it(engine, monkeypatch):
    pairs = {
        "I live in Leeds.": "I moved to Bristol.",
        "I am single.": "I got married in June.",
        "我的上司是李娜。": "我的老板换成了王强。",
    }
    for text in [*pairs, *invented_memories(120, random.Random(0))]:
        engine.remember(text)
    ids = {older: engine.remember(newer) for older, newer in pairs.items()}
    engine.settle()
    compared, compare = [], module.compare_parsed
    monkeypatch.setattr(module, "compare_parsed", lambda *pair: compared.append(pair) or compare(*pair))
    for older, newer in ids.items():
        assert found(engine, newer) == [(older, "conflict")]
    assert len(compared) <= 30 * len(pairs)


def test_only_live_statements_of_the_same_scope_count(engine):
    engine.remember("I live in Leeds.", scope="project:elsewhere")
    engine.call("forget", id=engine.remember("I live in York."))
    engine.remember("I live in Hull.", kind="log")
    engine.say("chat", "I live in Derby.")
    engine.remember("I live in Bath.")
    engine.remember("My home is in Bristol.")
    newest = engine.remember("I live in Bristol.")
    assert found(engine, newest) == [("My home is in Bristol.", "duplicate"), ("I live in Bath.", "conflict")]
    assert found(engine, newest, origin="distillation") == []


def test_each_speaker_is_their_own_subject(engine):
    engine.sql("UPDATE memory SET speaker = 'Ann' WHERE id = ?", engine.remember("I live in Leeds."))
    newest = engine.remember("I moved to Bristol.")
    assert found(engine, newest, speaker="Bob") == []
    assert found(engine, newest, speaker="Ann") == [("I live in Leeds.", "conflict")]
    assert found(engine, newest, speaker="Bob", text="I live in Leeds.") == []
    assert found(engine, newest, speaker="Bob", text="Ann lives in York.") == [("I live in Leeds.", "conflict")]


@pytest.mark.parametrize(("time", "expected"), [("2024-03-01T09:00:00Z", 1), ("2024-03-08T09:00:00Z", 0)])
def test_events_are_compared_only_at_one_time(engine, time, expected):
    engine.remember("The standup is at 9.", kind="event", time="2024-03-01T09:00:00Z")
    assert len(found(engine, engine.remember("The standup is at 10.", kind="event", time=time))) == expected


def test_the_order_is_that_of_the_facts_not_of_their_storing(engine):
    engine.remember("I sold the Civic.", time="2024-05-01T00:00:00Z")
    assert found(engine, engine.remember("I own a Civic.", time="2020-01-01T00:00:00Z")) == [
        ("I sold the Civic.", "conflict")
    ]


def test_a_failing_embedder_leaves_the_rules(engine):
    with EmbeddingServer() as server:
        patch = {EMBEDDING_MODEL.key: server.model, EMBEDDING_URL.key: f"{server.url}/v1"}
        engine.call("change_settings", patch=patch)
        engine.remember("The gardener clips the hedge in June.")
        engine.remember("The gardener trims the hedge in May.")
        newest = engine.remember("The gardener trims the hedge in June.")
        engine.settle()
        found(engine, newest)
        server.failure, asked = 400, len(server.requests)
        found(engine, newest)
        assert len(server.requests) == asked, "a value is embedded once"
        module._KNOWN_VECTORS.clear()
        assert found(engine, newest) == [("The gardener trims the hedge in May.", "conflict")]
        assert len(server.requests) > asked


def test_memories_of_different_anchors_are_never_in_one_question(engine):
    anchors = {engine.remember("We deploy on Fridays.", anchor=each, dedup=False): each for each in ("A", "B", None)}
    for anchor, port in (("A", 8080), ("B", 9090)):
        anchors[engine.remember(f"The staging port is {port}.", anchor=anchor)] = anchor
    engine.settle()
    engine.call("dream", wait=True)
    asked = [{anchors[id] for id in item["memory_ids"]} for item in engine.call("review")["items"]]
    assert asked and not [each for each in asked if {"A", "B"} <= each]


def test_a_question_follows_a_change_of_anchor(engine):
    engine.remember("The staging port is 8080.", anchor="A")
    newer = engine.remember("The staging port is 9090.", anchor="A")
    for anchor, questions in (("A", 1), ("B", 0), ("", 1)):
        engine.call("update", id=newer, anchor=anchor)
        engine.settle()
        assert len(engine.call("review")["items"]) == questions


def test_other_anchors_do_not_crowd_out_its_own(engine):
    engine.remember("The staging port is 8080.", anchor="mine")
    for number in range(30):
        engine.remember("The staging port is 9090.", anchor=f"other-{number}")
    newest = engine.remember("The staging port is 9090.", anchor="mine")
    assert found(engine, newest) == [("The staging port is 8080.", "conflict")]
