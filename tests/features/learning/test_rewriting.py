"""A chat model makes a note stand alone, and the note lives on like any other."""

import pytest

from remory.features.learning.feature import LEARNING
from remory.features.review.feature import REVIEW
from tests.features.learning.support import fact_texts, facts, message_ids, talk
from tests.support.chat import by_task
from tests.support.reader import OUTDATES

SAID, CLEAR = "It must finish within 20 minutes.", "The payroll export must finish within 20 minutes."
LEAD = ("Can you speed up the payroll export?", ("assistant", "Done, with a cache."))


@pytest.fixture
def model(reader, engine):
    reader.marks = {SAID: "rule"}
    with by_task(rewrite={"note": CLEAR}) as server:
        server.use(engine)
        yield server


def rewritings(engine):
    return [each["batch"] for each in engine.call("changes")["batches"] if each["operation"] == "rewrite"]


def test_a_note_is_rewritten_keeps_its_quote_and_is_left_alone_once_that_is_undone(model, engine):
    talk(engine, "one", *LEAD, SAID)
    (note,) = facts(engine)
    assert note["text"] == CLEAR and CLEAR in engine.call("brief")["text"]
    assert [each["quote"] for each in engine.call("extracted", id=note["id"])["sources"]] == [SAID]
    assert engine.call("verify")["problems"] == []
    engine.call("extract_again", wait=True)
    assert facts(engine) == [note]
    engine.call("undo", batch=rewritings(engine)[0])
    engine.call("extract_again", wait=True)
    assert fact_texts(engine) == [SAID]


@pytest.mark.parametrize(
    ("said", "written", "is_kept"),
    [
        ("The old server goes off tomorrow.", "The old server goes off on 2026-01-06.", True),
        ("旧服务器下周五下线", "旧服务器 2026-01-16 下线", True),
        ("The old server goes off tomorrow.", "The old server goes off on 2026-01-07.", False),
        (SAID, "The payroll export must finish within 30 minutes.", False),
        (SAID, "The payroll export must finish.", False),
        (SAID, "The payroll export must not finish within 20 minutes.", False),
        (SAID, "The Ledger export must finish within 20 minutes.", False),
        (SAID, f"Done, with a cache. {SAID}", False),
        (SAID, "It has to finish within 20 minutes!", False),
    ],
)
def test_dates_are_put_in_and_otherwise_the_persons_own_words_stand(model, reader, engine, said, written, is_kept):
    reader.marks, model.answers["rewrite"] = {said: "fact"}, {"note": written}
    talk(engine, "one", *LEAD, said)
    assert fact_texts(engine) == [written if is_kept else said]


def test_a_repeat_strengthens_it_unless_the_same_words_mean_something_else(model, engine):
    talk(engine, "one", *LEAD, SAID)
    talk(engine, "two", "The payroll export is slow again.", ("assistant", "I see."), SAID, day="2026-01-06")
    assert [(each["text"], each["occurrences"]) for each in facts(engine)] == [(CLEAR, 2)]
    model.answers["rewrite"] = {"note": (other := "The backup must finish within 20 minutes.")}
    talk(engine, "three", "Look at the backup.", ("assistant", "I see."), SAID, day="2026-01-07")
    assert fact_texts(engine) == [CLEAR, other]


def test_it_is_replaced_unasked_like_any_note(model, reader, engine):
    for worker in REVIEW.workers:
        engine.engine._vault.service(worker)
    talk(engine, "one", *LEAD, SAID)
    later = "The payroll export must finish within 45 minutes."
    reader.marks[later], reader.relations[CLEAR, later] = "rule", OUTDATES
    talk(engine, "two", later, day="2026-01-09")
    assert (fact_texts(engine), engine.call("review")["items"]) == ([later], [])


def test_once_forgotten_it_does_not_come_back_in_its_old_words(model, engine):
    talk(engine, "one", *LEAD, SAID)
    engine.call("forget", id=facts(engine)[0]["id"])
    talk(engine, "two", SAID, day="2026-01-06")
    assert fact_texts(engine) == []


@pytest.mark.parametrize("change", [("forget", {}), ("update", {"scope": "private"}), ("erase", {})])
def test_it_gives_up_the_words_of_a_turn_that_is_taken_back(model, engine, change):
    talk(engine, "one", *LEAD, SAID)
    assert fact_texts(engine) == [CLEAR]
    engine.call(change[0], id=message_ids(engine)[0], **change[1])
    engine.settle()
    assert fact_texts(engine) == ([] if change[0] == "erase" else [SAID])
    assert change[0] != "erase" or "payrol" not in engine.everything_stored()
    assert engine.call("verify")["problems"] == []


def test_it_survives_an_export(model, engine, tmp_path):
    engine.call("backup", path=(empty := str(tmp_path / "empty.backup")))
    talk(engine, "one", *LEAD, SAID)
    engine.call("export", path=(file := str(tmp_path / "all.jsonl")))
    engine.call("restore", path=empty)
    for worker in LEARNING.workers:
        engine.engine._vault.service(worker)
    model.use(engine)
    engine.call("import", path=file)
    engine.settle()
    talk(engine, "two", *LEAD, SAID, day="2026-01-06")
    assert [(each["text"], each["occurrences"]) for each in facts(engine)] == [(CLEAR, 2)]
    assert engine.call("verify")["problems"] == []
