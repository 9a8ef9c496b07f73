import pytest

from remory.errors import Conflict, NotFound
from remory.features.review import items, proposals
from remory.features.review.changes import NEW, Create, Edit, Link
from remory.store.records import MemoryRecord, select
from tests.features.review.asking import TWINS, conflict, only, option_ids, questions
from tests.support.engine import HIDDEN, MINE


def ids(caller, **arguments):
    return [item["id"] for item in questions(caller, **arguments)]


def two_conflicts(engine):
    return conflict(engine, importance=0.9)["id"], conflict(engine, "I have 2 cats.", "I have 3 cats.")["id"]


def test_the_cap_holds_the_overflow_and_never_the_latest_conflict(engine):
    for text in TWINS:
        engine.remember(text)
    merge = only(engine)["id"]
    important, latest = two_conflicts(engine)
    assert ids(engine) == [important, latest, merge]
    engine.call("change_settings", patch={"review.max_pending": 1})
    assert ids(engine) == [latest, merge]
    assert (engine.call("review")["held"], engine.call("status")["questions"]) == (1, 2)
    assert ids(engine, held=True) == [latest, merge, important]
    engine.call("answer", id=latest, option="keep_new")
    assert ids(engine) == [important, merge]


def test_skipping_and_snoozing(engine):
    first, second = two_conflicts(engine)
    engine.call("skip", id=first)
    assert ids(engine) == [second, first]
    engine.call("snooze", id=second, days=2)
    assert (ids(engine), engine.call("status")["questions"]) == ([first], 1)
    assert engine.hits("cats")[0]["disputed"]
    engine.pass_days(3)
    assert ids(engine) == [second, first]
    engine.call("answer", id=first, option="keep_both")
    assert isinstance(engine.refusal("snooze", id=first), Conflict)


def test_an_agent_sees_and_answers_only_within_its_scopes(engine):
    mine, hidden = conflict(engine, scope=MINE), conflict(engine, scope=HIDDEN)
    engine.call("limit_agent", name="helper", scopes=[MINE])
    agent = engine.agent()
    assert (ids(agent), agent.call("status")["questions"]) == ([mine["id"]], 1)
    assert isinstance(agent.refusal("answer", id=hidden["id"], option="keep_new"), NotFound)
    agent.call("undo", batch=agent.call("answer", id=mine["id"], option="keep_both")["batch"])
    assert len(ids(engine)) == 2


@pytest.fixture
def propose(engine):
    """Proposes an insight about every memory, as a dream would."""

    def run(kind="insight", changes=None, **parameters):
        with engine.engine._vault.change("dream", "dream") as batch:
            sources = select(batch.connection, MemoryRecord, "origin = 'owner'")
            insight = Create("Mornings suit quokkas", "dream", "insight", MINE, [each.n for each in sources])
            planned = changes or [insight, Link(NEW, sources[0].n, "refines")]
            proposal = proposals.approval(kind, MINE, sources, planned, dream=batch.n, **parameters)
            return items.propose(batch.connection, proposal, batch.now)

    return run


def test_a_proposal_is_not_live_until_approved_and_is_asked_once(engine, propose):
    engine.remember("I write best before nine.", scope=MINE)
    engine.remember("Zanzibar meetings tire me.", scope=HIDDEN)
    assert propose() and not propose()
    item = only(engine)
    assert "“Mornings suit quokkas”" in item["question"]
    assert option_ids(item) == ["approve", "reject"]
    assert not engine.listed(kind="insight")
    engine.call("limit_agent", name="helper", scopes=[MINE])
    assert not questions(engine.agent())

    rejected = engine.call("answer", id=item["id"], option="reject")["batch"]
    assert not propose()
    engine.call("undo", batch=rejected)
    approved = engine.call("answer", id=item["id"], option="approve", text="Mornings suit deep work")
    assert engine.listed(kind="insight") == ["Mornings suit deep work"]
    parent = "SELECT parent.id FROM batch JOIN batch AS parent ON parent.n = batch.parent WHERE batch.id = ?"
    assert engine.sql(parent, approved["batch"]) == [(item["dream"],)]
    assert len(engine.call("graph", id=approved["created"][0])["edges"]) == 1

    engine.call("erase", id=approved["created"][0])
    assert "quokkas" not in engine.everything_stored()


def test_erasing_a_source_takes_the_words_of_a_proposal(engine, propose):
    source = engine.remember("I write best before nine.", scope=MINE)
    propose("keywords", [Edit(1, {"keywords": ["quokkas"]})], keywords=["quokkas"])
    assert "a search for “quokkas”" in only(engine)["question"]
    engine.call("erase", id=source)
    assert "quokkas" not in engine.everything_stored()


def test_merging_keeps_every_wording_that_says_something_of_its_own():
    def merged(*texts):
        return proposals.merged_text([MemoryRecord(n, "", "fact", "", "", n, n, n, t) for n, t in enumerate(texts)])

    assert merged("I prefer dark mode in the editor", "I prefer dark mode") == "I prefer dark mode in the editor"
    assert merged("I am vegetarian", "I eat no meat") == "I am vegetarian\n\nI eat no meat"
    assert merged("我喜欢喝茶", "我喜欢喝茶。") == "我喜欢喝茶。"


def test_odd_characters_stay_out_of_a_question(engine, propose):
    engine.remember("{first} \x1b[31m\nhttps://example.org/", scope=MINE)
    propose("keywords", [Edit(1, {"keywords": ["login"]})], keywords=["login"])
    question = only(engine)["question"]
    assert "{first}" in question
    assert question.isprintable()
