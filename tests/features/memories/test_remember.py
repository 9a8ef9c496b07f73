from datetime import datetime

import pytest

from remory.base.limits import MAX_TEXT_BYTES
from remory.errors import Conflict, InvalidInput, NotFound, TooLarge


def test_a_memory_comes_back_word_for_word(engine):
    text = "  Đà Nẵng 中文 🎉\r\n\ttabs, a NUL \0 and '); DROP TABLE memory; --  "
    attributes = {"kind": "decision", "title": "Trip", "topic": "travel", "tags": ["a", "b"], "path": "trips/next"}
    attributes |= {"keywords": ["vn"], "cue": "booking", "importance": 0.9, "confidence": 0.4, "priority": 1}
    written = engine.call("remember", text=text, time="2026-03-31T09:30:00+08:00", **attributes)
    memory = engine.call("get", id=written["id"])
    assert written["status"] == "created"
    assert memory.items() >= {"text": text, "status": "active", "origin": "owner", **attributes}.items()
    assert datetime.fromisoformat(memory["time"]) == datetime.fromisoformat("2026-03-31T01:30:00Z")


def test_the_same_wording_is_another_occurrence(engine):
    first = engine.remember("Café opens at  nine", tags=["food"])
    again = engine.call("remember", text="CAFE\u0301 opens at nine ", tags=["hours"])
    memory = engine.call("get", id=first)
    assert (again["id"], again["status"]) == (first, "duplicate")
    assert (memory["text"], memory["occurrences"], memory["tags"]) == ("Café opens at  nine", 2, ["food", "hours"])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"text": "The number is 555-0134"}, {"text": "The number is 555-0188"}),
        ({"text": "Tea at four"}, {"text": "Tea at four", "dedup": False}),
        ({"text": "Tea at four"}, {"text": "Tea at four", "scope": "project:home"}),
        ({"text": "Tea at four", "path": "a"}, {"text": "Tea at four", "path": "b"}),
        (
            {"text": "Ran", "kind": "event", "time": "2026-01-01"},
            {"text": "Ran", "kind": "event", "time": "2026-01-02"},
        ),
        ({"text": "Use tabs", "title": "Style"}, {"text": "Wrap at 120", "title": "Style"}),
    ],
)
def test_what_is_not_a_repeat_is_stored_beside_it(engine, first, second):
    ids = [engine.remember(**first), engine.remember(**second)]
    assert ids[0] != ids[1]
    assert [engine.call("get", id=id)["text"] for id in ids] == [first["text"], second["text"]]
    assert engine.call("status")["memories"] == 2


def test_an_undated_event_repeats_only_as_a_retry(engine):
    first = engine.remember("Deployed", kind="event")
    assert engine.remember("Deployed", kind="event") == first
    engine.pass_days(1)
    assert engine.remember("Deployed", kind="event") != first


def test_a_path_is_updated_and_keeps_its_versions(engine):
    first = engine.remember("Deploy on Tuesday", path="release/day")
    second = engine.call("remember", text="Deploy on Friday", path="release/day")
    assert (second["id"], second["status"]) == (first, "updated")
    versions = engine.call("history", id=first)["versions"]
    assert [version["memory"]["text"] for version in versions] == ["Deploy on Friday", "Deploy on Tuesday"]
    assert "text" in versions[0]["changed"]
    assert engine.texts("tuesday") == []


def test_going_back_to_an_earlier_fact_stores_it(engine):
    engine.call("update", id=engine.remember("I am a baker"), text="I am a pilot")
    again = engine.call("remember", text="I am a baker")
    assert again["status"] == "created"
    assert [hit["id"] for hit in engine.hits("baker")] == [again["id"]]


def test_a_replacement_takes_over_where_the_old_one_was_filed(engine):
    old = engine.remember("I use vim", kind="preference", scope="project:x", path="editor", priority=1, tags=["t"])
    new = engine.call("remember", text="I use helix", replaces=old[:6])
    memory = engine.call("get", id=new["id"])
    assert new["superseded"] == old
    assert [memory[name] for name in ("kind", "scope", "path", "priority")] == ["preference", "project:x", "editor", 1]
    assert engine.call("get", id=old).items() >= {"status": "superseded", "superseded_by": new["id"]}.items()
    assert isinstance(engine.refusal("remember", text="I use nano", replaces=old), Conflict)


def test_replacing_with_a_known_text_points_at_that_memory(engine):
    old, known = engine.remember("I live in Paris"), engine.remember("I live in Berlin")
    assert engine.call("remember", text="I live in Berlin", replaces=old)["id"] == known
    assert engine.call("get", id=old)["superseded_by"] == known
    assert engine.call("remember", text="I live in Berlin", replaces=known)["status"] == "duplicate"
    assert engine.listed() == ["I live in Berlin"]


def test_expiry_is_honoured_when_reading(engine):
    engine.set_time("2026-05-01T12:00:00Z")
    id = engine.remember("The door code is 4471", expires="2026-05-02T12:00:00Z", priority=0, path="door")
    assert engine.texts("door code") == ["The door code is 4471"]
    engine.pass_days(2)
    assert engine.texts("door code") == engine.listed() == []
    assert engine.call("status")["memories"] == 0
    assert "4471" not in engine.call("context")["text"]
    assert engine.call("get", id=id).items() >= {"status": "archived", "reason": "expired"}.items()
    assert engine.listed(status="archived") == ["The door code is 4471"]
    engine.call("bring_back", id=id)
    assert engine.texts("door code") == ["The door code is 4471"]


def test_remembering_again_outlives_an_expiry(engine):
    engine.set_time("2026-05-01T12:00:00Z")
    engine.remember("Keep this", expires="2026-05-02")
    engine.remember("Keep this")
    engine.remember("Renew this", expires="2026-05-02", path="p")
    engine.pass_days(5)
    engine.remember("Renew this", path="p")
    assert engine.listed() == ["Renew this", "Keep this"]


def test_pinning_has_a_limit_in_each_scope(engine):
    pinned = [engine.remember(f"Rule {number}", priority=0) for number in range(5)]
    assert "5 memories of priority 0" in engine.refusal("remember", text="Rule 6", priority=0).message
    engine.remember("Rule 6", priority=0, scope="project:x")
    engine.call("forget", id=pinned[0])
    engine.remember("Rule 6", priority=0)
    assert isinstance(engine.refusal("bring_back", id=pinned[0]), Conflict)


def test_update_changes_what_is_given_and_clears_what_is_empty(engine):
    id = engine.remember("Draft", title="Old", topic="keep", tags=["x"], expires="2999-01-01")
    engine.call("update", id=id, text="Final", title="", tags=[], expires="", topic=None)
    memory = engine.call("get", id=id)
    assert (memory["text"], memory["topic"]) == ("Final", "keep")
    assert not memory.keys() & {"title", "tags", "expires"}


def test_a_taken_path_is_named(engine):
    holder = engine.remember("One", path="p")
    assert holder in engine.refusal("update", id=engine.remember("Two"), path="p").message


def test_forget_and_bring_back(engine):
    id = engine.remember("The spare key is under the pot")
    assert engine.call("forget", id=id)["status"] == "archived"
    assert engine.texts("spare key") == []
    assert [hit["status"] for hit in engine.hits("spare key", archived=True)] == ["archived"]
    assert isinstance(engine.refusal("update", id=id, text="x"), Conflict)
    engine.call("bring_back", id=id)
    assert engine.texts("spare key") == ["The spare key is under the pot"]


def test_merging_keeps_every_text_tag_and_link(engine):
    first, second = engine.remember("Bikes go in the shed", tags=["a"]), engine.remember("Lock the shed", tags=["b"])
    other = engine.remember("Garden rules")
    engine.call("link", from_id=second, to_id=other, relation="part_of")
    merged = engine.call("merge", ids=[first, second])["id"]
    memory = engine.call("get", id=merged)
    assert (memory["text"], memory["tags"]) == ("Bikes go in the shed\n\nLock the shed", ["a", "b"])
    assert [hit["id"] for hit in engine.hits("shed")] == [merged]
    assert [(edge["from_id"], edge["to_id"]) for edge in engine.call("graph", id=other)["edges"]] == [(merged, other)]


def test_words_dropped_by_a_merge_still_find_it(engine):
    ids = [engine.remember("We host on Hetzner"), engine.remember("Servers are in Falkenstein")]
    engine.call("merge", ids=ids, text="Hosting is in Germany")
    assert engine.texts("falkenstein") == ["Hosting is in Germany"]


def test_merging_needs_two_memories_of_one_scope(engine):
    one, elsewhere = engine.remember("One"), engine.remember("Two", scope="project:x")
    assert "itself" in engine.refusal("merge", ids=[one, one[:8]]).message
    assert "scopes" in engine.refusal("merge", ids=[one, elsewhere]).message


def test_an_ambiguous_prefix_lists_the_candidates(engine):
    engine.remember("One"), engine.remember("Two")
    engine.sql("UPDATE memory SET id = 'abcd00000000000' || n")
    assert "abcd000000000001, abcd000000000002" in engine.refusal("get", id="ABCD").message


@pytest.mark.parametrize(
    ("operation", "arguments", "family", "named"),
    [
        ("remember", {"text": " \n"}, InvalidInput, "`text`: it is empty"),
        ("remember", {"text": 5}, InvalidInput, "`text`"),
        ("remember", {"txt": "x"}, InvalidInput, "did you mean `text`"),
        ("remember", {"text": "x", "kind": "rumour"}, InvalidInput, "'fact'"),
        ("remember", {"text": "x", "scope": "work"}, InvalidInput, "project:NAME"),
        ("remember", {"text": "x", "scope": "project"}, InvalidInput, "no project"),
        ("remember", {"text": "x", "time": "soon"}, InvalidInput, "ISO 8601"),
        ("remember", {"text": "x", "time": "0001-01-01T00:00:00+14:00"}, InvalidInput, "ISO 8601"),
        ("remember", {"text": "x", "importance": float("nan")}, InvalidInput, "`importance`"),
        ("remember", {"text": "x", "replaces": "ffff"}, NotFound, "ffff"),
        ("remember", {"text": "中" * (MAX_TEXT_BYTES // 3 + 1)}, TooLarge, "1 MB"),
        ("update", {"id": "ffff"}, InvalidInput, "nothing to update"),
        ("get", {"id": "%"}, NotFound, "hexadecimal"),
        ("recall", {"query": ""}, InvalidInput, "empty"),
        ("recall", {"query": "x", "limit": 101}, InvalidInput, "100"),
        ("recall", {"query": "x", "since": "whenever"}, InvalidInput, "`since`"),
        ("undo", {"batch": "ffffffff"}, NotFound, "batch"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(engine, operation, arguments, family, named):
    before = engine.everything_stored()
    refusal = engine.refusal(operation, **arguments)
    assert type(refusal) is family
    assert named in refusal.message
    assert engine.everything_stored() == before


def test_a_text_at_the_limit_and_a_huge_query_both_work(engine):
    text = ("filler " * MAX_TEXT_BYTES)[: MAX_TEXT_BYTES - 11] + " quarantine"
    id = engine.remember(text)
    (hit,) = engine.hits("lorem " * 500_000 + "quarantine")
    assert (hit["id"], hit["truncated"], hit["text"][-10:]) == (id, True, "quarantine")
    assert engine.call("get", id=id)["text"] == text


def test_new_text_at_a_path_does_not_inherit_the_old_expiry(engine):
    engine.set_time("2026-05-01T12:00:00Z")
    engine.remember("A short freeze", path="freeze", expires="2026-05-03")
    engine.remember("A lasting rule", path="freeze")
    engine.pass_days(5)
    assert engine.listed() == ["A lasting rule"]
    assert engine.call("remember", text="Too late", expires="2026-05-03")["expired"]


def test_a_replacement_takes_over_the_links(engine):
    service, old = engine.remember("The shop"), engine.remember("It runs on Heroku")
    engine.call("link", from_id=service, to_id=old)
    new = engine.remember("It runs on Fly", replaces=old)
    assert [edge["to_id"] for edge in engine.call("graph", id=service)["edges"]] == [new]
