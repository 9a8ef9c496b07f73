import pytest

from tests.features.dream.dreaming import dream, happened, kinds, set_to, untidy

GARAGE = "The Civic is serviced at Patel Motors on Mill Road."


@pytest.mark.parametrize(
    ("text", "query", "keywords"),
    [
        (GARAGE, "what is the usual garage?", ["usual garage"]),
        ("思域在磨坊路的老王那里保养", "汽修店在哪里", ["汽修店"]),
    ],
)
def test_a_miss_that_was_followed_by_opening_a_memory_gives_it_keywords(engine, text, query, keywords):
    id = engine.remember(text)
    assert not [hit for hit in engine.agent().hits(query) if hit["score"] > 0.1]
    engine.agent().call("get", id=id)
    (proposal,) = dream(engine)["proposals"]
    assert kinds(dream(engine)) == []
    engine.call("answer", id=proposal["question"]["id"], option="approve")
    assert [(hit["text"], hit["score"] > 0.5) for hit in engine.hits(query)] == [(text, True)]
    (change,) = engine.call("diary", batch=proposal["question"]["dream"])["proposals"][0]["changes"]
    assert (change["before"][0].get("keywords"), change["after"][0]["keywords"]) == (None, keywords)


def test_an_unrelated_or_late_opening_and_a_read_only_agents_miss_give_none(engine):
    id = engine.remember(GARAGE)
    engine.agent("late").hits("usual garage")
    engine.pass_days(0.01)
    engine.agent("late").call("get", id=id)
    engine.agent("busy").hits("dentist appointment")
    engine.agent("busy").hits("Civic serviced")
    engine.agent("busy").call("get", id=id)
    engine.agent("reader").hits("planted words")
    engine.agent("reader").call("get", id=id)
    engine.call("limit_agent", name="reader", read_only=True)
    assert kinds(dream(engine)) == []


def test_a_conversation_with_an_excluded_query_is_left_out_whole(engine):
    engine.remember(GARAGE)
    for conversation, prompt in (
        ("a", "HEARTBEAT: anything due?"),
        ("a", "Civic"),
        ("b", "Civic"),
        ("cron-7", "Civic"),
    ):
        event = {"hook_event_name": "UserPromptSubmit", "session_id": conversation, "prompt": prompt}
        engine.agent().call("hook", client="claude-code", event=event)
    engine.hits("HEARTBEAT poll")
    set_to(engine, exclude_session_patterns=["^HEARTBEAT", r"^cron-\d+$"])
    assert dream(engine)["diary"][1:3] == [
        "Memories looked at: 1. Recent recalls: 1.",
        "Recalls left out by dream.exclude_session_patterns: 4.",
    ]
    assert "`(`" in engine.refusal("change_settings", patch={"dream.exclude_session_patterns": ["("]}).message


@pytest.mark.parametrize("in_use", [True, False])
def test_the_audit_withdraws_a_change_that_would_crowd_out_a_memory_in_use(engine, in_use):
    engine.call("change_settings", patch={"recall.display.max_display_items": 1})
    runbook = engine.remember(
        "If a bug, an outage or another problem keeps on happening, open a ticket and tell Dana the next day"
    )
    happened(engine, ["Sync crashed"] * 3)
    if in_use:
        assert engine.hits("keeps happening")[0]["id"] == runbook
        engine.call("get", id=runbook)
    diary = dream(engine)
    (proposal,) = diary["proposals"]
    if in_use:
        assert (proposal["status"], proposal["failed_audit"], diary["proposed"]) == ("withdrawn", True, 0)
        assert diary["diary"][-1].startswith("Withdrew 1 insight")
        assert engine.call("review", kind="insight")["items"] == []
    else:  # the loss that the audit foresaw is real
        engine.call("answer_dream", option="approve")
        assert engine.hits("keeps happening")[0]["kind"] == "insight"


def test_the_audit_passes_an_heir_and_counts_as_no_use(with_models, engine):
    untidy(engine)
    engine.settle()
    for query in ("staging server port", "wifi channel", "nightly backup"):
        engine.hits(query)
    log = engine.call("recall_log")
    use = engine.sql("SELECT * FROM use")
    engine.pass_days(1)
    diary = dream(engine)
    assert diary["proposed"] == 3
    assert "Recalls replayed to try the changes out: 3." in diary["diary"]
    assert use
    assert (engine.call("recall_log"), engine.sql("SELECT * FROM use")) == (log, use)


def test_a_miss_that_a_dream_is_mending_is_not_asked_about_as_a_gap(engine):
    id = engine.remember(GARAGE)
    engine.agent().hits("usual garage")
    engine.agent().call("get", id=id)
    dream(engine)
    assert [item["kind"] for item in engine.call("review")["items"]] == ["keywords"]
