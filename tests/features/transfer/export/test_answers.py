"""What the owner has answered is not asked again in the vault that an export goes to."""

from tests.features.dream.dreaming import happened
from tests.features.review.asking import TWINS, conflict, only, questions
from tests.features.transfer.export.scene import carry, exported


def test_what_was_kept_apart_stays_apart_until_its_words_change(engine, other, file):
    disputed = conflict(engine)
    for text in TWINS:
        engine.remember(text, dedup=False)
    engine.settle()
    engine.call("answer", id=only(engine, kind="merge")["id"], option="keep_both")
    carry(engine, other, file)
    other.settle()
    assert only(other)["memory_ids"] == disputed["memory_ids"]

    answered = engine.call("answer", id=disputed["id"], option="keep_both")
    carry(engine, other, file)
    other.call("dream", wait=True)
    assert questions(other) == [] and "disputed" not in other.call("get", id=disputed["memory_ids"][0])

    engine.call("undo", batch=answered["batch"])
    engine.call("import", path=str(file))
    assert only(engine)["id"] == disputed["id"]

    other.call("update", id=disputed["memory_ids"][1], text="The staging port is 7070.")
    carry(other, other, file)
    other.settle()
    assert "7070" in only(other)["question"]


def test_a_rejected_insight_does_not_return(engine, other, file):
    happened(engine, ["The nightly backup job timed out"] * 3)
    engine.call("dream", wait=True)
    engine.call("answer", id=only(engine, kind="insight")["id"], option="reject")
    carry(engine, other, file)
    other.pass_days(3)
    other.call("dream", wait=True)
    assert questions(other, kind="insight") == []
    assert exported(other, file) == exported(engine, file)


def test_an_imported_answer_goes_with_an_erased_memory(engine, other, file):
    item = conflict(engine)
    engine.call("answer", id=item["id"], option="keep_both")
    carry(engine, other, file)
    assert item["id"] in other.everything_stored()
    other.call("erase", id=item["memory_ids"][0])
    assert item["id"] not in other.everything_stored()
