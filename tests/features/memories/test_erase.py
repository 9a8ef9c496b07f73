"""Whatever comes to be stored about a memory must be added to `trail`, so that erasing is seen to reach it."""

import pytest

from remory.errors import Conflict, NotFound

WORDS = ("zanzibar", "quokka", "marzipan", "obsidian", "kumquat", "xylophon", "narwhal", "密钥")


@pytest.fixture
def trail(with_models, engine):
    """A memory with versions, labels, links, a vector and log entries, each in words of its own."""
    other = engine.remember("An ordinary neighbour")
    written = engine.call(
        "remember", text="The zanzibar 密钥", title="obsidian", tags=["kumquat"], keywords=["narwhal"]
    )
    id = written["id"]
    engine.call("update", id=id, text="The quokka 密钥")
    engine.call("link", from_id=id, to_id=other, note="marzipan")
    engine.call("unlink", from_id=id, to_id=other)
    engine.call("link", from_id=other, to_id=id, relation="xylophon")
    engine.settle()
    engine.hits("quokka")
    engine.call("get", id=id)
    engine.call("recall_log")
    engine.call("context", query="quokka again")
    return written


def test_nothing_of_an_erased_memory_is_left(trail, engine, home):
    assert all(word in engine.everything_stored() for word in WORDS)
    engine.call("erase", id=trail["id"])
    assert home.vault.with_name("vault.db-wal").stat().st_size == 0
    assert engine.call("recall_log")["reads"] == []
    assert [word for word in WORDS if word in engine.everything_stored()] == []
    assert engine.sql("SELECT memory FROM vector UNION SELECT memory FROM use UNION SELECT memory FROM trait") == [(1,)]
    assert engine.texts("quokka", archived=True) == ["An ordinary neighbour"]
    for operation in ("get", "history", "graph", "bring_back", "erase"):
        assert isinstance(engine.refusal(operation, id=trail["id"]), NotFound)
    assert engine.sql("INSERT INTO keyword (keyword) VALUES ('integrity-check')") == []


def test_no_undo_brings_it_back(engine):
    written = engine.call("remember", text="secret")
    forgetting = engine.call("forget", id=written["id"])
    erasing = engine.call("erase", id=written["id"])
    for batch in (erasing, forgetting, written):
        assert isinstance(engine.refusal("undo", batch=batch["batch"]), Conflict)
    assert engine.listed(status="any") == []


def test_an_import_can_still_be_undone_after_one_of_its_messages_is_erased(engine):
    batch = engine.say("c", "keep", "secret")["batch"]
    engine.call("erase", id=engine.hits("secret")[0]["id"])
    assert engine.call("undo", batch=batch)["reverted"] == 1
    assert engine.listed() == []


def test_reading_the_source_again_does_not_bring_it_back(engine):
    engine.say("chat", "hello", "my pin is zanzibar")
    engine.call("erase", id=engine.hits("zanzibar")[0]["id"])
    assert engine.say("chat", "hello", "my pin is zanzibar")["added"] == 0
    assert "zanzibar" not in engine.everything_stored()


def test_a_preview_lists_what_would_go_and_changes_nothing(engine):
    parts = [engine.remember("zanzibar"), engine.remember("harmless")]
    merged = engine.call("merge", ids=parts)["id"]
    preview = engine.call("erase", id=parts[0], preview=True)
    assert [memory["id"] for memory in preview["memories"]] == [parts[0], merged]
    assert "batch" not in preview
    assert len(engine.listed(status="any")) == 3


def test_erasing_one_half_of_a_merge_frees_the_other(engine):
    parts = [engine.remember("zanzibar"), engine.remember("harmless")]
    engine.call("merge", ids=parts)
    engine.call("erase", id=parts[0])
    assert engine.listed(status="any") == engine.texts("harmless") == ["harmless"]
    assert "zanzibar" not in engine.everything_stored()


def test_erasing_a_merge_takes_what_was_merged_into_it(engine):
    merged = engine.call("merge", ids=[engine.remember("zanzibar"), engine.remember("quokka")])["id"]
    engine.call("erase", id=merged)
    assert engine.listed(status="any") == []


@pytest.mark.parametrize(("sources", "left"), [(False, ["quokka", "zanzibar"]), (True, [])])
def test_sources_are_offered_and_go_on_request(engine, sources, left):
    merging = engine.call("merge", ids=[engine.remember("zanzibar"), engine.remember("quokka")])
    engine.call("undo", batch=merging["batch"])
    assert len(engine.call("erase", id=merging["id"], preview=True)["sources"]) == 2
    engine.call("erase", id=merging["id"], sources=sources)
    assert engine.listed(status="any") == left


def test_erasing_a_replacement_does_not_revive_the_outdated_fact(engine):
    old = engine.remember("I live in Paris")
    engine.call("erase", id=engine.remember("I moved to Berlin", replaces=old))
    assert engine.texts("live") == []
    assert "superseded_by" not in engine.call("get", id=old)


def test_a_search_that_missed_it_but_holds_its_word_goes_too(engine):
    engine.remember("Another hint entirely")
    id = engine.remember("My PIN hint is Zanzibar")
    engine.call("forget", id=id)
    engine.hits("zanzibar hint"), engine.hits("another hint")
    engine.call("erase", id=id)
    assert [read["query"] for read in engine.call("recall_log")["reads"]] == ["another hint"]
