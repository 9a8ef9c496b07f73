import pytest

from remory.errors import Conflict, InvalidInput, NotFound
from tests.features.review.asking import NEW, OLD, TWINS, conflict, only, option_ids, questions
from tests.support.engine import InProcess
from tests.support.served import wait_for


def test_a_question_has_both_sides_with_their_dates_in_the_owners_language(engine):
    new = engine.remember(NEW, time="2026-03-04T12:00")
    old = engine.remember(OLD, time="2026-01-02T12:00")
    item = only(engine, detail=True)
    assert (item["kind"], item["memory_ids"]) == ("conflict", [old, new])
    assert item["question"] == f"Which is true now: “{NEW}” (2026-03-04), or the earlier “{OLD}” (2026-01-02)?"
    assert option_ids(item) == ["keep_new", "keep_old", "keep_both"]
    assert [memory["text"] for memory in item["memories"]] == [OLD, NEW]
    assert item["options"][0]["effects"] == [
        {"action": "supersede", "before": [{"id": old, "text": OLD}], "after": [{"id": new, "text": NEW}]}
    ]
    engine.call("change_settings", patch={"language": "zh"})
    assert "2026年1月2日" in only(engine)["question"]
    assert only(engine)["options"][0]["label"] == "保留新的"


def test_both_sides_are_recalled_as_disputed_with_the_newer_first(engine):
    engine.remember(OLD, priority=0, tags=["ports"])
    new = engine.remember(NEW)
    calm = engine.remember("The staging server is in Leeds.")
    assert engine.call("status")["questions"] == 1
    hits = engine.hits("8080")
    assert [(hit["text"], hit["disputed"]) for hit in hits] == [(NEW, True), (OLD, True)]
    assert hits[0]["score"] >= hits[1]["score"]
    assert engine.texts("8080", limit=1) == [NEW]
    assert engine.texts("8080", tag="ports") == [OLD]
    assert engine.call("get", id=new)["disputed"]
    assert "disputed" not in engine.call("get", id=calm)
    context = engine.call("context")["text"]
    assert context.index(f"disputed] {NEW}") < context.index(f"disputed] {OLD}")


@pytest.mark.parametrize(("option", "left"), [("keep_new", [NEW]), ("keep_old", [OLD]), ("keep_both", [NEW, OLD])])
def test_an_answer_settles_it_for_good_unless_it_is_undone(engine, option, left):
    item = conflict(engine)
    batch = engine.call("answer", id=item["id"], option=option)["batch"]
    hits = engine.hits("staging port 8080 9090")
    assert sorted(hit["text"] for hit in hits) == sorted(left)
    assert not any(hit.get("disputed") for hit in hits)
    engine.call("update", id=hits[0]["id"], importance=0.6)
    engine.call("undo", batch=engine.call("changes")["batches"][0]["batch"])
    assert not questions(engine)
    assert (only(engine, id=item["id"])["answer"], only(engine, id=item["id"])["batch"]) == (option, batch)
    assert batch in engine.refusal("answer", id=item["id"], option="keep_new").hint

    for _ in range(2):
        undone = engine.call("undo", batch=batch)["batch"]
        assert only(engine)["id"] == item["id"]
        assert engine.listed() == [NEW, OLD]
        engine.call("undo", batch=undone)
        assert not questions(engine)
        assert engine.listed() == left


def test_the_newer_takes_over_the_pin_and_the_path(engine):
    engine.remember(OLD, priority=0, path="ports/staging")
    new = engine.remember(NEW)
    engine.call("answer", id=only(engine)["id"], option="keep_new")
    assert [engine.call("get", id=new)[name] for name in ("priority", "path")] == [0, "ports/staging"]


def test_a_corrected_text_replaces_both_and_loses_its_secrets(engine):
    item, key = conflict(engine), "tr0ub4dor3horse"
    answered = engine.agent("relay").call(
        "answer", id=item["id"], text=f"No, the staging port is 7070, at https://ann:{key}@example.org"
    )
    assert answered["option"] == "corrected"
    assert answered["masked"]
    (memory,) = engine.call("list")["memories"]
    assert ([memory["id"]], memory["origin"]) == (answered["created"], "agent:relay")
    assert engine.texts("8080") == [memory["text"]]
    assert key.lower() not in engine.everything_stored()
    assert engine.call("changes")["batches"][0]["actor"] == "agent:relay"
    assert not questions(engine)
    engine.call("undo", batch=answered["batch"])
    assert only(engine)["id"] == item["id"]


def test_a_reply_that_chooses_nothing_changes_nothing(engine):
    item = conflict(engine)
    replies = [{"text": text} for text in ("yes", "不对", "I don't know.", "???")]
    for reply in (*replies, {}, {"option": "merge"}, {"option": "keep_new", "text": "the old one"}):
        assert isinstance(engine.refusal("answer", id=item["id"], **reply), InvalidInput)
    assert engine.listed() == [NEW, OLD]
    assert engine.call("answer", id=item["id"][:6], text="The newer one!")["option"] == "keep_new"


def test_a_remark_beside_an_option_is_kept_and_replaces_nothing(engine):
    item = conflict(engine)
    engine.call("answer", id=item["id"], option="keep_new", text="Confirmed by the user this morning")
    assert engine.listed() == [NEW]
    assert engine.sql("SELECT note FROM link WHERE note NOT NULL") == [("Confirmed by the user this morning",)]


def test_a_stale_question_withdraws_itself_and_returns_with_its_memory(engine):
    item = conflict(engine)
    old, new = item["memory_ids"]
    for operation, arguments in (("forget", {}), ("update", {"text": "Lunch is at noon."})):
        batch = engine.call(operation, id=new, **arguments)["batch"]
        assert not questions(engine)
        assert "disputed" not in engine.call("get", id=old)
        assert isinstance(engine.refusal("answer", id=item["id"], option="keep_new"), Conflict)
        engine.call("undo", batch=batch)
        assert only(engine)["id"] == item["id"]
    engine.call("update", id=new, time="2001-01-01")
    assert only(engine)["memory_ids"] == [new, old]
    engine.call("update", id=new, expires="2100-01-01")
    engine.set_time("2100-01-02T00:00+00:00")
    assert not questions(engine)


def test_erasing_a_side_erases_the_question(engine):
    item = conflict(engine)
    engine.call("erase", id=item["memory_ids"][0])
    assert isinstance(engine.refusal("review", id=item["id"]), NotFound)
    assert item["id"] not in engine.everything_stored()
    assert "staging port is 8080" not in engine.everything_stored()


def test_a_value_that_comes_back_is_asked_about_each_time(engine):
    engine.remember(OLD)
    for text in (NEW, OLD, NEW):
        engine.remember(text)
        engine.call("answer", id=only(engine)["id"], option="keep_new")
        assert engine.texts("staging port") == [text]


def test_a_text_that_was_updated_away_can_be_remembered_again(engine):
    engine.call("update", id=engine.remember("I am a baker"), text="I am a pilot")
    engine.remember("I am a baker")
    engine.call("update", id=engine.remember(OLD), text=NEW)
    engine.remember(OLD)
    engine.settle()
    assert engine.texts("baker")[0] == "I am a baker"
    assert engine.texts("port 9090") == [OLD, NEW]


def test_a_move_comes_first_although_the_old_words_match_better(with_models, engine):
    item = conflict(engine, "I live in Paris", "I moved to Berlin")
    assert engine.texts("where do I live")[:2] == ["I moved to Berlin", "I live in Paris"]
    engine.call("answer", id=item["id"], option="keep_new")
    assert engine.texts("where do I live") == ["I moved to Berlin"]


@pytest.mark.parametrize(
    ("older", "newer", "questions"),
    [
        ("Maya Chen works at Lantern Labs.", "Maya Chen moved to Berlin.", 0),
        ("Ann lives in Rome.", "Ann transferred to the platform team.", 0),
        ("Tom works at Siemens.", "Tom moved to Initech.", 1),
    ],
)
def test_a_home_and_a_job_do_not_outdate_each_other(with_models, engine, older, newer, questions):
    engine.remember(older)
    engine.remember(newer)
    engine.settle()
    assert len(engine.call("review")["items"]) == questions


def test_a_sale_is_a_conflict_and_a_second_role_is_not(engine):
    for text in ("Ann works at Acme", "Ann runs Acme's GitHub org", "I own a Civic", "I sold the Civic"):
        engine.remember(text)
    item = only(engine, detail=True)
    assert item["kind"] == "conflict"
    assert [memory["text"] for memory in item["memories"]] == ["I own a Civic", "I sold the Civic"]
    assert len(engine.listed()) == 4


def test_three_alike_are_one_question_and_become_one_memory(engine):
    ids = []
    for text in TWINS:
        ids.append(engine.remember(text, tags=[f"tag{len(ids)}"]))
        questions(engine)
    item = only(engine)
    assert (item["kind"], item["memory_ids"], option_ids(item)) == ("merge", ids, ["merge", "keep_both"])
    batch = engine.call("answer", id=item["id"], text="Yes.")["batch"]
    (merged,) = engine.call("list")["memories"]
    assert (merged["text"], merged["tags"], merged["occurrences"]) == (TWINS[-1], ["tag0", "tag1", "tag2"], 3)
    assert not questions(engine)
    engine.call("undo", batch=batch)
    assert only(engine)["id"] == item["id"]


def test_two_that_were_kept_apart_are_not_offered_again_with_a_third(engine):
    kept = {engine.remember(text) for text in TWINS[:2]}
    engine.call("answer", id=only(engine)["id"], text="不要")
    engine.remember(TWINS[2])
    assert not kept <= set(only(engine)["memory_ids"])
    engine.call("answer", id=only(engine)["id"], option="merge")
    assert not questions(engine)
    assert len(engine.listed()) == 2


def test_two_alike_are_still_asked_about_when_the_third_goes(engine):
    *ids, third = (engine.remember(text) for text in TWINS)
    assert only(engine)
    batch = engine.call("forget", id=third)["batch"]
    assert only(engine)["memory_ids"] == ids
    engine.call("undo", batch=batch)
    assert only(engine)["memory_ids"] == [*ids, third]
    engine.call("erase", id=third)
    assert only(engine)["memory_ids"] == ids


def test_messages_raise_nothing(engine):
    engine.say("chat", OLD, NEW, *TWINS)
    assert not questions(engine)


def test_a_running_engine_raises_questions_unasked_and_looks_again_with_an_embedder(home, models, monkeypatch):
    with InProcess(serving=True) as engine:
        engine.remember(OLD)
        engine.remember(NEW)
        engine.settle()
        assert engine.sql("SELECT kind FROM review_item") == [("conflict",)]
        engine.sql("DELETE FROM review_item")
    monkeypatch.setenv("REMORY_MODELS", str(models))
    with InProcess(serving=True) as engine:
        wait_for(lambda: engine.sql("SELECT kind FROM review_item") == [("conflict",)], "a second look")
