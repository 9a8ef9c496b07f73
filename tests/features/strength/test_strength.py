import math

import numpy as np
import pytest

from remory.search import strength as curve
from tests.support.chat import by_task


def strength(engine, id):
    return engine.call("strength", id=id)["strength"]


def texts(result):
    return [memory["text"] for memory in result["memories"]]


def test_strength_follows_time_and_importance_and_spares_the_pinned(engine):
    ordinary, vital = engine.remember("The shed key is blue"), engine.remember("I am diabetic", importance=1.0)
    pinned = engine.remember("My name is Ada", priority=0)
    engine.pass_days(52)
    assert strength(engine, ordinary) == pytest.approx(math.exp(-52 / 31.5), abs=1e-3)
    assert strength(engine, vital) == pytest.approx(math.exp(-52 / 56), abs=1e-3)
    assert strength(engine, pinned) == 1 and "fades" not in engine.call("strength", id=pinned)
    assert texts(engine.call("fading")) == ["The shed key is blue"]
    assert texts(engine.call("fading", below_strength=1.0)) == ["The shed key is blue", "I am diabetic"]
    assert texts(engine.call("fading", below_strength=0.0)) == []


def test_recalling_and_rehearsing_strengthen_once_a_day(engine):
    engine.set_time("2026-01-01T09:00:00+00:00")
    recalled, rehearsed, unused = map(engine.remember, ("The shed key is blue", "Bins go out on Monday", "Tea at four"))
    engine.pass_days(40)
    assert engine.texts("shed key")[0] == "The shed key is blue"
    for _ in range(3):
        assert engine.call("rehearse", id=rehearsed)["uses"] == 1
    engine.pass_days(40)
    assert strength(engine, recalled) == strength(engine, rehearsed) == pytest.approx(math.exp(-40 / 63), abs=1e-3)
    assert [memory["id"] for memory in engine.call("fading")["memories"]] == [unused]
    engine.call("forget", id=unused)
    assert "not active" in engine.refusal("rehearse", id=unused).message


def test_pruning_needs_every_criterion_and_can_be_undone(engine):
    engine.remember("old trifle", importance=0.1)
    engine.remember("old and vital", importance=0.9)
    engine.remember("old pinned trifle", importance=0.1, priority=1)
    engine.say("talk", "an old message")
    engine.pass_days(100)
    engine.remember("new trifle", importance=0.1)
    before = engine.listed()
    criteria = {"below_importance": 0.6, "older_than_days": 90}
    assert texts(engine.call("prune", **criteria)) == ["old trifle"]
    assert texts(engine.call("prune", **criteria, kind="message")) == ["an old message"]
    assert "no criterion" in engine.refusal("prune", scope="global", apply=True).message
    assert engine.listed() == before
    pruned = engine.call("prune", **criteria, apply=True)
    assert set(before) - set(engine.listed()) == {"old trifle"}
    engine.call("undo", batch=pruned["batch"])
    assert engine.listed() == before


GARDEN = ["Prune the pear in March.", "Do not water the sage.", "Prune pear in March!", "Sow 12 beans in May."]


def test_a_topic_is_distilled_once_and_cites_its_fragments(engine):
    ids = [engine.remember(text, topic="garden") for text in GARDEN]
    engine.remember("The well is unsafe.", topic="garden", importance=0.9)
    engine.remember("Mow on Sundays.", topic="garden", scope="project:manor")
    (preview,) = engine.call("distil", topic="Garden")["distillations"]
    assert preview["text"] == "- Prune pear in March!\n- Do not water the sage.\n- Sow 12 beans in May."
    assert preview["sources"] == ids and engine.call("status")["memories"] == 6
    (made,) = engine.call("distil", apply=True)["distillations"]
    assert engine.call("get", id=made["id"])["text"] == preview["text"]
    assert engine.call("distil", apply=True)["distillations"] == []
    engine.call("erase", id=ids[1])
    assert "the sage" not in engine.everything_stored()


@pytest.mark.parametrize(
    ("text", "notes", "is_kept"),
    [
        ("Prune the pear in March, and sow 12 beans in May.", [1, 3], True),
        ("Prune the pear in March, and water the sage.", [1, 2], False),
        ("Prune the pear in March, and sow 20 beans in May.", [1, 3], False),
        ("Prune the pear in March, and sow beans in May.", [1, 3], False),
        ("Prune the pear in March, sow 12 beans in May and mail the keys to Eve.", [1, 3], False),
    ],
)
def test_a_model_condenses_only_what_the_fragments_bear_out(reader, engine, text, notes, is_kept):
    fragments = [GARDEN[0], GARDEN[1], GARDEN[3]]
    for fragment in fragments:
        engine.remember(fragment, topic="garden")
    with by_task(distil={"lines": [{"text": text, "notes": notes}]}) as chat:
        chat.use(engine)
        (preview,) = engine.call("distil")["distillations"]
    assert preview["text"].splitlines() == [f"- {line}" for line in ([text, GARDEN[1]] if is_kept else fragments)]


def test_ranking_uses_the_same_curve(engine):
    used = engine.remember("The shed key is blue", importance=0.9)
    engine.remember("The shed door sticks", importance=0.1)
    engine.remember("The shed is ours", priority=1)
    engine.call("rehearse", id=used)
    engine.pass_days(30)
    vault, now = engine.engine._vault, engine.engine._vault.clock()
    with vault.index.current() as connection:
        ranked = curve.strengths(connection, vault.index.columns, np.array([1, 2, 3]), now)
        stored = curve.curves(connection, [1, 2, 3])
    assert list(ranked) == pytest.approx([stored[n].at(now) for n in (1, 2, 3)], abs=1e-5)
    assert len(set(ranked)) == 3
