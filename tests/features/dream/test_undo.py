import pytest

from remory.errors import Conflict
from tests.features.dream.dreaming import dream, kinds, picture, set_to, untidy


def approve(engine, proposal):
    question = proposal["question"]
    return engine.call("answer", id=question["id"], option=question["options"][0]["id"])["batch"]


def statuses(engine, batch):
    return [proposal["status"] for proposal in engine.call("diary", batch=batch)["proposals"]]


@pytest.mark.parametrize("way", ["singly", "together", "automatically"])
def test_a_whole_dream_is_undone_and_redone_exactly(engine, way):
    untidy(engine)
    set_to(engine, auto_approve_changes=way == "automatically")
    before, diary = picture(engine), dream(engine)
    if way == "together":
        engine.call("answer_dream", batch=diary["batch"][:8], option="approve")
    for proposal in diary["proposals"] if way == "singly" else ():
        approve(engine, proposal)
    after = picture(engine)
    assert len(after[0]) == len(before[0]) - 2
    for _ in range(2):
        undoing = engine.call("undo", batch=diary["batch"])["batch"]
        assert picture(engine) == before
        assert statuses(engine, diary["batch"]) == ["withdrawn"] * 3
        assert "already" in engine.refusal("undo", batch=diary["batch"]).message
        engine.call("undo", batch=undoing)
        assert picture(engine) == after
        assert statuses(engine, diary["batch"]) == ["approved"] * 3
    assert engine.call("verify")["problems"] == []


def test_children_undone_singly_stay_undone_and_open_proposals_are_withdrawn(engine):
    ids = untidy(engine)
    before, diary = picture(engine), dream(engine)
    merge, conflict, insight = diary["proposals"]
    merging = approve(engine, merge)
    merged = picture(engine)
    engine.call("undo", batch=approve(engine, conflict))
    undoing = engine.call("undo", batch=diary["batch"])["batch"]
    assert picture(engine) == before
    assert "already" in engine.refusal("undo", batch=merging).message
    engine.call("undo", batch=engine.call("update", id=ids[-1], importance=0.9)["batch"])
    assert "withdrawn" in engine.refusal("answer", id=insight["question"]["id"], option="approve").message
    engine.call("undo", batch=undoing)
    assert picture(engine) == merged
    assert statuses(engine, diary["batch"]) == ["approved", "pending", "pending"]


def test_a_question_that_was_open_before_the_dream_is_open_after_its_undo(engine):
    untidy(engine)
    asked = [item["id"] for item in engine.call("review")["items"]]
    assert len(asked) == 2
    batch = dream(engine)["batch"]
    engine.call("answer_dream", option="approve")
    engine.call("undo", batch=batch)
    assert [(item["id"], item.get("dream")) for item in engine.call("review")["items"]] == [(id, None) for id in asked]


def test_an_undo_stops_whole_at_a_later_edit(engine):
    ids = untidy(engine)
    diary = dream(engine)
    for proposal in diary["proposals"]:
        approve(engine, proposal)
    merged = engine.call("get", id=ids[0])["superseded_by"]
    edit = engine.call("update", id=merged, text="Staging listens on 9443 now")["batch"]
    edited = picture(engine)
    refusal = engine.refusal("undo", batch=diary["batch"])
    assert isinstance(refusal, Conflict)
    assert merged in refusal.message
    assert picture(engine) == edited
    assert statuses(engine, diary["batch"]) == ["approved"] * 3
    engine.call("undo", batch=edit)
    assert engine.call("undo", batch=diary["batch"])["reverted"]


def test_erasing_part_of_a_merge_does_not_hold_up_the_rest(engine):
    ids = untidy(engine)
    set_to(engine, auto_approve_changes=True)
    batch = dream(engine)["batch"]
    engine.call("erase", id=ids[0])
    engine.call("undo", batch=batch)
    assert sorted(memory["id"] for memory in picture(engine)[0]) == sorted(ids[1:])


def test_what_was_undone_is_not_done_again_the_next_night(engine):
    untidy(engine)
    set_to(engine, auto_approve_changes=True)
    engine.call("undo", batch=dream(engine)["batch"])
    engine.call("review")
    engine.remember("Something new")
    assert kinds(dream(engine)) == []


def test_a_dream_that_changed_nothing_can_be_undone(engine):
    batch = dream(engine)["batch"]
    assert engine.call("undo", batch=batch)["reverted"] == 0
    assert engine.call("diary")["diary"][-1] == "This night has been undone."


def test_changes_lists_a_dream_with_its_children_and_its_undo_as_one(engine):
    untidy(engine)
    set_to(engine, auto_approve_changes=True)
    batch = dream(engine)["batch"]
    *children, parent = engine.call("changes", limit=4)["batches"]
    assert [child["parent"] for child in children] == [batch] * 3
    assert (parent["batch"], parent["changes"]) == (batch, sum(child["changes"] for child in children))
    engine.call("undo", batch=batch)
    listed = [(each["operation"], each["undone"]) for each in engine.call("changes", limit=5)["batches"]]
    assert listed == [("undo", False), *[("answer", True)] * 3, ("dream", True)]


def test_a_dream_can_be_undone_after_its_insight_was_forgotten(engine):
    untidy(engine)
    before, night = picture(engine), dream(engine)
    engine.call("answer_dream", option="approve")
    engine.call("forget", id=engine.call("insights")["insights"][0]["memory"]["id"])
    engine.call("undo", batch=night["batch"])
    assert picture(engine) == before
