import pytest

from remory.errors import NotFound


@pytest.fixture
def filled(engine):
    engine.remember("note a", kind="decision", topic="Café", tags=["Red"], path="a_b", time="2026-01-10T12:00:00Z")
    engine.remember("note b", scope="project:x", tags=["red", "blue"], path="a_b/c", time="2026-02-10T12:00:00Z")
    engine.remember("note c", path="axb/c", time="2026-03-10T12:00:00Z", importance=0.9)
    engine.say("talk", "note d", time="2025-12-10T12:00:00Z")
    return engine


@pytest.mark.parametrize(
    ("wanted", "letters"),
    [
        ({}, "abcd"),
        ({"kind": "decision"}, "a"),
        ({"scope": "project:x"}, "b"),
        ({"scope": "project:none"}, ""),
        ({"topic": "CAFÉ"}, "a"),
        ({"tag": "red"}, "ab"),
        ({"conversation": "talk"}, "d"),
        ({"since": "2026-02-01"}, "bc"),
        ({"until": "February 2026"}, "abd"),
        ({"since": "2026-02-10T12:00:00Z", "until": "2026-02-10T12:00:00Z"}, "b"),
    ],
)
def test_list_and_recall_filter_alike(filled, wanted, letters):
    expected = [f"note {letter}" for letter in letters]
    assert sorted(filled.listed(**wanted)) == sorted(filled.texts("note", **wanted)) == expected


def test_a_path_lists_its_own_subtree(filled):
    assert filled.listed(path="a_b") == ["note b", "note a"]


def test_order_and_paging(filled):
    page = filled.call("list", order="newest", limit=2, offset=1, max_characters=4)
    assert page["total"] == 4
    assert [(memory["path"], memory["text"], memory["truncated"]) for memory in page["memories"]] == [
        ("a_b/c", "note", True),
        ("a_b", "note", True),
    ]
    assert filled.listed(order="importance", limit=1) == ["note c"]


def test_stats_count_what_is_active(filled):
    filled.call("forget", id=filled.remember("gone", tags=["red"]))
    stats = filled.call("stats")
    assert stats["by_status"] == {"active": 4, "superseded": 0, "archived": 1}
    assert stats["by_kind"] == {"fact": 2, "decision": 1, "message": 1}
    assert (stats["top_tags"]["red"], stats["conversations"], stats["by_scope"]["project:x"]) == (1, 1, 1)


@pytest.fixture
def chain(engine):
    ids = [engine.remember(name) for name in "abcd"]
    for source, target, relation in ((0, 1, "needs"), (1, 2, "needs"), (3, 2, "cites"), (2, 0, "cites")):
        engine.call("link", from_id=ids[source], to_id=ids[target], relation=relation)
    return ids


def reached(engine, id, **arguments):
    return {node["text"]: node["depth"] for node in engine.call("graph", id=id, **arguments)["nodes"]}


def test_a_walk_goes_by_depth_and_relation(engine, chain):
    assert reached(engine, chain[0]) == {"a": 0, "b": 1, "c": 1}
    assert reached(engine, chain[0], depth=6) == {"a": 0, "b": 1, "c": 1, "d": 2}
    assert reached(engine, chain[0], depth=6, relation="needs") == {"a": 0, "b": 1, "c": 2}
    assert engine.call("graph", id=chain[0], limit=2)["truncated"]


def test_a_walk_stops_at_what_is_forgotten(engine, chain):
    engine.call("forget", id=chain[2])
    assert reached(engine, chain[0], depth=6) == {"a": 0, "b": 1}


def test_linking_again_updates_and_unlinking_removes(engine, chain):
    ends = {"from_id": chain[0], "to_id": chain[1]}
    assert engine.call("link", **ends, relation="needs")["status"] == "unchanged"
    assert engine.call("link", **ends, relation="needs", weight=0.9, note="why")["status"] == "updated"
    assert engine.call("graph", id=chain[0])["edges"][0] == {**ends, "relation": "needs", "weight": 0.9, "note": "why"}
    assert engine.call("unlink", **ends)["removed"] == 1
    assert isinstance(engine.refusal("unlink", **ends), NotFound)
    assert "itself" in engine.refusal("link", from_id=chain[0], to_id=chain[0]).message
