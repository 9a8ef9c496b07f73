import pytest

from remory.base.clock import DAY
from remory.features.capture import ingest
from remory.features.conversations import expiry
from tests.support.engine import InProcess
from tests.support.served import wait_for


def capture(engine, *texts, actor="capture", said_days_ago=0):
    """Returns the ids of the messages, each of which is identified by its text."""
    with engine.engine._vault.change(actor, "capture") as batch:
        time = batch.now - said_days_ago * DAY
        turns = [ingest.Turn("chat", str(hash(text)), "user", text, time) for text in texts]
        ingest.store(batch, "codex", "global", turns, ingest.Tally())
    return [id for text in texts for (id,) in engine.sql("SELECT id FROM memory WHERE text = ?", text)]


def set_ttl(engine, days):
    engine.call("change_settings", patch={"sessions.ttl_days": days})


def purge(engine, **arguments):
    return engine.call("purge_conversations", **arguments)["messages"]


def test_nothing_expires_by_default(engine):
    capture(engine, "Hello")
    engine.pass_days(5000)
    assert engine.call("purge_conversations", erase=True) == {"messages": 0, "conversations": 0, "ttl_days": 0}


def test_only_captured_messages_that_nothing_needed_expire(engine):
    set_ttl(engine, 30)
    stale, _, linked, cited, pinned = capture(engine, "Stale", "Zanzibar ferry", "Linked", "Cited", "Pinned")
    capture(engine, "Imported", actor="import")
    engine.say("other", "Sent")
    fact = engine.remember("Fact")
    engine.hits("Zanzibar ferry")
    engine.call("link", from_id=fact, to_id=linked)
    engine.call("update", id=pinned, priority=1)
    engine.sql(
        "INSERT INTO provenance SELECT a.n, b.n FROM memory a, memory b WHERE a.id = ? AND b.id = ?", fact, cited
    )
    engine.pass_days(29)
    capture(engine, "Said long ago, stored now", said_days_ago=400)
    assert purge(engine) == 0
    engine.pass_days(2)
    assert purge(engine, preview=True) == 1
    assert engine.listed(status="archived") == []
    assert purge(engine) == 1
    assert engine.call("get", id=stale)["reason"] == "expired"
    capture(engine, "Stale")
    assert engine.listed(status="archived") == ["Stale"]


def test_what_the_owner_brings_back_or_undoes_stays(engine):
    set_ttl(engine, 1)
    (first,) = capture(engine, "Brought back")
    engine.pass_days(2)
    purge(engine)
    engine.call("bring_back", id=first)
    capture(engine, "Undone")
    engine.pass_days(2)
    engine.call("undo", batch=engine.call("purge_conversations")["batch"])
    engine.pass_days(2)
    assert purge(engine, erase=True) == 0
    assert engine.listed() == ["Undone", "Brought back"]


def test_erasing_is_final_and_takes_only_the_expired(engine):
    set_ttl(engine, 1)
    texts = [f"Quokka number {number} was seen today" for number in range(300)]
    (forgotten, cited, *_) = capture(engine, "Forgotten", "Cited later", *texts[:280])
    engine.call("forget", id=forgotten)
    engine.pass_days(2)
    assert len(engine.call("purge_conversations")["batches"]) == 2
    engine.call("link", from_id=forgotten, to_id=cited)
    capture(engine, *texts[280:])
    engine.pass_days(2)
    capture(engine, "Fresh")
    engine.hits(f"Who said {texts[7]}?", kind="event")
    engine.hits("Something else", kind="event")

    assert purge(engine, erase=True, preview=True) == 300
    erased = engine.call("purge_conversations", erase=True)
    assert (erased["messages"], erased["conversations"]) == (300, 1)
    assert engine.refusal("undo", batch=erased["batch"]).code == "conflict"
    capture(engine, *texts)
    assert engine.listed(status="any") == ["Fresh", "Cited later", "Forgotten"]
    assert "quokka" not in engine.everything_stored()
    assert [read["query"] for read in engine.call("recall_log")["reads"]] == ["Something else"]


def test_erasing_drops_the_logged_queries_for_words_that_only_the_erased_had(engine):
    set_ttl(engine, 1)
    capture(engine, "The quokka was seen by the ferry")
    engine.remember("The ferry leaves at noon")
    engine.pass_days(2)
    assert engine.hits("Where is the quokka?", kind="event") == engine.hits("Which ferry?", kind="event") == []
    assert purge(engine, erase=True) == 1
    assert [read["query"] for read in engine.call("recall_log")["reads"]] == ["Which ferry?"]
    assert "quokka" not in engine.everything_stored()


def test_erasing_also_drops_a_query_that_was_logged_between_its_batches(engine):
    set_ttl(engine, 1)
    capture(engine, *(f"Quokka number {number} was seen today" for number in range(300)))
    engine.pass_days(2)
    vault = engine.engine._vault
    steps = expiry.erase(vault, expiry.expired(vault), "owner")
    next(steps)
    engine.hits("Where is the quokka?", kind="event")
    assert len(list(steps)) == 1
    assert engine.call("recall_log")["reads"] == []


def test_a_message_recalled_after_it_was_chosen_is_spared(engine):
    set_ttl(engine, 1)
    (id,) = capture(engine, "Wanted after all")
    engine.pass_days(2)
    vault = engine.engine._vault
    chosen = expiry.expired(vault)
    engine.call("get", id=id)
    assert len(chosen) == 1 and not list(expiry.archive(vault, chosen, "expiry", "expire"))


def test_the_engine_catches_up_after_a_restart():
    with InProcess() as engine:
        engine.pass_days(-10)
        set_ttl(engine, 7)
        capture(engine, "Old")
    with InProcess(serving=True) as engine:
        engine.settle()
        assert engine.listed(status="archived") == ["Old"]
        engine.call("undo", batch=engine.call("changes")["batches"][0]["batch"])
        assert engine.listed() == ["Old"]


@pytest.mark.parametrize("set_first", [True, False])
def test_the_engine_notices_a_new_setting_and_a_jump_of_the_clock(monkeypatch, set_first):
    monkeypatch.setattr(expiry, "_LOOK_AGAIN_SECONDS", 0.05 if set_first else 900)
    with InProcess(serving=True) as engine:
        capture(engine, "Old")
        if set_first:
            set_ttl(engine, 7)
            engine.settle()
        engine.pass_days(8)
        if not set_first:
            set_ttl(engine, 7)
        wait_for(lambda: engine.listed(status="archived") == ["Old"], "expiry", 20)


def test_the_worker_reports_an_unexpected_error_and_goes_on(monkeypatch):
    def fail(vault):
        raise KeyError("unexpected")

    def is_reported():
        return "expiry_failing" in [notice["code"] for notice in engine.call("status").get("notices", [])]

    monkeypatch.setattr(expiry.Expiry, "retry_seconds", (0.05,))
    with InProcess(serving=True) as engine:
        capture(engine, "Old")
        engine.pass_days(8)
        with monkeypatch.context() as patch:
            patch.setattr(expiry, "expired", fail)
            set_ttl(engine, 7)
            wait_for(is_reported, "the notice", 20)
        wait_for(lambda: engine.listed(status="archived") == ["Old"] and not is_reported(), "expiry", 20)
