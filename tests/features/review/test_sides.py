import pytest

from remory.features.review.sides import split_sides
from tests.features.review.asking import NEW, OLD, conflict, only, questions

NOTE = "My dog is called Rex. I live in Paris. I work at Acme."


@pytest.mark.parametrize(
    ("older", "newer", "rest"),
    [
        (NOTE, "I moved to Berlin", "My dog is called Rex. I work at Acme."),
        ("我住在北京。我养了一只猫。", "我搬到了上海", "我养了一只猫。"),
        ("# Shop\n- The API port is 8000.\n- Ask Dr. Roy.\n", "The API port is 9000", "# Shop\n- Ask Dr. Roy."),
        ("Ask Tom. The API port is 8000\nUse v1.2", "The API port is 9000", "Ask Tom. \nUse v1.2"),
        ("1. The API port is 8000.\n2. Use System.Text.Json.", "The API port is 9000", "2. Use System.Text.Json."),
        ("Priya lives in Paris. Tag her on payments PRs. Ask Tom.", "Priya moved to Berlin", "Ask Tom."),
        ("Priya lives in Paris. E.g. tag her on payments PRs.", "Priya moved to Berlin", None),
        ("Ann is my aunt. I live in Paris. She is a vet.", "I moved to Berlin", "Ann is my aunt. She is a vet."),
        ("I own a Civic. It is red.", "I sold the Civic", None),
        ("I live in Paris.", "I moved to Berlin", None),
    ],
)
def test_only_the_disputed_sentences_are_taken_out(older, newer, rest):
    assert [side.rest for side in split_sides(older, newer)] == [rest, None]


def test_a_dispute_within_a_sentence_takes_all_of_it():
    older, newer = "Priya owns payments, e.g. tag her on payments PRs. Ask Tom.", "Raj owns payments"
    assert split_sides(older, newer, ((0, len("Priya owns payments")), (0, len(newer))))[0].rest == "Ask Tom."


def test_no_answer_loses_what_else_a_side_says(engine):
    old = engine.remember(NOTE, path="me/profile", tags=["home"])
    engine.remember("I moved to Berlin. I play chess.")
    item, before = only(engine), engine.listed()
    for answer, left in (
        ({"option": "keep_old"}, {NOTE, "I play chess."}),
        ({"text": "I live in Rome"}, {"I live in Rome", "I play chess.", "My dog is called Rex. I work at Acme."}),
    ):
        batch = engine.call("answer", id=item["id"], **answer)["batch"]
        assert set(engine.listed()) == left and not questions(engine)
        engine.call("undo", batch=batch)
        assert engine.listed() == before
    engine.call("answer", id=item["id"], option="keep_new")
    assert engine.listed(path="me/profile", tag="home") == ["My dog is called Rex. I work at Acme."]
    assert engine.texts("Paris")[0] == "I moved to Berlin. I play chess."
    engine.call("erase", id=old)
    assert "called rex" not in engine.everything_stored()


def test_a_long_note_is_quoted_from_the_sentence_in_dispute(engine):
    item = conflict(engine, "Ask Tom for access to the wiki. " * 6 + OLD, NEW)
    assert f"“…{OLD}”" in item["question"]


def test_an_answer_that_alters_no_memory_is_listed_as_a_change(engine):
    item = conflict(engine)
    batch = engine.call("answer", id=item["id"], option="keep_both")["batch"]
    latest = engine.call("changes")["batches"][0]
    assert (latest["batch"], latest["changes"], latest["memory_ids"]) == (batch, 1, item["memory_ids"])
    assert engine.call("undo", batch=batch)["reverted"] == 1


def test_an_answer_cannot_be_redone_over_another(engine):
    item = conflict(engine)
    undone = engine.call("undo", batch=engine.call("answer", id=item["id"], option="keep_new")["batch"])
    second = engine.call("answer", id=item["id"], option="keep_old")
    assert "answered again" in engine.refusal("undo", batch=undone["batch"]).message
    assert engine.listed() == [OLD]
    engine.call("undo", batch=second["batch"])
    engine.call("undo", batch=undone["batch"])
    assert engine.listed() == [NEW]


@pytest.mark.parametrize("more", ["", " Ask Tom for access."])
def test_a_note_follows_its_file_after_losing_a_conflict(engine, tmp_path, more):
    (file := tmp_path / "shop.md").write_text(OLD + more)
    engine.call("import", path=str(file), scope="global")
    engine.remember(NEW)
    engine.call("answer", id=only(engine)["id"], option="keep_new")
    file.write_text(f"{OLD}{more}\n")
    engine.call("import", path=str(file))
    assert set(engine.listed()) == {NEW, more.strip()} - {""}
    file.write_text(f"{NEW} Ask Ann for access.")
    engine.call("import", path=str(file))
    assert set(engine.listed()) == {NEW, f"{NEW} Ask Ann for access."}
