"""What a conversation opens with, and what a prompt gets."""

import pytest

from remory.features.capture import ingest
from remory.language.note_taking import Note
from remory.store.records import MemoryRecord, new_id

SHOP = "project:shop"


def captured(engine, conversation, *turns):
    """Each turn is a text from the person, or `(text,)` from the assistant."""
    roles = [("assistant", each[0]) if isinstance(each, tuple) else ("user", each) for each in turns]
    with engine.engine._vault.change(ingest.CAPTURE, "capture") as batch:
        stored = [ingest.Turn(conversation, str(n), *turn, batch.now - 99 + n) for n, turn in enumerate(roles)]
        ingest.store(batch, "codex", SHOP, stored, ingest.Tally())


def added(engine, prompt):
    return engine.call("context", query=prompt, scope=SHOP)["text"].partition("## Related to the request")[2]


def test_the_brief_is_grouped_and_keeps_to_its_project(engine):
    engine.remember("I am a data engineer", kind="profile", scope="global")
    engine.remember("Answer briefly", kind="preference", scope="global")
    engine.remember("The moon is far", scope="global")
    engine.remember("The blog runs on Hugo", scope="project:blog")
    for kind in ("task", "fact", "decision", "preference", "event", "note"):
        engine.remember(f"A shop {kind}", kind=kind, scope=SHOP)
    lines = engine.call("brief", scope=SHOP)["text"].splitlines()[4:-1]
    assert [line.rpartition("] ")[2] for line in lines] == [
        *("## About the user", "I am a data engineer", "## How they like to work", "Answer briefly"),
        *("## Rules of this project", "A shop preference", "## Decisions", "A shop decision"),
        *("## Key facts", "A shop fact", "## Open tasks", "A shop task"),
    ]
    assert engine.call("recall_log")["reads"] == []


def test_what_was_repeated_or_corrected_gets_the_room_first(engine):
    for _ in range(2):
        engine.remember("Said twice, long ago", scope=SHOP)
    engine.remember("Corrected, long ago", scope=SHOP, replaces=engine.remember("A slip", scope=SHOP))
    for number in range(30):
        engine.remember(f"A later rule, number {number}", kind="preference", scope=SHOP)
    text = engine.call("brief", scope=SHOP, max_tokens=200)["text"]
    assert "Said twice" in text and "Corrected" in text and "number 29" in text and "number 0" not in text


def test_a_pin_is_whole_or_named_and_other_texts_end_with_a_sentence(engine):
    pins = [f"You may run script {number}. {'Be careful. ' * 20}But only with approval." for number in range(8)]
    ids = [engine.remember(text, priority=1) for text in pins]
    text = engine.call("brief", max_tokens=500)["text"]
    notice = next(line for line in text.splitlines() if "lack of room" in line)
    assert 0 < text.count("You may run") == text.count("only with approval") < len(pins)
    assert all(pin in text or id[:8] in notice for pin, id in zip(pins, ids, strict=True))
    engine.remember("It is a long story, e.g. about dogs. " * 100, kind="decision", scope=SHOP)
    assert "about dogs. …\n" in engine.call("brief", scope=SHOP)["text"]


@pytest.mark.parametrize(
    ("text", "is_sure"),
    [
        ("never touch the ledger", True),
        ("以后统一用 ruff", True),
        ("only for now, skip it", False),
        ("use tabs", False),
    ],
)
def test_a_doubtful_rule_is_sure_if_its_words_say_that_it_lasts(text, is_sure):
    assert Note("rule", text, 0.5).is_sure is is_sure


def test_a_prompt_gets_no_old_order_question_or_narration(engine):
    captured(engine, "c", "push the kiln branch", ("I'll push the kiln branch now.",), "is the kiln branch pushed?")
    assert engine.texts("kiln branch")
    for prompt in ("push the kiln branch", "was the kiln branch pushed?"):
        assert added(engine, prompt) == ""


@pytest.mark.parametrize(("reply", "holds"), [("thanks", True), ("no, that's wrong", False)])
def test_a_question_brings_its_answer_unless_that_was_corrected(engine, reply, holds):
    answer = "Both replicas run the cron job, and nothing locks it."
    captured(engine, "c", "why do glaze invoices go out twice?", ("Let me look at the glaze code.",), (answer,), reply)
    asked = "why did the glaze invoices go out twice"
    assert (engine.texts(asked)[:2] == [answer, "why do glaze invoices go out twice?"]) is holds
    assert (answer in added(engine, asked)) is holds
    assert "Let me look" not in added(engine, asked)


def test_repeats_of_an_order_take_one_place_and_those_of_a_statement_do_not(engine):
    for day in range(40):
        captured(engine, f"day {day}", "run the kiln tests", *["I ate the kiln cake"] * (day < 2))
    engine.remember("The kiln tests need a cold oven, and somebody who can run to the fuse box")
    texts = engine.texts("run the kiln tests")
    assert (texts.count("run the kiln tests"), texts.count("I ate the kiln cake"), len(texts)) == (1, 2, 4)


def test_a_task_gets_the_rule_that_shares_no_word_with_it(engine):
    rule = engine.remember("yarn only, npm breaks things", kind="preference", scope=SHOP)
    assert engine.call("context", query="add lodash", scope=SHOP)["related"] == [rule]
    assert engine.call("context", query="what is lodash?", scope=SHOP)["related"] == []


def test_each_part_of_a_prompt_is_read(engine):
    ids = {engine.remember(text, kind="note") for text in ("Zephyr gateway timeout: 9s", "Marmalade billing owner: Jo")}
    prompt = "Check the zephyr gateway timeout. Then tidy up the stylesheet colours. Who is marmalade billing owner?"
    assert set(engine.call("context", query=prompt)["related"]) == ids


def test_an_unsure_note_takes_no_place_from_others_until_it_is_pinned(engine):
    with engine.engine._vault.change(ingest.CAPTURE, "capture") as batch:
        for place in ("shelf", "door", "lid", "rack"):
            made = (0, new_id(), "fact", SHOP, "extraction", *[batch.now] * 3, f"glaze kiln {place}")
            batch.insert(MemoryRecord(*made, confidence=0.45))
    engine.remember("The glaze kiln is fired on Fridays, after the studio closes", kind="note", scope=SHOP)
    assert "Fridays" in added(engine, "glaze kiln")
    assert "shelf" not in engine.call("context", query="glaze kiln shelf", scope=SHOP)["text"]
    engine.call("update", id=engine.hits("glaze kiln shelf")[0]["id"], priority=0)
    assert "shelf" in engine.call("context", query="glaze kiln shelf", scope=SHOP)["text"]
