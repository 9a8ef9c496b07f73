"""What the window's lists need of get, list and recall."""


def test_the_owner_can_look_without_it_counting_and_an_agent_cannot(engine):
    tea = engine.call("remember", text="Mira drinks jasmine tea")["id"]
    engine.call("get", id=tea, peek=True)
    assert engine.texts("jasmine tea", peek=True) == ["Mira drinks jasmine tea"]
    assert engine.call("recall_log")["reads"] == [] and engine.call("strength", id=tea)["uses"] == 0
    assert engine.agent().refusal("get", id=tea, peek=True).code == "forbidden"
    assert engine.agent().refusal("recall", query="tea", peek=True).code == "forbidden"
    engine.call("get", id=tea)
    assert len(engine.call("recall_log")["reads"]) == 1 and engine.call("strength", id=tea)["uses"] == 1


def test_an_explained_hit_names_the_words_that_matched(engine):
    engine.call("remember", text="We are Deploying the café app on Thursday. 周五不部署生产环境")

    def matched(query):
        return engine.hits(query, explain=True)[0]["matched"]

    assert matched("the deploys of a cafe") == ["Deploying", "café"]
    assert matched("thursd") == ["Thursday"]
    assert matched("生产环境") == ["产环", "环境", "生产"]
    assert "matched" not in engine.hits("deploy")[0]


def test_recall_keeps_to_a_path_and_list_to_what_is_pinned(engine):
    for path, priority in (("ops", 2), ("ops/db", 1), ("ops_old/db", 2)):
        engine.call("remember", text=f"Restart {path}", path=path, priority=priority)
    assert sorted(engine.texts("restart", path="ops/")) == ["Restart ops", "Restart ops/db"]
    assert [memory["path"] for memory in engine.call("list", pinned=True)["memories"]] == ["ops/db"]
