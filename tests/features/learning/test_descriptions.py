"""What is derived from a memory helps to find it, and never changes it."""

from remory.features.learning.description_workers import RuleDescriptionWorker
from remory.store import indexes
from remory.store.queue import RULE_DESCRIPTIONS
from tests.support.chat import by_task
from tests.support.engine import InProcess

ANSWERS = {
    "Ines joined Halden Marine in May.": "who is Ines's employer",
    "I drive a Corolla.": "what car do I have",
    "Tom grew up in Perth.": "Tom's hometown",
    "I adopted a rabbit called Fig.": "my pets",
    "我养了一只橘猫。": "我的宠物",
    "小林毕业于复旦。": "小林的学历",
}
DISTRACTIONS = [
    "Ines asked who the new employer of the year is.",
    "The car park closes at nine.",
    "Tom's home office has a view of the town.",
    "The hotel does not allow pets.",
    "楼下新开了一家宠物店。",
    "小林觉得学历不重要。",
]


def test_question_views_find_what_shares_no_word_with_the_query():
    with InProcess() as engine:
        for text in ANSWERS:
            engine.remember(text)
        assert engine.hits("car") == engine.hits("employer") == engine.hits("宠物") == []
        engine.call("extract_again", wait=True)
        assert [engine.texts(word) for word in ("car", "employer", "宠物")] == [
            ["I drive a Corolla."],
            ["Ines joined Halden Marine in May."],
            ["我养了一只橘猫。"],
        ]


def test_question_views_help_with_the_embedder_too(with_models):
    with InProcess() as engine:
        for text in (*ANSWERS, *DISTRACTIONS):
            engine.remember(text)

        def found_first():
            engine.settle()
            return sum(engine.texts(query)[0] == text for text, query in ANSWERS.items())

        before = found_first()
        engine.call("extract_again", wait=True)
        assert found_first() >= max(before + 2, 4)


def test_a_description_makes_no_version_and_follows_the_text(engine):
    id = engine.remember("I drive a Corolla.", title="Mine")
    stored = engine.call("get", id=id)
    engine.settle()
    assert (engine.call("get", id=id), engine.call("history", id=id)["total"]) == (stored, 1)
    engine.call("update", id=id, tags=["garage"])
    engine.sql("DELETE FROM meta WHERE key = 'index_fingerprint'")
    indexes.rebuild_if_outdated(engine.database)
    assert engine.texts("vehicle") == ["I drive a Corolla."]
    engine.call("update", id=id, text="I speak Welsh.")
    assert engine.hits("vehicle") == []
    engine.settle()
    assert engine.texts("languages") == ["I speak Welsh."]
    engine.call("erase", id=id)
    assert not [word for word in ("welsh", "corolla", "'car'", "'know'") if word in engine.everything_stored()]


def test_a_derived_topic_fills_in_for_browsing_and_recall_but_for_tidying_only_on_request(engine):
    guessed = engine.remember("The flight to Oslo leaves early.")
    given = engine.remember("Pack early.", topic="Travel")
    engine.remember("The early flight is for the audit.", topic="audit")
    engine.call("forget", id=engine.remember("The hotel opens early."))
    engine.settle()
    assert engine.call("topics")["topics"] == [
        {"name": "Travel", "memories": 2, "derived": 1},
        {"name": "audit", "memories": 1, "derived": 0},
    ]
    filed = engine.call("topics", topic="travel")["memories"]
    assert [(each["id"], each.get("derived")) for each in filed] == [(given, None), (guessed, True)]
    assert {hit["id"] for hit in engine.hits("early", topic="travel")} == {given, guessed}
    assert engine.listed(topic="travel") == ["Pack early."]
    for derived_too, ids in ((False, {given}), (True, {given, guessed})):
        pruned = engine.call("prune", topic="travel", below_importance=0.9, derived=derived_too)
        assert {each["id"] for each in pruned["memories"]} == ids
    assert engine.call("distil", topic="travel")["distillations"] == []
    (note,) = engine.call("distil", topic="travel", derived=True, apply=True)["distillations"]
    assert (note["topic"], note["sources"]) == ("Travel", [guessed, given])


def test_derived_importance_settles_a_tie_only_where_none_was_given(engine):
    vital, plain = engine.remember("Valve check: critical."), engine.remember("Valve check: routine.")
    engine.settle()
    assert [hit["id"] for hit in engine.hits("valve check")] == [vital, plain]
    engine.call("update", id=vital, importance=0.4)
    assert [hit["id"] for hit in engine.hits("valve check")] == [plain, vital]


def test_a_private_memory_is_not_sent_to_the_chat_model(reader, engine):
    for text in ("I work at Acme, on postgres://ann:Xk29vLq81z@db.example.com", "I work at Initech on Mondays"):
        engine.remember(text)
    with by_task() as model:
        model.use(engine)
        engine.settle()
    assert "Initech" in str(model.prompts) and "Acme" not in str(model.prompts)


def test_a_remembered_memory_goes_before_an_import_and_both_wait_for_embedding(monkeypatch, tmp_path):
    with InProcess() as engine:
        (notes := tmp_path / "steps.md").write_text("".join(f"# Step {n}\nTurn valve {n}.\n\n" for n in range(600)))
        engine.call("import", path=str(notes))
        id = engine.remember("I drive a Corolla.")
        vault = engine.engine._vault
        worker = RuleDescriptionWorker(vault)
        monkeypatch.setattr(type(vault.embedding), "can_run", True)
        assert not worker.step()
        engine.sql("DELETE FROM job WHERE memory = (SELECT n FROM memory WHERE id = ?)", id)
        assert [worker.step(), worker.step()] == [True, False]
        assert engine.texts("car") == ["I drive a Corolla."]
        with engine.database.read() as connection:
            assert RULE_DESCRIPTIONS.backlog(connection).waiting == worker.pending() == 600
