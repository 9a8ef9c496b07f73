"""What an agent is given of plain statements that the reader takes for passing talk."""

import pytest

from tests.support.reader import give_reader


@pytest.mark.parametrize(
    ("said", "is_kept"),
    [
        ("please stop adding docstrings to tests", True),
        ("We're moving to Valkey for sessions.", True),
        ("时间一律存 UTC。", True),
        ("Editing the lock file by hand is out of the question.", True),
        ("Move the logo off the table header.", False),
        ("the parser should raise no exceptions", False),
        ("stop using it for now", False),
        ("should we be moving to Valkey?", False),
        ("以后要不要都搬到云上 还没想好", False),
    ],
)
def test_a_plainly_worded_rule_or_choice_is_in_the_brief(engine, talk, said, is_kept):
    give_reader(engine, {})
    talk().said(said)
    engine.settle()
    assert (said in talk(id="next").start().partition("## Handoff")[0]) is is_kept


@pytest.mark.parametrize(("reply", "holds"), [("45 is too short, make it 60", False), ("good, 45 suits us", True)])
def test_a_note_whose_number_was_changed_next_is_not_given(engine, talk, reply, holds):
    give_reader(engine, {"glaze quotes last 45 days": "decision"})
    talk().said("glaze quotes last 45 days", "Set.", reply)
    engine.settle()
    assert ("45 days" in talk(id="next").start()) is holds


def test_a_question_brings_the_cause_that_was_found_after_a_correction(engine, talk):
    give_reader(engine, {})
    cause = "The real cause is that both replicas run the cron job, and nothing locks it."
    wrong = "The mail server retries whatever takes too long."
    talk().said("why do glaze invoices go out twice?", wrong, "no, that's not it", cause)
    engine.settle()
    given = engine.call("context", query="why did glaze invoices go out twice?", scope="project:orchard")["text"]
    assert cause in given and wrong not in given
