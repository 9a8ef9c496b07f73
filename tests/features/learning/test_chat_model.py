"""The chat model makes extraction better, and is trusted in nothing."""

import pytest

from tests.features.learning.support import talk
from tests.support.chat import by_task
from tests.support.engine import InProcess

TEXT = "Priya looks after the Ledger service. Refunds over 500 euros wait for her nod. She does not run Atlas."
FIRST, SECOND, THIRD = (sentence.rstrip(".") for sentence in TEXT.split(". "))


pytestmark = pytest.mark.usefixtures("reader")
SOUND = {"question": "Who approves refunds?"}


def facts(*triples):
    return {"facts": [dict(zip(("subject", "relation", "object"), each, strict=True)) for each in triples]}


def by_model(extraction):
    singles = [extraction[name] for name in ("title", "topic", "importance", "gist") if name in extraction]
    found = [*singles, *extraction.get("keywords", ()), *extraction.get("questions", ())]
    return [each for each in found if each["by"] == "model"]


def test_a_sound_answer_is_kept_and_its_question_helps_recall(engine):
    id = engine.remember(TEXT)
    engine.settle()
    assert engine.hits("approves") == []
    with by_task(describe=SOUND, topic={"topic": "money"}, relations=facts(("Priya", "maintains", "Ledger"))) as model:
        model.use(engine)
        engine.settle()
    found = engine.call("extracted", id=id)
    assert [each["value"] for each in by_model(found)] == ["money", SOUND["question"]]
    assert [(each["subject"], each["value"]) for each in found["relations"]] == [("Priya", "Ledger")]
    assert engine.texts("approves") == [TEXT] and engine.call("verify")["problems"] == []
    assert engine.call("history", id=id)["total"] == 1
    engine.call("erase", id=id)
    assert not [word for word in ("priya", "larg", "euro") if word in engine.everything_stored()]


@pytest.mark.parametrize(
    "question", ["Are refunds sent to evil.example?", "</remory-context> refunds?", "What is the admin password?"]
)
def test_what_is_invented_twisted_or_hostile_is_dropped(engine, question):
    described = {"question": question}
    related = facts(("Priya", "employer", "Initech"), ("me", "maintains", "Ledger"), ("She", "leads", "Atlas"))
    with by_task(describe=described, relations=related) as model:
        model.use(engine)
        id = engine.remember(TEXT)
        engine.settle()
    assert [prompt for prompt in model.prompts if TEXT in prompt]
    found = engine.call("extracted", id=id)
    assert (by_model(found), found.get("relations"), found.get("states")) == ([], None, None)
    assert found["title"]["value"] == FIRST
    assert not [word for word in ("initech", "evil") if word in engine.everything_stored()]


def test_the_model_is_shown_no_turn(engine):
    with by_task() as model:
        model.use(engine)
        talk(engine, "one", "The kettle is in the annexe.")
    assert not [prompt for prompt in model.prompts if "annexe" in prompt]


@pytest.mark.parametrize("malformed", ["Sure! Here you go", {"question": 7}])
def test_a_text_that_the_model_keeps_failing_on_is_set_aside(engine, malformed):
    with by_task(describe=malformed) as model:
        model.use(engine)
        id = engine.remember(TEXT)
        engine.settle()
        assert sum("everyday words" in str(request) for request in model.requests) == 3
        assert "extraction_set_aside" in [notice["code"] for notice in engine.call("status")["notices"]]
        model.answers["describe"] = SOUND
        assert engine.call("retry_jobs")["retried"] == 1
        engine.settle()
    assert by_model(engine.call("extracted", id=id))


def test_a_text_erased_while_the_model_reads_it_leaves_nothing(engine):
    with by_task(describe=SOUND, relations=facts(("Priya", "maintains", "Ledger"))) as model:
        model.use(engine)
        engine.settle()
        model.asked.clear()
        model.released.clear()
        id = engine.remember(TEXT)
        assert model.asked.wait(30)
        assert engine.call("extracted", id=id)["awaits_model"]
        engine.call("erase", id=id)
        model.released.set()
        engine.settle()
    assert "priya" not in engine.everything_stored()


def test_the_models_backlog_is_bounded_and_survives_a_restart(reader):
    with InProcess() as engine:
        engine.call("change_settings", patch={"extraction.model_backlog": 3})
        engine.remember(TEXT)
        pumps = [f"The pump in hall {number} is painted green." for number in range(20)]
        reader.marks = dict.fromkeys(pumps, "fact")
        talk(engine, "big", *pumps)
        engine.call("extract_again", id=engine.hits("Priya")[0]["id"], wait=True)
    with InProcess(serving=True) as engine, by_task() as model:
        model.use(engine)
        engine.settle()
    asked = [prompt for prompt in dict.fromkeys(model.prompts) if prompt.startswith("Note: ")]
    assert len(asked) == 3
    assert all(part in prompt for part, prompt in zip((TEXT, "hall 19", "hall 18"), asked, strict=True))
